import json
import math

import numpy as np
import pytest

import cbsim
from cbsim.contests.duplicate import Duplicate
from cbsim.contests.ratings import REPLAYS, LadderSums, SequentialTest
from cbsim.games.named_policies import read_policy
from cbsim.games.registry import load_game
from cbsim.plumbing.parallel import Block
from cbsim.plumbing.statistics import sequential_z, student_t
from tests.helpers import Wrapped, WrappedMany

CLOSE_RIVAL = "good"  # about 0.1 points a deal behind `strong`


def test_the_levels_come_out_in_order_in_every_game(name):
    result = cbsim.ladder(["basic", "random", "strong"], game=name, deals=3000)
    best, middle, worst = result.players
    assert [best.name, middle.name, worst.name] == ["strong", "basic", "random"]
    assert best.low > middle.high and middle.low > worst.high and best.win > worst.win
    assert sum(player.rating for player in result.players) == pytest.approx(0, abs=1e-9)
    assert sum(player.win for player in result.players) == pytest.approx(1.5)
    assert all(pair.low > 0 for pair in result.pairs) and len(result.pairs) == 3


@pytest.mark.parametrize("game", ["callbreak", "hearts", "euchre"])
def test_a_lead_is_the_arenas_difference_of_scores(game):
    (lead,) = cbsim.ladder(["basic", "strong"], game=game, deals=2000).pairs
    strong, basic, *_ = cbsim.arena(["strong", "basic"] * 2, game=game, deals=2000).players
    assert (lead.player, lead.opponent) == ("strong", "basic")
    assert lead.lead == pytest.approx(abs(strong.mean_score - basic.mean_score))
    assert lead.lead / lead.stderr == pytest.approx(strong.margin / strong.margin_stderr)


@pytest.mark.parametrize("game", ["callbreak", "euchre"])
def test_a_ratings_error_is_honest_though_every_pair_meets_the_same_deals(game):
    players = ["strong", "basic", "good"]
    runs = [cbsim.ladder(players, game=game, deals=300, seed=seed, threads=1) for seed in range(50)]
    for name in "strong", "basic":
        rows = [player for run in runs for player in run.players if player.name == name]
        assert np.std([row.rating for row in rows]) == pytest.approx(
            np.mean([row.stderr for row in rows]), rel=0.25
        )


def test_users_bots_are_rated_as_the_policies_that_they_wrap():
    def figures(*players):
        return cbsim.ladder(players, rules="rounds=2", deals=6).table.round(9).to_dict()

    in_kernel = figures("strong", "basic", "casual")
    many = WrappedMany("basic")
    assert in_kernel == figures(Wrapped("strong"), many, "casual") and max(many.sizes) == 3
    assert in_kernel == figures("strong", WrappedMany("basic"), "casual")


def test_a_class_has_a_copy_for_each_of_its_seats():
    seats = {}

    class Bot:
        def act(self, view):
            seats.setdefault(id(self), []).append(view.seat)
            return view.options[0]

    cbsim.ladder([Bot, "basic"], deals=1)
    assert sorted(seats.values()) == [[1] * 14 + [2] * 14, [3] * 14 + [4] * 14]


def test_threads_do_not_change_it_and_equal_players_are_level():
    one, seven = (cbsim.ladder(["good", "basic", "good"], deals=9000, threads=n) for n in (1, 7))
    assert one.to_dict() == seven.to_dict() and one.players[0].rating == one.players[1].rating
    assert [player.name for player in one.players] == ["good #1", "good #3", "basic"]


@pytest.mark.parametrize(
    ("first", "second", "verdict", "sentence"),
    [
        ("strong", "basic", "better", "strong beats basic."),
        ("casual", "strong", "worse", "casual does not beat strong"),
        ("basic", "basic", "level", "are level, to within 0.01 points"),
    ],
)
def test_a_test_stops_once_it_is_clear(cli, first, second, verdict, sentence):
    status, out, err = cli("ladder", first, second, "--test", "--json")
    result = json.loads(out)
    assert (status, err, result["verdict"]) == (0, "", verdict) and result["deals"] < 5000
    assert result["pairs"][0]["player"].startswith(first)
    assert sentence in cli("ladder", first, second, "--test")[1].splitlines()[0]


def test_a_close_test_takes_longer_and_a_short_one_is_unclear():
    clear, close = (cbsim.ladder(["strong", other], test=True) for other in ("basic", CLOSE_RIVAL))
    assert close.verdict == "better" and close.deals > 4 * clear.deals
    assert cbsim.ladder(["strong", CLOSE_RIVAL], test=True, confidence="99.9999%").deals > close.deals
    assert cbsim.ladder(["strong", "random"], test=True, deals=10).verdict == "unclear"
    assert cbsim.ladder(["strong", CLOSE_RIVAL], test=True, tolerance=2).verdict == "level"


