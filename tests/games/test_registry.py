"""Loading a game by its name."""

import subprocess
import sys

import pytest

from cbsim.errors import InputError, Setting
from cbsim.games.registry import GAMES, load_game


@pytest.mark.parametrize("written", ["ohhell", "Oh Hell", "oh-hell"])
def test_a_name_may_be_written_as_its_title(written):
    assert load_game(written).spec.name == "ohhell"


def test_an_unknown_game_is_blamed_on_the_game_field():
    with pytest.raises(InputError, match="Did you mean spades") as refused:
        load_game("spads")
    assert refused.value.field == "game"


def test_another_games_house_rule_points_to_that_game():
    with pytest.raises(InputError, match="It belongs to Hearts") as refused:
        load_game("callbreak", "jack=on")
    assert (refused.value.field, refused.value.remedy.settings) == ("rules", (Setting("game", "hearts"),))


def test_every_games_plain_rules_import_without_loading_numba():
    """The import rules cannot see this, since importing a module also runs its package's `__init__`."""
    script = f"import sys, {', '.join(f'{package}.rules' for package in GAMES.values())}\n"
    script += "print([name for name in ('numba', 'llvmlite') if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
