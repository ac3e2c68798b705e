"""Answering a position: sample worlds, play every option out in them, and rank the options."""
