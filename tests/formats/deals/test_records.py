"""cbsim's own records. test_stored_records.py has the ones that earlier releases wrote."""

import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from cbsim import InputError
from cbsim.formats.deals.files import DealFile
from cbsim.formats.deals.records import distinct_names
from cbsim.games.registry import GAMES
from tests.formats.played import random_record


@pytest.mark.parametrize("name", GAMES)
def test_a_record_reads_back_as_the_same_log(read_deals, name):
    record = random_record(name, 3)
    (read,), warnings = read_deals(record.line())
    assert read.log.actions == record.log.actions and read.log.start.dealt == record.log.start.dealt
    assert (read.players, read.scores, warnings) == (record.players, record.scores, "")


@pytest.mark.parametrize("name", ["hearts", "pinochle"])
def test_a_record_with_one_pass_and_no_hands_can_be_saved_and_read_again(read_deals, name):
    record = next(each for seed in range(9) if any((each := random_record(name, seed)).state.gave))
    keys = json.loads(record.line())
    giver = next(seat for seat, cards in enumerate(keys["passed"]) if cards)
    keys |= {
        "hands": [""] * 4,
        "passed": [cards * (seat == giver) for seat, cards in enumerate(keys["passed"])],
    }
    (read,), _ = read_deals(keys)
    (again,), _ = read_deals(read.line())
    assert again.line() == read.line() and again.scores == record.scores


@pytest.mark.parametrize("key", ["totals", "bags", "hands", "passed"])
def test_a_list_that_lacks_a_seat_is_named(read_deals, key):
    keys = json.loads(random_record("spades", 1).line()) | {"passed": [""] * 4}
    with pytest.raises(InputError, match=f"its {key[:4]}.* for each of the 4 seats, not 3"):
        read_deals(keys | {key: keys[key][:3]})


@given(st.lists(st.sampled_from(["Bo", "Bo #1", "Bo #2", "Bo #2 #2", "Cy"]), min_size=4, max_size=4))
@example(["Bo #2", "Bo", "Bo", "Cy"])
def test_numbering_shared_names_never_makes_two_alike(names):
    numbered = distinct_names(names)
    assert len(set(numbered)) == 4 and all(map(str.startswith, numbered, names))


def test_a_key_that_is_nearly_one_of_a_records_is_warned_of(read_deals):
    keys = json.loads(random_record("callbreak", 1).line()) | {"pased": [], "table": 3}
    assert read_deals(keys)[1] == "line 1: the key 'pased' is not used. Did you mean passed?"


@pytest.mark.parametrize("mark", ["#", "//"])
def test_records_may_follow_a_comment(read_deals, mark):
    line = random_record("spades", 1).line()
    assert read_deals(f"{mark} Friday\n\n{line}")[0][0].line() == line


def test_whole_numbers_may_have_been_saved_with_a_point(read_deals):
    line = random_record("spades", 1).line()
    assert read_deals(json.loads(line, parse_int=float))[0][0].line() == line


def test_scores_that_do_not_follow_from_the_play_are_warned_of(read_deals):
    record = random_record("spades", 3)
    keys = json.loads(record.line())
    assert not read_deals(keys)[1]
    (read,), warnings = read_deals(keys | {"scores": [77, 0, 77, 0]})
    assert read.scores == record.scores and "states scores of 77, 0, 77 and 0, but its play gives" in warnings


def test_scores_are_not_checked_under_other_rules_than_the_records(tmp_path):
    record = random_record("callbreak", 3)
    (tmp_path / "deal").write_text(record.line())
    file = DealFile(tmp_path / "deal", rule=["miss=shortfall"])
    assert dict(file)[1].scores != record.scores and not file.notes.warnings
