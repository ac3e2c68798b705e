"""Keeping two runs from writing to one name at the same time.

A run holds a lock on a hidden file beside the name. The operating system releases that lock however the run
ends, so a run that was killed never blocks the next one.
"""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cbsim.errors import InputError

LOCK_ENDING = ".cbsim-lock"
# What a network disk answers if it has no locks. Results must still be written there.
_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP, errno.EINVAL)


class InUse(InputError):
    """Another run is writing to this name."""


@contextmanager
def reserved(path: Path) -> Iterator[None]:
    """Keep every other run, in this process or another, from reserving a name until the block ends."""
    from filelock import FileLock, Timeout  # here, since a command that writes no file should not wait for it

    target = Path(os.path.realpath(path))
    lock_file = target.with_name(f".{target.name}{LOCK_ENDING}")
    # A "soft" lock is a mere marker file, which a killed run would leave in the way.
    lock = FileLock(lock_file, blocking=False, fallback_to_soft=False, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise InUse(f"another run is writing {path}. Wait for it to end, or choose another name.") from None
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise
    try:
        yield
    finally:
        with suppress(OSError):  # filelock deletes its file on Windows, and leaves that to us elsewhere
            lock_file.unlink()
        lock.release()
