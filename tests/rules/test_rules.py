import importlib
import subprocess
import sys

import pytest

from cbsim.games.inference import Inference
from cbsim.games.kernel import Kernel
from cbsim.games.registry import GAMES, find_game
from cbsim.games.text import Text
from cbsim.rules.rules import Rules


@pytest.mark.parametrize("game", GAMES)
def test_a_games_rules_open_in_prose_and_import_without_numba(game):
    module = f"cbsim.games.{game}.rules"
    prose = importlib.import_module(module).__doc__
    assert prose.startswith(find_game(game).spec.title) and len(prose.split()) > 40
    script = f"import sys, {module}; sys.exit('numba' in sys.modules or 'llvmlite' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize("interface", [Rules, Kernel, Inference, Text])
def test_each_of_a_games_interfaces_stays_small(interface):
    members = {*vars(interface), *interface.__annotations__}
    assert len([name for name in members if not name.startswith("_")]) <= 14
