"""Before the play: redeals and calls."""

from cbsim.cards import SEATS
from cbsim.engine.deals import CALL, HAND, ME, NO_OPTION, OPTION, POLICY, TRICK_BITS, WEIGHT, WORTH, Deals
from cbsim.engine.jit import inline, kernel
from cbsim.engine.lanes import Lanes, Rows, anywhere, each, least, load, most, store, where
from cbsim.engine.policy import KIND, RANDOM, Lineup
from cbsim.engine.rng import random_below
from cbsim.engine.rules import TRUMP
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
def _nearest_call(worth: Lanes, lowest: int, highest: int) -> Lanes:
    return least(most((worth >> TRICK_BITS - 1) + 1 >> 1, lowest), highest)


@kernel
def call(deals: Deals, lineup: Lineup, rng: Rows, called: int, lowest: int, highest: int) -> None:
    """Each seat from `called` on makes its policy's call, or the one that it is to try."""
    for group in range(len(deals)):
        deal = deals[group]
        for seat in range(called, SEATS):
            worth = each(0)
            for policy in range(len(lineup.settings)):
                to_call = load(deal, POLICY + seat) == policy
                if not anywhere(to_call):
                    continue
                if lineup.settings[policy, KIND] == RANDOM:
                    reckoned = random_below(rng, highest - lowest + 1) + lowest << TRICK_BITS
                else:
                    reckoned = counted_worth(deal, HAND + 4 * seat)
                worth = where(to_call, reckoned, worth)
            forced = (load(deal, ME) == seat) & (load(deal, OPTION) != NO_OPTION)
            store(deal, WORTH + seat, worth)
            store(deal, CALL + seat, where(forced, load(deal, OPTION), _nearest_call(worth, lowest, highest)))
