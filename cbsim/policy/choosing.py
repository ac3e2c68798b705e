"""Choosing a card in each of many deals, with the policy and the style of the seat to play.

Any strategy first narrows the legal cards. A style then decides who chooses among them: the policy itself,
`basic`, or a random *slip*.

Most turns leave a seat no real choice, and choosing is nearly all of the time that a playout takes. So this
works on a *tile* of several groups at once. It sorts the deals that have a choice into *queues*, by the
chooser that they need and by whether they may discard, and packs each queue into as few groups as it can.
"""

from collections.abc import Callable
from functools import reduce
from operator import add, or_

from cbsim.kernel.buffers import Buffer
from cbsim.kernel.hands import drawn_card, pick
from cbsim.kernel.layout import SEATS, SHOOTERS_IN_PLAY
from cbsim.kernel.packing import PACKING_ROWS, WAITING, pack_rows, plan_packing, unpacked
from cbsim.kernel.simd.jit import inline
from cbsim.kernel.simd.lanes import (
    Lanes,
    Rows,
    above,
    any_lane,
    bit_at,
    load,
    lowest,
    multiply_high,
    scratch,
    splat,
    store,
    store_where,
    sum_lanes,
    table_entry,
    where,
)
from cbsim.kernel.simd.rng import Rng, random_bits
from cbsim.kernel.simd.tracing import by_register, traced
from cbsim.kernel.table import (
    BEST_LED,
    BEST_RUFF,
    CAN_HOLD,
    CARD,
    HELD,
    LED,
    LEGAL,
    PLACE_POLICY,
    PLACE_SEAT,
    UNPLAYED,
    tricks_played,
)
from cbsim.policy.candidates import ASKED, CANDIDATES, CHOSEN, noisy_choice
from cbsim.policy.choosers import NOISE_BITS, SHARPNESS, SHOWN_ROWS, call_chooser
from cbsim.policy.deductions import wants_no_tricks
from cbsim.policy.lineup import Lineup, obey_card_rules, style_setting
from cbsim.policy.moon import is_shooting
from cbsim.policy.policy import BASIC, CHOOSER, RANDOM
from cbsim.policy.style import ALWAYS, PLAY_BY_RULE, PLAY_SHARPNESS, SLIP, noise_bits
from cbsim.rules.cards import SUIT_SHIFT
from cbsim.rules.ranking import TRUMP
from cbsim.rules.trick_rules import NO_TRUMPS, TrickRules

# The most groups in a tile. More would fill the packed groups a little better, but fall out of the CPU's
# cache.
TILE = 24

# Each group's table has these rows after its own.
# First the chooser. Then twice that, plus 1 if a network may discard; or 0 where the card is settled.
_QUEUE = SHOWN_ROWS
DUE = _QUEUE + 1  # a mask of the deals for which a card is wanted
# Each seat's style, + seat. A random draw below the first plays any legal card, and one below the second
# plays `basic`'s.
_SLIP_BELOW, _BY_RULE_BELOW, _SEAT_SHARPNESS, CHOOSING_ROWS = range(DUE + 1, DUE + 1 + 4 * SEATS, SEATS)

# A queue with more than so many deals in an average group is not packed, since that would cost more than it
# saves. These were the fastest in trials of all seven games with AVX2.
_DENSE_FOR_BASIC, _DENSE_FOR_FOLLOWS, _DENSE_FOR_LEADS = 14, 22, 27


@inline
def load_styles(deal: Rows, lineup: Lineup, table: Rows) -> None:
    """Before the play, note the numbers of each seat's style that it needs."""
    for seat in range(SEATS if lineup.has_styles else 0):
        slip = style_setting(deal, lineup, splat(seat), SLIP)
        by_rule = style_setting(deal, lineup, splat(seat), PLAY_BY_RULE)
        store(table, _SLIP_BELOW + seat, slip)
        # Of the draws that are no slip, `by_rule` takes its share. The 1 makes up for rounding down.
        store(table, _BY_RULE_BELOW + seat, slip + multiply_high((ALWAYS - slip) << 1, by_rule + 1))
        store(table, _SEAT_SHARPNESS + seat, style_setting(deal, lineup, splat(seat), PLAY_SHARPNESS))


