"""The compiled functions, one for each way of playing, that stages call by address.

So a question compiles only the policies that sit at its table.
"""

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.simd.jit import Prototype
from cbsim.rules.trick_rules import TrickRules

Shapes = NDArray[np.int64]  # [network, part of its shape]

EXAMPLE_ROWS, _WORDS = np.zeros((2, 2), np.int16), np.zeros(2, np.int32)

# A card chooser is given the table, the rules, every network's weights, the shapes of its own networks, rows
# to work in, and the turn. It leaves its card's code in the row `CHOSEN`, for at least the lanes in `ASKED`.
CHOOSER_PROTOTYPE = Prototype(
    EXAMPLE_ROWS, TrickRules(0), _WORDS, np.zeros((2, 2), np.int64), EXAMPLE_ROWS, 0
)
call_chooser = CHOOSER_PROTOTYPE.call

# A step's evaluator is given the observation, the weights, its network's shape, and rows to work in. It
# leaves the network's inputs and outputs in those.
EVALUATOR_PROTOTYPE = Prototype(EXAMPLE_ROWS, _WORDS, np.zeros(2, np.int64), EXAMPLE_ROWS)
call_evaluator = EVALUATOR_PROTOTYPE.call
