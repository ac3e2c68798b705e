"""Writing an experiment's tables and report without losing what its user has changed in them."""

from collections.abc import Mapping
from pathlib import Path
from warnings import warn

from cbsim.errors import Notice
from cbsim.plumbing.saving import marked, unused_path, write_atomically
from cbsim.runs.digests import digest_of

# Each file that was written before, with its digest then. The earliest folders kept only the names.
Written = Mapping[str, str | None]


def write_files(folder: Path, files: Mapping[str, bytes], written: Written, force: bool) -> dict[str, str]:
    """Bring a folder up to date, and return each file's digest.

    An edited file stays where it is, with any newer form beside it. With `force` it is moved aside instead.
    """
    for name in {**written, **files}:
        path, fresh, before = folder / name, files.get(name), written.get(name)
        found = digest_of(path.read_bytes()) if path.is_file() else None
        if found == (None if fresh is None else digest_of(fresh)):
            continue
        is_edited = found not in (None, before)
        if is_edited and not force:
            _keep_in_place(path, None if fresh is None or digest_of(fresh) == before else fresh)
            continue
        if is_edited:
            move_aside(path)
        if fresh is None:
            path.unlink(missing_ok=True)
        else:
            write_atomically(path, fresh)
    return {name: digest_of(content) for name, content in files.items()}


def move_aside(path: Path) -> None:
    """Free a name for the experiment, and keep what the user may have written under it."""
    kept = path.rename(unused_path(marked(path, "edited")))
    warn(f"{path} may have been edited, so that is kept as {kept.name}.", Notice, stacklevel=1)


def _keep_in_place(path: Path, newer: bytes | None) -> None:
    message = f"{path} may have been edited, so it is left as it is."
    if newer is not None:
        beside = marked(path, "new")
        if not (beside.is_file() and beside.read_bytes() == newer):
            write_atomically(beside := unused_path(beside), newer)
        message += f" The new one is in {beside.name}."
    warn(message, Notice, stacklevel=1)
