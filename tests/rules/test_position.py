"""Everything that states a position follows from its one schema."""

import dataclasses
import inspect

import pytest

import cbsim
from cbsim.cli.advise import command
from cbsim.formats.hand_rows import KEYWORD_COLUMNS
from cbsim.formats.position import read_position
from cbsim.games.registry import GAMES, load_game
from cbsim.rules.position import PART_NAMES, PARTS


def test_every_part_is_a_flag_a_keyword_and_a_column():
    flags = {spelling for parameter in command.params for spelling in parameter.opts}
    assert {"seat", "calls", "bids", "scores", "meld"} < set(PART_NAMES)
    for name in PART_NAMES:
        assert f"--{name}" in flags
        assert name in inspect.signature(cbsim.advise).parameters
        assert name in KEYWORD_COLUMNS


def test_a_game_reads_only_parts_that_the_schema_and_a_view_have(name):
    game = load_game(name)
    in_a_view = {field.name for field in dataclasses.fields(cbsim.View)} | {"discarded"}
    assert set(game.spec.parts) <= set(PARTS) & in_a_view


@pytest.mark.parametrize("part", [name for name, part in PARTS.items() if not part.every_game])
def test_a_part_that_a_game_does_not_read_is_refused(part):
    game = next(game for game in map(load_game, GAMES) if part not in game.spec.parts)
    with pytest.raises(cbsim.InputError, match=f"no use for --{part}"):
        read_position(game, "AS", **{part: "AS"})
