"""The rules of trick play, as a record that both the kernel and the plain rules read."""

from typing import NamedTuple

TRUMP = 0  # the suit slot that holds trumps

# When a seat that follows suit must beat the best card of that suit.
BEAT_ALWAYS, BEAT_UNLESS_TRUMPED, BEAT_NEVER = range(3)
# When a seat that is void must play a trump.
RUFF_IF_WINNING, RUFF_ALWAYS, RUFF_OPTIONAL = range(3)
# When a trump may be led from a hand that holds other suits.
LEAD_ANY, LEAD_NOT_FIRST, LEAD_BROKEN = range(3)


class TrickRules(NamedTuple):
    beat: int
    ruff: int
    trump_lead: int
    tricks: int
