import numpy as np
import pytest

from cbsim.search.sums import RaceSums, WorldSums


def test_an_action_that_was_dropped_is_compared_on_the_worlds_it_shared():
    def block(*values):
        values = np.array(values, float)
        return WorldSums.of(
            np.ones(values.shape[1]),
            values,
            np.zeros((len(values), 4, values.shape[1]), np.int16),
            np.zeros((len(values), 66), int),
        )

    sums = RaceSums().plus(block([5, 7, 9], [4, 5, 6]), [0, 1]).plus(block([100, 100]), [0])
    assert sums.difference(0, 1) == pytest.approx((2, 1 / np.sqrt(3)))
