import json
import re

import pytest


def test_the_quiz_costs_each_call_and_keeps_a_total(cli, typing):
    typing("nine", "8", "8", "quit")
    status, out, _ = cli("quiz", "--seed", 5, "--deals", 500)
    costs = [float(cost) for cost in re.findall(r"Your call, 8, costs ([\d.]+)", out)]
    assert status == 0 and "'nine' is not a legal call" in out and "seed 5" in out
    assert len(costs) == out.count("chance of winning a trick") == 2
    assert float(re.findall(r"Lost so far: ([\d.]+)", out)[-1]) == pytest.approx(sum(costs), abs=0.11)


def test_the_quiz_draws_a_fresh_seed(cli, typing):
    typing()
    assert cli("quiz")[1] != cli("quiz")[1]


def test_quitting_a_game_saves_it_for_review(cli, typing, tmp_path):
    typing("hint", "3", "ZZ", "?")
    status, out, _ = cli("play", "--seed", 4, "--seat", 1)
    assert status == 0 and "Call " in out and "Play " in out and "'ZZ' is not a legal card" in out
    assert (
        json.loads(cli("review", "cbsim-4.jsonl", "--player", "you", "--json", "--deals", 100)[1])[
            "decisions"
        ][0]["chosen"]
        == "3"
    )
    cli("play", "--seed", 4)
    assert {path.name for path in tmp_path.iterdir()} == {"cbsim-4.jsonl", "cbsim-4-2.jsonl"}


def test_a_whole_match(cli, typing, tmp_path):
    every_card = [rank + suit for suit in "shdc" for rank in "23456789tjqka"]
    typing(*(["2", *every_card] * 30))
    status, out, _ = cli(
        "play", "--seed", 1, "--seat", 1, "--rule", "rounds=2", "--opponents", "basic", "--save", "game"
    )
    first, second = map(json.loads, (tmp_path / "game").read_text().splitlines())
    assert status == 0 and "You finish" in out
    assert (first["players"][0], second["players"][3], second["totals"][3]) == (
        "you",
        "you",
        first["scores"][0],
    )
    assert len(second["played"].split()) == 52