@pytest.mark.parametrize("other", [CLOSE_RIVAL, "strong:offset=1", "strong:made=low"])
def test_a_test_that_looks_all_the_time_is_seldom_wrong(other):
    """Real differences, skewed or nearly always nothing, are moved so that they average nothing."""
    game, rng = load_game(), np.random.default_rng(0)
    table = [read_policy(game, name) for name in ("strong", other)] * 2
    outcomes = Duplicate(game, 1, replays=REPLAYS).in_kernel(table, Block(0, 4096)).outcomes
    true_lead = (outcomes.scores.sum(axis=(0, 2)) @ [1, -1, 1, -1]).mean() / 40
    wrong = by_fixed_interval = 0
    for _ in range(100):
        sums, missed, missed_fixed = LadderSums(game.rules, 2, 0.9, True), False, False
        for size in np.diff(np.geomspace(30, 3000, 25).astype(int), prepend=0):
            chosen = rng.integers(4096, size=size)
            sums.add({(0, 1): outcomes.map(lambda values, chosen=chosen: values[:, chosen])})
            lead = sums.lead((0, 1), ("a", "b"))
            missed |= not lead.low < true_lead < lead.high
            missed_fixed |= abs(lead.lead - true_lead) > 1.645 * lead.stderr
        wrong, by_fixed_interval = wrong + missed, by_fixed_interval + missed_fixed
    assert wrong <= 10 < by_fixed_interval


def test_players_who_differ_only_in_a_rare_bonus_are_not_called_level():
    players, rule = ["strong:bold=0.02", "strong"], "big-call-bonus=1000"
    verdicts = [
        cbsim.ladder(players, rule=rule, test=True, deals=10_000, seed=seed).verdict for seed in range(20)
    ]
    assert set(verdicts) == {"unclear"}


def test_an_interval_from_a_few_matches_is_students():
    assert [student_t(samples, 0.05) for samples in (5, 11, 31, 10**6)] == pytest.approx(
        [2.776, 2.228, 2.042, 1.96], rel=0.01
    )
    best = cbsim.ladder(["strong", "basic"], deals=5).players[0]
    assert best.high - best.rating == pytest.approx(student_t(5, 0.05) * best.stderr)


def test_the_sequential_interval_holds_for_normal_samples_and_is_not_much_too_wide():
    samples = np.random.default_rng(0).normal(size=(4000, 1000))
    counts = np.arange(1, 1001)
    means = samples.cumsum(axis=1) / counts
    variances = ((samples**2).cumsum(axis=1) / counts - means**2)[:, 1:] / (counts[1:] - 1)
    z = np.array([sequential_z(count, 0.05) for count in counts[1:]])
    assert 0.015 < (abs(means[:, 1:]) > z * np.sqrt(variances)).any(axis=1).mean() < 0.05
    assert sequential_z(2, 0.05) == math.inf and 3 < sequential_z(300, 0.05) < 3.1


def test_a_verdict_waits_for_enough_matches():
    lead = cbsim.ladder(["strong", "random"], deals=100).pairs[0]
    assert [SequentialTest(0).verdict(lead, matches) for matches in (29, 30)] == ["unclear", "better"]


def test_a_stop_shows_what_was_played(cli, ctrl_c_at):
    ctrl_c_at(1)
    status, out, err = cli("ladder", "strong", "basic", "--deals", "1M", "--json")
    assert status == 130 and json.loads(out)["deals"] == 4096 and "stopped after 4,096 of 1,000,000" in err


def test_a_faulty_bot_is_named_and_the_finished_matches_are_kept():
    class Faulty:
        moves = 0

        def act(self, view):
            self.moves += 1
            return view.options[0] if self.moves < 200 else "ZZ"

    with pytest.raises(cbsim.PlayerError, match=r"player 2 \(Faulty\) chose an illegal") as caught:
        cbsim.ladder(["basic", Faulty()])
    assert caught.value.partial.deals == 3


def test_it_is_shown_in_a_terminal_a_notebook_and_a_chart(cli):
    result = cbsim.ladder(["basic", "strong", "good"], deals=500)
    status, out, _ = cli("ladder", "basic", "strong", "good", "--deals", 500)
    assert status == 0 and [line.split()[0] for line in out.splitlines()[1:4]] == ["strong", "good", "basic"]
    assert f"{result.players[0].rating:+.2f} ±" in out and "<td" in result._repr_html_()
    assert [label.get_text() for label in result.plot().axes[0].get_yticklabels()] == [
        "strong",
        "good",
        "basic",
    ]
    assert "needs at least 30 matches" in cli("ladder", "basic", "strong", "--deals", 1, "--test")[1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("strong", "two players or more"),
        ("strong good basic --test", "name two, not 3"),
        ("strong good --tolerance 1", "add --test"),
        ("strong good --test --tolerance=-1", "tolerance is a number"),
        ("strong good --confidence 100", "confidence"),
        ("strong good --confidence 5", "from 50%"),
        ("strong good --confidence nan", "confidence is a number"),
        ("strong god", "Did you mean good"),
    ],
)
def test_bad_input(cli, arguments, cause):
    status, _, err = cli("ladder", *arguments.split())
    assert status == 2 and cause in err
