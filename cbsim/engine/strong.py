"""The `strong` policy: a network scores each suit's candidates, and the best is played."""

from cbsim.engine.candidates import CANDIDATE, offer_to_win, offer_to_win_or_lose
from cbsim.engine.deals import SUIT_SHIFT
from cbsim.engine.inputs import (
    describe_seat,
    describe_seat_further,
    describe_suit,
    describe_suit_further,
)
from cbsim.engine.jit import inline
from cbsim.engine.lanes import Lanes, Rows, anywhere, each, load, where
from cbsim.engine.network import OUTPUT, OUTPUTS
from cbsim.engine.rules import COUNTED_TRICKS, OWN_TRICKS, TrickRules
from cbsim.engine.table import LEGAL


@inline
def look(table: Rows, rules: TrickRules, work: Rows, place: int, tricks_left: int, to_play: Lanes) -> int:
    """Find the candidates and describe them. Returns a bit for each suit in which some lane has a choice."""
    offered, may_lose = each(0), rules.aim >= COUNTED_TRICKS
    for suit in range(4):
        if may_lose:
            offered += offer_to_win_or_lose(table, rules, work, place, suit)
        else:
            offered += offer_to_win(table, rules, work, place, suit)
    suits = 0
    for suit in range(4):
        if anywhere(to_play & (offered > 1) & (load(table, LEGAL + suit) != 0)):
            describe_suit(table, work, place, suit)
            if may_lose:
                describe_suit_further(table, rules, work, place, suit)
            suits |= 1 << suit
    if suits:
        describe_seat(table, rules, work, place, tricks_left)
        if rules.aim != OWN_TRICKS:
            describe_seat_further(table, rules, work, place)
    return suits


@inline
def best_candidate(work: Rows) -> Lanes:
    """A lane with one candidate takes it whatever its output, so suits that were skipped do no harm."""
    code, best = each(0), each(-0x8000)
    for index in range(4 * OUTPUTS):
        card, output = load(work, CANDIDATE + index), load(work, OUTPUT + index)
        worse = (card == 0) | (output < best)
        code, best = where(worse, code, card | index // OUTPUTS << SUIT_SHIFT), where(worse, best, output)
    return code
