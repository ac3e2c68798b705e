"""What people's customs say about a card that a seat was seen to play. `reading.py` uses this in two ways.

- Among equivalent cards, a player who keeps the customs leads the top of a sequence and follows with the
  bottom, whichever of them a policy would have picked.
- A card that no policy would play is still not any card. People lead an honour from a sequence, or a small
  card from length, and seldom a bare queen from under the king. `weigh_by_the_book` gives each card a weight.

`rules/customs.py` chooses the one card that advice names. Players differ, so this module accepts every choice
that is in common use, such as either the ace or the king from ace-king. The exception is a game with
`TrickRules.conventional_leads`, where only the king opens a suit that is headed by both.

A *run* is some cards of one suit that touch in rank. Cards that are equivalent only because those between
them have gone form separate runs, since many players would not notice.
"""

from cbsim.kernel.hands import in_slot, pick
from cbsim.kernel.layout import SEATS
from cbsim.kernel.simd.jit import inline
from cbsim.kernel.simd.lanes import (
    Lanes,
    Rows,
    above,
    any_lane,
    highest,
    load,
    lowest,
    mask_if,
    popcount,
    splat,
    up_to,
    where,
)
from cbsim.kernel.simd.tracing import traced
from cbsim.kernel.table import BEST_LED, BEST_RUFF, HELD, LED, LEGAL, UNPLAYED, big_counter_in, counters_in
from cbsim.policy.deductions import unseen, winning_cards, without_top
from cbsim.rules.cards import ACE, HONOURS, KING, SUIT_SHIFT, WHOLE_SUIT
from cbsim.rules.ranking import TRUMP
from cbsim.rules.trick_rules import NO_TRUMPS, TrickRules

# The book's weights for a card that is usual, one that is plausible, and one that breaks a custom. They are a
# card player's round figures, checked with benches/customs.py.
USUAL, PLAUSIBLE, ODD = 80, 12, 1


@inline
def equal_cards(table: Rows, rules: TrickRules, place: int, code: Lanes) -> Lanes:
    """Return the legal cards that are equivalent to this one, itself included.

    They are of its suit and worth the same points, and no card outside the hand ranks between them.
    """
    slot, card = code >> SUIT_SHIFT, code & WHOLE_SUIT
    rivals = pick(table, UNPLAYED, slot) & ~pick(table, HELD, slot)
    if place:
        rivals |= where(
            slot == load(table, LED), load(table, BEST_LED), load(table, BEST_RUFF) & (slot == TRUMP)
        )
    rivals |= (rivals & rules.second_copies) << 1
    equals = pick(table, LEGAL, slot) & (lowest(rivals & above(card)) - 1) & ~up_to(rivals & (card - 1))
    equals &= (rivals & card) == 0  # a card whose other copy is still in play has no equal
    if rules.has_points:
        counters = where(slot == TRUMP, rules.trump_counters, rules.side_counters)
        counters |= in_slot(splat(rules.big_counter), slot)
        equals &= where((card & counters) != 0, counters, ~counters)
    if rules.bonus_card:
        bonus = in_slot(splat(rules.bonus_card), slot)
        equals &= ~bonus & (card != bonus)
    return equals | card


@inline
def _ends_of_runs(cards: Lanes, rules: TrickRules) -> tuple[Lanes, Lanes]:
    """Return the top card of each run, and the bottom card of each."""
    rank = 2 if rules.second_copies else 1  # how many bits apart neighbouring ranks are
    return cards & ~(cards >> rank), cards & ~(cards << rank)


@traced
def _fourth_best(cards: Lanes) -> Lanes:
    return highest(without_top(without_top(without_top(cards))))


@inline
def _conventional_leads(cards: Lanes, rules: TrickRules) -> Lanes:
    """Return the leads that only partners agree on: the king from ace-king, and the fourth highest card."""
    if not rules.partners or rules.second_copies:
        return splat(0)
    return (cards & KING & ((cards & ACE) != 0)) | _fourth_best(cards)


@inline
def opens_with_king(table: Rows, rules: TrickRules, place: int, slot: Lanes) -> Lanes:
    """Return a mask of the deals in which the seat would be opening this suit from ace, king and others.

    It is empty in a game whose partners have not agreed to lead the king from those.
    """
    if place or not rules.conventional_leads:
        return splat(0)
    legal, is_unopened = pick(table, LEGAL, slot), pick(table, UNPLAYED, slot) == WHOLE_SUIT
    return is_unopened & ((legal & (ACE | KING)) == (ACE | KING)) & (popcount(legal) > 2)


@inline
def customary_cards(
    table: Rows, rules: TrickRules, place: int, slot: Lanes, equals: Lanes, ducks: Lanes
) -> Lanes:
    """Return those of some equivalent cards that a player who keeps the customs might choose.

    `ducks` is a mask of the deals in which the seat wants no more tricks. Nobody relies on such a seat's
    cards, nor on which small card is led, so there either end of a run will do.
    """
    tops, bottoms = _ends_of_runs(equals, rules)
    if place:
        return bottoms | (tops & ducks)
    conventional = equals & _conventional_leads(pick(table, LEGAL, slot), rules)
    are_small = (equals & HONOURS) == 0
    tops &= ~(opens_with_king(table, rules, place, slot) & ACE)
    return tops | (bottoms & (ducks | are_small)) | (conventional & (are_small | KING))


