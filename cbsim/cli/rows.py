"""Writing the rows of a long run as they come, so that a stop loses none."""

from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing
from itertools import chain, islice
from pathlib import Path

from cbsim.errors import InputError, unknown
from cbsim.formats.table_writers import Columns, OutputRow, check_writable, is_text_format, table_writer
from cbsim.plumbing.saving import OutputFile, checkpoint_for, is_stream, is_terminal, marked
from cbsim.present.terminal import Page
from cbsim.runs.checkpoint import Checkpoint, open_checkpoint

Rows = Generator[OutputRow, None, None]


def checked_format(asked: str | None, out: Path, formats: Sequence[str]) -> str:
    """Return the format asked for, or that of `out`, or else the first. Refuse what cannot be written."""
    kind = (asked or out.suffix[1:] or formats[0]).lower()
    kind = {"json": "jsonl", "ndjson": "jsonl", "txt": formats[0]}.get(kind, kind)
    if kind not in formats:
        raise unknown("format", kind, formats)
    check_writable(kind)
    if is_terminal(out) and not is_text_format(kind):
        raise InputError(f"{kind} is not for a terminal. Add --out FILE.")
    return kind


def write_rows(
    make_rows: Callable[[Checkpoint | None], Rows],
    columns: Columns,
    kind: str,
    out: OutputFile,
    close_input: Callable[[], None] | None = None,
) -> None:
    with ExitStack() as stack:
        checkpoint = None
        if not is_stream(out.path):
            checkpoint = stack.enter_context(open_checkpoint(checkpoint_for(out.path), out.path))
        rows = stack.enter_context(closing(make_rows(checkpoint)))
        first = list(islice(rows, 1))  # so that a run which fails at once writes nothing
        write = stack.enter_context(table_writer(kind, stack.enter_context(out.saving()), columns))
        for row in chain(first, rows):
            write(row)
        if close_input:
            close_input()  # the output may now replace the input, which Windows must find closed


def mention_earlier_draft(out: Path) -> None:
    """Point out a draft that is left after a run, since it holds something that the results do not."""
    if not is_stream(out) and (draft := marked(out, "partial")).exists():
        Page().say(f"{draft} is from an earlier run. Delete it unless you want what it holds.", "dim")


def add_how_to_go_on(stop: BaseException, out: Path, typed_seed: object, seed: int) -> None:
    if not is_stream(out):
        with_seed = f" with --seed {seed}" if str(typed_seed).lower() == "random" else ""
        stop.add_note(f"Repeat the command{with_seed} to go on from there.")
