"""Keep two runs from writing to one name at the same time.

A run holds a lock on a hidden file beside the name. The operating system lets go of that lock however the run
ends, so a run that was killed never blocks the next one.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cbsim.errors import InputError

LOCK_ENDING = ".cbsim-lock"


class InUse(InputError):
    """Another run is writing to this name."""


@contextmanager
def reserved(path: Path) -> Iterator[None]:
    """Keep every other run, in this process or another, from reserving a name until the block ends."""
    target = Path(os.path.realpath(path))
    try:
        lock = _Lock(target.with_name(f".{target.name}{LOCK_ENDING}"))
    except BlockingIOError:
        raise InUse(f"another run is writing {path}. Wait for it to end, or choose another name.") from None
    try:
        yield
    finally:
        lock.release()


if sys.platform == "win32":

    class _Lock:
        """Windows cannot delete a file that is open, so keeping the file open is the lock."""

        def __init__(self, path: Path) -> None:
            self._path = path
            with suppress(OSError):  # this succeeds only for a file that a killed run left behind
                path.unlink()
            try:
                self._file = os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL)
            except FileExistsError:
                raise BlockingIOError from None

        def release(self) -> None:
            os.close(self._file)
            with suppress(OSError):
                self._path.unlink()

else:
    import fcntl

    class _Lock:
        def __init__(self, path: Path) -> None:
            self._path = path
            while not self._take():
                pass

        def _take(self) -> bool:
            """Lock the file. Return False if its last holder deleted it just after we opened it."""
            self._file = os.open(self._path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o666)
            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                os.close(self._file)
                raise
            except OSError:  # some network disks have no locks, and must still be written to
                return True
            with suppress(FileNotFoundError):
                if os.path.samestat(os.fstat(self._file), self._path.stat()):
                    return True
            os.close(self._file)
            return False

        def release(self) -> None:
            with suppress(OSError):
                self._path.unlink()
            os.close(self._file)
