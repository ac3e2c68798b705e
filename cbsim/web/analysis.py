"""Moved. This file goes once nothing imports it."""

from cbsim.play.following.analysis import analysis_at, hand_sizes

__all__ = ["analysis_at", "hand_sizes"]
