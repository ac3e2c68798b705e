"""Moved. This file goes once nothing imports it."""

from cbsim.play.following.prompts import next_choice

__all__ = ["next_choice"]
