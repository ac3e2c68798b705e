"""An arena's result at the terminal."""

from cbsim.core.cards import SEATS
from cbsim.experiments.arena_result import ArenaResult
from cbsim.games.game import Game
from cbsim.report.terminal import Page
from cbsim.report.wording import decimal_places, made_heading, percent, with_error
from cbsim.words import counted


def show_arena(game: Game, page: Page, result: ArenaResult) -> None:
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
    page.columns(columns, labelled=True)
    page.say()
    matches = f" in {counted(result.matches, 'match')}" if result.deals > result.matches else ""
    page.say(f"{game}; seed {result.seed}.", "dim")
    page.say(
        f"{counted(result.deals, 'deal')}{matches}, each played {SEATS} times. ± is one standard error.",
        "dim",
    )
    if game.rules.trick_rules.partners:
        margin = "Players 1 and 3 are partners. Margin is a side's score less the other's"
    elif game.rules.trick_rules.low_wins:
        margin = "Low scores win, so margin is the mean of the others' scores less a player's own"
    else:
        margin = "Margin is a player's score less the mean of the others'"
    page.say(f"{margin}, a deal.", "dim")
