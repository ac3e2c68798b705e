"""The stages that answer a slate."""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.engine.deals import ME, MOVE, OPTION, POLICY, Deals, pick
from cbsim.engine.habits import habitual_worth
from cbsim.engine.jit import inline, kernel
from cbsim.engine.lanes import Lanes, Rows, anywhere, count, each, least, load, most, scratch, store, where
from cbsim.engine.network import ONE, ONE_BITS, OUTPUT, OUTPUTS, SEAT_PAIRS, WORK_ROWS, evaluate
from cbsim.engine.policy import CHOOSER, FIXED_CALL, LEARNED, OFFSET, RANDOM, Lineup, setting
from cbsim.engine.rng import nth_bit, random_below, random_card
from cbsim.engine.slate import CANDIDATE, FREE, MOVER, OFFERED, OPINION, Model, Option, describe_hand

CARD_OPTIONS = 4 * OUTPUTS
SCORE_BITS = 6  # a score of one is 1 << SCORE_BITS
WORST = -0x6000


class Menu(NamedTuple):
    terms: NDArray[np.int64]  # [option, (opinion, slope, cost)]
    picking: bool  # the options are the slate's candidates


@functools.cache
def menu_of(model: Model) -> Menu:
    options = model.menu or [Option(index) for index in range(CARD_OPTIONS)]
    terms = [(row, slope, round(cost * 2**SCORE_BITS)) for row, slope, cost in options]
    return Menu(np.array(terms, np.int64), picking=not model.menu)


@kernel
def think(deals: Deals, slates: Deals, lineup: Lineup, network: int, view: int, picking: bool) -> None:
    """Write the opinions of the movers that have weights."""
    work = scratch(WORK_ROWS)
    for group in range(len(deals)):
        slate = slates[group]
        chooser = setting(lineup, pick(deals[group], POLICY, load(slate, MOVER)), CHOOSER)
        for n in range(len(lineup.networks)):
            mine = chooser == LEARNED + n
            if not anywhere(mine & (load(slate, OFFERED) != 0)):
                continue
            describe_hand(slate, work, lineup.networks[n, network, SEAT_PAIRS])
            evaluate(work, lineup.words, lineup.networks[n, network], 0b1111)
            for index in range(CARD_OPTIONS if picking else 2):
                opinion, row = load(work, OUTPUT + index), OPINION + 2 * view + index
                for slot in range(1, 1 if picking else 4):
                    opinion += load(work, OUTPUT + OUTPUTS * slot + index)
                store(slate, row, where(mine, opinion, load(slate, row)))


@inline
def _bend(slate: Rows, lineup: Lineup, policy: Lanes, worth: Lanes) -> Lanes:
    """Apply any habits of calling to the first opinion, and return where there are some."""
    offset, fixed = setting(lineup, policy, OFFSET), setting(lineup, policy, FIXED_CALL)
    bent = (offset | fixed) != 0
    if anywhere(bent):
        store(slate, OPINION, where(bent, habitual_worth(worth, load(slate, OFFERED), offset, fixed), worth))
    return bent


@inline
def _scored(slate: Rows, menu: Menu, option: int) -> tuple[Lanes, Lanes]:
    """An option as a move, and its score."""
    opinion = least(most(load(slate, OPINION + menu.terms[option, 0]), -16 * ONE), 16 * ONE)
    score = (opinion >> ONE_BITS - SCORE_BITS) * menu.terms[option, 1] - menu.terms[option, 2]
    move = load(slate, CANDIDATE + option) if menu.picking else each(option)
    return move, where((load(slate, OFFERED) & 1 << option) != 0, score, WORST)


@kernel
def choose(deals: Deals, slates: Deals, lineup: Lineup, menu: Menu, rng: Rows, step: int) -> None:
    """Write each mover's move, which is 0 where nothing is offered."""
    for group in range(len(deals)):
        deal, slate = deals[group], slates[group]
        mover, offered, move = load(slate, MOVER), load(slate, OFFERED), each(0)
        policy = pick(deal, POLICY, mover)
        by_lot = setting(lineup, policy, CHOOSER) == RANDOM
        if anywhere(by_lot):
            if menu.picking:
                move = random_card(slate, FREE, rng)
            else:
                move = count(nth_bit(offered, random_below(rng, count(offered))) - 1)
        by_lot &= ~_bend(slate, lineup, policy, where(by_lot, move << ONE_BITS, load(slate, OPINION)))
        if anywhere(~by_lot):
            best = each(WORST)
            for option in range(len(menu.terms)):
                candidate, score = _scored(slate, menu, option)
                move, best = where((score >= best) & ~by_lot, candidate, move), most(score, best)
        forced = load(deal, OPTION) & (mover == load(deal, ME))
        store(deal, MOVE + step, where(forced != 0, forced - 1, move & (offered != 0)))


@kernel
def doubt(deals: Deals, slates: Deals, lineup: Lineup, menu: Menu, step: int, gaps: Rows) -> None:
    """Write in `gaps[group]` how far the move already written scores below the best of the others."""
    for group in range(len(deals)):
        deal, slate = deals[group], slates[group]
        _bend(slate, lineup, pick(deal, POLICY, load(slate, MOVER)), load(slate, OPINION))
        made = rival = each(WORST)
        for option in range(len(menu.terms)):
            candidate, score = _scored(slate, menu, option)
            same = candidate == load(deal, MOVE + step)
            made, rival = most(made, where(same, score, WORST)), most(rival, where(same, WORST, score))
        store(gaps, group, least(most((rival >> 1) - (made >> 1), -0x2000), 0x2000) << 1)
