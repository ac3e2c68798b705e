"""The stages that answer an observation: value the moves, make the best, or say how odd a given one was."""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.engine.buffers import Buffer
from cbsim.engine.hands import pick, random_card
from cbsim.engine.layout import FORCED_MOVE, ME, MOVE, POLICY
from cbsim.policies.choosers import call_evaluator
from cbsim.policies.habits import habitual_bid
from cbsim.policies.lineup import Lineup
from cbsim.policies.network import (
    NETWORK_ROWS,
    ONE,
    ONE_BITS,
    OUTPUTS,
    SHAPE_EVALUATOR,
    SUIT_OUTPUT,
)
from cbsim.policies.observation import (
    GIVABLE,
    GIVE_CANDIDATE,
    GIVE_CANDIDATES,
    LEGAL_MOVES,
    MOVER,
    VALUE,
    VALUES_PER_TRUMP,
    StepKind,
)
from cbsim.policies.policy import CHOOSER, HABIT_CALL, HABIT_OFFSET, LEARNED, RANDOM, policy_setting
from cbsim.simd.jit import inline, stage
from cbsim.simd.lanes import (
    Lanes,
    Rows,
    any_lane,
    bit_number,
    load,
    maximum,
    minimum,
    nth_bit,
    popcount,
    scratch,
    splat,
    store,
    where,
)
from cbsim.simd.rng import Rng, random_below

GAP_BITS = 6  # move scores and action gaps are fixed point, with so many fraction bits
_WORST = -0x6000  # the score of an illegal move
_LARGEST_VALUE = 16 * ONE  # so that a score fits 16 bits


class Scorer(NamedTuple):
    """A kind of step's `MoveScore`s, for compiled code."""

    terms: NDArray[np.int64]  # [move, (value, slope, cost)]
    gives_card: bool


@functools.cache
def scorer_for(kind: StepKind) -> Scorer:
    terms = [(move.value, move.slope, round(move.cost * 2**GAP_BITS)) for move in kind.move_scores]
    return Scorer(np.array(terms, np.int64), kind.gives_card)


@stage
def write_network_values(
    deals: Buffer, observations: Buffer, lineup: Lineup, kind: int, trump_tried: int, gives_card: bool
) -> None:
    """Replace `basic`'s values with a network's, wherever the mover has weights."""
    work = scratch(NETWORK_ROWS)
    for group in range(len(deals)):
        observation = observations[group]
        chooser = policy_setting(
            lineup.settings, pick(deals[group], POLICY, load(observation, MOVER)), CHOOSER
        )
        for n in range(LEARNED, len(lineup.step_shapes)):
            to_move = chooser == n
            if not any_lane(to_move & (load(observation, LEGAL_MOVES) != 0)):
                continue
            shape = lineup.step_shapes[n, kind]
            call_evaluator(shape[SHAPE_EVALUATOR], observation, lineup.words, shape, work)
            for index in range(GIVE_CANDIDATES if gives_card else VALUES_PER_TRUMP):
                value = load(work, SUIT_OUTPUT + index)
                if not gives_card:
                    for slot in range(1, 4):
                        value += load(work, SUIT_OUTPUT + OUTPUTS * slot + index)
                row = VALUE + VALUES_PER_TRUMP * trump_tried + index
                store(observation, row, where(to_move, value, load(observation, row)))


@inline
def _apply_bidding_habits(observation: Rows, lineup: Lineup, policy: Lanes, tricks: Lanes) -> Lanes:
    """Write as the first value what each lane's habits make of `tricks`. Return the lanes with habits."""
    offset, fixed = (
        policy_setting(lineup.settings, policy, HABIT_OFFSET),
        policy_setting(lineup.settings, policy, HABIT_CALL),
    )
    has_habit = (offset | fixed) != 0
    if any_lane(has_habit):
        habitual = habitual_bid(tricks, load(observation, LEGAL_MOVES), offset, fixed)
        store(observation, VALUE, where(has_habit, habitual, tricks))
    return has_habit


@inline
def _move_and_score(observation: Rows, scorer: Scorer, index: int) -> tuple[Lanes, Lanes]:
    value = load(observation, VALUE + scorer.terms[index, 0])
    value = minimum(maximum(value, -_LARGEST_VALUE), _LARGEST_VALUE)
    score = (value >> (ONE_BITS - GAP_BITS)) * scorer.terms[index, 1] - scorer.terms[index, 2]
    move = load(observation, GIVE_CANDIDATE + index) if scorer.gives_card else splat(index)
    is_legal = (load(observation, LEGAL_MOVES) & (1 << index)) != 0
    return move, where(is_legal, score, _WORST)


@stage
def make_step_moves(
    deals: Buffer, observations: Buffer, lineup: Lineup, scorer: Scorer, rng: Rng, step: int
) -> None:
    """Write each mover's move in its deal. It is 0 where the step does not arise."""
    for group in range(len(deals)):
        deal, observation = deals[group], observations[group]
        mover, legal = load(observation, MOVER), load(observation, LEGAL_MOVES)
        policy = pick(deal, POLICY, mover)
        at_random = policy_setting(lineup.settings, policy, CHOOSER) == RANDOM
        move = splat(0)
        if any_lane(at_random):
            if scorer.gives_card:
                move = random_card(observation, GIVABLE, rng)
            else:
                move = bit_number(nth_bit(legal, random_below(rng, popcount(legal))))
        # Only games whose steps are bids take habits. A random bidder counts its draw as its tricks.
        tricks = where(at_random, move * ONE, load(observation, VALUE))
        at_random &= ~_apply_bidding_habits(observation, lineup, policy, tricks)
        if any_lane(~at_random):
            best = splat(_WORST)
            for index in range(len(scorer.terms)):
                this_move, score = _move_and_score(observation, scorer, index)
                move = where((score >= best) & ~at_random, this_move, move)
                best = maximum(score, best)
        forced = load(deal, FORCED_MOVE) & (mover == load(deal, ME))
        store(deal, MOVE + step, where(forced != 0, forced - 1, move & (legal != 0)))


@stage
def write_action_gaps(
    deals: Buffer, observations: Buffer, lineup: Lineup, scorer: Scorer, step: int, gaps: Rows
) -> None:
    """Write in `gaps[group]` how far the move already in each deal scores below the best of the others."""
    for group in range(len(deals)):
        deal, observation = deals[group], observations[group]
        policy = pick(deal, POLICY, load(observation, MOVER))
        _apply_bidding_habits(observation, lineup, policy, load(observation, VALUE))
        made = best_other = splat(_WORST)
        for index in range(len(scorer.terms)):
            move, score = _move_and_score(observation, scorer, index)
            was_made = move == load(deal, MOVE + step)
            made = maximum(made, where(was_made, score, _WORST))
            best_other = maximum(best_other, where(was_made, _WORST, score))
        half_gap = (best_other >> 1) - (made >> 1)  # the whole could overflow
        store(gaps, group, minimum(maximum(half_gap, -0x2000), 0x2000) << 1)
