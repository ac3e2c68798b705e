"""The dialogue of `cbsim play`."""

import json

import pytest

import cbsim
from cbsim.cli import asking
from cbsim.rules.view import view_of


@pytest.fixture(autouse=True)
def few_playouts(monkeypatch):
    monkeypatch.setattr("cbsim.advice.hints.HINT_PLAYOUTS", 20_000)
    monkeypatch.setattr("cbsim.reviews.judging.REVIEW_PLAYOUTS", 4000)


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


@pytest.mark.parametrize(
    ("name", "seed", "shown"),
    [
        ("hearts", 1, ["3 cards to pass", "You get ", "Points: "]),
        ("euchre", 1, ["The dealer, seat 4, turns up", "Your discard", "are trumps"]),
        ("pinochle", 7, ["Your trump", "You get ", "cards to return", "Meld for you"]),
    ],
)
def test_each_kind_of_decision_is_asked_for_and_the_deal_can_be_read_back(
    cli, typing, monkeypatch, read_deals, tmp_path, name, seed, shown
):
    def ask(terminal, game, state, legal, commands):
        """Open the bidding if nobody else has, and quit after four tricks."""
        is_enough = state.play and state.play.trick_number > 4
        is_first_call = not any(call.kind.name != "PASS" for call in state.calls)
        choice = str(legal[1]) if not state.play and is_first_call else basic.act(view_of(state))
        typing("quit" if is_enough else choice.lower())
        return asking.ask(terminal, game, state, legal, commands)

    basic = cbsim.player("basic")
    monkeypatch.setattr("cbsim.cli.play.ask", ask)
    typing()
    status, out, err = cli(
        "play", "--game", name, "--seed", seed, "--seat", 4, "--opponents", "basic", "--save", "game"
    )
    assert status == 0 and [each for each in shown if each not in out] == [], err
    (record,), warnings = read_deals((tmp_path / "game").read_text())
    assert len(record.log.played) >= 12 and not warnings
