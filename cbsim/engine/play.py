"""The stage that plays the cards."""

from cbsim.cards import SEATS
from cbsim.engine.basic import basic_card, random_card
from cbsim.engine.deals import PLAYED, TRICKS, Deals, pick
from cbsim.engine.jit import inline, kernel
from cbsim.engine.lanes import Lanes, Rows, anywhere, each, load, scratch, store, where
from cbsim.engine.policy import BASIC, KIND, RANDOM, Lineup, setting
from cbsim.engine.rules import TrickRules
from cbsim.engine.table import HAND_ROWS, POLICY, SEAT, TABLE_ROWS, TAKEN, advance, pick_up, sit_down


@inline
def _choose(table: Rows, lineup: Lineup, rng: Rows, turn: int) -> Lanes:
    """Ask each kind of policy that is to play in some lane, and keep its card in those lanes."""
    code, place = each(0), turn % SEATS
    # Branching inside a loop over the policies would be plainer, but LLVM then hoists the work of
    # `basic` out of the loop, and every policy pays for it.
    kind = setting(lineup, load(table, POLICY + place), KIND)
    if anywhere(kind == RANDOM):
        code = random_card(table, rng)
    if anywhere(kind == BASIC):
        code = where(kind == BASIC, basic_card(table, place), code)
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
