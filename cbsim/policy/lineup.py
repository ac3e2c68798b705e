"""`Lineup`: the distinct policies at a table, packed into arrays that compiled code can read.

Each deal's POLICY rows say which of them sits in each seat, so one batch can mix many seatings.
"""

import functools
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.buffers import aligned_copy
from cbsim.kernel.hands import pick
from cbsim.kernel.interpreter import NO_RESULTS, Code, Results, call_interpreter, interpreter_address
from cbsim.kernel.layout import POLICY, SEATS, STYLE, WEIGHT
from cbsim.kernel.packing import row_list
from cbsim.kernel.simd.jit import inline
from cbsim.kernel.simd.lanes import Rows, load, look_up, multiply_high, splat, store, table_entry
from cbsim.kernel.simd.tracing import Lanes
from cbsim.kernel.table import COUNTED
from cbsim.policy.basic import choose_basic_card, rows_for_basic
from cbsim.policy.choosers import CHOOSER_PROTOTYPE, NOISE_BITS, SHARPNESS, SHOWN_ROWS
from cbsim.policy.features import CardFeatures
from cbsim.policy.network import ONE, SHAPE_SIZE, Words
from cbsim.policy.policy import BASIC, CHOOSER, FIRST_STYLE, LEARNED, RANDOM, STYLES, Policy
from cbsim.policy.style import EXACT, PLAY_BY_RULE, StyleTable, style_table
from cbsim.policy.weights import Weights


class Lineup(NamedTuple):
    """The policies' settings, styles and networks. Build one with `line_up`.

    A *chooser* number says what makes a policy's choices: RANDOM, BASIC, or LEARNED + n for the nth set of
    weights. Policies that differ only in style or strategy share one.
    """

    settings: NDArray[np.int64]  # [policy, column]: its CHOOSER, its FIRST_STYLE, and how many STYLES it has
    choosers: NDArray[np.int64]  # by chooser: the address of its function for picking a card, or 0 if unused
    interpreter: int  # its address if any policy has a rule for playing cards, or 0
    card_programs: Code  # by place in the trick: the program that narrows the legal cards by those rules
    firings: Results  # where those programs count how often each rule fires, if they do
    card_shapes: NDArray[np.int64]  # [chooser, network, field]: each card network's sizes and offset
    step_shapes: NDArray[np.int64]  # the same, for the networks that bid, pass and discard
    words: Words  # every network's weights
    card_rows: NDArray[np.int64]  # [chooser, place]: a `row_list` of the table's rows that the chooser reads
    extra_tricks: NDArray[np.int64]  # by chooser: what to add to a hand's value, in units of ONE
    # Some policy looks at its cards or the table. It is false only if all are `random` with no rules, and
    # the stages then skip the work of describing positions.
    needs_inputs: bool
    styles: StyleTable  # every policy's styles, end to end; a policy with none has one of zeros
    has_styles: bool  # some policy makes errors or is bold
    # A bit for each chooser whose networks know only how to win tricks, and cannot lose one on purpose.
    cannot_duck: int
    shooter: int  # the chooser of a seat that goes for the moon, or 0 if there is none: see `moon.py`

    @property
    def has_random(self) -> bool:
        """Whether some policy draws random numbers."""
        return RANDOM in self.settings[:, CHOOSER].tolist()


_NO_PROGRAMS = np.zeros((0, 0, 0), np.int64)


