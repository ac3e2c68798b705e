"""Which cards may be played, and what playing a card reveals about the hand that it came from.

This is the compiled twin of `rules/card_play.py`. It works on the rows that `table.py` describes, where a
*slot* is a suit, numbered with trumps first, and a *place* is a seat's position in the trick.
"""

from cbsim.kernel.hands import in_slot, pick
from cbsim.kernel.layout import PLAYED, SEATS
from cbsim.kernel.simd.jit import inline
from cbsim.kernel.simd.lanes import Lanes, Rows, above, load, mask_if, or_else, splat, store, where
from cbsim.kernel.table import (
    BEST_LED,
    BEST_RUFF,
    BROKEN,
    CAN_HOLD,
    GIVEN,
    HELD,
    LED,
    LEGAL,
    PASSES,
    PLACE_SUITS_LED,
    UNPLAYED,
    add_to_trick,
    card_points,
    counters_in,
    finish_trick,
    remove_from_hand,
)
from cbsim.rules.cards import SUIT_SHIFT, WHOLE_SUIT
from cbsim.rules.ranking import TRUMP
from cbsim.rules.trick_rules import (
    BEAT_NEVER,
    BEAT_UNLESS_TRUMPED,
    LEAD_BROKEN,
    LEAD_NOT_FIRST,
    RUFF_ALWAYS,
    RUFF_OPTIONAL,
    TrickRules,
)


@inline
def _must_beat(table: Rows, rules: TrickRules) -> Lanes:
    """Return the ranks of the suit led from which a seat must play if it can."""
    beating = above(load(table, BEST_LED))
    if rules.beat == BEAT_UNLESS_TRUMPED:
        beating &= load(table, BEST_RUFF) == 0
    return splat(0) if rules.beat == BEAT_NEVER else beating


@inline
def _must_ruff(table: Rows, rules: TrickRules) -> Lanes:
    """Return the trumps from which a void seat must play if it can."""
    return splat(0) if rules.ruff >= RUFF_OPTIONAL else above(load(table, BEST_RUFF))


@inline
def _trump_lead_barred(table: Rows, rules: TrickRules, turn: int) -> Lanes:
    """Return a mask of the deals in which trumps may be led only from a hand that has nothing else."""
    if rules.trump_lead >= LEAD_BROKEN:
        return ~load(table, BROKEN)
    return mask_if(rules.trump_lead == LEAD_NOT_FIRST and turn == 0)


@inline
def _legal_leads(table: Rows, rules: TrickRules, turn: int) -> None:
    side_cards = splat(0)
    for slot in range(1, 4):
        store(table, LEGAL + slot, load(table, HELD + slot))
        side_cards |= load(table, HELD + slot)
    barred = _trump_lead_barred(table, rules, turn) & (side_cards != 0)
    store(table, LEGAL + TRUMP, load(table, HELD + TRUMP) & ~barred)


@inline
def _legal_follows(table: Rows, rules: TrickRules) -> None:
    trumps = load(table, HELD + TRUMP)
    led = load(table, LED)
    of_suit_led = pick(table, HELD, led)
    follows = or_else(of_suit_led & _must_beat(table, rules), of_suit_led)
    ruffs = trumps & _must_ruff(table, rules)
    if rules.ruff == RUFF_ALWAYS:
        ruffs = or_else(ruffs, trumps)
    may_discard = (of_suit_led | ruffs) == 0
    for slot in range(1, 4):
        store(table, LEGAL + slot, where(may_discard, load(table, HELD + slot), follows & (led == slot)))
    store(table, LEGAL + TRUMP, where(of_suit_led == 0, or_else(ruffs, trumps), follows & (led == TRUMP)))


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
    for slot in range(4):
        store(table, HELD + slot, load(hands, 4 * slot + place))
    if rules.pass_distance:
        for slot in range(4):
            store(table, GIVEN + slot, load(hands, PASSES + 4 * slot + place))
    if place:
        _legal_follows(table, rules)
    else:
        _legal_leads(table, rules, turn)
    if (rules.opening_lead and turn == 0) or (rules.no_points_on_first_trick and 0 < turn < SEATS):
        _restrict_first_trick(table, rules, turn)
    if rules.second_copies:  # two copies of a card are one move
        for slot in range(4):
            store(table, LEGAL + slot, load(table, LEGAL + slot) & ~rules.second_copies)


@inline
def _rule_out_cards(table: Rows, rules: TrickRules, turn: int, slot: Lanes, card: Lanes) -> None:
    """Strike from CAN_HOLD every card that, if the seat held it, would have made this play illegal."""
    place = turn % SEATS
    if place == 0:
        only_trumps = _trump_lead_barred(table, rules, turn) & (slot == TRUMP)
        for side_slot in range(1, 4):
            row = CAN_HOLD + 4 * side_slot + place
            store(table, row, load(table, row) & ~only_trumps)
        return
    led = load(table, LED)
    beating, ruffing = _must_beat(table, rules), _must_ruff(table, rules)
    # A seat that followed without beating has nothing that beats. One that did not follow is void.
    lacks_of_led = where(slot == led, beating & ((card & beating) == 0), -1)
    lacks_of_trumps = ruffing & ((card & ruffing & (slot == TRUMP)) == 0)
    if rules.ruff == RUFF_ALWAYS:
        lacks_of_trumps |= slot != TRUMP
    for each_slot in range(4):
        lacks = lacks_of_led & (led == each_slot)
        if each_slot == TRUMP:
            lacks |= lacks_of_trumps & (slot != led)
        if rules.no_points_on_first_trick and turn < SEATS:  # only a hand of all counters may play one
            lacks |= (card_points(rules, slot, card) != 0) & ~counters_in(rules, each_slot)
        row = CAN_HOLD + 4 * each_slot + place
        store(table, row, load(table, row) & ~lacks)


@inline
def make_move(deal: Rows, hands: Rows, table: Rows, rules: TrickRules, turn: int, remember: bool) -> None:
    """Play the card that the deal's PLAYED row holds for this turn, and finish the trick if it is the last.

    `remember` also updates the rows that only `basic` and the networks read, such as who has shown out of a
    suit. Leaving it off speeds up random play.
    """
    code = load(deal, PLAYED + turn)
    slot, card = code >> SUIT_SHIFT, code & WHOLE_SUIT
    if remember:
        _rule_out_cards(table, rules, turn, slot, card)
        remove_from_hand(table, UNPLAYED, 1, rules, slot, card)
        if turn % SEATS == 0:
            store(table, PLACE_SUITS_LED, load(table, PLACE_SUITS_LED) | (1 << slot))
    add_to_trick(hands, table, rules, turn % SEATS, slot, card)
    if turn % SEATS == SEATS - 1:
        finish_trick(deal, hands, table, rules, remember)
