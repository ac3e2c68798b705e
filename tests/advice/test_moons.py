"""Advice sees a moon coming, says so, and stops it, but does not cry wolf."""

import html

import numpy as np
import pytest

import cbsim
from cbsim.advice.result import document_of
from cbsim.games.dealer import draw_fresh_deals
from cbsim.games.kernel_states import kernel_log
from cbsim.games.named_policies import read_policy
from cbsim.games.registry import load_game
from cbsim.games.simulator import Simulator
from cbsim.kernel.simd.rng import rng_stream
from cbsim.plumbing.parallel import Block
from cbsim.positions.question import question_of
from cbsim.present.markdown import notebook_html
from cbsim.rules.view import position_of, view_of
from tests.helpers import sampler_for

# Seat 3 has cashed its own queen of spades, and leads the king of hearts.
CASHED_QUEEN = {
    "hand": "9754.A32.762.985",
    "direction": "none",
    "seat": 4,
    "played": "2C JC AC 9C AS 9S JS TS KS 7S 8S 6S QS 5S 3S 2S AD 7D TD 9D KD 6D 8D 4H KH",
}
# Seat 3 was caught with the queen, and has led low cards since.
CAUGHT_WITH_QUEEN = {
    "hand": "9754.A32.762.985",
    "direction": "none",
    "seat": 4,
    "played": "2C JC TC 9C 3S KS 9S QS 3D 7D TD 9D 2S 8S JS 7S 3C",
}
ENDING = {"hand": "AH 2H 3C 4C", "seat": 2, "won": "6,1,1,1", "trick": "KH", "unseen": "AKJ.43.AKQ.AK5"}


def advise(position, **keywords):
    return cbsim.advise(**position | {"game": "hearts", "deals": 8192, "threads": 1} | keywords)


def words(advice):
    return html.unescape(notebook_html(document_of(advice)))


@pytest.mark.parametrize(
    "keywords", [{}, {"plan": "off"}, {"rules": "app"}, {"rules": "queen-breaks=on"}, {"opponents": "casual"}]
)
def test_the_ace_of_hearts_stops_a_seat_that_cashed_its_own_queen(keywords):
    advice = advise(CASHED_QUEEN, **keywords)
    assert advice.best == "AH"
    assert advice.to_dict()["shooting"] == [0, 0, pytest.approx(0.85, abs=0.15), 0]
    assert advice.to_dict()["moon_warning"].startswith("Seat 3 is probably going for the moon")
    assert advice.to_dict()["moon_warning"] in words(advice)


@pytest.mark.parametrize(
    ("hand", "seat", "played", "shooter"),
    [
        ("863.A.9875432.94", 4, "2C 8C 7C 9C 8S AS JS TS KS 9S 7S 6S QS 5S 4S 3S AC QC JC 4C KC TC 6C", 0),
        ("652.853.AK9874.3", 2, "2C 3C AC 5C AS 3S 4S 6S KS 7S 8S 5S QS 9S TS 2S 9C 4C KC", 2),
    ],
)
def test_cashing_ones_own_queen_is_not_put_down_to_random_play(hand, seat, played, shooter):
    advice = advise({"hand": hand, "seat": seat, "played": played, "direction": "none"}, deals=2048)
    assert advice.shooting[shooter] > 0.6


def test_a_moon_is_stopped_where_that_saves_points_and_costs_no_margin():
    ending = {"hand": "QS 2S 3D", "seat": 4, "won": "7,1,1,1", "points": "13,0,0,0", "trick": "JS 5S 6S"}
    advice = advise(ending, unseen="AD KD 4D 6C 5D 7C", known={1: "AD KD"}, deals=256)
    assert [(each.option, each.expected_score, each.loss) for each in advice.options] == [
        ("QS", 13, 0),
        ("2S", 26, 0),
    ]
    assert "is better for your score" in words(advice)


def test_a_seat_that_was_caught_with_the_queen_is_not_taken_for_a_shooter():
    advice = advise(CAUGHT_WITH_QUEEN)
    assert 0 < advice.shooting[2] < 0.05
    assert "going for the moon" not in words(advice)


def test_a_pass_of_low_cards_is_a_warning():
    def shooting(received):
        position = {"hand": "9753.864.J732.84", "passed": "QS AC JC", "seat": 2, "played": "2C"}
        return advise(position, received=received, deals=4096).shooting[0]

    assert shooting("4H 3D 3S") > 0.35 > 0.25 > shooting("8H JD 9S")


@pytest.mark.parametrize("round", [1, 4])
def test_seats_that_really_shoot_are_told_from_those_that_do_not(round):
    game = load_game("hearts").for_round(round)
    simulator, chances = Simulator(game, [read_policy(game, "mixed")]), []
    for shooters in [0], []:
        batch = draw_fresh_deals(game, 256, rng_stream(round))
        batch = batch.reordered(
            np.argsort(-batch.dealt[:, 0].sum(axis=1), kind="stable")[: 64 if shooters else 256]
        )
        batch.set_shooters(shooters)
        simulator.play_out(batch, rng_stream(2))
        found = []
        for index in range(batch.size):
            turns = kernel_log(game, batch.deal(index)).turns
            state = next(state for state, _ in turns[-24:] if state.to_move == 1)
            if len(found) < 10 and 0 < state.points_taken[0] == sum(state.points_taken) < 26:
                question = question_of(game, position_of(game.rules, view_of(state)))
                found.append(sampler_for(question, "mixed").worlds(Block(0, 512)).shooting[0] / 512)
        assert len(found) == 10
        chances.append(np.mean(found))
    assert chances[0] > 0.5 > 0.25 > chances[1]


def test_in_an_ending_a_stranger_with_every_point_may_be_shooting():
    alone, shared = (advise(ENDING, points=points) for points in ("21,0,0,0", "20,0,1,0"))
    assert alone.shooting == [pytest.approx(0.39, abs=0.04), 0, 0, 0]
    assert alone.holders["3H"][0] < shared.holders["3H"][0] - 0.02
    assert "Seat 1 has all the points so far" in words(alone)
    assert not any(shared.shooting)


def test_in_an_ending_named_levels_play_as_themselves():
    advice = advise(ENDING, points="21,0,0,0", opponents="strong")
    assert advice.shooting == [max(option.extras["moon"] for option in advice.options), 0, 0, 0]
    assert advice.to_dict()["moon_warning"] is None


def test_a_seat_that_would_make_the_moon_by_its_ordinary_play_is_warned_of_too():
    advice = advise(ENDING, points="21,0,0,0", opponents="strong", known={1: "AS KS AD"})
    assert advice.best == "AH"
    assert advice.to_dict()["moon_warning"] == "Seat 1 is probably going for the moon: the chance is 100%."


def test_a_moon_that_has_been_made_is_not_warned_of():
    ending = {"hand": "2C 3C", "seat": 2, "won": "11,0,0,0", "trick": "AC", "unseen": "AK..AK.K"}
    assert advise(ending, points="26,0,0,0").to_dict()["moon_warning"] is None


def test_other_games_say_nothing_of_a_moon():
    advice = cbsim.advise("Q9753.A4.KQ7.642", calls="3,2,3,4", played="5H 9H KH AH", deals=32)
    assert "shooting" not in advice.to_dict()
