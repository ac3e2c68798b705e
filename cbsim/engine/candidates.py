"""The cards among which `strong` chooses: up to four in each suit."""

from cbsim.engine.jit import inline
from cbsim.engine.lanes import Lanes, Rows, each, highest, load, lowest, prefer, store, up_to, where
from cbsim.engine.network import OUTPUTS, WORK_ROWS
from cbsim.engine.rules import TrickRules
from cbsim.engine.sight import threats, unseen, winning_cards
from cbsim.engine.table import LEGAL, counters_in, prize_in

CANDIDATE = WORK_ROWS  # + OUTPUTS * suit + output: a card, or none


@inline
def _top_step(cards: Lanes, rivals: Lanes) -> Lanes:
    """The highest card, with all that are as good because no rival lies between."""
    return cards & ~up_to(rivals & up_to(cards) >> 1)


@inline
def offer_to_win(table: Rows, rules: TrickRules, work: Rows, place: int, suit: int) -> Lanes:
    """The lowest card, the top two steps of winners, and the cheapest winner or else a third step.

    A card that loses the trick anyway, or that wins it no more surely than a lower one, is never
    offered, so the network cannot waste it. Leads are the top of their step, as is customary.
    Returns how many there are.
    """
    winners, low = winning_cards(table, rules, place, suit), lowest(load(table, LEGAL + suit))
    row = CANDIDATE + OUTPUTS * suit
    rivals, offered = threats(table, place, suit), each(0)
    for output in range(1, OUTPUTS):
        step = _top_step(winners, rivals)
        if output == OUTPUTS - 1:
            step = where((winners & low) == 0, lowest(winners), step)
        store(work, row + output, lowest(step) if place else highest(step))
        winners, low, offered = winners ^ step, low & ~step, offered - (step != 0)
    store(work, row, low)
    return offered - (low != 0)


@inline
def offer_to_win_or_lose(table: Rows, rules: TrickRules, work: Rows, place: int, suit: int) -> Lanes:
    """For games in which a high card can be a burden: the lowest card, the highest, and two between.

    If only some cards would win, those are the highest loser and the cheapest winner. Otherwise they are
    the second step down, and the cheapest card that carries points or else the second lowest.
    """
    legal, winners = load(table, LEGAL + suit), winning_cards(table, rules, place, suit)
    low, high, row = lowest(legal), highest(legal), CANDIDATE + OUTPUTS * suit
    mixed, between = (winners != 0) & (winners != legal), legal & ~low & ~high
    dear = prefer(between & prize_in(rules, suit), between & counters_in(rules, suit))
    lower = lowest(where(mixed, winners, prefer(dear, between))) & between
    upper = highest(legal & ~where(mixed, winners, _top_step(legal, unseen(table, suit)))) & between & ~lower
    store(work, row, low & ~high)
    store(work, row + 1, high)
    store(work, row + 2, upper)
    store(work, row + 3, lower)
    return -((low != high) + (high != 0) + (upper != 0) + (lower != 0))
