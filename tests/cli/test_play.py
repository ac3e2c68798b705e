"""The dialogue of `cbsim play`."""

import itertools
import json
import re

import pytest

import cbsim
from cbsim.cli import asking
from cbsim.formats.notation.actions import read_action
from cbsim.games.registry import GAMES, load_game
from cbsim.present.terminal import Terminal
from cbsim.rules.view import view_of
from tests.play.deals import random_deal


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


# The shortest match of each game, with any rule that adds a kind of decision.
SHORT_MATCHES = {
    "callbreak": "rounds=2",
    "ohhell": "hands=2-3",
    "euchre": "target=1 defend-alone=on",
    "pinochle": "target=1 marriage=on",
}
SHOWN = {
    "callbreak": ["Deal 2 of 2", "Won/called: "],
    "hearts": ["3 cards to pass", "You get ", "Points: "],
    "euchre": ["You deal, and turn up", "are trumps"],
    "pinochle": ["Meld for you"],
}


def test_a_short_match_of_each_game_is_played_to_its_end_and_saved(
    name, cli, typing, monkeypatch, read_deals, tmp_path
):
    basic, hinted = cbsim.player("basic"), set()

    def ask(terminal, game, state, legal, commands):
        """At each new kind of decision, ask for a hint and give a wrong answer. Then play as `basic` does."""
        first = ["hint", "what?"] * (state.decision not in hinted)
        hinted.add(state.decision)
        typing(*first, basic.act(view_of(state)).lower())
        return asking.ask(terminal, game, state, legal, commands)

    monkeypatch.setattr("cbsim.cli.play.ask", ask)
    monkeypatch.setattr("cbsim.advice.hints.HINT_PLAYOUTS", 2000)
    has_target = load_game(name).rules.match.target
    rules = SHORT_MATCHES.get(name, "target=1" if has_target else "standard")
    typing()
    status, out, err = cli("play", f"--game={name}", f"--rules={rules}", "--seed=7", "--opponents=basic")
    assert status == 0 and re.search("You finish|Your side (wins|loses)|The sides finish level", out), err
    assert [each for each in SHOWN.get(name, ()) if each not in out] == []
    assert out.count("'what?' is not a legal") == len(hinted)
    records, warnings = read_deals((tmp_path / "cbsim-7.jsonl").read_text())
    assert all(record.scores for record in records) and not warnings
    # The deal passes to the left, so the person's seat falls by one.
    seats = [record.players.index("you") for record in records if not record.log.state.is_redealt]
    assert seats == [(3 - deal) % 4 for deal in range(len(seats))]


@pytest.mark.parametrize("lines", [["blind nil"], ["look", "3"]])
def test_a_side_that_is_far_behind_in_spades_is_offered_a_blind_nil_before_it_sees_its_cards(
    cli, typing, monkeypatch, read_deals, tmp_path, lines
):
    answers = iter(["13", *lines])  # the bid of 13 fails, which puts our side behind

    def ask(terminal, game, state, legal, commands):
        typing(str(legal[0]) if state.play else next(answers, "quit"))
        return asking.ask(terminal, game, state, legal, commands)

    monkeypatch.setattr("cbsim.cli.play.ask", ask)
    typing()
    status, out, _ = cli("play", "--game=spades", "--rules=app", "--seed=7", "--opponents=basic")
    before_choice, after_choice = out.split("Deal 2")[1].split("Deal 3")[0].split("look or blind-nil")
    assert status == 0 and "still face down" in before_choice and "Your hand" not in before_choice
    is_blind = lines == ["blind nil"]
    assert ("Your hand" in after_choice.partition("Trick 1")[0]) != is_blind
    assert ("You bid blind nil and took" in after_choice) == is_blind
    (_, second, _), warnings = read_deals((tmp_path / "cbsim-7.jsonl").read_text())
    assert str(second.state.calls[second.players.index("you")]) == lines[-1].replace(" ", "-")
    assert second.scores and not warnings


def test_no_command_is_taken_in_place_of_a_legal_action(typing):
    clashes, commands = set(), dict.fromkeys(["hint", "why", "undo"], pytest.fail)
    words = "h", "u", "q", "?", *commands, "next", "help"
    for game in map(load_game, GAMES):
        turns = [turn for seed in range(4) for turn in random_deal(game, seed).turns[:12]]
        for (state, _), word in itertools.product(turns, words):
            if action := read_action(game, state, word, state.legal_actions()):
                clashes.add(word)
                typing(word)
                assert asking.ask(Terminal(), game, state, state.legal_actions(), commands) == action
    assert clashes == {"h"}  # which `cbsim follow` also has to tell from its command
