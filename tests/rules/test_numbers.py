import pytest

from cbsim import InputError
from cbsim.rules.numbers import read_deals, read_list, read_seat, read_seed
from cbsim.rules.seating import Seating


@pytest.mark.parametrize(
    "text", ["2000000", "2e6", "2M", "2000k", "2,000,000", "2_000_000", 2e6, 2_000_000, "2.0m"]
)
def test_a_count_is_read_in_any_common_spelling(text):
    assert read_deals(text) == 2_000_000


@pytest.mark.parametrize("text", ["0", "-5", "1.5", "1e99", "nan", "inf", "", "many", True, "9" * 5000])
def test_bad_counts_are_refused(text):
    with pytest.raises(InputError, match="deals must be"):
        read_deals(text)


@pytest.mark.parametrize(
    "text", ["4.1,-3,2", "4.1, -3, 2", "4,1 -3 2", "4,1;-3;2", "4,1; −3; 2", [4.1, -3, 2]]
)
def test_a_list_is_split_whatever_its_decimal_mark(text):
    assert read_list(text) == ["4.1", "-3", "2"]


def test_seats_and_seeds():
    assert [read_seat(seat, Seating(4)) for seat in (1, "3", "Dealer")] == [0, 2, 3]
    assert read_seed(None) == 1
    assert len({read_seed("random") for _ in range(3)}) > 1
