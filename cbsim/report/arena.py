"""An arena's result at the terminal."""

from cbsim.cards import SEATS
from cbsim.errors import counted
from cbsim.report.text import Page, percent, places, with_error
from cbsim.studies.results import ArenaResult


def show_arena(page: Page, result: ArenaResult) -> None:
    game, rounds = result._game, int(result._game.rules["rounds"])
    digits = min(places(max(player.margin_stderr for player in result.players)), 2)
    rows = [
        (
            p.name,
            f"{p.mean_score:+z.{digits}f}",
            with_error(p.margin, p.margin_stderr, "+"),
            f"{p.mean_call:.{digits}f}",
            f"{p.mean_tricks:.{digits}f}",
            percent(p.make, result.deals),
            percent(p.win, result.deals / rounds),
        )
        for p in result.players
    ]
    page.table(("Player", "Score", "Margin", "Call", "Tricks", "Made", "Wins"), rows, "lrrrrrr")
    page.say()
    matches = f" in matches of {rounds}" if rounds > 1 else ""
    page.say(f"{game.title}, rules {game.rules}; seed {result.seed}.", "dim")
    page.say(
        f"{counted(result.deals, 'deal')}{matches}, each played {SEATS} times. ± is one standard error.",
        "dim",
    )
    page.say("Margin is a player's score less the mean of the others', a deal.", "dim")
