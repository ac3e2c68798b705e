"""The compiled loop that plays the cards, with each seat's policy choosing in turn.

For each card, any strategy first narrows the legal ones. A style then decides who chooses among them: the
policy itself, `basic`, or a random *slip*. Every chooser that any of the 32 deals needs is called once, and
each deal keeps its own chooser's card.
"""

from cbsim.kernel.buffers import Buffer
from cbsim.kernel.ending import Ending, take_up_ending
from cbsim.kernel.hands import hand_length, nth_card, pick, random_card
from cbsim.kernel.layout import PLAYED, SEATS
from cbsim.kernel.legal_moves import load_legal_moves, make_move
from cbsim.kernel.simd.jit import inline, stage
from cbsim.kernel.simd.lanes import (
    Lanes,
    Rows,
    any_lane,
    load,
    multiply_high,
    scratch,
    splat,
    store,
    table_entry,
    where,
)
from cbsim.kernel.simd.rng import Rng
from cbsim.kernel.table import (
    HANDS_ROWS,
    LEGAL,
    PLACE_POLICY,
    PLACE_SEAT,
    TABLE_ROWS,
    finish_play,
    reset,
)
from cbsim.policy.candidates import ASKED, CANDIDATES, CHOSEN, WORK_ROWS, noisy_choice
from cbsim.policy.choosers import call_chooser
from cbsim.policy.deductions import wants_no_tricks
from cbsim.policy.lineup import Lineup, obey_card_rules, style_setting
from cbsim.policy.moon import is_shooting, shooters_in_play
from cbsim.policy.overrides import Override, call_override
from cbsim.policy.policy import BASIC, CHOOSER, RANDOM
from cbsim.policy.style import ALWAYS, NO_NOISE, PLAY_BY_RULE, PLAY_SHARPNESS, SLIP, noise_bits
from cbsim.rules.trick_rules import TrickRules

_SLIPS, _NOT_ASKED = -1, -2  # in place of a chooser

# Rows of each seat's style, + seat. A random draw below the first plays any legal card, and one below the
# second plays `basic`'s.
_SLIP_BELOW, _BY_RULE_BELOW, _SHARPNESS, STYLE_ROWS = range(0, 4 * SEATS, SEATS)


@inline
def load_styles(deal: Rows, lineup: Lineup, styles: Rows) -> None:
    """Fill `styles` with the numbers of each seat's style that the card play needs."""
    for seat in range(SEATS):
        slip = style_setting(deal, lineup, splat(seat), SLIP)
        by_rule = style_setting(deal, lineup, splat(seat), PLAY_BY_RULE)
        store(styles, _SLIP_BELOW + seat, slip)
        # Of the draws that are no slip, `by_rule` takes its share. The 1 makes up for rounding down.
        store(styles, _BY_RULE_BELOW + seat, slip + multiply_high((ALWAYS - slip) << 1, by_rule + 1))
        store(styles, _SHARPNESS + seat, style_setting(deal, lineup, splat(seat), PLAY_SHARPNESS))


@inline
def choose_cards(
    deal: Rows,
    table: Rows,
    rules: TrickRules,
    lineup: Lineup,
    rng: Rng,
    turn: int,
    asked: Lanes,
    styles: Rows,
    shooters: Lanes,
    work: Rows,
) -> Lanes:
    """Return the code of the card that the seat to play chooses, in each deal of the mask `asked`.

    `load_legal_moves` must have been called for this turn. `shooters` is from `shooters_in_play`.
    """
    settings, choosers, needs_inputs = lineup.settings, lineup.choosers, lineup.needs_inputs
    place, weights = turn % SEATS, scratch(CANDIDATES)
    obey_card_rules(deal, table, lineup, place, asked)
    chooser = code = splat(RANDOM)
    if needs_inputs:
        chooser = table_entry(settings, load(table, PLACE_POLICY + place), CHOOSER)
    if rules.overtrick_limit:  # `basic` ducks for networks that know only how to take tricks
        cannot_duck = ((1 << chooser) & lineup.cannot_duck) != 0
        chooser = where(cannot_duck & wants_no_tricks(table, rules, place), BASIC, chooser)
    if any_lane(asked & (chooser == RANDOM)):
        code = random_card(table, LEGAL, rng)
    sharp, bits = splat(NO_NOISE), splat(0)
    may_err = lineup.has_styles and turn < SEATS * (rules.hand_size - 1)
    if may_err:
        seat, bits = load(table, PLACE_SEAT + place), noise_bits(deal, 2 * turn + 1)
        draw, sharp = multiply_high(noise_bits(deal, 2 * turn), ALWAYS), pick(styles, _SHARPNESS, seat)
        chooser = where(draw < pick(styles, _BY_RULE_BELOW, seat), BASIC, chooser)
        chooser = where(draw < pick(styles, _SLIP_BELOW, seat), _SLIPS, chooser)
        if any_lane(chooser == _SLIPS):
            slipped = nth_card(table, LEGAL, multiply_high(bits, hand_length(table, LEGAL)))
            code = where(chooser == _SLIPS, slipped, code)
    if lineup.shooter and any_lane(shooters != 0):
        chooser = where(is_shooting(table, shooters, place) & (chooser != _SLIPS), lineup.shooter, chooser)
    chooser = where(asked, chooser, _NOT_ASKED)
    for each in range(BASIC, len(choosers) if needs_inputs else 0):
        if any_lane(chooser == each):
            store(work, ASKED, chooser == each)
            call_chooser(choosers[each], table, rules, lineup.words, lineup.card_shapes[each], work, turn)
            if may_err and each != BASIC:
                store(work, CHOSEN, noisy_choice(work, sharp, bits, weights))
            code = where(chooser == each, load(work, CHOSEN), code)
    return code


@stage
def play_turns(
    deals: Buffer,
    rules: TrickRules,
    lineup: Lineup,
    rng: Rng,
    ending: Ending,
    written: int,
    until: int,
    override: Override,
) -> None:
    """Replay the first `written` turns of each deal, and let the policies play on up to turn `until`.

    Replaying costs little beside choosing, and it lets a playout start anywhere with no other state. Only an
    `Ending`, which has no cards to replay, needs its table set.
    """
    hands, table, work = scratch(HANDS_ROWS), scratch(TABLE_ROWS), scratch(WORK_ROWS)
    styles = scratch(STYLE_ROWS)
    for row in range(WORK_ROWS):
        store(work, row, 0)
    for group in range(len(deals)):
        deal = deals[group]
        reset(deal, hands, table, rules)
        if ending.is_given:
            take_up_ending(hands, table, ending)
        if lineup.has_styles:
            load_styles(deal, lineup, styles)
        shooters = shooters_in_play(deal, rules, lineup, ending.is_given)
        for turn in range(ending.first_turn, until):
            if turn >= written:
                load_legal_moves(hands, table, rules, turn)
                code = choose_cards(deal, table, rules, lineup, rng, turn, splat(-1), styles, shooters, work)
                if override.address:
                    store(work, CHOSEN, code)
                    call_override(override.address, deal, table, rules, override, work, group, turn)
                    code = load(work, CHOSEN)
                store(deal, PLAYED + turn, code)
            make_move(deal, hands, table, rules, turn, lineup.needs_inputs)
        finish_play(deal, table, rules)
