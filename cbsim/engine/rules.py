"""The rules of trick play, as a record that both the kernel and the plain rules read."""

from typing import NamedTuple

TRUMP = 0  # the slot that holds trumps; or, in a game with none, the suit that must be broken

# When a seat that follows suit must beat the best card of that suit.
BEAT_ALWAYS, BEAT_UNLESS_TRUMPED, BEAT_NEVER = range(3)
# When a seat that is void must play a trump.
RUFF_IF_WINNING, RUFF_ALWAYS, RUFF_OPTIONAL, NO_TRUMPS = range(4)
# When a trump may be led from a hand that holds other suits. The last needs one played on another suit.
LEAD_ANY, LEAD_NOT_FIRST, LEAD_BROKEN, LEAD_RUFFED = range(4)
# What a seat plays for, which tells a policy how much to attend to. Each adds to the one before:
# tricks for itself, tricks for a side, a number of tricks that can be too many, and points in cards.
OWN_TRICKS, SIDE_TRICKS, COUNTED_TRICKS, CARD_POINTS = range(4)


class TrickRules(NamedTuple):
    """Cards here are as the play sees them: masks within a slot, or codes."""

    tricks: int
    aim: int
    beat: int = BEAT_NEVER
    ruff: int = RUFF_OPTIONAL
    trump_lead: int = LEAD_ANY
    partners: int = 0
    exact: int = 0  # a call must be met exactly
    low_wins: int = 0
    twins: int = 0  # the bits that stand for a second copy
    opening: int = 0  # a card that must be led first, to a trick in which no points may be discarded
    trump_counters: int = 0  # the cards that are worth a point
    side_counters: int = 0
    prize: int = 0  # one card that is worth more
    prize_points: int = 0
    prize_breaks: int = 0  # playing it allows trump leads
    last_trick: int = 0  # points
