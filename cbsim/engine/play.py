"""The stage that plays the cards."""

from cbsim.cards import SEATS
from cbsim.engine.basic import basic_card, random_card
from cbsim.engine.deals import PLAYED, TRICKS, Deals, pick
from cbsim.engine.habits import narrow_leads
from cbsim.engine.jit import inline, kernel
from cbsim.engine.lanes import Lanes, Rows, anywhere, each, load, scratch, store, where
from cbsim.engine.network import evaluate
from cbsim.engine.policy import BASIC, CHOOSER, LEARNED, RANDOM, Lineup, setting
from cbsim.engine.rules import TrickRules
from cbsim.engine.strong import SEAT_PAIRS, SUIT_PAIRS, THINKING_ROWS, best_candidate, look
from cbsim.engine.table import HAND_ROWS, POLICY, SEAT, TABLE_ROWS, TAKEN, advance, pick_up, sit_down


@inline
def _choose(table: Rows, work: Rows, lineup: Lineup, rng: Rows, place: int, tricks_left: int) -> Lanes:
    """Ask each chooser that is to play in some lane, and keep its card in those lanes."""
    # Branching inside one loop over the policies would be plainer, but LLVM then hoists the work of
    # `basic` out of the loop, and every policy pays for it.
    code, chooser = each(0), setting(lineup, load(table, POLICY + place), CHOOSER)
    if place == 0:
        narrow_leads(table, lineup)
    if anywhere(chooser == RANDOM):
        code = random_card(table, rng)
    if anywhere(chooser == BASIC):
        code = where(chooser == BASIC, basic_card(table, place), code)
    if anywhere(chooser >= LEARNED):
        suits = look(table, work, place, tricks_left, chooser >= LEARNED)
        for n in range(len(lineup.networks)):
            start, width = lineup.networks[n, place, 0], lineup.networks[n, place, 1]
            evaluate(work, lineup.words, start, width, SEAT_PAIRS, SUIT_PAIRS, suits)
            code = where(chooser == LEARNED + n, best_candidate(work), code)
    return code


@kernel
def play(deals: Deals, rules: TrickRules, lineup: Lineup, rng: Rows, scripted: int, until: int) -> None:
    """Replay the first `scripted` cards written in each deal, then let the policies play up to `until`.

    Replaying costs little beside choosing, and it lets a playout start anywhere with no other state.
    """
    hands, table, work = scratch(HAND_ROWS), scratch(TABLE_ROWS), scratch(THINKING_ROWS)
    remember = False
    for policy in range(len(lineup.settings)):
        remember |= lineup.settings[policy, CHOOSER] != RANDOM
    for row in range(THINKING_ROWS):
        store(work, row, 0)
    for group in range(len(deals)):
        deal = deals[group]
        sit_down(deal, hands, table)
        for turn in range(until):
            if turn >= scripted:
                pick_up(hands, table, rules, turn)
                code = _choose(table, work, lineup, rng, turn % SEATS, rules.tricks - turn // SEATS)
                store(deal, PLAYED + turn, code)
            advance(deal, hands, table, rules, turn, remember)
        for seat in range(SEATS):
            store(deal, TRICKS + seat, pick(table, TAKEN, (seat - load(table, SEAT)) & 3))
