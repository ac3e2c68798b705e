"""The compiled loop that plays the cards, with each seat's policy choosing in turn.

It takes a tile of several groups through each turn together, for the reason that `choosing.py` gives.
"""

from cbsim.kernel.buffers import Buffer, clear_rows
from cbsim.kernel.ending import Ending, take_up_ending
from cbsim.kernel.layout import PLAYED, SEATS
from cbsim.kernel.legal_moves import load_legal_moves, play_card
from cbsim.kernel.simd.jit import stage
from cbsim.kernel.simd.lanes import load, scratch, store
from cbsim.kernel.simd.rng import Rng
from cbsim.kernel.table import CARD, HANDS_ROWS, finish_play, reset
from cbsim.policy.candidates import CHOSEN, WORK_ROWS
from cbsim.policy.choosing import CHOOSING_ROWS, DUE, TILE, choose_cards, load_styles
from cbsim.policy.lineup import Lineup
from cbsim.policy.overrides import Override, call_override
from cbsim.rules.trick_rules import TrickRules

_RANDOM_TILE = 6  # with nothing to pack, a tile that stays in the CPU's first cache is faster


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
    hands, tables = scratch(TILE, HANDS_ROWS), scratch(TILE, CHOOSING_ROWS)
    packed, work = scratch(CHOOSING_ROWS), scratch(WORK_ROWS)
    clear_rows(packed)
    clear_rows(work)
    most = TILE if lineup.needs_inputs else _RANDOM_TILE
    tiles = (len(deals) + most - 1) // most
    for number in range(tiles):
        first = len(deals) * number // tiles
        tile = deals[first : len(deals) * (number + 1) // tiles]
        for group in range(len(tile)):
            reset(tile[group], hands[group], tables[group], rules)
            if ending.is_given:
                take_up_ending(hands[group], tables[group], ending)
            load_styles(tile[group], lineup, tables[group])
            store(tables[group], DUE, -1)
        for turn in range(ending.first_turn, until):
            if turn >= written:
                for group in range(len(tile)):
                    load_legal_moves(hands[group], tables[group], rules, turn)
                choose_cards(tile, tables, rules, lineup, rng, turn % SEATS, packed, work)
            for group in range(len(tile)):
                deal, table = tile[group], tables[group]
                if turn < written:
                    store(table, CARD, load(deal, PLAYED + turn))
                elif override.address:
                    store(work, CHOSEN, load(table, CARD))
                    call_override(override.address, deal, table, rules, override, work, first + group, turn)
                    store(table, CARD, load(work, CHOSEN))
                store(deal, PLAYED + turn, load(table, CARD))
                play_card(deal, hands[group], table, rules, turn, lineup.needs_inputs)
        for group in range(len(tile)):
            finish_play(tile[group], tables[group], rules)
