"""Moved. This file goes once nothing imports it."""

from cbsim.play.following.match import FollowedMatch

__all__ = ["FollowedMatch"]
