"""Moved. This file goes once nothing imports it."""

from cbsim.play.commentary import action_sentence

__all__ = ["action_sentence"]
