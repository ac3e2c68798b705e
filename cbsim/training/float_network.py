"""The network in floating point: its first weights, outputs and gradients, and its rounding to 8 bits."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from cbsim.core.ranking import TRUMP
from cbsim.policies.features import FeatureSet
from cbsim.policies.network import (
    FIRST_SCALE,
    HIDDEN_MOST,
    HIDDEN_SCALE,
    INPUT_SCALE,
    OUTPUTS,
    SECOND_SCALE,
    Network,
)

Float32s = NDArray[np.float32]

LAYER_SCALES = FIRST_SCALE, FIRST_SCALE, SECOND_SCALE  # in the order of `Network`'s layers
HIDDEN_CEILING = HIDDEN_MOST / HIDDEN_SCALE


def random_network(features: FeatureSet, width: int, generator: np.random.Generator) -> Network:
    seat_shape, suit_shape, output_shape = features.layer_shapes(width)
    seat = generator.normal(0, 0.08, seat_shape)
    suit = generator.normal(0, 0.08, suit_shape)
    seat[:, 0] += 0.3  # a positive bias, so that most units start alive
    output = generator.normal(0, 0.04, output_shape)
    return Network(*(layer.astype(np.float32) for layer in (seat, suit, output)))


def quantised(network: Network) -> Network:
    return Network(
        *(np.rint(layer * scale).astype(np.int8) for layer, scale in zip(network, LAYER_SCALES, strict=True))
    )


def dequantised(network: Network) -> Network:
    return Network(*(layer / np.float32(scale) for layer, scale in zip(network, LAYER_SCALES, strict=True)))


def float_forward(
    network: Network, inputs: NDArray[np.uint8], wanted: NDArray[np.bool_]
) -> tuple[Float32s, Callable[[Float32s], Network]]:
    """Return outputs[position, slot, output] for the `wanted` slots, and a function that backpropagates.

    That function takes the gradient of the outputs, and returns the gradient of the weights.
    """
    seat_inputs, suit_inputs = network.seat.shape[1], network.suit.shape[1]
    outputs = np.zeros((*wanted.shape, OUTPUTS), np.float32)
    activations = []
    is_trump = np.arange(4) == TRUMP
    for suit_class, in_class in enumerate((is_trump, ~is_trump)):
        positions, slots = np.nonzero(wanted & in_class)
        about_seat, about_suit = (
            inputs[positions, 0, :seat_inputs],
            inputs[positions, slots + 1, :suit_inputs],
        )
        x = np.hstack([about_seat, about_suit]).astype(np.float32)
        sums = x @ (np.vstack([network.seat[suit_class], network.suit[suit_class]]) / INPUT_SCALE)
        # The kernel's shift rounds down, by half a step on average.
        hidden = (sums - 0.5 / HIDDEN_SCALE).clip(0, HIDDEN_CEILING)
        outputs[positions, slots] = hidden @ network.output[suit_class]
        activations.append((positions, slots, x, hidden))

    def backward(output_gradients: Float32s) -> Network:
        first_layer, second_layer = [], []
        for suit_class, (positions, slots, x, hidden) in enumerate(activations):
            at_output = output_gradients[positions, slots]
            at_hidden = at_output @ network.output[suit_class].T
            at_hidden *= (hidden > 0) & (hidden < HIDDEN_CEILING)
            first_layer.append(x.T @ at_hidden / INPUT_SCALE)
            second_layer.append(hidden.T @ at_output)
        first = np.stack(first_layer)
        return Network(first[:, :seat_inputs], first[:, seat_inputs:], np.stack(second_layer))

    return outputs, backward
