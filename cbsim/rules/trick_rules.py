"""The rules of trick play, as a record of numbers that both the plain rules and the kernel read."""

from typing import NamedTuple

# When a seat that follows suit must beat the best card of that suit.
BEAT_ALWAYS, BEAT_UNLESS_TRUMPED, BEAT_NEVER = range(3)
# When a seat that is void must play a trump.
RUFF_IF_WINNING, RUFF_ALWAYS, RUFF_OPTIONAL, NO_TRUMPS = range(4)
# When a trump may be led from a hand that holds other suits: at any time, after the first trick, once one has
# been played, or once one has been played on another suit. With no trumps, this is for the suit in slot 0.
LEAD_ANY, LEAD_NOT_FIRST, LEAD_BROKEN, LEAD_RUFFED = range(4)


class TrickRules(NamedTuple):
    """Single cards here are codes, and sets of cards are bits within a suit, both as `Ranking` has them."""

    hand_size: int
    beat: int = BEAT_NEVER
    ruff: int = RUFF_OPTIONAL
    trump_lead: int = LEAD_ANY
    opening_lead: int = 0  # a card that must be led first
    no_points_on_first_trick: bool = False  # unless a hand has nothing else
    second_copies: int = 0  # `Pack.second_copies`: the bits of each rank's second copy
    pass_distance: int = 0  # where every seat passes cards, the turns to the one that gets them

    # What a seat plays for.
    partners: bool = False
    low_wins: bool = False  # the lowest score wins
    exact_bids: bool = False  # a bid must be met exactly
    overtrick_limit: int = 0  # so many tricks over a bid miss it, if this is not 0
    bag_shift: int = 0  # added to a side's bags, so that policies can take the tenth to bring the penalty
    ducking: bool = False  # it can pay to lose a trick, or to throw away a high card

    # Points in the tricks won. A counter is a card that is worth any.
    has_points: bool = False
    trump_counters: int = 0  # those worth one point
    side_counters: int = 0
    big_counter: int = 0  # one card that is worth more, such as the queen of spades in Hearts
    big_counter_points: int = 0
    big_counter_breaks: bool = False  # playing it allows trump leads
    last_trick_points: int = 0
    bonus_card: int = 0  # one that is good to take and is no counter, such as the jack of diamonds in Hearts

    def makes(self, bid: int, tricks: int) -> bool:
        """Return whether a seat that bids tricks for itself makes its bid with so many."""
        too_many = 1 if self.exact_bids else self.overtrick_limit or self.hand_size + 1
        return 0 <= tricks - bid < too_many
