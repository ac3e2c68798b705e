"""A ladder's result, as sentences and columns of text."""

import math
from itertools import pairwise

from cbsim.contests.arena_figures import FEW_MATCHES
from cbsim.contests.ratings import LadderFigures, Lead, Rating
from cbsim.games.game import Game
from cbsim.present.wording import deals_in_matches, decimal_places, percent, with_error


def confidence_of(result: LadderFigures) -> str:
    return f"{100 * result.confidence:g}%"


def _interval(figure: Rating | Lead) -> str:
    if not math.isfinite(figure.high):
        return "?"
    digits = decimal_places(figure.stderr)
    return f"{figure.low:+z.{digits}f} to {figure.high:+z.{digits}f}"


def verdict_sentences(result: LadderFigures) -> list[str]:
    """Return what a test found and then any evidence, or nothing if there was no test."""
    if not result.verdict:
        return []
    (pair,) = result.pairs
    first, second = pair.player, pair.opponent
    found = {
        "better": f"{first} beats {second}.",
        "worse": f"{first} does not beat {second}: it loses.",
        "level": f"{first} and {second} are level, to within {result.tolerance:g} points a deal.",
        "unclear": f"It is not yet clear whether {first} beats {second}. More --deals may tell.",
    }
    if result.matches < FEW_MATCHES:
        return [f"There is no verdict yet: a test needs at least {FEW_MATCHES} matches. Give more --deals."]
    return [
        found[result.verdict],
        f"Its lead is {pair.lead:+z.{decimal_places(pair.stderr)}f} points a deal, "
        f"with a {confidence_of(result)} interval of {_interval(pair)} that allows for stopping early.",
    ]


def ladder_columns(result: LadderFigures) -> dict[str, list[str]]:
    players = result.players
    leads = {(pair.player, pair.opponent): pair for pair in result.pairs}
    over_next = [leads.get((upper.name, lower.name)) for upper, lower in pairwise(players)]
    columns = {
        "Player": [player.name for player in players],
        "Rating": [with_error(player.rating, player.stderr, "+") for player in players],
        f"{confidence_of(result)} interval": list(map(_interval, players)),
        "Wins": [percent(player.win, result.matches) for player in players],
    }
    if not result.verdict:
        columns["Lead over the next"] = [
            with_error(each.lead, each.stderr, "+") for each in over_next if each
        ] + [""]
    return columns


def notes_on_ladder(game: Game, result: LadderFigures) -> list[str]:
    by = "each pair" if len(result.players) > 2 else "the pair"
    return [
        f"{game}; seed {result.seed}.",
        f"{deals_in_matches(result.deals, result.matches)}, each played twice by {by}, "
        "with two seats a player.",
        "A rating is points a deal better than the field's mean. ± is one standard error.",
    ]
