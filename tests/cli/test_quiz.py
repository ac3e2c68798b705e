"""The dialogue of `cbsim quiz`."""

import re

import pytest


@pytest.fixture(autouse=True)
def few_playouts(monkeypatch):
    monkeypatch.setattr("cbsim.reviews.judging.REVIEW_PLAYOUTS", 4000)


def test_the_quiz_costs_each_call_and_keeps_a_total(cli, typing):
    typing("nine", "8", "8", "quit")
    status, out, _ = cli("quiz", "--seed", 5, "--deals", 500)
    costs = [float(cost) for cost in re.findall(r"Your call, 8, costs ([\d.]+)", out)]
    assert status == 0 and "'nine' is not a legal call" in out and "seed 5" in out
    assert len(costs) == out.count("Your tricks by suit") == 2
    assert float(re.findall(r"Lost so far: ([\d.]+)", out)[-1]) == pytest.approx(sum(costs), abs=0.11)


def test_the_quiz_draws_a_fresh_seed(cli, typing):
    typing()
    assert cli("quiz")[1] != cli("quiz")[1]


def test_the_quiz_asks_your_own_mistakes_again_from_the_costliest(cli, typing):
    typing("8", "quit")
    cli("play", "--seed", 11, "--seat", 2, "--opponents", "beginner:bold=2", "--save", "game")
    typing("7")
    status, out, _ = cli("quiz", "--from", "game")
    assert status == 0 and "1 position to try again" in out and "Hand 1 of 1: ♠J942 ♥K3" in out
    assert "Your call, 7, costs" in out and "7 is made" in out and "you chose 8, which lost" in out
    typing()
    assert "nothing to try again" in cli("quiz", "--from", "game", "--decision", "card")[1]
    assert "♠J942" not in cli("quiz", "--from", "game", "--seat", 1)[1]
    assert cli("quiz", "--player", "you")[0] == cli("quiz", "--from", "missing")[0] == 2


def test_a_game_that_was_saved_against_strong_1_still_gives_its_mistakes(cli, typing, tmp_path):
    typing("8", "quit")
    cli("play", "--seed", 11, "--seat", 2, "--opponents", "basic", "--save", "game")
    (tmp_path / "game").write_text((tmp_path / "game").read_text().replace("basic", "strong-1"))
    typing()
    status, out, _ = cli("quiz", "--from", "game", "--deals", 100)
    assert status == 0 and "1 position to try again" in out
    status, _, err = cli("play", "--opponents", "strong-1")
    assert status == 2 and "Use strong in its place" in err
