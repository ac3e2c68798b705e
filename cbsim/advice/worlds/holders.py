"""This goes once its importers name `search.figures`."""

from cbsim.advice.search.figures import holders_of

__all__ = ["holders_of"]
