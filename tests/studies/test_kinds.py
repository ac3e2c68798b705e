from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cbsim
from cbsim.games.named_policies import read_policy
from cbsim.games.registry import GAMES, load_game
from cbsim.present.markdown import report_files
from cbsim.studies.kinds.cheat_sheets import AdvisedSample
from cbsim.studies.kinds.count_fitting import fit_worths
from cbsim.studies.kinds.registry import STUDY_KINDS
from cbsim.studies.kinds.rules_of_thumb import rules_of_thumb
from cbsim.studies.kinds.running import run_study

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
        None,
        "| Player | Gain over basic | Score a deal |",
    ),
    "hands": ({"hands": ("AH ...",)}, None, "Options are ranked by expected score."),
    "heatmap": ({"by": ("voids", "seat")}, None, "![The best call"),
    "holdings": ({"holdings": ("Kx",)}, "call-values/holdings", "![The tricks that a holding takes]"),
    "tricks": ({}, "call-values/tricks", "![The chance of taking each number of tricks"),
    "house-rules": ({"sample": 4}, "house-rules/calls", "The same 4 random hands under each set of rules."),
    "tables": (
        {"sample": 4, "opponents": ("basic", "random")},
        "tables/from-strong",
        "Changes are from basic.",
    ),
    "counting": ({"sample": 20}, "callbreak/cheat-sheet", "on 10 hands that were not used"),
    "odds": ({"of": ("tricks",), "by": ("aces",)}, "callbreak/voids", "| aces | Of the deals | tricks |"),
    "priorities": ({"sample": 20}, "whist/cheat-sheet", "Finds the best opening lead"),
    "order-up": ({"holdings": ("RA",)}, "euchre/nine", "![When to order up the 9H]"),
}


@pytest.mark.parametrize("kind", EXAMPLES)
def test_each_kind_has_its_published_columns_and_its_own_section(kind):
    keys, published, words = EXAMPLES[kind]
    game = STUDY_KINDS[kind].only_for or ("whist" if kind == "priorities" else "callbreak")
    example = new_study(kind, 32, (load_game(game),), **keys)
    table = run_study(example, 1)
    if published:
        assert list(table) == list(pd.read_csv(REPORTS / f"{published}.csv"))
    files = report_files(example.section(table))
    assert words in files["report.md"]
    assert kind in ("counting", "priorities") or files[f"{kind}.png"].startswith(b"\x89PNG")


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


def test_a_rare_cell_has_its_exact_share_of_the_hands():
    table = study("heatmap", 32, by=("spades", "aces"), where="spades >= 8").set_index(["spades", "aces"])
    with_ace, without = 792 * 3 * 7140, 495 * 630  # C(12,7) C(3,2) C(36,3), and C(12,8) C(36,2)
    assert table.share_of_hands[8, 3] == pytest.approx((with_ace + without) / 635_013_559_600, rel=1e-4)


def test_a_cell_has_the_advice_for_its_condition():
    spades = load_game("spades")
    table = study("heatmap", 64, (spades,), by=("spades // 4", "aces + kings > 2"))
    asked = {"game": "spades", "me": "basic", "opponents": "basic", "deals": 64}
    for row in table.to_dict("records"):
        where = f"spades // 4 == {row['spades // 4']} and (aces + kings > 2) == {row['aces + kings > 2']}"
        assert row["best"] == cbsim.advise("...", where=where, **asked).best
    assert len(table) == 6


def test_impossible_cells_are_left_out():
    table = study("heatmap", 32, by=("spades", "shortest"))
    assert (table.spades + 3 * table.shortest).max() == 13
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
    table = study("counting", 200, sample=120).set_index("item")
    assert table.extra_loss["Aces and kings"] > 3 * table.extra_loss_stderr["Aces and kings"]


@pytest.mark.parametrize("name", GAMES)
def test_every_game_has_a_heat_map_holdings_tricks_and_tables(name):
    games = (load_game(name),)
    cells = study("heatmap", 64, games, by=("aces > 0", "kings > 0"))
    assert len(cells) == 4 and cells.share_of_hands.sum() == pytest.approx(1, abs=0.01)
    holdings = study("holdings", 500, games, holdings=("x", "A")).set_index(["suit", "holding"])
    assert holdings.top_card["side", "A"] > 0.5 or name == "hearts"  # in which a bare ace is passed
    tricks = study("tricks", 1000, games)
    assert set(tricks.groupby("by").deals.sum()) == {1000}
    tables = study("tables", 8, games, opponents=("basic", "random"), sample=2)
    assert tables.score_change[0] == tables.hands_changed[0] == 0 != tables.score_change[1]


@pytest.mark.parametrize("name", GAMES)
def test_a_cheat_sheets_file_loses_just_what_the_sheet_says(name, tmp_path):
    game = load_game(name)
    kind = "counting" if rules_of_thumb(game).counting else "priorities"
    example = new_study(
        kind, 8 if name == "hearts" else 32, (game,), sample=20 if name == "hearts" else 64, lines=4
    )
    rows = pd.DataFrame(row for job in example.jobs() for row in job())
    table = example.table(rows)
    assert 0 < (table.part == "rule").sum() < 4

    (path := tmp_path / "sheet.toml").write_text(example.files(table)[f"{kind}.toml"], "utf-8")
    (strategy,) = read_policy(game, path).strategies
    sample = AdvisedSample(example.every_decision(), rows)
    said, losses = table.set_index("item").loc["This rule"], sample.losses(strategy.rules)[sample.to_test]
    assert (losses <= 0).mean() == said.best_call_found
    if name in ("hearts", "pinochle"):  # a race overstates their losses, so those are measured again
        assert losses.mean() > said.loss
    else:
        assert losses.mean() == pytest.approx(said.loss)


def test_the_fit_finds_the_items_and_worths_that_made_the_best_calls():
    items = np.column_stack([np.ones(600), np.random.default_rng(1).integers(0, 4, (600, 6))])
    worths = np.array([0.25, 1, 0, 0.5, 0, 0, 0.75])
    losses = abs(np.arange(14) - np.floor(items @ worths)[:, None])
    assert fit_worths(items, np.zeros(600), losses, 0.25, 4).tolist() == worths.tolist()


@pytest.mark.parametrize(
    ("name", "kind", "other"), [("whist", "counting", "priorities"), ("spades", "priorities", "counting")]
)
def test_a_game_is_pointed_to_its_own_kind_of_cheat_sheet(name, kind, other):
    with pytest.raises(cbsim.InputError, match=f"Try the kind {other}"):
        study(kind, 32, (load_game(name),))
