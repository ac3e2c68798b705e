"""Policy gradients. Each is uphill: it moves a softmax over the legal moves toward better returns."""

import numpy as np

from cbsim.policies.network import OUTPUTS, Network
from cbsim.policies.observation import VALUES_PER_TRUMP, StepKind
from cbsim.training.float_network import Float32s, float_forward
from cbsim.training.selfplay import TrainingBatch

# Softmax logits are the outputs times this, so that the outputs stay well inside 16 bits.
LOGIT_GAIN = 4
STAKES_A_LOGIT = 0.25  # a move that is seldom made has its logit drawn toward its advantage at this rate
LOWEST_LOGIT = -40  # any smaller, and denormal products slow everything down


def _softmax(logits: Float32s, batch: TrainingBatch) -> tuple[Float32s, Float32s]:
    """Return the chances of the legal moves, and the logits less their greatest."""
    logits = np.where(batch.legal, logits, np.float32(-1e4))
    logits -= logits.max(axis=1, keepdims=True)
    chances = np.exp(logits.clip(LOWEST_LOGIT))
    return chances / chances.sum(axis=1, keepdims=True), logits


def _advantages(chances: Float32s, logits: Float32s, batch: TrainingBatch, entropy: float) -> Float32s:
    """Return each move's advantage: its return plus an entropy bonus, less the policy's mean."""
    gains = (batch.returns - np.float32(entropy) * logits) * batch.legal
    advantages: Float32s = (gains - (chances * gains).sum(axis=1, keepdims=True)) * batch.legal
    return advantages


def card_gradient(network: Network, batch: TrainingBatch, entropy: float) -> Network:
    """Return the gradient of a network that has an output for each candidate card."""
    slots_with_a_card = batch.legal.reshape(-1, 4, OUTPUTS).max(axis=2)
    outputs, backward = float_forward(network, batch.inputs[:, 0], slots_with_a_card)
    by_candidate = outputs.reshape(-1, 4 * OUTPUTS)
    chances, logits = _softmax(LOGIT_GAIN * by_candidate, batch)
    gradients = LOGIT_GAIN * chances * _advantages(chances, logits, batch, entropy)
    # Nothing else holds the outputs' common level, and a drift would overflow the kernel's sums.
    gradients -= 1e-4 * by_candidate * batch.legal
    return backward(gradients.reshape(outputs.shape) / np.float32(max(len(batch.returns), 1)))


def move_gradient(
    network: Network, batch: TrainingBatch, kind: StepKind, sharpness: float, entropy: float
) -> Network:
    """Return the gradient of a network whose values score numbered moves.

    Where the moves are a `nearest_number`, `sharpness` is how tightly the softmax keeps to the value.
    """
    positions, trumps_tried = batch.inputs.shape[:2]
    inputs = batch.inputs.reshape(positions * trumps_tried, *batch.inputs.shape[2:])
    outputs, backward = float_forward(network, inputs, np.ones((len(inputs), 4), bool))
    values = outputs[:, :, :VALUES_PER_TRUMP].sum(axis=1).reshape(positions, VALUES_PER_TRUMP * trumps_tried)

    slopes = np.zeros((VALUES_PER_TRUMP * trumps_tried, len(kind.moves)), np.float32)  # [value, move]
    for index, move in enumerate(kind.moves):
        slopes[move.value, index] = move.slope
    costs = np.array([move.cost for move in kind.moves], np.float32)
    picks_number = bool(costs.any())
    is_number = np.array([picks_number and move.value == 0 for move in kind.moves])
    gain = np.float32(2 * sharpness if picks_number else LOGIT_GAIN)
    chances, logits = _softmax(gain * (values @ slopes - costs), batch)
    advantages = _advantages(chances, logits, batch, entropy=0)

    # A move that looked bad before the cards were well played would never be tried again without this pull.
    # Both its sides are bounded, or a very bad move would be pushed down until the kernel's sums overflowed.
    mean_logit = (chances * logits.clip(LOWEST_LOGIT)).sum(axis=1, keepdims=True)
    logit_gaps = (logits - mean_logit).clip(LOWEST_LOGIT)
    pull = (
        np.float32(entropy)
        * (advantages.clip(-8, 8) - STAKES_A_LOGIT * logit_gaps)
        * batch.legal
        * ~is_number
    )
    value_gradients = (chances * advantages + pull) @ slopes.T
    if not picks_number:
        # Only gaps matter here, so nothing else holds the values' common level inside the kernel's range.
        value_gradients -= chances * pull.sum(axis=1, keepdims=True) @ slopes.T + 1e-3 * values
    gradients = np.zeros_like(outputs)
    gradients[:, :, :VALUES_PER_TRUMP] = value_gradients.reshape(-1, 1, VALUES_PER_TRUMP) / max(positions, 1)
    return backward(gradients)
