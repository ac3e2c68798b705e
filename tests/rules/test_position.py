"""Everything that states a position follows from its one schema."""

import inspect

import pytest

import cbsim
from cbsim.cli.advise import command
from cbsim.formats.hands.rows import KEYWORD_COLUMNS
from cbsim.formats.notation.position import echo_parts, read_position, write_parts
from cbsim.games.registry import GAMES, load_game
from cbsim.rules.position import PART_NAMES, PARTS
from tests.helpers import HAND


def test_every_part_is_a_flag_a_keyword_and_a_column():
    flags = {spelling for parameter in command.params for spelling in parameter.opts}
    assert {"seat", "calls", "bids", "scores", "meld"} < set(PART_NAMES)
    for name in PART_NAMES:
        assert f"--{name}" in flags
        assert name in inspect.signature(cbsim.advise).parameters
        assert name in KEYWORD_COLUMNS


def test_a_keyword_that_is_no_part_is_a_type_error():
    with pytest.raises(TypeError, match=r"advise\(\) got an unexpected keyword argument 'playd'"):
        cbsim.advise(HAND, playd="AH")


@pytest.mark.parametrize("part", [name for name, part in PARTS.items() if not part.every_game])
def test_a_part_that_a_game_does_not_read_is_refused(part):
    game = next(game for game in map(load_game, GAMES) if part not in game.spec.parts)
    with pytest.raises(cbsim.InputError, match=f"no use for {part}. Leave out --{part}") as refused:
        read_position(game, "AS", **{part: "AS"})
    assert refused.value.field == part


EXAMPLES = {
    "pinochle": {
        "calls": "25,pass,pass,pass",
        "trump": "H",
        "passed": "AS KS 9C",
        "received": "AH AH QD",
        "meld": "1:KH QH 3:none",
        "known": "2:TC 4:JD JD",
        "played": "AS xS KS",
    },
    "euchre": {"turned": "9H", "discarded": "TC"},
    "hearts": {
        "direction": "across",
        "won": "3,2,2,3",
        "unseen": "KS 2S JH",
        "trick": "2D AD",
        "void": "2:H 3:SC",
        "points": "0,13,2,0",
        "gone": "1:JD",
    },
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_parts_that_are_written_out_read_back_the_same(name):
    game, written = load_game(name), {}
    position = read_position(game, "QS", **EXAMPLES[name])
    for part, text in write_parts(game, position):
        written[part] = f"{written.get(part, '')} {text}".strip()
    assert written.keys() == EXAMPLES[name].keys() and read_position(game, "QS", **written) == position


def test_an_answer_echoes_the_parts_that_its_summary_leaves_out():
    game = load_game("pinochle")
    assert echo_parts(game, read_position(game, "QS", **EXAMPLES["pinochle"])) == [
        "Seat 2 has TC",
        "Seat 4 has JD JD",
        "Seat 1 showed KH QH",
        "Seat 3 showed no meld",
        "You passed AS KS 9C and received AH AH QD",
    ]


@pytest.mark.parametrize(
    ("position", "field"),
    [
        ({"hand": "AS ZZ"}, "hand"),
        ({"hand": "AS"}, "hand"),
        ({"seat": 5}, "seat"),
        ({"calls": "3,99"}, "calls"),
        ({"known": "AS"}, "known"),
        ({"game": "whist"}, "turned"),
        ({"game": "hearts", "direction": "up"}, "direction"),
        ({"game": "hearts", "received": "AH"}, "received"),
    ],
)
def test_an_error_names_the_part_at_fault(position, field):
    with pytest.raises(cbsim.InputError) as refused:
        cbsim.advise(**{"hand": HAND} | position)
    assert refused.value.field == field
