from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from cbsim.advice.show.terminal import show_hint, show_reasons
from cbsim.cli import flags
from cbsim.cli.asking import Quit, ask
from cbsim.cli.saved_game import SavedGame
from cbsim.cli.usual import with_usual_game
from cbsim.formats.entries import read_option
from cbsim.games.registry import load_game
from cbsim.play.deal_account import deal_account
from cbsim.play.match import MatchInProgress
from cbsim.play.news import news_of_action, score_columns
from cbsim.play.terminal import show_new_deal, show_placing, show_view
from cbsim.present.terminal import Page
from cbsim.reviews.judging import GRADES
from cbsim.rules.actions import Action
from cbsim.rules.numbers import read_seat, read_seed, read_threads


@click.command("play")
@click.option(
    "--opponents",
    multiple=True,
    default=["strong"],
    metavar="PLAYER",
    shell_complete=flags.complete_player,
    help="Who you play: beginner, casual, good, strong (default), search or a profile. "
    "Give one, or three in turn order after you.",
)
@click.option("--seat", metavar="1-4|dealer", help="Your seat in the first deal. Default: drawn.")
@click.option(
    "--warn",
    type=click.Choice(list(GRADES), case_sensitive=False),
    is_flag=False,
    flag_value="blunder",
    help="Ask again before a blunder, or before anything as bad as the grade named.",
)
@click.option("--save", type=flags.FILE, metavar="FILE", help="Default: cbsim-SEED.jsonl.")
@flags.force_flag
@flags.rule_flags
@flags.run_flags
@with_usual_game
def command(
    opponents: tuple[str, ...], warn: str | None, save: Path | None, force: bool, **keywords: Any
) -> None:
    """Play a game at the terminal, with hints and undo on request.

    \b
    Example:
      cbsim play --rules app --opponents casual --warn
    """
    game = load_game(keywords["game"], keywords["rules"], keywords["rule"])
    seed, threads = read_seed(keywords["seed"] or "random"), read_threads(keywords["threads"])
    seat = None if keywords["seat"] is None else read_seat(keywords["seat"])
    saved = SavedGame(save, f"cbsim-{seed}.jsonl", force)
    match, page = MatchInProgress(game, opponents, seed, seat), Page()
    table = _Table(page, match, saved, threads, warn)
    page.say(f"{game}; seed {seed}. Type hint, why, undo or quit at any turn.", "dim")
    try:
        with suppress(Quit):
            table.play_deal()
            while not match.over:
                match.next_deal()
                table.play_deal()
            show_placing(page, game.rules, match.placing)
    finally:
        saved.say_how_to_review(page)


class _TookBack(Exception):
    """The turn that was being asked about is no longer the one to play."""


@dataclass(frozen=True)
class _Table:
    page: Page
    match: MatchInProgress
    saved: SavedGame
    threads: int
    warn: str | None  # the least grade to warn of

    def play_deal(self) -> None:
        page, match = self.page, self.match
        game, me = match.game, match.my_seat
        show_new_deal(page, game, match.state, me)
        self.saved.save(match.records)
        while match.state.decision:
            before, news = match.state, []
            with suppress(_TookBack):
                if match.my_turn:
                    show_view(page, game, match.view)
                    match.play(self._choice())
                else:
                    match.play_opponent()
                news = news_of_action(game, before, match.state, me)
            self.saved.save(match.records)  # at every move, so that no way of leaving loses any
            for line in news:
                page.say(line)
        if not match.state.is_redealt:
            page.say()
            page.columns(score_columns(match.state, me), labelled=True)
            for sentence in deal_account(game, match.state, me):
                page.say(sentence)

    def _choice(self) -> Action:
        """Ask for an action. One that is warned of must be typed twice."""
        match, warned = self.match, None
        commands = {"hint": self._hint, "why": self._why, "undo": self._undo}
        while True:
            action = ask(self.page, match.game, match.state, match.state.legal_actions(), commands)
            if not self.warn or action == warned:
                return action
            grade, loss = match.cost_of(action, self.threads)
            if not grade or GRADES[grade] < GRADES[self.warn]:
                return action
            warned = action
            self.page.say(
                f"{grade.capitalize()}? {action} loses about {loss:.1f} points. "
                f"Type it again to go ahead, or choose another, or type why {action}.",
                "yellow",
            )

    def _hint(self, _: str) -> None:
        show_hint(self.page, self.match.hint(self.threads).evaluation)

    def _why(self, written: str) -> None:
        game, state = self.match.game, self.match.state
        versus = read_option(game, state, written, state.legal_actions()) if written else None
        show_reasons(self.page, self.match.hint(self.threads).why(versus))

    def _undo(self, _: str) -> None:
        self.page.say(f"Took back {self.match.undo()}.")
        raise _TookBack
