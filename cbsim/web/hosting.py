"""Putting a server on the network: taking a port, deciding who is let in, and running it with uvicorn.

`page_server` and `tournament_server` both build a Starlette application with a `Guard` in front of it, take a
port with `bound_socket`, open it with `start_listening`, and then call `run_server`.
"""

import asyncio
import re
import secrets
import socket
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from urllib.parse import urlsplit

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

from cbsim.errors import InputError
from cbsim.web.requests import refusal
from cbsim.words import quoted

# A client is dropped if it takes this long to send a request, counted from connecting or from its last reply.
STALL_SECONDS = 10
STALL_BYTES = 1 << 17  # a long upload gets those seconds afresh each time that this many bytes arrive

REPLY_HEADERS = {
    "content-security-policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",  # so that the browser loads the new scripts as soon as cbsim is upgraded
}
NO_TOKEN = "this needs the secret token. Open the whole address that cbsim web printed, or scan its QR code."


@contextmanager
def bound_socket(host: str, port: int) -> Iterator[socket.socket]:
    """Reserve a port, so that the user hears at once if it is in use. `start_listening` then opens it."""
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    except (OSError, UnicodeError):
        raise InputError(f"{host!r} is not an address of this machine.") from None
    with socket.socket(family, kind, protocol) as listener:
        # SO_REUSEADDR lets a restart have its port back, but on Windows it would share one that is in use.
        listener.setsockopt(socket.SOL_SOCKET, getattr(socket, "SO_EXCLUSIVEADDRUSE", socket.SO_REUSEADDR), 1)
        with _explaining_a_port_in_use(host, port):
            listener.bind(address)
        yield listener


def start_listening(listener: socket.socket, host: str) -> str:
    """Start to accept connections, and return the URL that clients should use."""
    port = listener.getsockname()[1]
    # Two servers that start together can both reserve a port. The second finds out only here.
    with _explaining_a_port_in_use(host, port):
        listener.listen()
    return url_of(host, port)


def url_of(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


@contextmanager
def _explaining_a_port_in_use(host: str, port: int) -> Iterator[None]:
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
        """uvicorn's HTTP protocol, with a time limit.

        By itself uvicorn waits for ever for the rest of a request, even after Ctrl-C.
        """

        _drop: asyncio.TimerHandle | None = None
        _received = 0  # bytes, since the clock was last started

        def _start_clock(self) -> None:
            self._stop_clock()
            self._received = 0
            self._drop = self.loop.call_later(STALL_SECONDS, self._drop_unless_answering)

        def _drop_unless_answering(self) -> None:
            """Drop the client now, or after `longest_reply` if it is only waiting for our answer."""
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


def own_names() -> list[str]:
    """Return the host names by which other devices on the network may know this machine."""
    return [socket.gethostname(), f"{socket.gethostname()}.local"]


class Guard:
    """Middleware that stops other web sites from using the server through the user's browser.

    A request must be addressed to this server, by one of `names` or by an IP address, and must not come from
    another site's page. Who else is let in depends on the other two arguments:

    - With neither, the server is for this machine alone.
    - With a `token`, it serves any device that gives the token in the URL, in a cookie or as a bearer token.
    - With `is_open`, it serves any device, as a tournament bot must.
    """

    def __init__(
        self, app: ASGIApp, names: Collection[str], token: str | None, is_open: bool = False
    ) -> None:
        self._app, self._token, self._is_open = app, token, is_open
        self._names = {"localhost", *map(str.lower, names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(REPLY_HEADERS)
                if self._is_token(request.query_params.get("token")):
                    cookie = f"{_cookie_name(request)}={self._token}; Path=/; HttpOnly; SameSite=Lax"
                    headers.append("set-cookie", cookie)
            await send(message)

        app = self._app
        if cause := self._cause_to_refuse(request):
            is_for_a_person = "text/html" in request.headers.get("accept", "")
            app = PlainTextResponse(f"Refused: {cause}", 403) if is_for_a_person else refusal(403, cause)
        await app(scope, receive, send_with_headers)

    def _cause_to_refuse(self, request: Request) -> str | None:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if not self._is_our_host(host):
            return f"the Host {quoted(host)} is not this server. Use the address that cbsim printed."
        if origin is not None and origin.lower() != f"http://{host.lower()}":
            return f"the Origin {quoted(origin)} is another site."
        offered = (
            request.query_params.get("token"),
            request.cookies.get(_cookie_name(request)),
            request.headers.get("authorization", "").removeprefix("Bearer "),
        )
        return NO_TOKEN if self._token and not any(map(self._is_token, offered)) else None

    def _is_our_host(self, host: str) -> bool:
        """Return whether a Host header names this server.

        This defeats DNS rebinding, in which a site points its own domain name at this machine. An IP address
        cannot be a site's domain name, and nor can a name with no dot, such as containers use for each other.
        """
        try:
            parts = urlsplit(f"//{host}")
            if parts.netloc != host or parts.username is not None or parts.port == 0:
                return False
            name = parts.hostname or ""
            if name in self._names or (self._is_open and re.fullmatch(r"[\w-]+", name)):
                return True
            return ip_address(name).is_loopback or bool(self._token) or self._is_open
        except ValueError:
            return False

    def _is_token(self, text: str | None) -> bool:
        return bool(self._token and text and text.isascii() and secrets.compare_digest(text, self._token))


def _cookie_name(request: Request) -> str:
    """Name the cookie after the port, since a browser shares cookies among all the servers of one host."""
    return f"cbsim-{request.scope['server'][1]}"
