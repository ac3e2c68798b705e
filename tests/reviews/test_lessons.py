"""What a review teaches: reasons, commands, par, kinds of mistake and levels."""

import json
import math
import shlex

import numpy as np
import pytest

import cbsim
from cbsim.advice.search.settings import Settings
from cbsim.advice.show.command import advice_command
from cbsim.formats.deal_files import DealFile
from cbsim.formats.position import read_position
from cbsim.games.registry import load_game
from cbsim.plumbing.statistics import Estimate, interval_of_losses
from cbsim.positions.question import question_of
from cbsim.reviews.judging import judge_choice, kind_of_mistake
from cbsim.reviews.par import Pars
from cbsim.rules.actions import action_named, bid_of
from cbsim.rules.cards import hands_with
from cbsim.rules.match import Standing
from cbsim.rules.state import new_state
from cbsim.rules.view import view_of
from tests.helpers import HAND, played_deals, turns_of


@pytest.fixture(scope="module")
def casual_deals(tmp_path_factory):
    path = tmp_path_factory.mktemp("lessons") / "deals.jsonl"
    cbsim.arena(["beginner", "casual", "casual", "casual"], deals=3, save=path)
    return path


@pytest.fixture(scope="module")
def review(casual_deals):
    return cbsim.review(casual_deals, player="beginner", deals=1500)


def test_the_command_of_any_position_asks_the_very_same_question(name, cli):
    game = load_game(name).for_round(2)
    standing = Standing((30, 2, 30, 2), bags=(8, 1, 8, 1)) if name in ("hearts", "spades") else Standing()
    standing = Standing(standing.totals) if name == "hearts" else standing
    turns = turns_of(game, played_deals(game, ["casual"] * 4, 32, 3), 1, standing)[:-1]
    choices = [(state, action) for state, action in turns if len(state.legal_actions()) > 1]
    one_of_each = {(state.decision, state.to_move % 2): (state, action) for state, action in choices[:-6]}
    settings = Settings(opponents=["basic", "casual:bold=0.5", "basic"], deals=64)
    for state, action in [*one_of_each.values(), next(turn for turn in choices if turn[0].play)]:
        evaluation = judge_choice(game, view_of(state), action, settings).evaluation
        program, *args, _, versus = shlex.split(advice_command(evaluation.question, settings, action))
        status, out, err = cli(*args, "--deals", 64, "--json")
        assert (program, versus, status) == ("cbsim", str(action), 0), err
        answer, judged = json.loads(out), evaluation.to_dict()
        for key in "hand", "played", "calls", "decision", "objective", "opponents", "rules":
            assert answer[key] == judged[key]
        if answer["seat"] == judged["seat"]:  # Hearts numbers the seats anew, which draws other worlds
            assert answer["options"][0]["expected_margin"] == judged["options"][0]["expected_margin"]


def test_each_mistake_shows_the_hand_the_trick_the_reason_and_the_command(cli, casual_deals):
    status, out, _ = cli("review", casual_deals, "--player", "beginner", "--record", 1, "--deals", 1500)
    found = cbsim.review(casual_deals, player="beginner", record=1, deals=1500).mistakes
    assert status == 0 and len(found) == out.count("\ncbsim advise ") > 0
    for mistake in found.itertuples():
        assert f"{mistake.chosen} loses" in out and mistake.command in out and mistake.reasons[0] in out
        assert not mistake.on_the_table or f"to play after {' '.join(mistake.on_the_table)}" in out
    answer = json.loads(cli(*shlex.split(found.command[0])[1:], "--deals", 1500, "--json")[1])
    assert answer["why"]["versus"] == found.chosen[0] and answer["hand"] == found.hand[0]


def test_mistakes_are_added_up_by_kind_and_by_deal(review):
    (player,), table = review.to_dict()["players"], review.table
    by_deal = (table["loss"] * table["clear"]).groupby(table["deal"]).sum()
    assert player["loss_per_deal"] == pytest.approx(by_deal.mean())
    assert player["loss_per_deal_stderr"] == pytest.approx(by_deal.sem())
    by_kind = review.mistakes.groupby("kind")["loss"].sum().sort_values(ascending=False)
    assert {each["kind"]: each["loss"] for each in player["mistakes"]} == pytest.approx(by_kind.to_dict())
    assert [each["kind"] for each in player["mistakes"]] == list(by_kind.index)
    assert player["result"] == pytest.approx(player["par"] + player["luck"] + player["decisions"])


def test_levels_lose_less_as_they_rise_and_a_beginner_is_nearest_its_own(review):
    (player,) = review.to_dict()["players"]
    levels = player["levels"]
    assert levels["beginner"] > levels["casual"] > levels["good"] > levels["strong"]
    assert abs(player["loss_per_deal"] - levels["beginner"]) < 3 * player["loss_per_deal_stderr"]


def test_many_deals_get_an_interval_and_kinds_on_the_screen(cli, casual_deals):
    out = cli("review", casual_deals, "--player", "beginner", "--deals", 200)[1]
    assert "points lost a deal (95% interval" in out and "each level loses: beginner" in out
    assert "Kind of mistake" in out


def test_the_interval_covers_the_mean_of_losses_that_are_mostly_nothing():
    generator = np.random.default_rng(1)
    samples = generator.exponential(1, (2000, 8)) * (generator.random((2000, 8)) < 0.3)
    low, high = np.transpose([interval_of_losses(list(sample), large=1) for sample in samples])
    assert 0.94 < ((low < 0.3) & (high > 0.3)).mean() < 0.995
    assert interval_of_losses([0.0] * 10, large=1) == pytest.approx(
        (0, 0.369), abs=0.005
    )  # as for no event in 10


