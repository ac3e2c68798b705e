"""An arena's result, as columns of text and notes."""

from cbsim.contests.arena_figures import ArenaFigures
from cbsim.games.game import Game
from cbsim.present.wording import deals_in_matches, decimal_places, made_heading, percent, with_error
from cbsim.rules.cards import SEATS


def arena_columns(game: Game, result: ArenaFigures) -> dict[str, list[str]]:
    players = result.players
    digits = decimal_places(max(player.margin_stderr for player in players), most=2)
    columns = {
        "Player": [player.name for player in players],
        "Score": [f"{player.mean_score:+z.{digits}f}" for player in players],
        "Margin": [with_error(player.margin, player.margin_stderr, "+") for player in players],
    }
    if game.spec.bids_tricks:
        columns[game.spec.first_decision.capitalize()] = [
            f"{player.mean_call:.{digits}f}" for player in players
        ]
    columns["Tricks"] = [f"{player.mean_tricks:.{digits}f}" for player in players]
    columns[made_heading(game)] = [percent(player.make, result.deals) for player in players]
    columns["Wins"] = [percent(player.win, result.matches) for player in players]
    return columns


def notes_on_arena(game: Game, result: ArenaFigures) -> list[str]:
    if game.rules.trick_rules.partners:
        margin = "Players 1 and 3 are partners. Margin is a side's score less the other's"
    elif game.rules.trick_rules.low_wins:
        margin = "Low scores win, so margin is the mean of the others' scores less a player's own"
    else:
        margin = "Margin is a player's score less the mean of the others'"
    return [
        f"{game}; seed {result.seed}.",
        f"{deals_in_matches(result.deals, result.matches)}, each played {SEATS} times. "
        "± is one standard error.",
        f"{margin}, a deal.",
    ]
