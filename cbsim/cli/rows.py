"""Writing the rows of a long run as they come, so that a stop loses none."""

import sys
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing
from itertools import chain, islice
from pathlib import Path

from cbsim.api.checkpoint import Checkpoint, open_checkpoint
from cbsim.errors import InputError, unknown
from cbsim.formats.table_writers import Columns, OutputRow, check_writable, is_text_format, table_writer
from cbsim.saving import check_output, checkpoint_for, is_stream, saving

Rows = Generator[OutputRow, None, None]


def checked_format(asked: str | None, out: Path | None, force: bool, formats: Sequence[str]) -> str:
    """Return the format asked for, or that of `out`, or else the first. Refuse what cannot be written."""
    kind = (asked or (out.suffix[1:] if out else "") or formats[0]).lower()
    kind = {"json": "jsonl", "ndjson": "jsonl", "txt": formats[0]}.get(kind, kind)
    if kind not in formats:
        raise unknown("format", kind, formats)
    check_writable(kind)
    if out:
        check_output(out, force)
    elif not is_text_format(kind) and sys.stdout.isatty():
        raise InputError(f"{kind} is not for a terminal. Add --out FILE.")
    return kind


def write_rows(
    make_rows: Callable[[Checkpoint | None], Rows],
    columns: Columns,
    kind: str,
    out: Path | None,
    close_input: Callable[[], None] | None = None,
) -> None:
    with ExitStack() as stack:
        checkpoint = None
        if out and not is_stream(out):
            checkpoint = stack.enter_context(open_checkpoint(checkpoint_for(out), out))
        rows = stack.enter_context(closing(make_rows(checkpoint)))
        first = list(islice(rows, 1))  # so that a run which fails at once writes nothing
        sink = stack.enter_context(saving(out)) if out else sys.stdout.buffer
        write = stack.enter_context(table_writer(kind, sink, columns))
        for row in chain(first, rows):
            write(row)
        if close_input:
            close_input()  # the output may now replace the input, which Windows must find closed


def add_how_to_go_on(stop: BaseException, out: Path | None, typed_seed: object, seed: int) -> None:
    if out and not is_stream(out):
        with_seed = f" with --seed {seed}" if str(typed_seed).lower() == "random" else ""
        stop.add_note(f"Repeat the command{with_seed} to go on from there.")
