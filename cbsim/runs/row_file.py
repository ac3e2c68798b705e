"""The output of a batch or a dataset: a table that is written row by row, with a checkpoint beside it.

The rows go to a draft that the user can read at any time (see `plumbing/saving.py`). The checkpoint is what a
stopped run resumes from, since a draft may be rounded, or in a format that cannot be added to.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from cbsim.errors import InputError, unknown
from cbsim.formats.table_writers import Columns, OutputRow, check_writable, is_text_format, table_writer
from cbsim.plumbing.saving import (
    NotReplaced,
    OutputFile,
    checkpoint_for,
    is_stream,
    is_terminal,
    marked,
    reserve_output,
)
from cbsim.present.document import Document
from cbsim.runs.checkpoint import Checkpoint


def read_format(asked: str | None, out: Path, formats: Sequence[str]) -> str:
    """Return which of `formats` to write: the one asked for, or else `out`'s suffix, or else the first."""
    kind = (asked or out.suffix[1:] or formats[0]).lower()
    kind = {"json": "jsonl", "ndjson": "jsonl", "txt": formats[0]}.get(kind, kind)
    if kind not in formats:
        raise unknown("format", kind, formats)
    check_writable(kind)
    if is_terminal(out) and not is_text_format(kind):
        raise InputError(f"{kind} is not for a terminal. Add --out FILE.")
    return kind


def seed_if_random(seed: int, typed: object) -> int | None:
    """Return a run's seed if the user typed `--seed random`, since they will need it in order to resume."""
    return seed if str(typed).lower() == "random" else None


@dataclass(frozen=True)
class RowFile:
    """A table that is about to be written."""

    output: OutputFile
    kind: str  # its format, such as "csv"
    checkpoint: Checkpoint | None = None  # a pipe or a terminal has none, and so cannot be resumed

    def write(
        self,
        rows: Generator[OutputRow, None, None],
        columns: Columns,
        random_seed: int | None = None,
        close_input: Callable[[], None] = lambda: None,
    ) -> None:
        """Write all the rows, and then delete the checkpoint. If the run stops, the error says how to resume.

        That message includes `random_seed`, which comes from `seed_if_random`.
        `close_input` is called before the draft is renamed to the output's name. That may be the input's name
        too, and Windows cannot replace an open file.
        """
        with closing(rows):
            first = list(islice(rows, 1))  # so that a run which fails at once writes nothing
            try:
                with self.output.saving() as file, table_writer(self.kind, file, columns) as write:
                    for row in chain(first, rows):
                        write(row)
                    close_input()
            except NotReplaced:  # every row is in the draft, so there is nothing to resume
                self._delete_checkpoint()
                raise
            except (KeyboardInterrupt, InputError, OSError) as stop:
                if self.checkpoint:
                    with_seed = "" if random_seed is None else f" with --seed {random_seed}"
                    stop.add_note(f"Repeat the command{with_seed} to go on from there.")
                raise
        self._delete_checkpoint()

    def _delete_checkpoint(self) -> None:
        if self.checkpoint:
            self.checkpoint.delete()

    def leftover_note(self) -> Document:
        """Return a note if an earlier run's draft was kept, because it has rows that the table lacks."""
        document = Document()
        if self.checkpoint and (draft := marked(self.output.path, "partial")).exists():
            document.say(
                f"{draft} is from an earlier run. Delete it unless you want what it holds.", tone="note"
            )
        return document


@contextmanager
def reserve_row_file(path: Path, kind: str, force: bool) -> Iterator[RowFile]:
    """Give a table and its checkpoint, and lock both names against other runs until the block ends."""
    with reserve_output(path, replace=force) as output:
        if is_stream(path):
            yield RowFile(output, kind)
            return
        with reserve_output(checkpoint_for(path), replace=True) as saved:
            yield RowFile(output, kind, Checkpoint(saved.path, like=path))
