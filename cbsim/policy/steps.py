"""Making the choices before the card play, such as bids and passes, which are called *steps*.

The game first describes a step in an observation (see `observation.py`). `write_network_values` lets the
networks value the hand. `make_step_moves` then scores every move from those values, and makes the best, or
one drawn with the noise of the player's style. `write_action_gaps` judges a move that is already known.
"""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.buffers import Buffer
from cbsim.kernel.hands import pick, random_card
from cbsim.kernel.layout import FORCED_MOVE, ME, MOVE, POLICY
from cbsim.kernel.simd.jit import inline, stage
from cbsim.kernel.simd.lanes import (
    Lanes,
    Rows,
    any_lane,
    bit_number,
    load,
    lowest,
    maximum,
    minimum,
    multiply_high,
    nth_bit,
    popcount,
    scratch,
    splat,
    store,
    store_where,
    table_entry,
    where,
)
from cbsim.kernel.simd.rng import Rng, random_below
from cbsim.policy.choosers import call_evaluator
from cbsim.policy.lineup import Lineup, style_setting
from cbsim.policy.moon import PASS_SHARPNESS, passes_for_moon
from cbsim.policy.network import NETWORK_ROWS, ONE, ONE_BITS, OUTPUTS, SHAPE_EVALUATOR, SUIT_OUTPUT
from cbsim.policy.observation import (
    GIVABLE,
    GIVE_CANDIDATE,
    GIVE_CANDIDATES,
    LEGAL_MOVES,
    MOVER,
    OVERRULED,
    POINTLESS_MOVES,
    VALUE,
    VALUES_PER_TRUMP,
    StepKind,
    choosable_cards,
)
from cbsim.policy.policy import CHOOSER, LEARNED, RANDOM
from cbsim.policy.style import (
    BOLD,
    CALL_BY_RULE,
    CALL_SHARPNESS,
    NO_NOISE,
    PLAY_SHARPNESS,
    SIXTEENTHS,
    noise_bits,
    softmax_weight,
)

GAP_BITS = 6  # move scores and action gaps are fixed point, with this many fraction bits
_WORST = -0x6000  # the score of an illegal move
_LARGEST_VALUE = 16 * ONE  # so that a score fits 16 bits
MOST_MOVES = 16
_FIRST_NOISE = 2 * 52  # the first index for `noise_bits` here, since the card play uses two a turn


class Scorer(NamedTuple):
    """The `MoveScore`s of one kind of step, packed for compiled code."""

    terms: NDArray[np.int64]  # [move, (value, slope, cost, per_trick in sixteenths)]
    gives_card: bool


@functools.cache
def scorer_for(kind: StepKind) -> Scorer:
    terms = [
        (move.value, move.slope, round(move.cost * 2**GAP_BITS), round(16 * move.per_trick))
        for move in kind.move_scores
    ]
    return Scorer(np.array(terms, np.int64), kind.gives_card)


@stage
def write_network_values(
    deals: Buffer, observations: Buffer, lineup: Lineup, kind: int, trump_tried: int, gives_card: bool
) -> None:
    """Replace `basic`'s values in each observation with a network's, wherever the mover has one.

    A style's `call_by_rule` blends the two. `kind` is the step's index in the game's `step_kinds`.
    """
    work = scratch(NETWORK_ROWS)
    for group in range(len(deals)):
        observation = observations[group]
        chooser = table_entry(lineup.settings, pick(deals[group], POLICY, load(observation, MOVER)), CHOOSER)
        by_rule = style_setting(deals[group], lineup, load(observation, MOVER), CALL_BY_RULE)
        shoots = passes_for_moon(deals[group], lineup, load(observation, MOVER))
        chooser, by_rule = where(shoots, lineup.shooter, chooser), by_rule & ~shoots
        for each in range(LEARNED, len(lineup.step_shapes) if kind < lineup.step_shapes.shape[1] else 0):
            to_move, shape = chooser == each, lineup.step_shapes[each, kind]
            if not (shape[SHAPE_EVALUATOR] and any_lane(to_move & (load(observation, LEGAL_MOVES) != 0))):
                continue
            call_evaluator(shape[SHAPE_EVALUATOR], observation, lineup.words, shape, work)
            for index in range(GIVE_CANDIDATES if gives_card else VALUES_PER_TRUMP):
                value = load(work, SUIT_OUTPUT + index) + lineup.extra_tricks[each]
                if not gives_card:
                    for slot in range(1, 4):
                        value += load(work, SUIT_OUTPUT + OUTPUTS * slot + index)
                row = VALUE + VALUES_PER_TRUMP * trump_tried + index
                blend = (load(observation, row) >> 4) * by_rule + (value >> 4) * (SIXTEENTHS - by_rule)
                value = where(by_rule != 0, blend, value)
                store_where(to_move, observation, row, value)


@inline
def move_at(observation: Rows, scorer: Scorer, index: int) -> Lanes:
    """Return the move with this index: the index itself, or the code of that candidate card."""
    return load(observation, GIVE_CANDIDATE + index) if scorer.gives_card else splat(index)


@inline
def leads_to_move(deal: Rows, observation: Rows, scorer: Scorer, step: int, index: int) -> Lanes:
    """Return a mask of the deals whose move at this step is made if the policy picks the one at `index`."""
    is_same = move_at(observation, scorer, index) == load(deal, MOVE + step)
    return is_same ^ ((load(observation, OVERRULED) & (1 << index)) != 0)


