"""`cbsim play`: a match against computer players, at the terminal."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from cbsim.advice.search.settings import read_plan
from cbsim.advice.show.documents import hint_document, reasons_document
from cbsim.advice.warmup.helpers import compiling_ahead
from cbsim.cli import flags
from cbsim.cli.asking import Quit, ask
from cbsim.cli.saved_game import SavedGame
from cbsim.cli.usual import with_usual_game
from cbsim.formats.notation.entries import without_full
from cbsim.games.registry import load_game
from cbsim.play.against_cbsim import MatchInProgress
from cbsim.play.cards_out import cards_out_document
from cbsim.play.commentary import table_document
from cbsim.play.following.address import opponents_in_words
from cbsim.present.terminal import Terminal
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
@flags.plan_flag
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
    seat = None if keywords["seat"] is None else read_seat(keywords["seat"], game.rules.seating)
    plan = read_plan(keywords["plan"])
    saved = SavedGame(save, f"cbsim-{seed}.jsonl", force)
    match, terminal = MatchInProgress(game, opponents, seed, seat, plan), Terminal()
    dialogue = _Dialogue(terminal, match, saved, threads, warn)
    terminal.say(f"{game}; seed {seed}. Type hint, why, cards, undo or quit at any turn.", "note")
    try:
        with suppress(Quit), compiling_ahead(game, threads):
            dialogue.play_deal()
            while not match.is_over:
                match.next_deal()
                dialogue.play_deal()
    finally:
        terminal.show(saved.how_to_review(opponents_in_words(match.settings())))


class _TookBack(Exception):
    """Raised by `undo` to abandon the prompt, since an earlier turn must be asked about instead."""


@dataclass(frozen=True)
class _Dialogue:
    """The questions and answers of a match."""

    terminal: Terminal
    match: MatchInProgress
    saved: SavedGame
    threads: int
    warn: str | None  # the mildest grade of mistake to warn of

    def play_deal(self) -> None:
        terminal, match = self.terminal, self.match
        terminal.show(match.opening())
        self.saved.save(match.records)
        while not match.log.is_over:
            news = []
            with suppress(_TookBack):
                if match.my_turn:
                    terminal.show(table_document(match.game, match.view))
                    match.play(self._ask_for_action())
                else:
                    match.play_opponent()
                news = match.news()
            self.saved.save(match.records)  # after every move, so that no way of leaving loses any
            for line in news:
                terminal.say(line)
        terminal.show(match.ending())

    def _ask_for_action(self) -> Action:
        """Ask for the person's action. One that draws a warning must be typed a second time."""
        match, warned_of = self.match, None
        commands = {"hint": self._hint, "why": self._why, "cards": self._cards, "undo": self._undo}
        while True:
            action = ask(self.terminal, match.game, match.state, match.state.legal_actions(), commands)
            warning = (
                self.warn and action != warned_of and match.warning_about(action, self.warn, self.threads)
            )
            if not warning:
                return action
            warned_of = action
            way_out = f"Type it again to go ahead, or choose another, or type why {action}."
            self.terminal.say(f"{warning} {way_out}", "caution")

    def _hint(self, _: str) -> None:
        self.terminal.show(hint_document(self.match.hint(self.threads).evaluation))

    def _why(self, written: str) -> None:
        written, in_full = without_full(written)
        versus = self.match.read_action(written) if written else None
        self.terminal.show(reasons_document(self.match.hint(self.threads).why(versus), in_full))

    def _cards(self, _: str) -> None:
        self.terminal.show(cards_out_document(self.match.game, self.match.state, self.match.my_seat))

    def _undo(self, _: str) -> None:
        self.terminal.say(f"Took back {self.match.undo()}.")
        raise _TookBack