@by_register
def _err(deal: Rows, table: Rows, place: int) -> None:
    """Let the style of the seat to play hand its choice to `basic`, or slip."""
    seat, turn = load(table, PLACE_SEAT + place), SEATS * tricks_played(table) + place
    draw = multiply_high(noise_bits(deal, 2 * turn), ALWAYS)
    chooser = where(draw < pick(table, _BY_RULE_BELOW, seat), BASIC, load(table, _QUEUE))
    store(table, _QUEUE, where(draw < pick(table, _SLIP_BELOW, seat), RANDOM, chooser))
    store(table, SHARPNESS, pick(table, _SEAT_SHARPNESS, seat))
    store(table, NOISE_BITS, noise_bits(deal, 2 * turn + 1))


@inline
def _name_choosers(deal: Rows, table: Rows, rules: TrickRules, lineup: Lineup, rng: Rng, place: int) -> None:
    """Write who chooses in each deal in its _QUEUE row. Where that is RANDOM, also write the card."""
    chooser = table_entry(lineup.settings, load(table, PLACE_POLICY + place), CHOOSER)
    is_random = chooser == RANDOM
    if rules.overtrick_limit:  # `basic` ducks for networks that know only how to take tricks
        cannot_duck = (bit_at(chooser) & lineup.cannot_duck) != 0
        chooser = where(cannot_duck & wants_no_tricks(table, rules, place), BASIC, chooser)
    store(table, _QUEUE, chooser)
    if lineup.has_styles:
        _err(deal, table, place)
    if any_lane(load(table, _QUEUE) == RANDOM):
        # A slip belongs to the world, so that every option meets the same ones.
        bits = load(table, NOISE_BITS)
        if any_lane(is_random):
            bits = where(is_random, random_bits(rng), bits)
        store(table, CARD, drawn_card(table, LEGAL, bits))
    if lineup.shooter and any_lane(load(deal, SHOOTERS_IN_PLAY) != 0):
        shoots = is_shooting(table, load(deal, SHOOTERS_IN_PLAY), place) & (
            is_random | (load(table, _QUEUE) != RANDOM)
        )
        store_where(shoots, table, _QUEUE, lineup.shooter)


@traced
def _has_one_way_to_win(table: Rows, rules: TrickRules, place: int, slot: Lanes, cards: Lanes) -> Lanes:
    """Return a mask: a follower that wants the trick has no reason to play any but the lowest of these cards.

    Either none of them wins, or they all do and no later seat can come between them. `candidates_to_win` then
    offers only the lowest.
    """
    best_ruff, follows = load(table, BEST_RUFF), slot == load(table, LED)
    can_win = where(follows, best_ruff == 0, (slot == TRUMP) & (splat(rules.ruff) != NO_TRUMPS))
    winners = cards & above(where(follows, load(table, BEST_LED), best_ruff)) & can_win
    may_hold = splat(0)
    for later in range(2, SEATS):
        may_hold |= pick(table, CAN_HOLD + later, slot, SEATS) & (splat(place) < later)
    threats = may_hold & pick(table, UNPLAYED, slot) & ~pick(table, HELD, slot)
    next_threat = lowest(threats & -lowest(cards))
    return (winners == 0) | ((winners == cards) & ((next_threat == 0) | (next_threat > cards)))


