"""The file that a game at the terminal is saved to after every move. Trouble with it never ends the game."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import click

from cbsim.advice.show.command import as_argument
from cbsim.cli import shared
from cbsim.formats.records import YOU, Record
from cbsim.plumbing.locks import InUse
from cbsim.plumbing.saving import NotReplaced, OutputFile, numbered, refuse_standard_output, reserve_output
from cbsim.present.terminal import Page


class SavedGame:
    def __init__(self, path: Path | None, usual_name: str, force: bool) -> None:
        """Keep a name from other runs until the command ends. By default it is the first free usual one."""
        self._hold = click.get_current_context().with_resource
        if path:
            refuse_standard_output(path, "a game")
        self._file = self._hold(reserve_output(path, force)) if path else self._first_free(Path(usual_name))
        self.saved: bool | None = None  # whether the last try succeeded

    def _first_free(self, usual: Path) -> OutputFile:
        unused = (name for name in numbered(usual) if not os.path.lexists(name))
        while True:
            with suppress(InUse):
                return self._hold(reserve_output(next(unused)))

    def save(self, records: Iterable[Record]) -> None:
        try:
            self._file.write("".join(record.line() for record in records))
        except NotReplaced as error:
            self._file = OutputFile(error.kept)
            shared.warn([f"{error.strerror}. The game is being saved to {self._file.path} instead."])
        except OSError as error:
            if self.saved is not False:
                shared.warn(
                    [f"cannot save to {self._file.path}: {error.strerror}. Every move will try again."]
                )
            self.saved = False
            return
        self.saved = True

    def say_how_to_review(self, page: Page) -> None:
        if self.saved:
            path = as_argument(self._file.path)
            page.say()
            page.say("Saved. To go over your decisions, and then to try your mistakes again, run:")
            page.command(f"cbsim review {path} --player {YOU}")
            page.command(f"cbsim quiz --from {path}")
