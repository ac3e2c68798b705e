"""A player that asks a bot at an HTTP address, by the Bhoos protocol of `formats/bhoos.py`."""

import json
import os
import re
import ssl
import time
import weakref
from contextlib import suppress
from itertools import islice

import httpx

from cbsim.errors import InputError, PlayerError
from cbsim.formats.bhoos import CLOCK_MS, request_for
from cbsim.rules.actions import Decision
from cbsim.rules.view import View
from cbsim.words import listed, quoted

LONGEST_REPLY = 1 << 16  # bytes; any more is not read
# Many servers close a connection that has been idle for 2 or 5 seconds, so stop reusing one well before that.
IDLE_SECONDS = 1


def _certificates(url: httpx.URL) -> ssl.SSLContext:
    """Return the TLS settings. Certificates are loaded only for https, so a stale path cannot break http."""
    if url.scheme != "https":
        return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        return httpx.create_ssl_context()
    except OSError as error:
        names = [name for name in ("SSL_CERT_FILE", "SSL_CERT_DIR", "SSLKEYLOGFILE") if os.environ.get(name)]
        way_out = f" Correct or unset {listed(names, 'or')}." if names else ""
        raise InputError(f"cannot load the certificates for {url}: {error.strerror}.{way_out}") from None


class RemoteBot:
    """A bot at an address. It is told the time left on the tournament's clock, but may overrun it."""

    def __init__(self, address: str, timeout: float) -> None:
        self.name = address
        self.overruns = 0  # deals in which it would have lost a tournament game on time
        self._clock_ms = float(CLOCK_MS)
        try:
            url = httpx.URL(address)
            if not url.host or (url.port or 0) > 65535:
                raise ValueError(address)
        except (ValueError, httpx.InvalidURL):
            raise InputError(f"{quoted(address)} is not an address like http://127.0.0.1:7000.") from None
        self._client = httpx.Client(
            base_url=url.copy_with(query=None),
            timeout=timeout,
            limits=httpx.Limits(keepalive_expiry=IDLE_SECONDS),
            verify=_certificates(url),
            trust_env=False,  # otherwise a proxy setting could make a bot on this machine unreachable
        )
        weakref.finalize(self, self._client.close)

    def greet(self) -> None:
        self._ask("/hi")

    def act(self, view: View) -> object:
        is_bid = view.decision == Decision.CALL
        if is_bid:
            self._clock_ms = CLOCK_MS
        before, started = self._clock_ms, time.perf_counter()
        value = self._ask("/bid" if is_bid else "/play", request_for(view, max(int(before), 0)))
        self._clock_ms -= 1000 * (time.perf_counter() - started)
        if before >= 0 > self._clock_ms:
            self.overruns += 1
        return value

    def _keep_to_the_address_that_answered(self, response: httpx.Response) -> None:
        """Send later requests to the IP address that answered.

        Windows takes 2 s to give up on the IPv6 address of localhost, and would try it at every move.
        """
        url, stream = self._client.base_url, response.extensions["network_stream"]
        if url.scheme == "http" and "Host" not in self._client.headers:
            with suppress(OSError, TypeError):  # the bot may have hung up already
                self._client.base_url = url.copy_with(host=stream.get_extra_info("server_addr")[0])
                self._client.headers["Host"] = url.netloc.decode()

    def _ask(self, route: str, body: object = None) -> object:
        """Return the `value` of the bot's reply."""
        try:
            with self._client.stream("GET" if body is None else "POST", route, json=body) as response:
                self._keep_to_the_address_that_answered(response)
                start = b"".join(islice(response.iter_bytes(LONGEST_REPLY), 1))
        except httpx.TimeoutException:
            raise TimeoutError from None
        except (httpx.HTTPError, UnicodeError) as error:
            cause = re.sub(r"^\[\w+ -?\d+\] ", "", str(error)).rstrip(".")  # drop any "[Errno 111]"
            raise PlayerError(f"did not answer {route}: {cause}") from None
        reply = start.decode(errors="replace")
        if response.status_code == httpx.codes.OK:
            with suppress(ValueError, TypeError, KeyError, RecursionError):
                return json.loads(reply)["value"]
        raise PlayerError(f"answered {route} with status {response.status_code} and {quoted(reply)}")
