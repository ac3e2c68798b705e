"""The file to which `cbsim play` and `cbsim follow` save their deals after every move.

A failure to save never ends the game. It gives a warning, and the next move tries again.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import click

from cbsim.advice.show.command import as_argument
from cbsim.cli import shared
from cbsim.formats.deals.records import YOU, Record
from cbsim.plumbing.locks import InUse
from cbsim.plumbing.saving import NotReplaced, OutputFile, numbered, refuse_standard_output, reserve_output
from cbsim.present.document import Document


class SavedGame:
    def __init__(self, path: Path | None, usual_name: str, force: bool) -> None:
        """Reserve the file, so that no other run writes to it until this command ends.

        With no `path`, the file is `usual_name`, with a number added if that name is taken.
        """
        self._until_command_ends = click.get_current_context().with_resource
        if path:
            refuse_standard_output(path, "a game")
        self._file = (
            self._until_command_ends(reserve_output(path, force))
            if path
            else self._first_free(Path(usual_name))
        )
        self.is_saved: bool | None = None  # whether the last try succeeded, or None before the first

    def _first_free(self, usual: Path) -> OutputFile:
        unused = (name for name in numbered(usual) if not os.path.lexists(name))
        while True:
            with suppress(InUse):
                return self._until_command_ends(reserve_output(next(unused)))

    def save(self, records: Iterable[Record]) -> None:
        try:
            self._file.write("".join(record.line() for record in records))
        except NotReplaced as error:  # such as while another program has the file open
            self._file = OutputFile(error.kept)
            shared.warn([f"{error.strerror}. The game is being saved to {self._file.path} instead."])
        except OSError as error:
            if self.is_saved is not False:  # warn once, and not at every move
                shared.warn(
                    [f"cannot save to {self._file.path}: {error.strerror}. Every move will try again."]
                )
            self.is_saved = False
            return
        self.is_saved = True

    def how_to_review(self, opponents: str = "") -> Document:
        """Return a document with the commands that review the saved deals, or an empty one if none were.

        A review must assume the `opponents` that the hints did, or it could fault a card that was right.
        """
        document = Document()
        if self.is_saved:
            path = as_argument(self._file.path)
            table = f" --opponents {as_argument(opponents)}" if opponents else ""
            document.gap()
            document.say("Saved. To go over your decisions, and then to try your mistakes again, run:")
            document.command(f"cbsim review {path} --player {YOU}{table}")
            document.command(f"cbsim quiz --from {path}{table}")
        return document
