"""This goes once nothing uses it."""

from cbsim.reviews.profile import fit_profile

__all__ = ["fit_profile"]
