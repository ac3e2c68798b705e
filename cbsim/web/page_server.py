"""The server of `cbsim web`: the page's files, a route for each question that it asks, and `/api/advise`.

The server keeps no user's state, so any request can be sent again. To add a question for the page, write a
function of a body and `tell` in `screens/`, and list it in `make_app`.
"""

import inspect
import json
import mimetypes
import secrets
import threading
from collections.abc import Callable, Collection
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from typing import Any, TypeVar

import ifaddr
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from cbsim.advice.request import advise, answer, read_request
from cbsim.errors import InputError, unknown
from cbsim.formats.config import NO_CONFIG, Config
from cbsim.reading.shapes import ShapeError, with_shape
from cbsim.rules.numbers import read_threads
from cbsim.web.hosting import Guard, bound_socket, own_names, run_server, start_listening, url_of
from cbsim.web.jobs import Jobs, Tell
from cbsim.web.requests import LARGEST_REQUEST, REFUSALS, check_built_in, json_body, shaped
from cbsim.web.screens import analyse, games, play, practise, review
from cbsim.web.spelling import for_the_page
from cbsim.words import quoted

T = TypeVar("T")

PAGE = Path(__file__).parent / "page"
SCREENS = ("/", "/play", "/review", "/practise")
LONGEST_REPLY = 48 * 3600  # in seconds. To add up every deal of the largest file takes hours.
LARGEST_UPLOAD = LARGEST_REQUEST + review.LARGEST_FILE * 4 // 3  # a request with a file in base 64
LARGEST_MATCH = 4 * LARGEST_REQUEST  # a request with every move of a long match

MOST_PLAYOUTS = 20_000_000  # that /api/advise may be asked for: ten times the usual
ADVISE_KEYWORDS = [name for name in inspect.signature(advise).parameters if name != "progress"]
_Plain = str | bool | int | float
_Value = _Plain | list[_Plain | list[_Plain]] | dict[str, _Plain | list[_Plain]] | None
# The keywords whose type must be checked here. `advise` checks the others itself, given any `_Value`.
_KEYWORD_TYPES: dict[str, Any] = {
    "why": bool,
    "examples": bool,
    "game": str,
    "me": str,
    "objective": str,
    "plan": str | bool,
    "opponents": str | list[str],
}


def make_app(
    jobs: Jobs, names: Collection[str] = (), token: str | None = None, config: Config = NO_CONFIG
) -> Starlette:
    """Return the application. `names` and `token` say who is let in: see `Guard`."""

    async def index(request: Request) -> Response:
        return FileResponse(PAGE / "index.html")

    async def advise_endpoint(request: Request) -> Response:
        return await jobs.result(request, partial(_advise, await json_body(request)))

    def page_route(
        name: str, shape: type[T], work: Callable[[T, Tell], None], limit: int = LARGEST_REQUEST
    ) -> Route:
        async def endpoint(request: Request) -> Response:
            body = shaped(await json_body(request, limit), shape)
            return await jobs.stream(request, partial(_in_the_pages_words, work, body))

        return Route(f"/page/{name}", endpoint, methods=["POST"])

    mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise, and then no module would load
    return Starlette(
        routes=[
            *(Route(path, index) for path in SCREENS),
            Mount("/static", StaticFiles(directory=PAGE)),
            Route("/api/advise", advise_endpoint, methods=["POST"]),
            page_route("games", dict[str, object], partial(games.describe, config)),
            page_route("game", games.Body, games.describe_game),
            page_route("analyse", analyse.Body, analyse.analyse),
            page_route("play", play.Body, play.play, LARGEST_MATCH),
            page_route("hint", play.Body, play.hint, LARGEST_MATCH),
            page_route("deals", review.Opening, review.list_deals, LARGEST_UPLOAD),
            page_route("review", review.Body, review.review_deal, LARGEST_UPLOAD),
            page_route("mistakes", review.Body, review.find_mistakes, LARGEST_UPLOAD),
            page_route("exercise", practise.Wanted, practise.exercise),
            page_route("answer", practise.Answer, practise.answer),
        ],
        middleware=[Middleware(Guard, names, token)],
        exception_handlers=REFUSALS,
    )


