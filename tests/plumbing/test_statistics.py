import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cbsim.plumbing.statistics import Moments

samples = st.lists(st.integers(-100, 100), min_size=2, max_size=20).map(np.array)


@given(samples, samples)
def test_sums_of_two_parts_give_the_usual_mean_and_error_of_the_whole(first, second):
    whole = np.concatenate([first, second])
    moments = Moments.of(first, np.ones(len(first))) + Moments.of(second, np.ones(len(second)))
    assert moments.estimate() == pytest.approx(
        (whole.mean(), whole.std(ddof=1) / len(whole) ** 0.5), abs=1e-6
    )


def test_the_error_of_a_weighted_mean_is_its_spread_from_run_to_run():
    generator = np.random.default_rng(0)
    values, weights = generator.normal(size=(1000, 200)), generator.exponential(size=(1000, 200))
    means, errors = np.transpose(
        [Moments.of(*run).estimate() for run in zip(values * weights, weights, strict=True)]
    )
    assert errors.mean() == pytest.approx(means.std(), rel=0.07)


def test_one_sample_has_no_error_that_can_be_estimated():
    assert Moments.of(np.array([5]), np.array([1])).estimate() == (5, math.inf)
