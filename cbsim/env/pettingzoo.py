"""`cbsim.pettingzoo_env`, which imports PettingZoo only when it is called."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from cbsim.errors import missing_extra
from cbsim.games.registry import DEFAULT_GAME
from cbsim.rules.house_rules import RuleChanges, RuleChoice

if TYPE_CHECKING:
    from cbsim.env.pettingzoo_table import PettingZooTable


def pettingzoo_env(
    game: str = DEFAULT_GAME,
    *,
    rules: RuleChoice = None,
    rule: RuleChanges = (),
    render_mode: str | None = None,
) -> "PettingZooTable":
    """Return one table as a PettingZoo `AECEnv`, with `Env`'s actions and features. An episode is a deal."""
    if not find_spec("pettingzoo"):
        raise missing_extra("PettingZoo", "rl")
    from cbsim.env.pettingzoo_table import PettingZooTable

    return PettingZooTable(game, rules, rule, render_mode)
