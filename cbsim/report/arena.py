"""An arena's result at the terminal."""

from cbsim.cards import SEATS
from cbsim.errors import counted
from cbsim.report.text import Page, percent, places, with_error
from cbsim.studies.results import ArenaResult


def show_arena(page: Page, result: ArenaResult) -> None:
    game, players = result._game, result.players
    digits = min(places(max(player.margin_stderr for player in players)), 2)
    columns = {
        "Player": [p.name for p in players],
        "Score": [f"{p.mean_score:+z.{digits}f}" for p in players],
        "Margin": [with_error(p.margin, p.margin_stderr, "+") for p in players],
        **(
            {game.first_decision.capitalize(): [f"{p.mean_call:.{digits}f}" for p in players]}
            if game.trick_calls
            else {}
        ),
        "Tricks": [f"{p.mean_tricks:.{digits}f}" for p in players],
        game.made.replace("Make", "Made"): [percent(p.make, result.deals) for p in players],
        "Wins": [percent(p.win, result.matches) for p in players],
    }
    page.table(list(columns), zip(*columns.values(), strict=True), "l".ljust(len(columns), "r"))
    page.say()
    matches = f" in {counted(result.matches, 'match')}" if result.deals > result.matches else ""
    page.say(f"{game.title}, rules {game.rules}; seed {result.seed}.", "dim")
    page.say(
        f"{counted(result.deals, 'deal')}{matches}, each played {SEATS} times. ± is one standard error.",
        "dim",
    )
    if game.trick_rules.partners:
        margin = "Players 1 and 3 are partners. Margin is a side's score less the other's"
    elif game.trick_rules.low_wins:
        margin = "Low scores win, so margin is the mean of the others' scores less a player's own"
    else:
        margin = "Margin is a player's score less the mean of the others'"
    page.say(f"{margin}, a deal.", "dim")
