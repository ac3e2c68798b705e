"""This goes once nothing uses it."""

from cbsim.reviews.reviewing import Review, review

__all__ = ["Review", "review"]
