"""The suit network in floating point: its outputs, its gradients, and its rounding to eight bits."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from cbsim.engine.network import (
    CLASSES,
    FIRST_SCALE,
    HIDDEN_MOST,
    HIDDEN_SCALE,
    INPUT_SCALE,
    OUTPUTS,
    SECOND_SCALE,
    Network,
)
from cbsim.engine.slate import Model
from cbsim.learn.selfplay import Lessons

Floats = NDArray[np.float32]

SCALES = FIRST_SCALE, FIRST_SCALE, SECOND_SCALE
CEILING = HIDDEN_MOST / HIDDEN_SCALE
# Softmax logits are the outputs times this, so that the outputs stay well inside 16 bits.
GAIN = 4
FAIR_GAP = 0.25  # stakes to a logit, toward which options that are seldom chosen are drawn


def fresh(inputs: tuple[int, int], width: int, dice: np.random.Generator) -> Network:
    seat, suit = (dice.normal(0, 0.08, (CLASSES, number, width)) for number in inputs)
    seat[:, 0] += 0.3  # a positive bias, so that most units start alive
    output = dice.normal(0, 0.04, (CLASSES, width, OUTPUTS))
    return Network(*(layer.astype(np.float32) for layer in (seat, suit, output)))


def rounded(network: Network) -> Network:
    return Network(
        *(np.rint(layer * scale).astype(np.int8) for layer, scale in zip(network, SCALES, strict=True))
    )


def unrounded(network: Network) -> Network:
    return Network(*(layer / np.float32(scale) for layer, scale in zip(network, SCALES, strict=True)))


def forward(
    network: Network, inputs: NDArray[np.uint8], wanted: NDArray[np.bool_]
) -> tuple[Floats, Callable[[Floats], Network]]:
    """The outputs [position, suit, output] of the wanted suits, and a way to carry their slopes back."""
    seat_inputs, suit_inputs = network.seat.shape[1], network.suit.shape[1]
    outputs, passes = np.zeros((*wanted.shape, OUTPUTS), np.float32), []
    for kind, of_kind in enumerate((np.arange(4) == 0, np.arange(4) > 0)):
        position, suit = np.nonzero(wanted & of_kind)
        x = np.hstack([inputs[position, 0, :seat_inputs], inputs[position, suit + 1, :suit_inputs]]).astype(
            np.float32
        )
        sums = x @ (np.vstack([network.seat[kind], network.suit[kind]]) / INPUT_SCALE)
        # The kernel's shift rounds down, by half a step on average.
        hidden = (sums - 0.5 / HIDDEN_SCALE).clip(0, CEILING)
        outputs[position, suit] = hidden @ network.output[kind]
        passes.append((position, suit, x, hidden))

    def backward(slopes: Floats) -> Network:
        first, second = [], []
        for kind, (position, suit, x, hidden) in enumerate(passes):
            slope = slopes[position, suit]
            through = slope @ network.output[kind].T
            through *= (hidden > 0) & (hidden < CEILING)
            first.append(x.T @ through / INPUT_SCALE)
            second.append(hidden.T @ slope)
        return Network(np.stack(first)[:, :seat_inputs], np.stack(first)[:, seat_inputs:], np.stack(second))

    return outputs, backward


def _chances(logits: Floats, lessons: Lessons) -> tuple[Floats, Floats]:
    """The softmax over what is offered, and its logits less their greatest."""
    logits = np.where(lessons.offered, logits, np.float32(-1e4))
    logits -= logits.max(axis=1, keepdims=True)
    chances = np.exp(logits.clip(-40))  # any smaller, and denormal products slow everything down
    return chances / chances.sum(axis=1, keepdims=True), logits


def _advantages(chances: Floats, logits: Floats, lessons: Lessons, entropy: float) -> Floats:
    """Times the chances, these are the gradient of the expected value plus a bonus for entropy."""
    gains = (lessons.values - np.float32(entropy) * logits) * lessons.offered
    advantages: Floats = (gains - (chances * gains).sum(axis=1, keepdims=True)) * lessons.offered
    return advantages


def card_gradient(network: Network, lessons: Lessons, entropy: float) -> Network:
    """Uphill, toward the cards with the better margin."""
    number = max(len(lessons.values), 1)
    outputs, backward = forward(
        network, lessons.inputs[:, 0], lessons.offered.reshape(-1, 4, OUTPUTS).max(axis=2)
    )
    chances, logits = _chances(GAIN * outputs.reshape(-1, 4 * OUTPUTS), lessons)
    slopes = GAIN * chances * _advantages(chances, logits, lessons, entropy)
    # Nothing else holds the outputs' common level, and a drift would overflow the kernel's sums.
    slopes -= 1e-4 * outputs.reshape(slopes.shape) * lessons.offered
    return backward(slopes.reshape(outputs.shape) / np.float32(number))


def menu_gradient(
    network: Network, lessons: Lessons, model: Model, sharpness: float, entropy: float
) -> Network:
    """Uphill, for a softmax over a menu's scores. A ladder's favours the rungs near the hand's worth."""
    number, views = lessons.inputs.shape[:2]
    inputs = lessons.inputs.reshape(number * views, *lessons.inputs.shape[2:])
    outputs, backward = forward(network, inputs, np.ones((number * views, 4), bool))
    opinions = outputs[:, :, :2].sum(axis=1).reshape(number, 2 * views)
    slopes = np.zeros((2 * views, len(model.menu)), np.float32)
    for index, option in enumerate(model.menu):
        slopes[option.opinion, index] = option.slope
    costs = np.array([option.cost for option in model.menu], np.float32)
    on_ladder = np.array([option.opinion == 0 and costs.any() for option in model.menu])
    chances, logits = _chances(
        np.float32(2 * sharpness if costs.any() else GAIN) * (opinions @ slopes - costs), lessons
    )
    advantages = _advantages(chances, logits, lessons, 0)
    # An option that looked bad before the cards were well played would never be tried again without this.
    # Both sides are bounded, or a very bad one would be pushed down until the kernel's sums overflowed.
    gaps = (logits - (chances * logits.clip(-40)).sum(axis=1, keepdims=True)).clip(-40)
    pull = np.float32(entropy) * (advantages.clip(-8, 8) - FAIR_GAP * gaps) * lessons.offered * ~on_ladder
    by_opinion = (chances * advantages + pull) @ slopes.T
    if not costs.any():
        # Only gaps matter here, so nothing else holds the opinions' common level inside the kernel's range.
        by_opinion -= chances * pull.sum(axis=1, keepdims=True) @ slopes.T + 1e-3 * opinions
    by_output = np.zeros_like(outputs)
    by_output[:, :, :2] = by_opinion.reshape(-1, 1, 2) / max(number, 1)
    return backward(by_output)
