"""Moved. This file goes once nothing imports it."""

from cbsim.play.against_cbsim import MatchInProgress

__all__ = ["MatchInProgress"]
