from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cbsim
from cbsim.games.dealer import draw_deals
from cbsim.games.registry import load_game
from cbsim.kernel.simd.rng import rng_stream
from cbsim.present.markdown import report_files
from cbsim.rules.card_notation import read_hand
from cbsim.studies.kinds.callbreak.counting import items_in
from cbsim.studies.kinds.callbreak.heatmap import cell_recipe
from cbsim.studies.kinds.registry import STUDY_KINDS
from cbsim.studies.kinds.running import run_study
from tests.helpers import dealt_suits

REPORTS = Path(__file__).parents[2] / "reports"


def new_study(kind, deals, games=None, **keys):
    table = {"games": games or (load_game(),), "players": ("basic",), "opponents": ("basic",)}
    return STUDY_KINDS[kind](name=kind, deals=deals, seed=1, **table | keys)


def study(*arguments, **keys):
    return run_study(new_study(*arguments, **keys), 1)


# For each kind: a tiny study, a published table of that kind, and words that its section must have.
EXAMPLES = {
    "arena": (
        {"players": ("basic", "random")},
        "common-advice/made",
        "| Player | Margin a deal | Gain over basic |",
    ),
    "hands": ({"hands": ("AH ...",)}, "common-advice/hand", "Options are ranked by expected score."),
    "heatmap": ({"by": ("voids", "seat")}, None, "![The best call"),
    "holdings": ({"holdings": ("Kx",)}, "call-values/holdings", "![The tricks that a holding takes]"),
    "tricks": ({}, "call-values/tricks", "![The chance of taking each number of tricks"),
    "house-rules": ({"sample": 4}, "house-rules/calls", "The same 4 random hands under each set of rules."),
    "tables": (
        {"sample": 4, "opponents": ("basic", "random")},
        "tables/from-strong",
        "Changes are from basic.",
    ),
    "counting": ({"sample": 20}, "counting-rule/counting", "Measured on 10 hands that were not used"),
    "order-up": ({"holdings": ("RA",)}, "euchre/nine", "![When to order up the 9H]"),
}


@pytest.mark.parametrize("kind", EXAMPLES)
def test_each_kind_has_its_published_columns_and_its_own_section(kind):
    keys, published, words = EXAMPLES[kind]
    example = new_study(kind, 32, (load_game(STUDY_KINDS[kind].only_for or "callbreak"),), **keys)
    table = run_study(example, 1)
    if published:
        assert list(table) == list(pd.read_csv(REPORTS / f"{published}.csv"))
    files = report_files(example.section(table))
    assert words in files["report.md"]
    assert kind == "counting" or files[f"{kind}.png"].startswith(b"\x89PNG")


def test_every_kind_is_in_the_manual():
    manual = (REPORTS.parent / "docs/studies.md").read_text("utf-8")
    assert [kind for kind in STUDY_KINDS if f"| `{kind}` |" not in manual] == []


def test_a_study_with_the_matchs_scores_plays_for_the_match():
    position = ("scores", "4 0 2 3"), ("round", "5/5")
    example = new_study("hands", 100, hands=("Q9753.A4.KQ7.642",), seats=(0,), position=position)
    table = run_study(example, 1)
    advice = cbsim.advise(
        "Q9753.A4.KQ7.642", seat=1, **dict(position), deals=100, me="basic", opponents="basic"
    )
    assert set(table.objective) == {"win"} and table.best[0] == advice.best
    assert dict(zip(table.option, table.win, strict=True)) == {
        each.option: each.win for each in advice.options
    }
    assert "| Best | Win the match |" in report_files(example.section(table))["report.md"]


def test_an_arena_of_matches_to_a_target_agrees_with_the_command_and_has_no_call():
    example = new_study("arena", 200, (load_game("euchre"),), players=("basic", "random"))
    table = run_study(example, 1)
    random = cbsim.arena(["random", "basic"] * 2, game="euchre", deals=200).players[0]
    assert (
        table.gain.tolist() == pytest.approx([0, random.margin]) and random.margin < -table.gain_stderr[1] < 0
    )
    assert "mean_call" not in table and "Call" not in report_files(example.section(table))["report.md"]


def test_ordering_up_gains_with_both_bowers_and_loses_with_no_trump_to_speak_of():
    table = study("order-up", 200, (load_game("euchre"),), holdings=("RLA", "T")).set_index("trumps")
    assert (table.gain["RLA"] > 0).all() and (table[table.side_aces == 0].gain["T"] < 0).all()


def test_a_rare_cell_is_dealt_directly_and_evenly():
    recipe, share = cell_recipe({"spades": 8, "aces": 3}, 13)
    hand = dealt_suits(draw_deals(load_game(), recipe, 0, 32_000, rng_stream(1)))[0]
    assert (np.bitwise_count(hand[0]) == 8).all() and ((hand >> 12).sum(axis=0) == 3).all()
    with_ace, without = 792 * 3 * 7140, 495 * 630  # C(12,7) C(3,2) C(36,3), and C(12,8) C(36,2)
    assert (hand[0] >> 12).mean() == pytest.approx(with_ace / (with_ace + without), abs=0.003)
    assert share == pytest.approx((with_ace + without) / 635_013_559_600)


def test_impossible_cells_are_left_out():
    assert cell_recipe({"spades": 2, "shortest": 4}, 13) == (None, 0)
    table = study("heatmap", 32, by=("seat", "calls"))
    assert table.groupby("seat").calls.agg(["min", "max"]).to_numpy().tolist() == [
        [0, 0],
        [1, 8],
        [2, 12],
        [3, 12],
    ]
    assert study("heatmap", 32, (load_game(rules="bhoos"),), by=("spades", "seat")).spades.min() == 1


def test_a_holding_takes_its_sure_tricks_and_a_void_ruffs():
    table = study("holdings", 4000, holdings=("void", "AKQ", "xxx", "xxxx")).set_index(["suit", "holding"])
    assert table.tricks["spades", "AKQ"] == 3 and table.tricks["spades", "void"] == 0
    assert table.tricks["side", "void"] == table.ruffs["side", "void"] > 1 > table.ruffs["side", "xxxx"]
    assert (
        table.tricks["spades", "fourth spade"]
        == table.tricks["spades", "xxxx"] - table.tricks["spades", "xxx"]
    )


def test_tricks_are_a_distribution_in_every_group():
    table = study("tricks", 10_001)
    assert table.groupby(["by", "value"]).chance.sum().tolist() == pytest.approx(
        [1] * table.groupby(["by", "value"]).ngroups
    )
    assert table.groupby("by").deals.sum().tolist() == [10_001] * 3


def test_a_rule_that_changes_only_scores_shows_only_there():
    table = study("house-rules", 200, (load_game(), load_game(rule="overtrick=0")), sample=40)
    assert table.score_change[0] == table.cost_of_not_adapting[0] == 0
    assert -0.2 < table.score_change[1] < -0.05 and table.call_change[1] >= 0


def test_the_fitted_rule_beats_counting_aces_and_kings():
    assert list(items_in(read_hand("AQJ32.K4.AK7654.")).values()) == [1, 5, 2, 1, 1, 1, 1, 1, 1, 0, 4]
    table = study("counting", 200, sample=120).set_index("item")
    assert table.extra_loss["Aces and kings"] > 3 * table.extra_loss_stderr["Aces and kings"]
