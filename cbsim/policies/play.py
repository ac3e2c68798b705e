"""The stage that plays the cards."""

from cbsim.core.cards import SEATS
from cbsim.core.trick_rules import TrickRules
from cbsim.engine.buffers import Buffer
from cbsim.engine.hands import random_card
from cbsim.engine.layout import PLAYED
from cbsim.engine.legal_moves import load_legal_moves, make_move
from cbsim.engine.table import HANDS_ROWS, LEGAL, PLACE_POLICY, TABLE_ROWS, finish_play, reset
from cbsim.policies.basic import basic_card
from cbsim.policies.candidates import best_candidate
from cbsim.policies.card_encoder import WORK_ROWS, encode_turn
from cbsim.policies.habits import narrow_leads
from cbsim.policies.lineup import (
    BASIC,
    CHOOSER,
    LEARNED,
    RANDOM,
    Lineup,
    any_policy_needs_inputs,
    policy_setting,
)
from cbsim.policies.network import SHAPE_ENCODER, forward
from cbsim.simd.jit import inline, stage
from cbsim.simd.lanes import Lanes, Rows, any_lane, load, scratch, splat, store, where
from cbsim.simd.rng import Rng


@inline
def _choose_card(table: Rows, rules: TrickRules, work: Rows, lineup: Lineup, rng: Rng, turn: int) -> Lanes:
    """Ask each chooser that is to play in some lane, and return the code of its card in those lanes."""
    # Branching inside one loop over the policies would be plainer, but LLVM then hoists the work of
    # `basic` out of the loop, and every policy pays for it.
    place = turn % SEATS
    chooser = policy_setting(lineup, load(table, PLACE_POLICY + place), CHOOSER)
    code = splat(0)
    if place == 0:
        narrow_leads(table, lineup)
    if any_lane(chooser == RANDOM):
        code = random_card(table, LEGAL, rng)
    if any_lane(chooser == BASIC):
        code = where(chooser == BASIC, basic_card(table, rules, place), code)
    if any_lane(chooser >= LEARNED):
        for index in range(len(lineup.encoders)):  # networks with the same feature set share its inputs
            encoder = lineup.encoders[index]
            slots = encode_turn(table, rules, encoder, work, turn, chooser >= LEARNED)
            for n in range(len(lineup.shapes)):
                shape = lineup.shapes[n, place]
                if shape[SHAPE_ENCODER] == encoder:
                    forward(work, lineup.words, shape, slots)
                    code = where(chooser == LEARNED + n, best_candidate(work), code)
    return code


@stage
def play_turns(deals: Buffer, rules: TrickRules, lineup: Lineup, rng: Rng, written: int, until: int) -> None:
    """Replay the cards that are `written` in each deal, and let the policies play on up to turn `until`.

    Replaying costs little beside choosing, and it lets a playout start anywhere with no other state.
    """
    hands, table, work = scratch(HANDS_ROWS), scratch(TABLE_ROWS), scratch(WORK_ROWS)
    needs_inputs = any_policy_needs_inputs(lineup)
    for row in range(WORK_ROWS):
        store(work, row, 0)
    for group in range(len(deals)):
        deal = deals[group]
        reset(deal, hands, table)
        for turn in range(until):
            if turn >= written:
                load_legal_moves(hands, table, rules, turn)
                if needs_inputs:
                    code = _choose_card(table, rules, work, lineup, rng, turn)
                else:
                    code = random_card(table, LEGAL, rng)
                store(deal, PLAYED + turn, code)
            make_move(deal, hands, table, rules, turn, needs_inputs)
        finish_play(deal, table, rules)
