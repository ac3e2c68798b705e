"""Before the play: redeals and calls."""

from cbsim.cards import SEATS
from cbsim.engine.deals import (
    CALL,
    HAND,
    ME,
    NO_OPTION,
    OPTION,
    POLICY,
    TRICK,
    TRICK_BITS,
    WEIGHT,
    WORTH,
    Deals,
)
from cbsim.engine.jit import inline, kernel
from cbsim.engine.lanes import Lanes, Rows, anywhere, each, least, load, most, scratch, store, where
from cbsim.engine.network import OUTPUT, OUTPUTS, WORK_ROWS, evaluate
from cbsim.engine.policy import BASIC, CHOOSER, FIXED_CALL, LEARNED, OFFSET, RANDOM, Lineup, setting
from cbsim.engine.rng import random_below
from cbsim.engine.rules import TRUMP
from cbsim.engine.weights import CALL_MODEL
from cbsim.games.callbreak.kernel.call_model import SEAT_PAIRS, SUIT_PAIRS, describe_hand
from cbsim.games.callbreak.kernel.counting import JACK, counted_worth


@kernel
def screen(deals: Deals, needs_honour: bool) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        for seat in range(SEATS):
            hand, ranks = HAND + 4 * seat, each(0)
            for suit in range(4):
                ranks |= load(deal, hand + suit)
            stands = (load(deal, hand + TRUMP) != 0) & (ranks >= (JACK if needs_honour else 0))
            store(deal, WEIGHT, load(deal, WEIGHT) & stands)


@inline
def _within(worth: Lanes, lowest: int, highest: int) -> Lanes:
    return least(most(worth, lowest << TRICK_BITS), highest << TRICK_BITS)


@inline
def _worth(deal: Rows, work: Rows, lineup: Lineup, seat: int, chooser: Lanes) -> Lanes:
    """The call that each lane's chooser thinks the seat's hand is worth. `random` has no opinion."""
    worth = counted_worth(deal, HAND + 4 * seat) if anywhere(chooser == BASIC) else each(0)
    if anywhere(chooser >= LEARNED):
        describe_hand(deal, work, seat)
        for n in range(len(lineup.networks)):
            start, width = lineup.networks[n, CALL_MODEL, 0], lineup.networks[n, CALL_MODEL, 1]
            evaluate(work, lineup.words, start, width, SEAT_PAIRS, SUIT_PAIRS, 0b1111)
            modelled = each(0)
            for suit in range(4):
                modelled += load(work, OUTPUT + OUTPUTS * suit)
            worth = where(chooser == LEARNED + n, modelled, worth)
    return worth


@kernel
def call(
    deals: Deals, lineup: Lineup, rng: Rows, first: int, end: int, lowest: int, highest: int, keep: bool
) -> None:
    """Seats from `first` to before `end` reckon their hands, and call unless told to `keep` their calls."""
    work = scratch(WORK_ROWS)
    for group in range(len(deals)):
        deal = deals[group]
        for seat in range(first, end):
            policy = load(deal, POLICY + seat)
            chooser, fixed = setting(lineup, policy, CHOOSER), setting(lineup, policy, FIXED_CALL)
            worth = _worth(deal, work, lineup, seat, chooser)
            if anywhere(chooser == RANDOM):
                worth = where(
                    chooser == RANDOM, random_below(rng, highest - lowest + 1) + lowest << TRICK_BITS, worth
                )
            # The offset applies to the call that would have been made, so clamp before it as well as after.
            worth = _within(worth, lowest, highest) + (setting(lineup, policy, OFFSET) << TRICK_BITS)
            worth = _within(where(fixed != 0, fixed << TRICK_BITS, worth), lowest, highest)
            store(deal, WORTH + seat, worth)
            if not keep:
                forced = (load(deal, ME) == seat) & (load(deal, OPTION) != NO_OPTION)
                store(deal, CALL + seat, where(forced, load(deal, OPTION), worth + TRICK // 2 >> TRICK_BITS))
