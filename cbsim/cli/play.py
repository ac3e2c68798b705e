from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from cbsim.api.match import MatchInProgress
from cbsim.cli import flags, shared
from cbsim.cli.asking import Quit, ask
from cbsim.core.numbers import read_seat, read_seed, read_threads
from cbsim.games.registry import load_game
from cbsim.report.advice import show_hint
from cbsim.report.match import news_of_action, score_columns, show_new_deal, show_placing, show_view
from cbsim.report.terminal import Page
from cbsim.saving import NotReplaced, OutputFile, check_output, unused_path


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
@click.option("--save", type=flags.FILE, metavar="FILE", help="Default: cbsim-SEED.jsonl.")
@flags.force_flag
@flags.rule_flags
@flags.run_flags
def command(opponents: tuple[str, ...], save: Path | None, force: bool, **keywords: Any) -> None:
    """Play a game at the terminal, with hints on request.

    \b
    Example:
      cbsim play --rules app --opponents casual
    """
    game = load_game(keywords["game"], keywords["rules"], keywords["rule"])
    seed, threads = read_seed(keywords["seed"] or "random"), read_threads(keywords["threads"])
    seat = None if keywords["seat"] is None else read_seat(keywords["seat"])
    path = save or unused_path(Path(f"cbsim-{seed}.jsonl"))
    check_output(path, force)
    match = MatchInProgress(game, opponents, seed, seat)
    page, record = Page(), _SavedGame(path)
    page.say(f"{game}; seed {seed}. Type hint for advice, or quit to stop.", "dim")
    try:
        with suppress(Quit):
            _play_deal(page, match, record, threads)
            while not match.over:
                match.next_deal()
                _play_deal(page, match, record, threads)
            show_placing(page, game.rules, match.placing)
    finally:
        if record.saved:
            review = f"cbsim review {shared.as_argument(record.file.path)} --player you"
            page.say()
            page.say(f"Saved. To go over your decisions, run: {review}")


class _SavedGame:
    """The file that a match is saved to after every move. Trouble with it never ends the match."""

    def __init__(self, path: Path) -> None:
        self.file = OutputFile(path)
        self.saved: bool | None = None  # whether the last try succeeded

    def save(self, match: MatchInProgress) -> None:
        try:
            self.file.write("".join(record.line() for record in match.records))
        except NotReplaced as error:
            self.file = OutputFile(error.kept)
            shared.warn([f"{error.strerror}. The game is being saved to {self.file.path} instead."])
        except OSError as error:
            if self.saved is not False:
                shared.warn(
                    [f"cannot save to {self.file.path}: {error.strerror}. Every move will try again."]
                )
            self.saved = False
            return
        self.saved = True


def _play_deal(page: Page, match: MatchInProgress, record: _SavedGame, threads: int) -> None:
    game, me = match.game, match.my_seat
    show_new_deal(page, game, match.state, me)
    record.save(match)
    while match.state.decision:
        before = match.state
        if match.my_turn:
            show_view(page, game, match.view)
            match.play(
                ask(page, game, before, before.legal_actions(), lambda: show_hint(page, match.hint(threads)))
            )
        else:
            match.play_opponent()
        record.save(match)  # at every move, so that no way of leaving loses any
        for line in news_of_action(game, before, match.state, me):
            page.say(line)
    page.say()
    page.columns(score_columns(match.state, me), labelled=True)
