"""A value or a column that looks meant for cbsim is used, refused or warned of."""

import json

import pandas as pd
import pytest

import cbsim
from cbsim.formats.hands.rows import PREVIEW_ROWS

HAND = "Q9753.A4.KQ7.642"


def score(**position):
    advice = cbsim.advise(HAND, deals=100, me="basic", opponents="basic", **position)
    return pytest.approx(advice.options[0].expected_score, rel=1e-5)


def test_a_game_is_used_refused_or_warned_of(batch):
    games = "Spades", "call-break", "spade", "heart", "Spades night", "rummy", "7"
    status, rows, err = batch("hand,game\n" + "".join(f"{HAND},{game}\n" for game in games))
    assert status == 2 and float(rows[0]["expected_score"]) == score(game="spades")
    assert [row["error"].partition(". ")[2] for row in rows[2:4]] == [
        "Did you mean spades?",
        "Did you mean hearts?",
    ]
    assert "unknown game 'Spades night'" in rows[4]["error"]
    assert [float(row["expected_score"]) for row in (rows[1], *rows[5:])] == [score()] * 3
    assert err.count("Warning") == 1 and "line 7: 'rummy' is not a game that cbsim plays" in err


@pytest.mark.parametrize(
    ("column", "meant"),
    [
        ("Calls so far", "name it calls"),
        ("Seat no", "name it seat"),
        ("cardsPlayed", "name it played"),
        ("Up card", "name it turned"),
        ("opponent", "name it opponents"),
        ("My bid", "name it chosen"),
        ("tunred", "name it turned"),
        ("Partner bid", "name it bids"),
        ("Beat", "in a column rule"),
        ("seed", "--seed is for the whole run"),
    ],
)
def test_a_column_that_is_nearly_a_flag_is_warned_of(batch, column, meant):
    for content in f"hand,{column}\n{HAND},4\n", json.dumps({"hand": HAND, column: 4}):
        status, rows, err = batch(content)
        assert (
            status == 0
            and rows[0][column] == "4"
            and f"the column '{column}' is only copied" in err
            and meant in err
        )


def test_everyday_columns_are_not(batch):
    columns = (
        "name,player,date,notes,id,game_id,Hand no,board,deal,table,result,input_seat,best,make,loss,error"
    )
    assert "Warning" not in batch(f"hand,{columns}\n{HAND}\n")[2]


def test_a_compass_point_is_never_taken_for_a_pass(batch):
    content = f"hand,direction,passing\n{HAND},N,\n{HAND},West,right\n{HAND},right,\n{HAND},left,right\n"
    _, rows, _ = batch(content, "--game", "hearts", "--direction", "across")
    expected = [score(game="hearts", direction=direction) for direction in ("across", "right", "right")]
    assert [float(row["expected_score"]) for row in rows[:3]] == expected and "Give one" in rows[3]["error"]


def test_the_word_none_is_no_blank(batch):
    _, rows, _ = batch(f"hand,direction\n{HAND},None\n", "--game", "hearts")
    assert rows[0]["best"] == "2C"


def test_columns_that_only_share_a_name_are_copied_and_read_back(batch, tmp_path):
    content = (
        f'{{"hand": "{HAND}", "Best": 1, "passing": "yes"}}\n{{"Hand": "{HAND}", "source": "pn|a|md|1SA|"}}'
    )
    assert batch(content, "--out", tmp_path / "out.csv")[0] == 0
    status, rows, _ = batch((tmp_path / "out.csv").read_bytes())
    assert status == 0 and list(rows[0])[:5] == ["hand", "Best", "passing", "source", "input_best"]


def test_an_index_that_looks_like_a_column_is_warned_of():
    frame = pd.DataFrame({"hand": [HAND], "game": ["spades"]}).set_index("game")
    with pytest.warns(UserWarning, match="the index 'game' is only kept"):
        assert list(cbsim.batch(frame, deals=100).index) == ["spades"]


def test_a_rows_rule_joins_those_of_the_flags(batch):
    _, rows, _ = batch(f"hand,rule\n{HAND},overtrick=0\n", "--rule", "beat=never", "--rule", "overtrick=0.1")
    assert float(rows[0]["expected_score"]) == score(rule=["beat=never", "overtrick=0"])


def test_the_usual_rules_apply_to_just_the_rows_of_their_game(batch, monkeypatch):
    monkeypatch.setenv("CBSIM_RULES", "call-bridge")
    _, rows, _ = batch(f"hand,game\n{HAND},\n{HAND},spades\n")
    assert [float(row["expected_score"]) for row in rows] == [
        score(rules="call-bridge"),
        score(game="spades"),
    ]


def test_a_key_that_comes_too_late_to_be_a_column_is_warned_of_unless_the_output_keeps_it(batch, tmp_path):
    content = '{"hand": "AH"}\n' * PREVIEW_ROWS + '{"hand": "AH", "note": "late"}'
    assert "too late" not in batch(content, "--out", tmp_path / "o.jsonl")[2]
    assert json.loads((tmp_path / "o.jsonl").read_text().splitlines()[-1])["note"] == "late"
    with pytest.warns(UserWarning, match="note first appeared too late"):
        cbsim.batch(tmp_path / "in", deals=1)


def test_a_key_that_is_given_twice_is_refused(batch):
    _, rows, _ = batch(
        f'{{"hand": "{HAND}", "seat": 1, "seat": 2}}\n{{"hand": "{HAND}", "seat": 1, "Seat": 2}}'
    )
    assert "'seat' is given twice" in rows[0]["error"] and "two columns are named 'seat'" in rows[1]["error"]