def line_up(
    policies: Sequence[Policy],
    needs_basic: bool = False,
    card_programs: Code | None = None,
    firings: Results = NO_RESULTS,
) -> tuple[Lineup, list[int]]:
    """Return the lineup of the distinct policies, and the index in it of each one given.

    Set `needs_basic` where the rules may make `basic` choose a card for another policy, as an overtrick limit
    does. The last two arguments are for policies that have strategies.
    """
    distinct = list(dict.fromkeys(policies))
    shooter = next((policy.shooter for policy in distinct if policy.shooter), None)
    all_weights = tuple(dict.fromkeys(filter(None, [*(policy.weights for policy in distinct), shooter])))
    choosers = [
        LEARNED + all_weights.index(each.weights) if each.weights else each.chooser for each in distinct
    ]
    tables = [style_table(policy.styles or (EXACT,)) for policy in distinct]
    styles, lengths = np.concatenate(tables), list(map(len, tables))
    needs_basic = needs_basic or BASIC in choosers or bool(styles[:, PLAY_BY_RULE].any())
    basic = CHOOSER_PROTOTYPE.address(choose_basic_card) if needs_basic else 0
    has_styles = any(policy.styles for policy in distinct)
    lineup = Lineup(
        np.array(list(zip(choosers, accumulate([0, *lengths]), lengths, strict=False)), np.int64),
        np.array([0, basic, *(weights.features.cards.chooser for weights in all_weights)], np.int64),
        0 if card_programs is None else interpreter_address(),
        _NO_PROGRAMS if card_programs is None else card_programs,
        firings,
        *_networks_of(all_weights),
        _rows_of(tuple(weights.features.cards for weights in all_weights), has_styles),
        extra_tricks=np.array([0, 0, *(round(ONE * each.extra_tricks) for each in all_weights)], np.int64),
        needs_inputs=any(choosers) or any(policy.strategies for policy in distinct),
        styles=styles,
        has_styles=has_styles,
        cannot_duck=sum(
            1 << chooser
            for chooser, each in enumerate(all_weights, LEARNED)
            if not each.features.cards.ducking
        ),
        shooter=LEARNED + all_weights.index(shooter) if shooter else 0,
    )
    return lineup, [distinct.index(policy) for policy in policies]


@inline
def style_setting(deal: Rows, lineup: Lineup, seat: Lanes, column: int) -> Lanes:
    """Return one number of the style that a seat has in each deal. `column` is one of `StyleTable`'s."""
    if not lineup.has_styles:
        return splat(int(lineup.styles[0, column]))
    policy = pick(deal, POLICY, seat)
    first = table_entry(lineup.settings, policy, FIRST_STYLE)
    style = first + multiply_high(pick(deal, STYLE, seat), table_entry(lineup.settings, policy, STYLES))
    return look_up(lineup.styles, style * lineup.styles.shape[1] + column)


@inline
def obey_card_rules(deal: Rows, table: Rows, lineup: Lineup, place: int, asked: Lanes) -> None:
    """Narrow the table's LEGAL rows to the cards that the strategy of the seat to play allows."""
    if lineup.interpreter and lineup.card_programs[place, 0, 0]:  # an empty program begins with STOP, or 0
        store(table, COUNTED, asked & load(deal, WEIGHT))
        call_interpreter(lineup.interpreter, lineup.card_programs[place], deal, table, lineup.firings)


@functools.cache
def _rows_of(networks: tuple[CardFeatures, ...], has_styles: bool) -> NDArray[np.int64]:
    """Return a lineup's `card_rows`."""
    noise = {SHARPNESS, NOISE_BITS} if has_styles else set()
    by_chooser: list[list[set[int]]] = [
        [set()] * SEATS,
        list(map(rows_for_basic, range(SEATS))),
        *([rows | noise for rows in each.rows_read] for each in networks),
    ]
    return np.array([[row_list(rows, SHOWN_ROWS) for rows in by_place] for by_place in by_chooser], np.int64)


@functools.lru_cache(8)  # a batch lines up the same weights for every hand
def _networks_of(all_weights: tuple[Weights, ...]) -> tuple[NDArray[np.int64], NDArray[np.int64], Words]:
    """Return a lineup's `card_shapes`, `step_shapes` and `words`, for these sets of weights."""
    most_for_steps = max((len(weights.features.steps) for weights in all_weights), default=0)
    most_for_cards = max((len(weights.features.cards.networks) for weights in all_weights), default=0)
    card_shapes, step_shapes = (
        np.zeros((LEARNED + len(all_weights), networks, SHAPE_SIZE), np.int64)
        for networks in (most_for_cards, most_for_steps)
    )
    words, start = [np.zeros(0, np.int32)], 0
    for chooser, weights in enumerate(all_weights, LEARNED):
        cards, steps = weights.features
        for shapes, feature_sets in (card_shapes, cards.networks), (step_shapes, steps):
            for number, (name, features) in enumerate(feature_sets.items()):
                evaluator = steps[name].evaluator if name in steps else 0
                sizes = features.kernel_shape(weights.networks[name].width)
                shapes[chooser, number] = start, *sizes, evaluator
                words.append(weights.words[name])
                start += len(words[-1])
    return card_shapes, step_shapes, aligned_copy(np.concatenate(words))
