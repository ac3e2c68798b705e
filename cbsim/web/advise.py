"""`POST /api/advise`: the keywords of `cbsim.advise` as JSON, answered with its JSON."""

import inspect
import json
from typing import Any

from cbsim.advice.request import advise, answer, read_request
from cbsim.errors import InputError, unknown
from cbsim.formats.shapes import ShapeError, with_shape
from cbsim.rules.numbers import read_threads
from cbsim.web.jobs import Tell
from cbsim.web.limits import check_built_in, check_effort
from cbsim.web.requests import shaped
from cbsim.words import quoted

KEYWORDS = [name for name in inspect.signature(advise).parameters if name != "progress"]

_Plain = str | bool | int | float
_Value = _Plain | list[_Plain | list[_Plain]] | dict[str, _Plain | list[_Plain]] | None
# The readers take any `_Value` for the other keywords, and name the fault themselves.
_NARROWER: dict[str, Any] = {
    "why": bool,
    "game": str,
    "me": str,
    "objective": str,
    "opponents": str | list[str],
}


def advise_on_body(body: object, tell: Tell) -> None:
    keywords = {}
    for name, value in shaped(body, dict[str, object]).items():
        if name not in KEYWORDS:
            raise unknown("keyword", name, KEYWORDS)
        if value is not None:
            keywords[name] = _checked(name, value)
    if "hand" not in keywords:
        raise InputError('the request needs a hand, as in {"hand": "Q9753.A4.KQ7.642"}.')
    check_built_in(keywords.get("opponents"), keywords.get("me"))
    why = keywords.pop("why", False)
    # Threads never change a result, so more than there are cores would only be a burden.
    keywords["threads"] = min(read_threads(keywords.get("threads")), read_threads(None))
    request = read_request(**keywords)
    check_effort(request)
    tell(answer(request, why).to_dict())


def _checked(name: str, value: object) -> Any:
    try:
        return with_shape(value, _NARROWER.get(name, _Value))
    except ShapeError:
        raise InputError(f"{name} cannot be {quoted(json.dumps(value))}: that is the wrong type.") from None
