"""The default answer of `cbsim advise` fits a screen of 80 by 24."""

import re
import shlex
import textwrap

import pytest

from cbsim.advice.search.settings import Settings
from cbsim.advice.show.command import advice_command
from cbsim.games.registry import GAMES, load_game
from cbsim.positions.question import question_for_advice
from cbsim.rules.view import position_of
from tests.helpers import HAND, positions_of


def lines_on_the_screen(cli, monkeypatch, *args):
    """Return the lines that a command leaves on a terminal of 80 columns."""
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    status, out, err = cli(*args)
    assert status == 0, err
    warnings = [line for warning in err.splitlines() for line in textwrap.wrap(warning, 80)]
    return [*warnings, *re.sub(r"\x1b\[[\d;]*m", "", out).splitlines()]


@pytest.mark.parametrize("name", GAMES)
def test_the_answer_to_every_decision_fits_one_screen_even_with_its_reason(cli, monkeypatch, name):
    game = load_game(name).for_round(5)
    for _, _, view, _ in positions_of(game).values():
        question = question_for_advice(game, position_of(game.rules, view))
        _, *args = shlex.split(advice_command(question, Settings(), question.actions[0]))
        lines = lines_on_the_screen(cli, monkeypatch, *args, "--deals", 128)
        assert len(lines) <= 23 and max(map(len, lines)) <= 80, "\n".join(lines)


def test_the_few_options_shown_are_of_different_kinds_and_the_rest_are_one_flag_away(cli):
    position = (
        "advise",
        HAND,
        "--calls",
        "3,2,3,4",
        "--played",
        "5H 9H KH AH",
        "--deals",
        2000,
        "--plan",
        "off",
    )

    def options(*flags):
        return re.findall(r"^ *(\w[SHDC])(?: \w[SHDC])*  +\+", cli(*position, *flags)[1], re.MULTILINE)

    few, every = options(), options("--full")
    assert len(every) == 11 and few[:2] == every[:2] and len(few) == 4 and len({card[1] for card in few}) >= 3
    assert every[-1] in options("--versus", every[-1])
    assert ["A deal that favours" in cli(*position, flag)[1] for flag in ("--why", "--examples")] == [
        False,
        True,
    ]


def test_an_ending_with_much_to_assume_still_fits(cli, monkeypatch):
    ending = (
        "--bids 25,pass,pass,pass --trump H --won 5,4 --unseen A9.A.AQ9.KQJ --known 1:AH,AD,AS --void 1:C"
    )
    args = "advise", ".T.J.9", "--game", "pinochle", "--seat", 2, *ending.split(), "--why", "--deals", 300
    lines = lines_on_the_screen(cli, monkeypatch, *args)
    assert len(lines) <= 23 and any("Meld is taken" in line for line in lines)
