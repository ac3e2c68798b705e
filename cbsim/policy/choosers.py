"""The signatures by which compiled code calls a policy, through a function's address.

A *chooser* picks a card. There is one for `basic`, one for dense networks, and one for each set of lookup
inputs. An *evaluator* runs a network for a choice before the card play, such as a bid. Calling them by
address means that a run compiles only the policies that sit at its table.
"""

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.simd.jit import Prototype
from cbsim.kernel.table import TABLE_ROWS
from cbsim.rules.trick_rules import TrickRules

Shapes = NDArray[np.int64]  # [network, field], with the fields that SHAPE_START and the rest name

# A chooser's table is followed by two rows, with which its caller adds the noise of a style to its choice.
SHARPNESS, NOISE_BITS, SHOWN_ROWS = range(TABLE_ROWS, TABLE_ROWS + 3)

EXAMPLE_ROWS, _WORDS = np.zeros((2, 2), np.int16), np.zeros(2, np.int32)

# A card chooser is given the table, the rules, every network's weights, the shapes of its own networks, rows
# to work in, and the seat's place in the trick. It leaves its card's code in the row `CHOSEN`, for at least
# the lanes in `ASKED`.
CHOOSER_PROTOTYPE = Prototype(
    EXAMPLE_ROWS, TrickRules(0), _WORDS, np.zeros((2, 2), np.int64), EXAMPLE_ROWS, 0
)
call_chooser = CHOOSER_PROTOTYPE.call

# An evaluator is given the observation, the weights, its network's shape, and rows to work in. It
# leaves the network's inputs and outputs in those.
EVALUATOR_PROTOTYPE = Prototype(EXAMPLE_ROWS, _WORDS, np.zeros(2, np.int64), EXAMPLE_ROWS)
call_evaluator = EVALUATOR_PROTOTYPE.call