@inline
def score_moves(
    deal: Rows, observation: Rows, lineup: Lineup, scorer: Scorer, scores: Rows
) -> tuple[Lanes, Lanes]:
    """Write each move's score in `scores`, allowing for the mover's boldness.

    Return the best score, and the sharpness (inverse temperature) of its choice.
    """
    mover = load(observation, MOVER)
    legal = load(observation, LEGAL_MOVES) & ~load(observation, POINTLESS_MOVES)
    bold = style_setting(deal, lineup, mover, BOLD) >> 4
    sharp = style_setting(deal, lineup, mover, PLAY_SHARPNESS if scorer.gives_card else CALL_SHARPNESS)
    sharp = where(passes_for_moon(deal, lineup, mover), PASS_SHARPNESS, sharp)
    best = splat(_WORST)
    for index in range(len(scorer.terms)):
        terms = scorer.terms[index]
        value = minimum(maximum(load(observation, VALUE + terms[0]), -_LARGEST_VALUE), _LARGEST_VALUE)
        score = ((value + bold * terms[3]) >> (ONE_BITS - GAP_BITS)) * terms[1] - terms[2]
        store(scores, index, where((legal & (1 << index)) != 0, score, _WORST))
        best = maximum(best, load(scores, index))
    return best, sharp


@inline
def weigh_moves(scores: Rows, moves: int, best: Lanes, sharp: Lanes) -> Lanes:
    """Replace each move's score with its softmax weight, and return their sum."""
    total = splat(0)
    for index in range(moves):
        score = load(scores, index)
        gap = (best - maximum(score, best - (16 << GAP_BITS))) << (ONE_BITS - GAP_BITS)
        store(scores, index, softmax_weight(gap, sharp) & (score != _WORST))
        total += load(scores, index)
    return total


@inline
def drawn_move(observation: Rows, scorer: Scorer, weights: Rows, draw: Lanes) -> Lanes:
    """Return a move picked in proportion to its weight, given a random `draw` below the weights' sum."""
    move = splat(0)
    for index in range(len(scorer.terms)):
        move = where(draw >= 0, move_at(observation, scorer, index), move)
        draw -= load(weights, index)
    return move


@stage
def make_step_moves(
    deals: Buffer, observations: Buffer, lineup: Lineup, scorer: Scorer, rng: Rng, step: int, noisy: bool
) -> None:
    """Choose each mover's move, and write it in its deal. It is 0 in deals where the step does not arise.

    Unless `noisy` is set, every style makes its best move.
    """
    scores, moves = scratch(MOST_MOVES), len(scorer.terms)
    for group in range(len(deals)):
        deal, observation = deals[group], observations[group]
        mover, legal = load(observation, MOVER), load(observation, LEGAL_MOVES)
        at_random = table_entry(lineup.settings, pick(deal, POLICY, mover), CHOOSER) == RANDOM
        move = splat(0)
        if any_lane(at_random):
            if scorer.gives_card:
                for slot in range(4):
                    store(observation, GIVABLE + slot, choosable_cards(observation, slot))
                move = random_card(observation, GIVABLE, rng)
            else:
                move = bit_number(nth_bit(legal, random_below(rng, popcount(legal))))
        if lineup.needs_inputs:
            best, sharp = score_moves(deal, observation, lineup, scorer, scores)
            for index in range(moves):
                move = where(
                    (load(scores, index) == best) & ~at_random, move_at(observation, scorer, index), move
                )
            if noisy and any_lane(sharp != NO_NOISE):
                draw = multiply_high(
                    noise_bits(deal, _FIRST_NOISE + step), weigh_moves(scores, moves, best, sharp)
                )
                move = where(sharp != NO_NOISE, drawn_move(observation, scorer, scores, draw), move)
        forced = load(deal, FORCED_MOVE) & (mover == load(deal, ME))
        # Earlier seats' moves can bar a forced one in some deals, and it then gives way to the next above.
        next_legal = lowest(legal & -(1 << maximum(forced - 1, 0)))
        move = where((forced != 0) & (next_legal != 0), bit_number(next_legal), move)
        store(deal, MOVE + step, move & (legal != 0))


@stage
def write_action_gaps(
    deals: Buffer, observations: Buffer, lineup: Lineup, scorer: Scorer, step: int, gaps: Rows
) -> None:
    """Write in `gaps[group]` how far the move already in each deal scores below the best of the others.

    This *action gap* is negative if the move is the policy's own choice. The sampler uses it to judge how
    well a hidden hand fits a call that was made.
    """
    scores = scratch(MOST_MOVES)
    for group in range(len(deals)):
        deal, observation = deals[group], observations[group]
        score_moves(deal, observation, lineup, scorer, scores)
        made = best_other = splat(_WORST)
        for index in range(len(scorer.terms)):
            was_made = leads_to_move(deal, observation, scorer, step, index)
            made = maximum(made, where(was_made, load(scores, index), _WORST))
            best_other = maximum(best_other, where(was_made, _WORST, load(scores, index)))
        half_gap = (best_other >> 1) - (made >> 1)  # the whole could overflow
        store(gaps, group, minimum(maximum(half_gap, -0x2000), 0x2000) << 1)
