"""A bot at an HTTP address."""

import http.client
import json
import time
from urllib.parse import urlsplit

from cbsim.errors import InputError, PlayerError, quoted
from cbsim.games.view import View
from cbsim.players.bhoos import CLOCK_MS, request_for

LONGEST_REPLY = 1 << 16


class RemoteBot:
    def __init__(self, address: str, timeout: float) -> None:
        self.name, self._timeout = address, timeout
        try:
            self._address = urlsplit(address)
            self._connection()
        except (ValueError, http.client.InvalidURL):
            raise InputError(f"{quoted(address)} is not an address like http://127.0.0.1:7000.") from None
        self._clock = float(CLOCK_MS)
        self.overruns = 0  # deals in which it would have lost a tournament game on time

    def _connection(self) -> http.client.HTTPConnection:
        if not self._address.hostname:
            raise ValueError("no host")
        kind = http.client.HTTPSConnection if self._address.scheme == "https" else http.client.HTTPConnection
        return kind(self._address.hostname, self._address.port, timeout=self._timeout)

    def _ask(self, route: str, body: object = None) -> object:
        connection = self._connection()
        try:
            method, data = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
            connection.request(
                method, self._address.path.rstrip("/") + route, data, {"Content-Type": "application/json"}
            )
            response = connection.getresponse()
            reply = response.read(LONGEST_REPLY).decode(errors="replace")
        except TimeoutError:
            raise
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise PlayerError(
                f"did not answer {route}: {getattr(error, 'strerror', None) or error}"
            ) from None
        finally:
            connection.close()
        try:
            if response.status == http.HTTPStatus.OK:
                return json.loads(reply)["value"]
        except (ValueError, TypeError, KeyError, RecursionError):
            pass
        raise PlayerError(f"answered {route} with status {response.status} and {quoted(reply)}")

    def greet(self) -> None:
        self._ask("/hi")

    def act(self, view: View) -> object:
        if view.decision == "call":
            self._clock = CLOCK_MS
        before, started = self._clock, time.perf_counter()
        value = self._ask(
            "/bid" if view.decision == "call" else "/play", request_for(view, max(int(before), 0))
        )
        self._clock -= 1000 * (time.perf_counter() - started)
        self.overruns += before >= 0 > self._clock
        return value
