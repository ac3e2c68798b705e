"""The file that a game at the terminal is saved to after every move. Trouble with it never ends the game."""

from collections.abc import Iterable
from pathlib import Path

from cbsim.cli import shared
from cbsim.formats.records import YOU, Record
from cbsim.report.command import as_argument
from cbsim.report.terminal import Page
from cbsim.saving import NotReplaced, OutputFile, check_output


class SavedGame:
    def __init__(self, path: Path, force: bool) -> None:
        check_output(path, force)
        self._file = OutputFile(path)
        self.saved: bool | None = None  # whether the last try succeeded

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
