"""Reading a request's body within a limit, and refusing a bad one with its cause."""

import json
from collections.abc import Mapping
from typing import Any, TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse

from cbsim.errors import InputError
from cbsim.formats.shapes import ShapeError, with_shape
from cbsim.web.fields import FieldError
from cbsim.words import quoted

T = TypeVar("T")

LARGEST_REQUEST = 64 << 10  # real ones are under 2 KB


async def json_body(request: Request, limit: int = LARGEST_REQUEST) -> object:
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
    try:
        return with_shape(body, shape)
    except ShapeError as error:
        if not error.field:
            raise InputError("the request must be a JSON object of plain text, numbers and lists.") from None
        fault = "has the wrong type" if error.problem == "wrong" else f"is {error.problem}"
        raise InputError(f"the key {quoted(error.field)} {fault}.") from None


def refusal(status: int, cause: str, headers: Mapping[str, str] | None = None, **more: str) -> JSONResponse:
    return JSONResponse({"error": cause.encode(errors="replace").decode(), **more}, status, headers)


REFUSALS: Mapping[Any, Any] = {
    HTTPException: lambda _, error: refusal(error.status_code, error.detail, error.headers),
    FieldError: lambda _, error: refusal(400, str(error), field=error.field),
    InputError: lambda _, error: refusal(400, str(error)),
}
