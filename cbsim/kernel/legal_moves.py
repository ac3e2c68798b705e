"""Which cards may be played, and what playing a card reveals about the hand that it came from.

This is the compiled twin of `rules/card_play.py`. It works on the rows that `table.py` describes, where a
*slot* is a suit, numbered with trumps first, and a *place* is a seat's position in the trick.
"""

from functools import reduce
from operator import and_, or_

from cbsim.kernel.hands import in_slot
from cbsim.kernel.layout import PLAYED, SEATS
from cbsim.kernel.simd.jit import inline
from cbsim.kernel.simd.lanes import Lanes, Rows, above, bit_at, load, mask_if, or_else, splat, store, where
from cbsim.kernel.simd.tracing import by_register
from cbsim.kernel.table import (
    BEST_LED,
    BEST_RUFF,
    BROKEN,
    CAN_HOLD,
    CARD,
    GIVEN,
    HELD,
    LED,
    LEGAL,
    PASSES,
    PLACE_SUITS_LED,
    UNPLAYED,
    add_to_trick,
    card_in_play,
    card_points,
    counters_in,
    finish_trick,
    take_card_from,
)
from cbsim.rules.ranking import TRUMP
from cbsim.rules.trick_rules import (
    BEAT_ALWAYS,
    BEAT_UNLESS_TRUMPED,
    LEAD_BROKEN,
    LEAD_NOT_FIRST,
    RUFF_ALWAYS,
    RUFF_OPTIONAL,
    TrickRules,
)


def _must_beat(table: Rows, rules: TrickRules) -> Lanes:
    """Return the ranks of the suit led from which a seat must play if it can."""
    beat = splat(rules.beat)
    applies = (beat == BEAT_ALWAYS) | ((beat == BEAT_UNLESS_TRUMPED) & (load(table, BEST_RUFF) == 0))
    return above(load(table, BEST_LED)) & applies


def _must_ruff(table: Rows, rules: TrickRules) -> Lanes:
    """Return the trumps from which a void seat must play if it can."""
    return above(load(table, BEST_RUFF)) & (splat(rules.ruff) < RUFF_OPTIONAL)


def _trump_lead_barred(table: Rows, rules: TrickRules, is_first_trick: bool) -> Lanes:
    """Return a mask of the deals in which trumps may be led only from a hand that has nothing else."""
    rule = splat(rules.trump_lead)
    return ((rule >= LEAD_BROKEN) & ~load(table, BROKEN)) | (
        (rule == LEAD_NOT_FIRST) & mask_if(is_first_trick)
    )


def _show_hand(hands: Rows, table: Rows, place: int) -> list[Lanes]:
    """Put a place's hand in the table's HELD rows, and return it."""
    held = [load(hands, 4 * slot + place) for slot in range(4)]
    for slot, cards in enumerate(held):
        store(table, HELD + slot, cards)
    return held


@by_register
def _legal_leads(hands: Rows, table: Rows, rules: TrickRules, is_first_trick: bool) -> None:
    trumps, *sides = _show_hand(hands, table, 0)
    for slot, cards in enumerate(sides, 1):
        store(table, LEGAL + slot, cards)
    barred = _trump_lead_barred(table, rules, is_first_trick) & (reduce(or_, sides) != 0)
    store(table, LEGAL + TRUMP, trumps & ~barred)


@by_register
def _legal_follows(hands: Rows, table: Rows, rules: TrickRules, place: int) -> None:
    held = _show_hand(hands, table, place)
    is_led = [load(table, LED) == slot for slot in range(4)]
    of_suit_led = reduce(or_, map(and_, held, is_led))
    follows, is_void = or_else(of_suit_led & _must_beat(table, rules), of_suit_led), of_suit_led == 0
    ruffs = held[TRUMP] & _must_ruff(table, rules)
    may_discard = is_void & ((ruffs | (held[TRUMP] & (splat(rules.ruff) == RUFF_ALWAYS))) == 0)
    store(table, LEGAL + TRUMP, where(is_void, or_else(ruffs, held[TRUMP]), follows & is_led[TRUMP]))
    for slot in range(1, 4):
        store(table, LEGAL + slot, where(may_discard, held[slot], follows & is_led[slot]))


@inline
def _restrict_first_trick(table: Rows, rules: TrickRules, turn: int) -> None:
    """Apply Hearts' rules for the first trick: a fixed opening lead, and no points if there is a choice."""
    harmless = splat(0)
    for slot in range(4):
        harmless |= load(table, LEGAL + slot) & ~counters_in(rules, slot)
    for slot in range(4):
        if turn == 0:
            allowed = in_slot(splat(rules.opening_lead), slot)
        else:
            allowed = ~counters_in(rules, slot) | (harmless == 0)
        store(table, LEGAL + slot, load(table, LEGAL + slot) & allowed)


