"""Asking about a position with no more work than a test of the rules needs."""

from cbsim.advice.request import read_request
from cbsim.advice.result import Advice
from tests.helpers import HAND


def question(hand=HAND, **keywords):
    """Check a position, given by `cbsim.advise`'s keywords, without playing anything out."""
    return read_request(hand, **keywords).question


def quick_advice(hand, **keywords):
    """Return what `cbsim.advise` does, without its three further searches at other kinds of table."""
    return Advice(read_request(hand, threads=1, **keywords).evaluate())
