"""The stages that show the learner what `strong` sees."""

from cbsim.cards import SEATS
from cbsim.engine.deals import ME, Deals
from cbsim.engine.duties import advance, pick_up
from cbsim.engine.jit import kernel
from cbsim.engine.lanes import each, load, scratch, store
from cbsim.engine.rules import TrickRules
from cbsim.engine.slate import describe_hand
from cbsim.engine.strong import look
from cbsim.engine.table import HAND_ROWS, SEAT, TABLE_ROWS, sit_down


@kernel
def observe(deals: Deals, rules: TrickRules, turn: int, work: Deals) -> None:
    """Replay up to the turn, make its seat ME, and leave the inputs and candidates in `work[group]`."""
    hands, table = scratch(HAND_ROWS), scratch(TABLE_ROWS)
    for group in range(len(deals)):
        deal = deals[group]
        sit_down(deal, hands, table)
        for earlier in range(turn):
            advance(deal, hands, table, rules, earlier, True)
        pick_up(hands, table, rules, turn)
        look(table, rules, work[group], turn % SEATS, rules.tricks - turn // SEATS, each(-1))
        store(deal, ME, load(table, SEAT + turn % SEATS))


@kernel
def observe_slate(slates: Deals, seat_pairs: int, work: Deals) -> None:
    for group in range(len(slates)):
        describe_hand(slates[group], work[group], seat_pairs)
