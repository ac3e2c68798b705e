"""Taking a port, and serving an application on it to clients that may stall."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.applications import Starlette
from uvicorn.protocols.http.h11_impl import H11Protocol

from cbsim.errors import InputError

STALL_SECONDS = 10  # from a connection's start, or its last reply, to the end of its next request
STALL_BYTES = 1 << 17  # of a long request, which earn it those seconds again


@contextmanager
def bound_socket(host: str, port: int) -> Iterator[socket.socket]:
    """Take a port, so that a clash shows at once. Nothing can connect until `start_listening`."""
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    except (OSError, UnicodeError):
        raise InputError(f"{host!r} is not an address of this machine.") from None
    with socket.socket(family, kind, protocol) as listener:
        # SO_REUSEADDR lets a restart have its port back, but on Windows it would share one that is in use.
        listener.setsockopt(socket.SOL_SOCKET, getattr(socket, "SO_EXCLUSIVEADDRUSE", socket.SO_REUSEADDR), 1)
        with _naming_a_clash(host, port):
            listener.bind(address)
        yield listener


def start_listening(listener: socket.socket, host: str) -> str:
    """Take connections, and return the address for them."""
    port = listener.getsockname()[1]
    with _naming_a_clash(host, port):  # of two servers that start together, the second finds out here
        listener.listen()
    return url_of(host, port)


def url_of(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


@contextmanager
def _naming_a_clash(host: str, port: int) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = (
            f"cannot listen on {host} port {port}: {str(error.strerror).rstrip('.')}. Choose another --port"
        )
        raise OSError(error.errno, cause) from None


def run_server(app: Starlette, listener: socket.socket, longest_reply: float) -> None:
    """Serve until Ctrl-C. `longest_reply` is the time in seconds that the application may take to answer."""

    class DroppingStalledClients(H11Protocol):
        """uvicorn would wait for ever for the rest of a request, even when it is asked to stop."""

        _drop: asyncio.TimerHandle | None = None
        _received = 0  # since the clock started

        def _start_clock(self) -> None:
            self._stop_clock()
            self._received = 0
            self._drop = self.loop.call_later(STALL_SECONDS, self._drop_unless_answering)

        def _drop_unless_answering(self) -> None:
            is_answering = self.cycle and not self.cycle.more_body and not self.cycle.response_complete
            self._drop = self.loop.call_later(longest_reply if is_answering else 0, self.transport.abort)

        def _stop_clock(self) -> None:
            if self._drop:
                self._drop.cancel()

        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            self._start_clock()

        def data_received(self, data: bytes) -> None:
            self._received += len(data)
            if self._received >= STALL_BYTES:
                self._start_clock()
            super().data_received(data)

        def on_response_complete(self) -> None:
            self._start_clock()
            super().on_response_complete()

        def connection_lost(self, exc: Exception | None) -> None:
            self._stop_clock()
            super().connection_lost(exc)

        def shutdown(self) -> None:
            self.transport.abort()

    config = uvicorn.Config(app, http=DroppingStalledClients, log_level="warning", lifespan="off")
    uvicorn.Server(config).run([listener])
