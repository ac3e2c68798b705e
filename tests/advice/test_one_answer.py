"""Every way of asking about a position gives the same answer, with the same meaning of ±."""

import json
import re

import pandas as pd
import pytest

import cbsim
from cbsim.present.wording import with_error
from tests.helpers import HAND

DEALS = 500
FIGURES = ["expected_score", "stderr", "make", "loss"]
POSITIONS = {
    "a call": {"hand": HAND},
    "the last round": {"hand": HAND, "calls": "2,2,2", "scores": "12.5,8,7,7.4", "round": "5/5"},
    "a card": {"hand": HAND, "calls": "3,2,3,4", "played": "5H xH KH AH"},
    "bags in the scores": {"hand": HAND, "game": "spades", "calls": "3,2", "scores": "us=448,them=300"},
    "euchre": {"hand": "9S TS QC 9D TC", "game": "euchre", "turned": "JH", "scores": "us=9,them=6"},
}


def run_study(folder, hand, game="callbreak", calls="", extra="", **position):
    flags = ", ".join(f"{name} = {json.dumps(value)}" for name, value in position.items())
    spec = (
        f'game = "{game}"\nhands = ["{hand}"]\ncalls = "{calls}"\ndeals = {DEALS}\nposition = {{ {flags} }}\n'
    )
    (folder / "spec.toml").write_text(spec + extra)
    table = cbsim.experiment(folder / "spec.toml")["results"]
    return table.rename(columns={"expected_score_stderr": "stderr"}), (folder / "spec/report.md").read_text(
        "utf-8"
    )


@pytest.mark.parametrize("position", POSITIONS.values(), ids=POSITIONS)
def test_advice_a_batch_a_chart_and_a_study_agree(position, tmp_path):
    advice = cbsim.advise(**position, deals=DEALS)
    assert advice.opponents == "mixed" and (advice.objective == "win") == ("scores" in position)
    figures = FIGURES + ["win"] * ("scores" in position)
    study, report = run_study(tmp_path, **position)
    batch = cbsim.batch([position], all_options=True, deals=DEALS)
    for table in study, batch, cbsim.chart(**position, deals=DEALS).table:
        theirs, ours = (each.set_index("option")[figures].sort_index() for each in (table, advice.table))
        pd.testing.assert_frame_equal(theirs, ours)
    assert set(study["best"]) == set(batch["best"]) == {advice.best}
    best = advice.options[0]
    assert with_error(best.expected_score, best.stderr) in report and "one standard error" in report
    assert ("ranked by the chance of finishing first" in report) == ("scores" in position)


def test_a_study_plays_for_the_match_unless_it_names_another_objective(tmp_path):
    for name, extra, best in ("win", "", "6"), ("score", 'objective = "score"\n', "4"):
        (tmp_path / name).mkdir()
        study, _ = run_study(
            tmp_path / name, **POSITIONS["the last round"] | {"scores": "14,8,7,10.1"}, extra=extra
        )
        assert set(study["objective"]) == {name} and set(study["best"]) == {best}


def test_a_heat_map_is_for_the_same_table_in_a_chart_and_in_a_study(tmp_path):
    (tmp_path / "spec.toml").write_text('by = ["aces", "voids"]\ndeals = 64\n')
    study = cbsim.experiment(tmp_path / "spec.toml")["results"]
    chart = cbsim.chart(by="aces,voids", deals=64).table
    assert study["expected_score"].tolist() == chart["expected_score"].tolist()


def test_an_error_bar_is_one_standard_error():
    chart = cbsim.chart(HAND, deals=DEALS, only="3,4")
    lengths = [abs(top[1] - bottom[1]) / 2 for bottom, top in chart.axes[0].collections[0].get_segments()]
    assert lengths == pytest.approx(chart.table.sort_values("option")["stderr"].tolist())


def test_a_verdict_needs_the_whole_95_percent_interval(tmp_path):
    best = cbsim.advise(HAND, deals=DEALS).options[0]
    claims = "".join(
        f'[[claim]]\nsays = "by {errors}"\nwhere = {{ option = "{best.option}" }}\n'
        f'column = "expected_score"\nabove = {best.expected_score - errors * best.stderr}\n'
        for errors in (1.5, 2.5)
    )
    _, report = run_study(tmp_path, HAND, extra=claims)
    assert re.findall(r"by (\S+) \| (\w+)", report) == [("1.5", "unclear"), ("2.5", "holds")]


def test_each_hands_options_join_up_with_that_hand():
    hands = pd.DataFrame({"hand": [HAND, "AKQJT98.A4.KQ.64"]})
    joined = hands.join(cbsim.batch(hands, all_options=True, deals=100).add_prefix("its_"))
    assert len(joined) == 16 and joined["hand"].equals(joined["its_hand"])


def test_a_batch_says_what_it_guessed():
    row = {"hand": "AS 9S KH 4D 2C", "game": "ohhell", "turned": "3S", "scores": "30,60,50,45"}
    with pytest.warns(UserWarning, match="this is round 8"):
        cbsim.batch([row], deals=100)
