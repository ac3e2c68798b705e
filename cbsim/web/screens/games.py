"""What the page's forms offer: the games, their house rules and the players."""

from typing import Any

from cbsim.api.analysis import hand_sizes
from cbsim.core.actions import Decision
from cbsim.core.house_rules import HouseRule
from cbsim.experiments.judging import EVERY_LEVEL
from cbsim.games.game import Game
from cbsim.games.registry import GAMES, load_game
from cbsim.search.objective import OBJECTIVES
from cbsim.web.jobs import Tell
from cbsim.web.screens.play import OPPONENTS
from cbsim.web.screens.review import LARGEST_FILE


def describe(_: object, tell: Tell) -> None:
    tell(
        {
            "games": [_game(load_game(name)) for name in GAMES],
            "levels": EVERY_LEVEL,
            "opponents": OPPONENTS,
            "objectives": OBJECTIVES,
            "largest_file": LARGEST_FILE,
        }
    )


def _game(game: Game) -> dict[str, Any]:
    spec, rules = game.spec, game.rules
    return {
        "name": spec.name,
        "title": spec.title,
        "pack": spec.pack.cards_in(spec.pack.whole),
        "hand_sizes": hand_sizes(game),
        "partners": rules.trick_rules.partners,
        "has_bags": "bags" in spec.parts,
        "has_rounds": rules.match.rounds is not None,
        "directions": [setup["direction"] for setup in rules.match.setups if "direction" in setup],
        "decisions": [*spec.decisions, Decision.CARD],
        "presets": {name: spec.rulebook.choose(name).values for name in spec.rulebook.presets},
        "house_rules": list(map(_house_rule, spec.rulebook.house_rules)),
    }


def _house_rule(rule: HouseRule) -> dict[str, Any]:
    named = {"name": rule.name, "meaning": rule.meaning, "ends_match": rule.name in ("rounds", "target")}
    if isinstance(rule.values, range):
        return named | {"least": rule.values[0], "most": rule.values[-1]}
    return named | {"values": list(rule.values.items())}
