"""A review of a file, from `cbsim.review` and from the command line."""

import json
import shlex
from collections import Counter

import numpy as np
import pytest

import cbsim
from cbsim.plumbing.statistics import interval_of_losses
from cbsim.present.terminal import Terminal
from cbsim.reviews.documents import review_document, totals_document
from tests.formats.played import HAND, TYPED, as_bhoos_log

pytestmark = pytest.mark.usefixtures("rough_par")


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    """The parsed record of one deal."""
    path = tmp_path_factory.mktemp("review") / "deals.jsonl"
    cbsim.arena(["strong", "basic", "random", "strong:offset=3"], rules="bhoos", deals=1, save=path)
    return json.loads(path.read_text().splitlines()[0])


@pytest.fixture
def review(cli, tmp_path):
    """Return the JSON of a review of this content, or else its error."""

    def run(content, *flags):
        (tmp_path / "deal").write_text(content if isinstance(content, str) else json.dumps(content, indent=1))
        status, out, err = cli("review", tmp_path / "deal", "--deals", 300, "--json", *flags)
        return json.loads(out) if status == 0 else err

    return run


@pytest.fixture(scope="module")
def beginners_deals(tmp_path_factory):
    path = tmp_path_factory.mktemp("review") / "deals.jsonl"
    cbsim.arena(["beginner", "casual", "casual", "casual"], deals=2, save=path)
    return path


@pytest.fixture(scope="module")
def of_beginner(beginners_deals, rough_par):
    return cbsim.review(beginners_deals, player="beginner", deals=600, threads=1)


def test_a_result_is_par_plus_luck_plus_decisions_and_only_clear_losses_are_graded(review, record):
    report = review(record)
    for player, score in zip(report["players"], record["scores"], strict=True):
        assert (
            player["par"] + player["luck"] + player["decisions"] == pytest.approx(player["result"]) == score
        )
    graded = [decision for decision in report["decisions"] if decision["grade"]]
    assert all(decision["loss"] > 3 * decision["loss_stderr"] for decision in graded)
    assert ("strong:offset=3", "call", "blunder") in [
        (d["player"], d["decision"], d["grade"]) for d in graded
    ]
    assert report["players"][0]["decisions"] > report["players"][3]["decisions"]


def test_a_typed_deal_and_a_log_give_the_review_of_their_record(review, record):
    typed = (
        f"rules: bhoos\nplayers: {', '.join(record['players'])}\ncalls: "
        f"{' '.join(record['calls'])}\n{record['played']}"
    )
    expected = review(record, "--seat", 2)
    assert review(typed, "--seat", 2) == review(as_bhoos_log(record, 2), "--player", "basic") == expected


def test_a_decision_is_judged_on_what_its_seat_knew(review, record):
    cut = record | {
        "played": " ".join(record["played"].split()[:20]),
        "hands": [record["hands"][0], "", "", ""],
        "scores": None,
    }
    report = review(cut)
    assert report["players"][0]["result"] is None
    assert report["warnings"] == ["deal 1 is unfinished, so it is unscored."]
    early = report["decisions"]
    assert len(early) > 1 and early == review(record, "--seat", 1)["decisions"][: len(early)]


def test_a_removed_player_is_reviewed_like_anyone_else(review, record):
    def report_on(name):
        return review(record | {"players": [name, f"{name} #2", "Cy", "Di"]}, "--player", name, "--deals", 20)

    removed = report_on("strong-1")
    assert removed["decisions"] and json.dumps(removed) == json.dumps(report_on("Bo")).replace(
        "Bo", "strong-1"
    )


def test_a_fault_far_into_a_file_loses_no_judgement(cli, tmp_path, record, monkeypatch):
    monkeypatch.setattr("cbsim.reviews.reviewing.READ_AHEAD", 1)
    (tmp_path / "deals").write_text("\n".join(map(json.dumps, [record, record, record | {"calls": [9] * 4}])))
    status, out, err = cli("review", tmp_path / "deals", "--deals", 10, "--seat", 1, "--threads", 2, "--json")
    by_deal = Counter(decision["deal"] for decision in json.loads(out)["decisions"])
    assert status == 2 and "Error: line 3: seat 1 cannot have called" in err and by_deal[1] == by_deal[2] > 1


def test_players_who_share_a_name_are_kept_apart_and_deals_keep_their_numbers(
    cli, review, tmp_path, monkeypatch
):
    cbsim.arena(["strong", "basic", "basic", "basic"], deals=1, save=tmp_path / "arena")
    monkeypatch.setenv("CBSIM_RULES", "call-bridge")  # it must not overrule the file
    report = review((tmp_path / "arena").read_text(), "--player", "basic #3", "--record", 2)
    assert {(d["player"], d["deal"], d["seat"]) for d in report["decisions"]} == {("basic #3", 2, 4)}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--seat", 1], "does not show that player's hand"),
        (["--seat", 5], "a seat is 1, 2, 3, 4 or dealer"),
        (["--player", "Dy"], "unknown player 'Dy'"),
        (["--objective", "win"], "its objective is score or margin"),
        (["--record", 0], "the record must be from 1"),
        (["--record", 2], "has 1 deal, so no number 2"),
    ],
)
def test_a_request_that_the_file_cannot_meet_is_refused(review, flags, cause):
    assert cause in review(TYPED, *flags)