@inline
def load_legal_moves(hands: Rows, table: Rows, rules: TrickRules, turn: int) -> None:
    """Fill the table's HELD and LEGAL rows with the hand of the seat to play, and its legal cards."""
    place = turn % SEATS
    if rules.pass_distance:
        for slot in range(4):
            store(table, GIVEN + slot, load(hands, PASSES + 4 * slot + place))
    if place:
        _legal_follows(hands, table, rules, place)
    else:
        _legal_leads(hands, table, rules, turn == 0)
    if (rules.opening_lead and turn == 0) or (rules.no_points_on_first_trick and 0 < turn < SEATS):
        _restrict_first_trick(table, rules, turn)
    if rules.second_copies:  # two copies of a card are one move
        for slot in range(4):
            store(table, LEGAL + slot, load(table, LEGAL + slot) & ~rules.second_copies)


def _rule_out(table: Rows, place: int, slot: int, cards: Lanes) -> None:
    row = CAN_HOLD + 4 * slot + place
    store(table, row, load(table, row) & ~cards)


@by_register
def _remember_lead(table: Rows, rules: TrickRules, is_first_trick: bool) -> None:
    slot, card = card_in_play(table)
    only_trumps = _trump_lead_barred(table, rules, is_first_trick) & (slot == TRUMP) & (card != 0)
    for side_slot in range(1, 4):
        _rule_out(table, 0, side_slot, only_trumps)
    store(table, PLACE_SUITS_LED, load(table, PLACE_SUITS_LED) | (bit_at(slot) & (card != 0)))


@by_register
def _remember_follow(table: Rows, rules: TrickRules, place: int) -> None:
    """Strike from CAN_HOLD every card that, if the seat held it, would have made this play illegal."""
    (slot, card), led = card_in_play(table), load(table, LED)
    beating, ruffing = _must_beat(table, rules), _must_ruff(table, rules)
    # A seat that followed without beating has nothing that beats. One that did not follow is void.
    lacks_of_led = (beating & ((card & beating) == 0)) | (slot != led)
    lacks_of_trumps = ruffing & ((card & ruffing & (slot == TRUMP)) == 0)
    lacks_of_trumps |= (slot != TRUMP) & (splat(rules.ruff) == RUFF_ALWAYS)
    lacks_of_led, lacks_of_trumps = lacks_of_led & (card != 0), lacks_of_trumps & (card != 0)
    _rule_out(table, place, TRUMP, (lacks_of_led & (led == TRUMP)) | (lacks_of_trumps & (slot != led)))
    for side_slot in range(1, 4):
        _rule_out(table, place, side_slot, lacks_of_led & (led == side_slot))


@inline
def _remember_card(table: Rows, rules: TrickRules, turn: int) -> None:
    """Note that the card in play is gone, and what it shows about the hand that it came from."""
    place = turn % SEATS
    take_card_from(table, rules, table, UNPLAYED, 1)
    if place == 0:
        _remember_lead(table, rules, turn == 0)
        return
    _remember_follow(table, rules, place)
    if rules.no_points_on_first_trick and turn < SEATS:  # only a hand of all counters may play one
        has_points = card_points(rules, load(table, CARD)) != 0
        for slot in range(4):
            row = CAN_HOLD + 4 * slot + place
            store(table, row, load(table, row) & (counters_in(rules, slot) | ~has_points))


@inline
def play_card(deal: Rows, hands: Rows, table: Rows, rules: TrickRules, turn: int, remember: bool) -> None:
    """Play the card in the table's CARD row, and finish the trick if it is the last.

    A card of 0 changes nothing else, as when a seat sits out.

    `remember` also updates the rows that only `basic` and the networks read, such as who has shown out of a
    suit. Leaving it off speeds up random play.
    """
    if remember:
        _remember_card(table, rules, turn)
    add_to_trick(hands, table, rules, turn % SEATS)
    if turn % SEATS == SEATS - 1:
        finish_trick(deal, hands, table, rules, remember)


@inline
def make_move(deal: Rows, hands: Rows, table: Rows, rules: TrickRules, turn: int, remember: bool) -> None:
    """Play the card that the deal's PLAYED row holds for this turn, as `play_card` does."""
    store(table, CARD, load(deal, PLAYED + turn))
    play_card(deal, hands, table, rules, turn, remember)
