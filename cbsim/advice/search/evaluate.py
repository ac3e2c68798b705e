"""This goes once its importers name `evaluation`."""

from cbsim.advice.search.evaluation import evaluate, lead_of

__all__ = ["evaluate", "lead_of"]