@inline
def _leads_by_the_book(table: Rows, rules: TrickRules, slot: int) -> tuple[Lanes, Lanes]:
    """Return a suit's usual leads, and its plausible ones, for a seat that wants tricks."""
    legal, others = load(table, LEGAL + slot), unseen(table, slot)
    tops, _ = _ends_of_runs(legal, rules)
    # Adding carries each card's bit up through the ranks that have gone, to the next card still in play.
    supported = legal & (~(legal | others) + (legal << 1))
    masters = legal & ~up_to(others)
    from_strength = tops & (masters | (supported & HONOURS))
    from_strength &= ~(opens_with_king(table, rules, 0, splat(slot)) & ACE)
    small = legal & ~HONOURS
    conventional = _conventional_leads(legal, rules) & (small | KING)
    usual = from_strength | lowest(small) | conventional
    # A suit with nothing smaller is led from the bottom, unless that is part of a sequence.
    bare_honour = lowest(legal) & ~(supported >> 1)
    if rules.ruff == NO_TRUMPS or slot == TRUMP:
        return usual, small | bare_honour
    # Where a void can be ruffed, a singleton is a usual lead, and the top of two cards a plausible one.
    return usual | bare_honour, small | (tops & (popcount(legal) == 2))


@inline
def _follows_by_the_book(table: Rows, rules: TrickRules, place: int, slot: int) -> tuple[Lanes, Lanes]:
    """Return a suit's usual cards, and its plausible ones, for a seat that follows and wants tricks."""
    legal, winners = load(table, LEGAL + slot), winning_cards(table, rules, place, slot)
    tops, bottoms = _ends_of_runs(legal, rules)
    usual = lowest(legal) | lowest(winners) | highest(bottoms & winners)
    if rules.has_points:  # for partner's trick
        usual |= lowest(legal & counters_in(rules, slot)) & mask_if(rules.partners)
    # Where a spare trick can be a burden, a seat may be shedding its high cards.
    return usual, bottoms | (legal & ~HONOURS) | (tops & mask_if(rules.ducking))


@inline
def _own_queen(table: Rows, rules: TrickRules, place: int, slot: int) -> Lanes:
    """Return Hearts' queen of spades, if it is of this suit and would be sure to take its own trick.

    However loosely people play, they cash it only if they are going for the moon, or by a slip.
    """
    queen = winning_cards(table, rules, place, slot) & big_counter_in(rules, slot)
    return queen & (mask_if(place == SEATS - 1) | (queen > unseen(table, slot)))


@inline
def _ducks_by_the_book(table: Rows, rules: TrickRules, place: int, slot: int) -> tuple[Lanes, Lanes]:
    """Return a suit's usual cards, and its plausible ones, for a seat that wants no tricks."""
    legal = load(table, LEGAL + slot) & ~_own_queen(table, rules, place, slot)
    losers = legal & ~winning_cards(table, rules, place, slot)
    return lowest(legal) | highest(legal) | highest(losers), legal


@inline
def weigh_by_the_book(
    table: Rows, rules: TrickRules, place: int, code: Lanes, ducks: Lanes
) -> tuple[Lanes, Lanes]:
    """Return the weight that the book gives this card, and the sum of its weights for all the legal cards."""
    weight, total = splat(ODD), splat(0)
    for slot in range(4):
        legal = load(table, LEGAL + slot)
        if not any_lane(legal != 0):
            continue
        usual, plausible = (
            _follows_by_the_book(table, rules, place, slot)
            if place
            else _leads_by_the_book(table, rules, slot)
        )
        if any_lane(ducks):
            usual_duck, plausible_duck = _ducks_by_the_book(table, rules, place, slot)
            usual, plausible = where(ducks, usual_duck, usual), where(ducks, plausible_duck, plausible)
        plausible |= usual
        total += ODD * popcount(legal) + (PLAUSIBLE - ODD) * popcount(plausible)
        total += (USUAL - PLAUSIBLE) * popcount(usual)
        card = in_slot(code, slot)
        its_weight = where((card & usual) != 0, USUAL, where((card & plausible) != 0, PLAUSIBLE, ODD))
        weight = where(card != 0, its_weight, weight)
    return weight, total


@inline
def weigh_as_any_card(
    table: Rows, rules: TrickRules, place: int, code: Lanes, legal: Lanes
) -> tuple[Lanes, Lanes]:
    """Return this card's weight for a seat that goes by no book, and the sum for its `legal` cards.

    All weigh the same, except that even such a seat seldom cashes its own queen in Hearts.
    """
    slot = rules.big_counter >> SUIT_SHIFT
    queen = _own_queen(table, rules, place, slot) if rules.big_counter else splat(0)
    weight = where((in_slot(code, slot) & queen) != 0, ODD, PLAUSIBLE)
    return weight, PLAUSIBLE * legal - (PLAUSIBLE - ODD) * popcount(queen)
