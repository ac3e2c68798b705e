"""Who may use the page: not another site, and over a network only someone who has the token."""

import secrets
from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cbsim.web.requests import refusal
from cbsim.words import quoted

HEADERS = {
    "content-security-policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",  # so that an upgrade shows at once
}
NO_TOKEN = "this needs the secret token. Open the whole address that cbsim web printed, or scan its QR code."


class Guard:
    """Middleware that refuses other sites, and requests with no token.

    With no `token`, the server is on loopback. `names` are those it answers to, besides its IP addresses.
    """

    def __init__(self, app: ASGIApp, names: Collection[str], token: str | None) -> None:
        self._app, self._token = app, token
        self._names = {"localhost", *map(str.lower, names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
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
        if not self._is_ours(host):
            return f"the Host {quoted(host)} is not this server. Use the address that cbsim web printed."
        if origin is not None and origin.lower() != f"http://{host.lower()}":
            return f"the Origin {quoted(origin)} is another site."
        offered = (
            request.query_params.get("token"),
            request.cookies.get(_cookie_name(request)),
            request.headers.get("authorization", "").removeprefix("Bearer "),
        )
        return NO_TOKEN if self._token and not any(map(self._is_token, offered)) else None

    def _is_ours(self, host: str) -> bool:
        """Return whether a Host header names this server.

        Another site can point its own name at this machine, but it cannot be a bare number.
        """
        try:
            parts = urlsplit(f"//{host}")
            if parts.netloc != host or parts.username is not None or parts.port == 0:
                return False
            name = parts.hostname or ""
            return name in self._names or ip_address(name).is_loopback or bool(self._token)
        except ValueError:
            return False

    def _is_token(self, text: str | None) -> bool:
        return bool(self._token and text and text.isascii() and secrets.compare_digest(text, self._token))


def _cookie_name(request: Request) -> str:
    return f"cbsim-{request.scope['server'][1]}"  # a browser shares cookies among a host's ports
