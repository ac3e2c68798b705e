"""The stage that plays the cards."""

from cbsim.cards import SEATS
from cbsim.engine.basic import basic_card, random_card
from cbsim.engine.deals import PLAYED, TRICKS, Deals, pick
from cbsim.engine.jit import inline, kernel
from cbsim.engine.lanes import Lanes, Rows, anywhere, each, load, scratch, store, where
from cbsim.engine.policy import KIND, RANDOM, Lineup
from cbsim.engine.rules import TrickRules
from cbsim.engine.table import HAND_ROWS, POLICY, SEAT, TABLE_ROWS, TAKEN, advance, pick_up, sit_down


@inline
def _choose(table: Rows, lineup: Lineup, rng: Rows, turn: int) -> Lanes:
    """Ask each policy that is to play in some lane, and keep its card in those lanes."""
    code, place = each(0), turn % SEATS
    for policy in range(len(lineup.settings)):
        to_play = load(table, POLICY + place) == policy
        if anywhere(to_play):
            if lineup.settings[policy, KIND] == RANDOM:
                card = random_card(table, rng)
            else:
                card = basic_card(table, place)
            code = where(to_play, card, code)
    return code


@kernel
def play(deals: Deals, rules: TrickRules, lineup: Lineup, rng: Rows, scripted: int, until: int) -> None:
    """Replay the first `scripted` cards written in each deal, then let the policies play up to `until`.

    Replaying costs little beside choosing, and it lets a playout start anywhere with no other state.
    """
    hands, table = scratch(HAND_ROWS), scratch(TABLE_ROWS)
    remember = False
    for policy in range(len(lineup.settings)):
        remember |= lineup.settings[policy, KIND] != RANDOM
    for group in range(len(deals)):
        deal = deals[group]
        sit_down(deal, hands, table)
        for turn in range(until):
            if turn >= scripted:
                pick_up(hands, table, rules, turn)
                store(deal, PLAYED + turn, _choose(table, lineup, rng, turn))
            advance(deal, hands, table, rules, turn, remember)
        for seat in range(SEATS):
            store(deal, TRICKS + seat, pick(table, TAKEN, (seat - load(table, SEAT)) & 3))
