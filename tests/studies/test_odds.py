"""`odds` and `deals`, as commands and in Python, and `--where` in the other commands."""

import json
from functools import partial

import numpy as np
import pandas as pd
import pytest

import cbsim
from cbsim.games.registry import GAMES
from tests.helpers import HAND

QUICKLY = {"me": "basic", "opponents": "basic"}
QUICK_FLAGS = "--me", "basic", "--opponents", "basic"


def test_the_odds_are_the_weighted_means_of_the_deals(name):
    asked = {"game": name, "where": "aces >= 1", "deals": 3000, **QUICKLY}
    table = cbsim.deals(of=["tricks", "kings"], **asked)
    found = cbsim.odds(of="tricks", by="kings", **asked).set_index("by")
    assert len(table) == found.deals.sum() == 3000
    for kings, deals in table.groupby("kings"):
        assert found["mean"][kings] == pytest.approx(np.average(deals.tricks, weights=deals.weight))


@pytest.mark.parametrize("name", GAMES)
def test_a_row_has_each_seats_hand_tricks_and_score(name):
    table = cbsim.deals(game=name, deals=200, of=["seat1.hearts", "seat3.score"], **QUICKLY)
    size = len(table.hand_1[0]) - 3
    assert set(table.filter(regex="^tricks_").sum(axis=1)) - {0} == {size}
    assert (table["seat3.score"] == table.score_3).all()
    if name != "euchre":  # in which the left bower changes suit
        assert (table["seat1.hearts"] == table.hand_1.str.split(".").str[1].str.len()).all()


def test_the_result_is_the_same_on_any_number_of_threads():
    asked = {"where": "voids > 0 and tricks > 2", "deals": 10_000, **QUICKLY}
    assert cbsim.deals(threads=1, **asked).equals(cbsim.deals(threads=3, **asked))
    assert cbsim.odds(of="score", threads=1, **asked).equals(cbsim.odds(of="score", threads=3, **asked))


def test_the_odds_of_a_choice_agree_with_advice():
    four = next(each for each in cbsim.advise(HAND, deals=20_000, **QUICKLY).options if each.option == "4")
    call, made = cbsim.odds(HAND, of=["call", "made"], choose=4, deals=20_000, **QUICKLY).to_dict("records")
    assert call["mean"] == 4 and made["mean"] == pytest.approx(four.make, abs=6 * made["stderr"])


def test_in_whist_the_turned_card_is_the_dealers_whichever_seat_asks():
    assert cbsim.odds(game="whist", of="dealer.trumps > 0", deals=50_000)["mean"][0] == 1


def test_once_euchres_card_is_turned_down_trumps_are_the_suit_that_is_made():
    asked = {"game": "euchre", "turned": "9H", "of": ["trumps", "bowers"], "deals": 100, **QUICKLY}
    assert cbsim.odds("JS JC AS KC 9D", seat=1, **asked)["mean"].tolist() == [0, 0]
    assert cbsim.odds("JS JC AS KC 9D", calls="pass,pass,pass,pass", choose="S", **asked)[
        "mean"
    ].tolist() == [3, 2]


def test_the_command_prints_a_chance_a_distribution_or_a_table(cli, tmp_path):
    _, out, _ = cli("odds", HAND, "--of", "spades == 5", "--of", "next.aces", "--deals", 1000)
    assert "spades == 5: all of 1,000" in out and "next.aces: " in out and "█" in out
    chart = tmp_path / "odds.png"
    _, out, _ = cli("odds", "--of", "tricks", "--by", "aces", "--plot", chart, "--deals", 4000, *QUICK_FLAGS)
    assert "Of the deals" in out and chart.read_bytes().startswith(b"\x89PNG")
    rows = json.loads(cli("odds", "--of", "spades", "--by", "aces > 0", "--deals", 1000, "--json")[1])["rows"]
    assert [row["by"] for row in rows] == [False, True] and sum(row["deals"] for row in rows) == 1000


def test_a_parquet_file_has_every_group_of_rows_and_a_games_empty_columns(cli, tmp_path):
    cli("deals", "--game", "whist", "--deals", 40_000, "--out", tmp_path / "deals.parquet", *QUICK_FLAGS)
    table = pd.read_parquet(tmp_path / "deals.parquet")
    assert table.call_1.isna().all()
    assert table.hand_4.tolist() == cbsim.deals(game="whist", deals=40_000, **QUICKLY).hand_4.tolist()


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_the_command_writes_what_python_returns_and_replaces_nothing(cli, tmp_path, suffix):
    command = "deals", HAND, "--deals", 5000, "--out", (path := tmp_path / f"deals.{suffix}"), *QUICK_FLAGS
    assert cli(*command)[0] == 0
    written = {"csv": pd.read_csv, "jsonl": partial(pd.read_json, lines=True), "parquet": pd.read_parquet}[
        suffix
    ](path)
    pd.testing.assert_frame_equal(written, cbsim.deals(HAND, deals=5000, **QUICKLY), check_dtype=False)
    status, _, err = cli(*command)
    assert status == 2 and "--force" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "say what to find the odds of"),
        (["--of", "tricks", "--choose", 9, HAND], "9"),
        (["--of", "tricks", "--where", "aces > 4"], "no deal fits"),
        (["--of", "aces", "--where", "spades > 3", "--where", "spades < 3"], "no deal fits"),
        (["--of", "aces", "--where", "spades >"], "stops too soon"),
        (["--of", "aces", "--game", "ohhell", "--where", "hand_size == 3"], "a round whose hand_size is 12"),
    ],
)
def test_bad_input(cli, arguments, cause):
    status, out, err = cli("odds", *arguments)
    assert (status, out) == (2, "") and cause in err


def test_a_batch_takes_a_condition_as_a_flag_or_a_column():
    where, asked = "next.spades == 0", {"deals": 200, **QUICKLY}
    expected = cbsim.advise(HAND, where=where, **asked).options[0].expected_score
    by_column = cbsim.batch(pd.DataFrame({"hand": [HAND] * 2, "where": [where, ""]}), **asked).expected_score
    assert (
        by_column[0]
        == cbsim.batch([HAND], where=where, **asked).expected_score[0]
        == expected
        != by_column[1]
    )


def test_an_arena_deals_the_first_seat_only_hands_that_fit(tmp_path):
    cbsim.arena(["basic"] * 4, where="spades >= 8", deals=5, save=tmp_path / "deals.jsonl")
    records = map(json.loads, (tmp_path / "deals.jsonl").read_text("utf-8").splitlines())
    assert {len(record["hands"][0].split(".")[0]) >= 8 for record in records} == {True}