def test_opponents_who_differ_need_one_player_to_be_chosen(review, record):
    assert "Say which with --player" in review(record, "--opponents", "basic,strong,basic")


def test_a_gamble_that_the_match_called_for_is_no_mistake(tmp_path):
    def grade(**keywords):
        (tmp_path / "deal.txt").write_text(f"totals: 0 0 0 {total}\ncalls: 2 2 2 6\nhand 4: {HAND}\n")
        return cbsim.review(tmp_path / "deal.txt", deals=2000, **keywords).table["grade"][0]

    total = -3.5  # only a call of six or more can catch up
    assert grade() is None and grade(objective="score") == "blunder"
    total = 3.5
    assert grade() == "blunder"


def test_each_mistake_shows_the_hand_the_trick_the_reason_and_the_command(cli, beginners_deals, of_beginner):
    deal = of_beginner.mistakes.deal[0]
    found = of_beginner.mistakes.query("deal == @deal")
    status, out, _ = cli("review", beginners_deals, "--player", "beginner", "--record", deal, "--deals", 600)
    assert status == 0 and len(found) == out.count("\ncbsim advise ") and f"Deal {deal}: calls" in out
    for mistake in found.itertuples():
        assert f"{mistake.grade.capitalize()} by beginner" in out
        assert f"{mistake.chosen} loses" in out and mistake.command in out and mistake.reasons[0] in out
        assert not mistake.on_the_table or f"to play after {' '.join(mistake.on_the_table)}" in out
    answer = json.loads(cli(*shlex.split(found.command[0])[1:], "--deals", 600, "--json")[1])
    assert answer["why"]["versus"] == found.chosen[0] and answer["hand"] == found.hand[0]


def test_mistakes_are_added_up_by_kind_and_by_deal(of_beginner):
    (player,), table = of_beginner.to_dict()["players"], of_beginner.table
    by_deal = (table["loss"] * table["clear"]).groupby(table["deal"]).sum()
    assert player["loss_per_deal"] == pytest.approx(by_deal.mean())
    assert player["loss_per_deal_stderr"] == pytest.approx(by_deal.sem())
    by_kind = of_beginner.mistakes.groupby("kind")["loss"].sum().sort_values(ascending=False)
    assert {each["kind"]: each["loss"] for each in player["mistakes"]} == pytest.approx(by_kind.to_dict())
    assert [each["kind"] for each in player["mistakes"]] == list(by_kind.index)
    assert player["result"] == pytest.approx(player["par"] + player["luck"] + player["decisions"])


def test_levels_lose_less_as_they_rise_and_a_beginner_is_nearest_its_own(of_beginner):
    (player,) = of_beginner.to_dict()["players"]
    levels = player["levels"]
    assert levels["beginner"] > levels["casual"] > levels["good"] > levels["strong"]
    assert abs(player["loss_per_deal"] - levels["beginner"]) < 3 * player["loss_per_deal_stderr"]


def test_many_deals_get_an_interval_and_kinds_of_mistake(of_beginner, capsys):
    Terminal().show(review_document(of_beginner._findings))
    out = capsys.readouterr().out
    assert "beginner, over 8 deals" in out and "Kind of mistake" in out
    assert "points lost a deal (95% interval" in out and "each level loses: beginner" in out
    parts = [part for part, _ in totals_document(of_beginner._findings).blocks]
    assert list(dict.fromkeys(parts)) == ["players", "totals", "notes"]


def test_a_notebook_shows_only_the_costliest_mistakes(of_beginner, monkeypatch):
    monkeypatch.setattr("cbsim.reviews.reviewing.MISTAKES_IN_A_NOTEBOOK", 2)
    html, mistakes = of_beginner._repr_html_(), of_beginner.mistakes
    assert html.count("cbsim advise") == 2 and f"the costliest 2 of {len(mistakes)}." in html
    assert all(f"{chosen} loses" in html for chosen in mistakes.nlargest(2, "loss").chosen)


def test_the_interval_covers_the_mean_of_losses_that_are_mostly_nothing():
    generator = np.random.default_rng(1)
    samples = generator.exponential(1, (600, 8)) * (generator.random((600, 8)) < 0.3)
    low, high = np.transpose([interval_of_losses(list(sample), large=1) for sample in samples])
    assert 0.94 < ((low < 0.3) & (high > 0.3)).mean() < 0.995
    assert interval_of_losses([0.0] * 10, large=1) == pytest.approx(
        (0, 0.369), abs=0.005
    )  # as for no event in 10