def _join_queues(table: Rows, is_easy: Callable[[Lanes, Lanes], Lanes], may_discard: bool) -> None:
    """Write the card in the deals that have no real choice, and the queue in those that have."""
    legal, chooser = [load(table, LEGAL + slot) for slot in range(4)], load(table, _QUEUE)
    cards = reduce(or_, legal)
    slot = reduce(or_, ((legal[each] != 0) & each for each in range(1, 4)))
    is_one_suit = reduce(add, (each == 0 for each in legal)) < -2
    is_settled = is_one_suit & ((cards == lowest(cards)) | is_easy(slot, cards))
    store_where(chooser != RANDOM, table, CARD, (lowest(cards) | (slot << SUIT_SHIFT)) & is_settled)
    queue = 2 * chooser
    if may_discard:
        queue -= (slot != TRUMP) & ~(is_one_suit & (slot == load(table, LED))) & (chooser > BASIC)
    store(table, _QUEUE, queue & ~is_settled & load(table, DUE))


@by_register
def _queue_leads(table: Rows) -> None:
    _join_queues(table, lambda *_: splat(0), False)


@by_register
def _queue_follows(table: Rows) -> None:
    _join_queues(table, lambda *_: splat(0), True)


@by_register
def _queue_follows_to_win(table: Rows, rules: TrickRules, cannot_duck: int, place: int) -> None:
    only_wins = (bit_at(load(table, _QUEUE)) & cannot_duck) != 0
    _join_queues(
        table, lambda slot, cards: only_wins & _has_one_way_to_win(table, rules, place, slot, cards), True
    )


@inline
def choose_cards(
    deals: Buffer,
    tables: Buffer,
    rules: TrickRules,
    lineup: Lineup,
    rng: Rng,
    place: int,
    packed: Rows,
    work: Rows,
) -> None:
    """Write in each table's CARD row what the seat in this place plays, in the deals of its DUE row.

    `deals` is a tile. `load_styles` must have been called for each group, and `load_legal_moves` for this
    turn. `packed` is a spare table, into which deals are packed.
    """
    groups, packings, weights = len(deals), scratch(TILE, PACKING_ROWS), scratch(CANDIDATES)
    if not lineup.needs_inputs:
        for group in range(groups):
            store(tables[group], CARD, drawn_card(tables[group], LEGAL, random_bits(rng)))
        return
    for group in range(groups):
        deal, table = deals[group], tables[group]
        obey_card_rules(deal, table, lineup, place, load(table, DUE))
        _name_choosers(deal, table, rules, lineup, rng, place)
        if not place:
            _queue_leads(table)
        elif lineup.cannot_duck:
            _queue_follows_to_win(table, rules, lineup.cannot_duck, place)
        else:
            _queue_follows(table)
    for queue in range(2 * BASIC, 2 * len(lineup.choosers)):
        chooser, waiting = queue >> 1, splat(0)
        if not lineup.choosers[chooser] or ((queue & 1) and (chooser == BASIC or not place)):
            continue
        for group in range(groups):
            store(packings[group], WAITING, load(tables[group], _QUEUE) == queue)
            waiting -= load(packings[group], WAITING)
        dense = _DENSE_FOR_BASIC if chooser == BASIC else _DENSE_FOR_FOLLOWS if place else _DENSE_FOR_LEADS
        packs, first = groups > 1 and sum_lanes(waiting) < dense * groups, 0
        while first < groups:
            end, asked, table = first + 1, load(packings[first], WAITING), tables[first]
            if not any_lane(asked):
                first += 1
                continue
            if packs:
                (end, asked), table = plan_packing(packings, first, groups), packed
                pack_rows(packings, first, end, tables, lineup.card_rows[chooser, place], table)
            store(work, ASKED, asked)
            call_chooser(
                lineup.choosers[chooser], table, rules, lineup.words, lineup.card_shapes[chooser], work, place
            )
            code = load(work, CHOSEN)
            if lineup.has_styles and chooser != BASIC:
                code = noisy_choice(work, load(table, SHARPNESS), load(table, NOISE_BITS), weights)
            if packs:
                for group in range(first, end):
                    store(tables[group], CARD, load(tables[group], CARD) | unpacked(packings[group], code))
                first = end - 1
            else:
                store_where(asked, table, CARD, code)
                first = end