def test_luck_is_measured_from_an_average_deal(tmp_path):
    path = tmp_path / "deals.jsonl"
    cbsim.arena(["strong"] * 4, deals=40, save=path)
    path.write_text("".join(path.read_text().splitlines(keepends=True)[::4]))  # each deal once
    players = cbsim.review(path, deals=32, me="strong", opponents="strong", seat=2).players
    deals = players["deals"].sum()
    spread = 2 / math.sqrt(deals)  # a deal's score varies by about 2
    assert players["par"].sum() / deals > 4 * spread > 2 * abs(players["luck"].sum() / deals)
    assert players["luck"].equals(players["luck_over_par"])


def test_par_is_for_the_opponents_named_in_the_record_and_never_opens_a_file(tmp_path):
    def par(names, **keywords):
        record["players"] = ["you", *names]
        (tmp_path / "one.jsonl").write_text(json.dumps(record))
        return cbsim.review(tmp_path / "one.jsonl", player="you", deals=32, **keywords).players["par"][0]

    cbsim.arena(["strong"] * 4, deals=1, save=tmp_path / "all.jsonl")
    record = json.loads((tmp_path / "all.jsonl").read_text().splitlines()[0])
    assert par(["beginner"] * 3) > par(["strong"] * 3) + 0.1
    assert par(["strong"] * 3, opponents="beginner") == par(["beginner"] * 3)
    assert par(["Asha", "missing.npz", "casual:bold=x"]) == par(["Asha", "Bina", "Chandra"])


def spades_par(tmp_path, table, **changes):
    """Return each seat's par in a deal among these players, whose record names only people."""
    cbsim.arena(table, game="spades", rules="target=1", deals=1, save=tmp_path / "all.jsonl", force=True)
    record = json.loads((tmp_path / "all.jsonl").read_text().splitlines()[0])
    record |= {"players": ["Asha", "Bina", "Chandra", "Dev"], "rules": {}, "scores": None} | changes
    (tmp_path / "one.jsonl").write_text(json.dumps(record))
    ((_, read),) = DealFile(tmp_path / "one.jsonl")
    return Pars(Settings(), "margin").of(read, range(4))


def test_par_beside_people_follows_from_how_they_played(tmp_path):
    pars = spades_par(tmp_path, ["strong", "basic", "strong", "basic"])
    assert min(pars[0], pars[2]) > max(pars[1], pars[3]) + 5


def test_par_allows_for_the_bags_that_each_side_carries(tmp_path):
    pars = spades_par(tmp_path, ["strong"] * 4, players=["strong"] * 4, bags=[9, 0, 9, 0])
    assert pars[0] < -20 and pars[1] > 20


def test_a_gamble_that_the_match_called_for_is_no_mistake(tmp_path):
    def grade(**keywords):
        (tmp_path / "deal.txt").write_text(f"totals: 0 0 0 {total}\ncalls: 2 2 2 6\nhand 4: {HAND}\n")
        return cbsim.review(tmp_path / "deal.txt", deals=2000, **keywords).table["grade"][0]

    total = -3.5  # only a call of six or more can catch up
    assert grade() is None and grade(objective="score") == "blunder"
    total = 3.5
    assert grade() == "blunder"


@pytest.mark.parametrize(
    ("position", "chosen", "best", "kind"),
    [
        ({}, "5", "4", "calling too high"),
        ({"calls": "3,2,3,4"}, "QS", "AH", "leading trumps"),
        ({"calls": "3,2,3,4"}, "4H", "AH", "leading too low"),
        ({"calls": "3,2,3,4"}, "4H", "2C", "leading the wrong suit"),
        ({"calls": "3,2,3,4", "played": "2S", "seat": 2}, "QS", "3S", "following too high"),
        ({"game": "spades", "rules": "nil"}, "1", "nil", "missing a nil"),
        ({"game": "hearts"}, "QS AH KD", "QS AH 4H", "passing the wrong cards"),
        (
            {"game": "euchre", "hand": "JH JD AS KC 9C", "turned": "9H"},
            "pass",
            "order",
            "passing too readily",
        ),
        ({"game": "euchre", "hand": "JH JD AS KC 9C", "turned": "9H"}, "order-alone", "order", "going alone"),
        (
            {
                "game": "euchre",
                "hand": "JH JD AS KS 9S",
                "turned": "9H",
                "calls": "order",
                "played": "AD",
                "seat": 2,
            },
            "JD",
            "9S",
            "ruffing needlessly",
        ),
    ],
)
def test_kinds_of_mistake(position, chosen, best, kind):
    parts = dict(position)
    game = load_game(parts.pop("game", "callbreak"), parts.pop("rules", None))
    question = question_of(game, read_position(game, parts.pop("hand", HAND), **parts))
    assert (
        kind_of_mistake(question, *(action_named(each, question.actions) for each in (chosen, best))) == kind
    )


def test_a_loss_that_a_second_look_does_not_bear_out_is_not_counted(monkeypatch):
    view = view_of(new_state(load_game().rules, hands_with(0, HAND.split())))
    assert judge_choice(load_game(), view, bid_of(8), Settings(deals=200)).grade == "blunder"
    monkeypatch.setattr("cbsim.reviews.judging.lead_of", lambda *arguments: Estimate(0.5, 0.4))
    judged = judge_choice(load_game(), view, bid_of(8), Settings(deals=200))
    assert (judged.grade, judged.counted_loss, judged.loss.mean) == (None, 0, 0.5)
