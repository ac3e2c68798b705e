"""Deals for the tests of playing and following, and the lines that a player would type to follow one."""

import itertools
import random

from msgspec.structs import replace

from cbsim.advice.search.settings import Settings
from cbsim.games.kernel_states import random_states
from cbsim.kernel.simd.rng import rng_stream
from cbsim.play.following.address import address_of
from cbsim.play.following.analysis import analysis_at
from cbsim.rules.actions import PASS
from cbsim.rules.cards import SUITS, Hand
from cbsim.rules.deal_log import DealLog

HAND = "Q9753.A4.KQ7.642"


def any_action(state, rng):
    """Choose a legal action at random. Calls are kept low, so that some are made and auctions end."""
    legal = state.legal_actions()
    if PASS in legal and rng.random() < 0.6:
        return PASS
    return rng.choice(legal if legal[0].cards or PASS in legal else legal[:5])


def random_deal(game, seed):
    """Return the log of a whole deal whose cards were played, so not one that was thrown in."""
    rng = random.Random(seed)
    for attempt in itertools.count():
        log = DealLog(*random_states(game, 1, rng_stream(seed, "test deal", attempt)))
        while not log.is_over:
            log = log.after(any_action(log.state, rng))
        if log.state.play:
            return log


def lines_to_follow(log, me):
    """Return what one seat types to follow a deal, with every card in full and a line for each entry."""
    start, rules = log.start, log.rules
    lines = [".".join(map(Hand(start.dealt[me], pack=rules.pack).ranks, SUITS))]
    lines += [start.turned] if start.turned else []
    for index, (before, action) in enumerate(log.turns):
        after = log.state_after(index + 1)
        if before.play and not before.play.cards:
            opening_lead = before.play.required_lead
            if opening_lead and opening_lead not in (*before.hand(me), *before.gave[me]):
                lines.append(str(before.to_move + 1))
            melds = enumerate(rules.meld(before) or ())
            lines += ["".join(cards) or "-" for seat, cards in melds if seat != me]
        is_seen = before.to_move == me or before.play or not action.cards
        if is_seen and str(action) != "look":
            lines.append(str(action).replace(" ", "").replace("pass", "p"))
        if after.got[me] != before.got[me] and after.got[me] and action.cards:
            lines.append("".join(after.got[me]))
    return lines


def told(log, address):
    """Return the analysis of a whole deal, entered at an address that has the seat and the scores."""
    cards = address_of(log, int(address.seat) - 1, Settings())
    return analysis_at(replace(address, hand=cards.hand, moves=cards.moves))
