import json
import re

import pytest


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


def test_undo_takes_back_your_last_choice_and_all_that_followed(cli, typing, tmp_path):
    typing("undo", "8", "undo", "2", "quit")
    status, out, _ = cli("play", "--seed", 4, "--seat", 1, "--save", "game")
    record = json.loads((tmp_path / "game").read_text())
    assert status == 0 and "made no choice yet" in out and "Took back 8." in out
    assert record["calls"][0] == "2" and len(record["calls"]) == 4


@pytest.mark.parametrize(("lines", "call"), [(["8", "8"], "8"), (["8", "why 8", "7", "2"], "2")])
def test_a_blunder_is_asked_again_only_with_warn(cli, typing, tmp_path, lines, call):
    typing(*lines, "quit")
    status, out, _ = cli("play", "--seed", 11, "--seat", 2, "--warn", "--save", "game")
    assert status == 0 and out.count("Blunder? 8 loses about") == 1 and "2 loses" not in out
    assert json.loads((tmp_path / "game").read_text())["calls"][1] == call
    assert ("better than calling 8" in out) == ("why 8" in lines)
    typing("8", "quit")
    assert "Blunder" not in cli("play", "--seed", 11, "--seat", 2)[1]


def test_a_hint_for_points_owns_up_to_a_better_chance_of_the_match(cli, typing):
    typing("hint")
    out = cli("play", "--rules", "app", "--seed", 35, "--seat", 2)[1]
    assert "Call 3." in out and "For the match, 4 is better" in out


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
