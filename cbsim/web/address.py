"""Moved. This file goes once nothing imports it."""

from cbsim.play.following.address import Address, address_of, rules_in_words

__all__ = ["Address", "address_of", "rules_in_words"]
