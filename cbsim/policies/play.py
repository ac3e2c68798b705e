"""The stage that plays the cards."""

from cbsim.core.cards import SEATS
from cbsim.core.trick_rules import TrickRules
from cbsim.engine.buffers import Buffer
from cbsim.engine.hands import random_card
from cbsim.engine.layout import PLAYED
from cbsim.engine.legal_moves import load_legal_moves, make_move
from cbsim.engine.table import HANDS_ROWS, LEGAL, PLACE_POLICY, TABLE_ROWS, finish_play, reset
from cbsim.policies.candidates import ASKED, CHOSEN, WORK_ROWS
from cbsim.policies.choosers import call_chooser
from cbsim.policies.habits import call_narrowing
from cbsim.policies.lineup import Lineup
from cbsim.policies.policy import BASIC, CHOOSER, RANDOM, policy_setting
from cbsim.simd.jit import stage
from cbsim.simd.lanes import any_lane, load, scratch, splat, store, where
from cbsim.simd.rng import Rng


@stage
def play_turns(deals: Buffer, rules: TrickRules, lineup: Lineup, rng: Rng, written: int, until: int) -> None:
    """Replay the cards that are `written` in each deal, and let the policies play on up to turn `until`.

    Replaying costs little beside choosing, and it lets a playout start anywhere with no other state.
    """
    hands, table, work = scratch(HANDS_ROWS), scratch(TABLE_ROWS), scratch(WORK_ROWS)
    settings, choosers, narrow_leads, shapes, _, words, needs_inputs = lineup
    for row in range(WORK_ROWS):
        store(work, row, 0)
    for group in range(len(deals)):
        deal = deals[group]
        reset(deal, hands, table, rules)
        for turn in range(until):
            if turn >= written:
                load_legal_moves(hands, table, rules, turn)
                place = turn % SEATS
                if narrow_leads and place == 0:
                    call_narrowing(narrow_leads, table, settings)
                chooser = code = splat(RANDOM)
                if needs_inputs:
                    chooser = policy_setting(settings, load(table, PLACE_POLICY + place), CHOOSER)
                if any_lane(chooser == RANDOM):
                    code = random_card(table, LEGAL, rng)
                for each in range(BASIC, len(choosers) if needs_inputs else 0):
                    if any_lane(chooser == each):
                        store(work, ASKED, chooser == each)
                        call_chooser(choosers[each], table, rules, words, shapes[each], work, turn)
                        code = where(chooser == each, load(work, CHOSEN), code)
                store(deal, PLAYED + turn, code)
            make_move(deal, hands, table, rules, turn, needs_inputs)
        finish_play(deal, table, rules)
