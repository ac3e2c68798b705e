"""The signals that ask a run to stop, and holding them back while something is being saved."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# These are sent by Ctrl-C, by kill, by closing the terminal (not on Windows), and by Ctrl-Break (on Windows).
STOP_SIGNALS = tuple(
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)
)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold back Ctrl-C and the other stop signals until the `with` block has finished."""
    if threading.current_thread() is not threading.main_thread():  # only that thread gets signals
        yield
        return
    arrived: list[int] = []
    handlers = {number: signal.getsignal(number) for number in STOP_SIGNALS}
    # None stands for a handler that was set outside Python, and could not be put back.
    handlers = {number: handler for number, handler in handlers.items() if handler is not None}
    for number in handlers:
        signal.signal(number, lambda caught, _: arrived.append(caught))
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for number in arrived:
            signal.raise_signal(number)
