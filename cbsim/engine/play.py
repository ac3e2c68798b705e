"""The stage that plays the cards."""

from cbsim.cards import SEATS
from cbsim.engine import deals as rows
from cbsim.engine.basic import basic_card
from cbsim.engine.deals import Deals, pick
from cbsim.engine.duties import advance, pick_up
from cbsim.engine.habits import narrow_leads
from cbsim.engine.inputs import THINKING_ROWS
from cbsim.engine.jit import inline, kernel
from cbsim.engine.lanes import Lanes, Rows, anywhere, each, load, scratch, store, where
from cbsim.engine.network import evaluate
from cbsim.engine.policy import BASIC, CHOOSER, LEARNED, RANDOM, Lineup, setting, thinks
from cbsim.engine.rng import random_card
from cbsim.engine.rules import TrickRules
from cbsim.engine.strong import best_candidate, look
from cbsim.engine.table import HAND_ROWS, LEGAL, POINTS, POLICY, SEAT, TABLE_ROWS, TAKEN, sit_down


@inline
def _choose(table: Rows, rules: TrickRules, work: Rows, lineup: Lineup, rng: Rows, turn: int) -> Lanes:
    """Ask each chooser that is to play in some lane, and keep its card in those lanes."""
    # Branching inside one loop over the policies would be plainer, but LLVM then hoists the work of
    # `basic` out of the loop, and every policy pays for it.
    place = turn % SEATS
    code, chooser = each(0), setting(lineup, load(table, POLICY + place), CHOOSER)
    if place == 0:
        narrow_leads(table, lineup)
    if anywhere(chooser == RANDOM):
        code = random_card(table, LEGAL, rng)
    if anywhere(chooser == BASIC):
        code = where(chooser == BASIC, basic_card(table, rules, place), code)
    if anywhere(chooser >= LEARNED):
        suits = look(table, rules, work, place, rules.tricks - turn // SEATS, chooser >= LEARNED)
        for n in range(len(lineup.networks)):
            evaluate(work, lineup.words, lineup.networks[n, place], suits)
            code = where(chooser == LEARNED + n, best_candidate(work), code)
    return code


@kernel
def play(deals: Deals, rules: TrickRules, lineup: Lineup, rng: Rows, scripted: int, until: int) -> None:
    """Replay the first `scripted` cards written in each deal, then let the policies play up to `until`.

    Replaying costs little beside choosing, and it lets a playout start anywhere with no other state.
    """
    hands, table, work = scratch(HAND_ROWS), scratch(TABLE_ROWS), scratch(THINKING_ROWS)
    remember = thinks(lineup)
    for row in range(THINKING_ROWS):
        store(work, row, 0)
    for group in range(len(deals)):
        deal = deals[group]
        sit_down(deal, hands, table)
        for turn in range(until):
            if turn >= scripted:
                pick_up(hands, table, rules, turn)
                code = (
                    _choose(table, rules, work, lineup, rng, turn)
                    if remember
                    else random_card(table, LEGAL, rng)
                )
                store(deal, rows.PLAYED + turn, code)
            advance(deal, hands, table, rules, turn, remember)
        store(table, POINTS, load(table, POINTS) + rules.last_trick)
        for seat in range(SEATS):
            place = (seat - load(table, SEAT)) & 3
            store(deal, rows.TRICKS + seat, pick(table, TAKEN, place))
            store(deal, rows.POINTS + seat, pick(table, POINTS, place))
