"""What the page's forms offer: the games, their house rules and the players."""

from typing import Any

import msgspec

from cbsim.advice.search.objective import OBJECTIVES
from cbsim.formats.config import Config
from cbsim.formats.notation.standing import names_in_scores
from cbsim.games.game import Game
from cbsim.games.registry import GAMES, load_game
from cbsim.play.following.address import rules_in_words
from cbsim.play.following.analysis import hand_sizes
from cbsim.play.quiz import kinds_of_decision
from cbsim.reviews.judging import EVERY_LEVEL
from cbsim.rules.cards import SUIT_NAMES
from cbsim.rules.house_rules import HouseRule
from cbsim.web.jobs import Tell
from cbsim.web.screens.play import OPPONENTS
from cbsim.web.screens.review import LARGEST_FILE
from cbsim.web.spelling import LABELS


class Body(msgspec.Struct, forbid_unknown_fields=True):
    game: str
    rules: str


def describe(config: Config, _: object, tell: Tell) -> None:
    """Tell all that the page needs before it can draw a form. It asks once, as it starts."""
    tell(
        {
            "labels": LABELS,
            "usual": _usual(config),
            "games": [_game(load_game(name)) for name in GAMES],
            "levels": EVERY_LEVEL,
            "opponents": OPPONENTS,
            "objectives": OBJECTIVES,
            "largest_file": LARGEST_FILE,
        }
    )


def describe_game(body: Body, tell: Tell) -> None:
    """Tell what a form offers under these house rules, which can change even who is a partner."""
    tell({"game": _game(load_game(body.game, body.rules or None))})


def _usual(config: Config) -> dict[str, str]:
    """Return the settings from cbsim.toml that a form starts with, less any player that is not built in."""
    usual = config.usual
    game = load_game(usual.game, usual.rules_for(usual.game))
    opponents = [name.lower() for name in config.opponents]
    settings = {
        "game": config.game,
        "rules": rules_in_words(game),
        "opponents": ",".join(opponents) if set(opponents) <= set(EVERY_LEVEL) else "",
    }
    return {name: value for name, value in settings.items() if value}


def _game(game: Game) -> dict[str, Any]:
    """Describe a game for the page's scripts, which call this object `game` and know nothing else of it."""
    spec, rules = game.spec, game.rules
    return {
        "name": spec.name,
        "title": spec.title,
        "pack": rules.pack.cards_in(rules.pack.whole),
        "seats": rules.seating.size,
        "score_names": names_in_scores(rules),
        "hand_sizes": hand_sizes(game),
        "partners": rules.seating.partners,
        "has_bags": "bags" in spec.parts,
        "has_rounds": rules.match.rounds is not None,
        "directions": list(
            dict.fromkeys(setup["direction"] for setup in rules.match.setups if "direction" in setup)
        ),
        "trumps": [
            (setup["trump"], SUIT_NAMES.get(setup["trump"], "no trumps"))
            for setup in rules.match.setups
            if "trump" in setup
        ],
        "has_blind_bids": rules.match.has_blind_bids,
        "decisions": kinds_of_decision(game),
        "presets": {name: spec.rulebook.choose(name).values for name in spec.rulebook.presets},
        "values": rules.house.values,
        "house_rules": list(map(_house_rule, spec.rulebook.house_rules)),
    }


def _house_rule(rule: HouseRule) -> dict[str, Any]:
    """Describe a rule's field: a box for a number, or a list of values with any `others` to be typed."""
    named = {"name": rule.name, "meaning": rule.meaning, "ends_match": rule.ends_match}
    if isinstance(rule.values, range):
        return named | {"least": rule.values[0], "most": rule.values[-1]}
    return named | {"values": list(rule.values.items()), "others": rule.others_in_words}
