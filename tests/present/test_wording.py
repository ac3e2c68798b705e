import math

import pytest

from cbsim.present.wording import percent, with_error


@pytest.mark.parametrize(
    ("mean", "stderr", "text"),
    [
        (3.30449, 0.021, "3.30 ± 0.02"),
        (123.4, 12.6, "123 ± 13"),
        (3.30449, 0.00001, "3.304 ± 0.001"),
        (-0.001, 0.2, "0.0 ± 0.2"),
        (3.3, math.inf, "3 ± ?"),
    ],
)
def test_a_figure_has_only_the_digits_that_its_error_supports(mean, stderr, text):
    assert with_error(mean, stderr) == text


def test_a_chance_is_never_rounded_to_certainty():
    assert list(map(percent, (0, 0.001, 0.316, 0.999, 1))) == ["0%", "<1%", "32%", ">99%", "100%"]
    assert [percent(chance, deals=50_000) for chance in (0.316, 0.99999)] == ["31.6%", ">99.9%"]