def _in_the_pages_words(work: Callable[[T, Tell], None], body: T, tell: Tell) -> None:
    """Do a screen's work, with the settings in its events and errors named as the page's forms name them."""
    # A house rule's label depends on the game, which a body names in its address, in its match or by itself.
    game = getattr(getattr(body, "address", getattr(body, "match", body)), "game", None)
    try:
        work(body, lambda event: tell(for_the_page(event, game)))
    except InputError as error:
        raise InputError(for_the_page(error, game), error.field) from None


def _advise(body: object, tell: Tell) -> None:
    """Answer `POST /api/advise`, whose body has the keywords of `cbsim.advise`."""
    keywords = {}
    for name, value in shaped(body, dict[str, object]).items():
        if name not in ADVISE_KEYWORDS:
            raise unknown("keyword", name, ADVISE_KEYWORDS)
        if value is not None:
            keywords[name] = _of_the_right_type(name, value)
    if "hand" not in keywords:
        raise InputError('the request needs a hand, as in {"hand": "Q9753.A4.KQ7.642"}.')
    check_built_in(keywords.get("opponents"), keywords.get("me"))
    why, examples = (keywords.pop(name, False) for name in ("why", "examples"))
    # Threads never change a result, so more than there are cores would only be a burden.
    keywords["threads"] = min(read_threads(keywords.get("threads")), read_threads(None))
    request = read_request(**keywords)
    most_deals = MOST_PLAYOUTS // len(request.question.equivalent_actions)
    if (request.settings.deals or 0) > most_deals:
        raise InputError(
            f"a request may take {MOST_PLAYOUTS:,} playouts, so here deals can be {most_deals:,} at most. "
            "The command line has no such limit."
        )
    tell(answer(request, why or examples).to_dict())


def _of_the_right_type(keyword: str, value: object) -> Any:
    try:
        return with_shape(value, _KEYWORD_TYPES.get(keyword, _Value))
    except ShapeError:
        written = quoted(json.dumps(value))
        raise InputError(f"{keyword} cannot be {written}: that is the wrong type.") from None


def serve(host: str, port: int, ready: Callable[[str, list[str]], None], config: Config = NO_CONFIG) -> None:
    """Serve until Ctrl-C. `ready` is given the URL for this machine, and any URLs for other devices."""
    with bound_socket(host, port) as listener, Jobs() as jobs:
        here = start_listening(listener, host)
        bound_ip, port = listener.getsockname()[:2]
        bound, names = ip_address(bound_ip), [host]
        token, elsewhere = None, []
        if not bound.is_loopback:
            token, elsewhere = secrets.token_urlsafe(16), [here]
            names += own_names()
        if bound.is_unspecified:  # 0.0.0.0 or ::, which no browser can be sent to
            here = url_of("127.0.0.1" if bound.version == 4 else "::1", port)
            elsewhere = [url_of(each, port) for each in _own_addresses(bound.version)]
        query = f"/?token={token}" if token else "/"
        ready(here + query, [each + query for each in elsewhere])
        threading.Thread(target=analyse.warm_up, daemon=True).start()
        run_server(make_app(jobs, names, token, config), listener, LONGEST_REPLY)


def _own_addresses(version: int) -> list[str]:
    """Return this machine's IP addresses. Any on a home network comes first, as a phone is likely there."""
    found = [
        ip_address(ip.ip if isinstance(ip.ip, str) else ip.ip[0])
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
    ]
    usable = [
        str(each)
        for each in found
        if each.version == version and not (each.is_loopback or each.is_link_local)
    ]
    return sorted(usable, key=lambda each: not each.startswith("192.168."))
