"""Networks in floating point, as training needs them: random weights, resizing, gradients, and rounding.

The kernel plays with the same networks rounded to 8-bit integers.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from cbsim.policy.dense.network import DenseFeatures
from cbsim.policy.features import FeatureSet
from cbsim.policy.lookup.features import LookupFeatures
from cbsim.policy.lookup.gradient import lookup_gradient
from cbsim.policy.network import HIDDEN_CEILING, HIDDEN_SCALE, INPUT_SCALE, OUTPUTS, Float32s, Network
from cbsim.rules.ranking import TRUMP


def random_network(features: FeatureSet, width: int, generator: np.random.Generator) -> Network:
    seat_shape, suit_shape, output_shape = features.layer_shapes(width)
    seat = generator.normal(0, 0.08, seat_shape)
    suit = generator.normal(0, 0.08, suit_shape)
    # A positive bias, so that most units start alive.
    seat[np.s_[:, 0] if isinstance(features, DenseFeatures) else 0] += 0.3
    output = generator.normal(0, 0.04, output_shape)
    return Network(*(layer.astype(np.float32) for layer in (seat, suit, output)))


def resized(network: Network, features: FeatureSet, width: int, generator: np.random.Generator) -> Network:
    """Return a network with `width` hidden units.

    New units start with output weights of zero, so the network answers as before. To shrink it, the units
    with the smallest output weights are dropped.
    """
    if width == network.width:
        return network
    extra = random_network(features, max(width - network.width, 0), generator)
    influence = abs(network.output).sum(axis=-1).reshape(-1, network.width).sum(axis=0)
    kept = np.argsort(-influence, kind="stable")[:width]
    return Network(
        np.concatenate([network.seat[..., kept], extra.seat], axis=-1),
        np.concatenate([network.suit[..., kept], extra.suit], axis=-1),
        np.concatenate([network.output[..., kept, :], 0 * extra.output], axis=-2),
    )


def with_inputs_of(network: Network, old: LookupFeatures, new: LookupFeatures) -> Network:
    """Return a lookup network for another feature set. Inputs that are new to it start with zero weights."""

    def carried_over(tables: Float32s, names: list[str], wanted: list[str]) -> Float32s:
        by_name = dict(zip(names, tables, strict=True))
        return np.array([by_name.get(name, np.zeros_like(tables[0])) for name in wanted])

    seat, suit = map(carried_over, (network.seat, network.suit), old.input_names, new.input_names)
    return Network(seat, suit, network.output)


def quantised(network: Network, features: FeatureSet) -> Network:
    scaled = (layer * scale for layer, scale in zip(network, features.scales, strict=True))
    return Network(*(np.rint(layer).astype(np.int8) for layer in scaled))


def dequantised(network: Network, features: FeatureSet) -> Network:
    return Network(
        *(layer / np.float32(scale) for layer, scale in zip(network, features.scales, strict=True))
    )


def backpropagate(
    features: FeatureSet,
    network: Network,
    inputs: NDArray[np.uint8],
    wanted: NDArray[np.bool_],
    at_outputs: Float32s,
) -> Network:
    """Return the gradient of the weights, given that of the outputs, as [position, suit, output].

    Only the suits that are marked in `wanted[position, suit]` are used.
    """
    if isinstance(features, DenseFeatures):
        _, backward = float_forward(network, inputs, wanted)
        return backward(at_outputs)
    return lookup_gradient(network, inputs, wanted, at_outputs)


def float_forward(
    network: Network, inputs: NDArray[np.uint8], wanted: NDArray[np.bool_]
) -> tuple[Float32s, Callable[[Float32s], Network]]:
    """Return a dense network's outputs[position, suit, output] for the `wanted` suits, and a function.

    The function backpropagates: it takes the gradient of the outputs, and returns the gradient of the
    weights.
    """
    seat_inputs, suit_inputs = network.seat.shape[1], network.suit.shape[1]
    outputs = np.zeros((*wanted.shape, OUTPUTS), np.float32)
    activations = []
    is_trump = np.arange(4) == TRUMP
    for suit_class, in_class in enumerate((is_trump, ~is_trump)):
        positions, slots = np.nonzero(wanted & in_class)
        about_seat = inputs[positions, 0, :seat_inputs]
        about_suit = inputs[positions, slots + 1, :suit_inputs]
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
