"""Reading and checking what a client sends, and the JSON reply that refuses a bad request."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse

from cbsim.errors import InputError
from cbsim.games.named_policies import POLICY_NAMES, opponent_names, policy_file
from cbsim.reading.shapes import ShapeError, with_shape
from cbsim.words import listed, quoted

T = TypeVar("T")

LARGEST_REQUEST = 64 << 10  # in bytes; ordinary requests are under 2 KB


async def json_body(request: Request, limit: int = LARGEST_REQUEST) -> object:
    """Return a request's body as parsed JSON, or refuse one that is over `limit` bytes.

    Starlette's own `max_body_size` is not used because it refuses in plain text, and our refusals are JSON.
    """
    too_large = HTTPException(413, f"the request is larger than {limit:,} bytes.")
    data = bytearray()
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    try:
        async for chunk in request.stream():
            data += chunk
            if len(data) > limit:
                raise too_large
        return json.loads(data)
    except (ValueError, RecursionError, ClientDisconnect):
        raise InputError("the request is not valid JSON.") from None


def shaped(body: object, shape: type[T]) -> T:
    """Convert a parsed body to a type such as a `msgspec.Struct`, or name the key that does not fit it."""
    try:
        return with_shape(body, shape)
    except ShapeError as error:
        if not error.field:
            raise InputError("the request must be a JSON object of plain text, numbers and lists.") from None
        fault = "has the wrong type" if error.problem == "wrong" else f"is {error.problem}"
        raise InputError(f"the key {quoted(error.field)} {fault}.") from None


def check_built_in(opponents: str | list[str] | None, me: str | None = None) -> None:
    """Refuse any player that is not built in, so that a request can never make the server open a file.

    The arguments are written as for the `opponents` and `me` of `cbsim.advise`.
    """
    mine = [me] if me else []
    # Anything like a path is refused first, since even to look for one may reach another machine.
    for text in *mine, *([opponents] if isinstance(opponents, str) else opponents or ()):
        if not re.fullmatch(r"[\w ,.:=+-]*", text, re.ASCII):
            raise not_built_in(text)
    for name in *mine, *opponent_names(opponents or None):
        if policy_file(name) is not None:
            raise not_built_in(name)


def not_built_in(name: str, choices: Iterable[str] = POLICY_NAMES) -> InputError:
    return InputError(f"{quoted(name)} is not a built-in player. Choose {listed(choices, 'or')}.")


def refusal(
    status: int, cause: str, headers: Mapping[str, str] | None = None, field: str | None = None
) -> JSONResponse:
    """Return the reply `{"error": cause}`, with the `field` at fault if one is known."""
    # The cause may quote the request, and JSON can hold half of a surrogate pair, which UTF-8 cannot.
    reply = {"error": cause.encode(errors="replace").decode()}
    return JSONResponse(reply | ({"field": field} if field else {}), status, headers)


# An application's `exception_handlers`, which turn these exceptions into refusals.
REFUSALS: Mapping[Any, Any] = {
    HTTPException: lambda _, error: refusal(error.status_code, error.detail, error.headers),
    InputError: lambda _, error: refusal(400, str(error), field=error.field),
}
