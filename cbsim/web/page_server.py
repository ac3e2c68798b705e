"""The HTTP side of `cbsim web`: the page's files, and its routes. It keeps no user's state."""

import mimetypes
import secrets
import threading
from collections.abc import Callable, Collection
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from typing import TypeVar

import ifaddr
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from cbsim.errors import InputError
from cbsim.formats.config import NO_CONFIG, Config
from cbsim.web.advise import advise_on_body
from cbsim.web.guard import Guard, own_names
from cbsim.web.jobs import Jobs, Tell
from cbsim.web.listening import bound_socket, run_server, start_listening, url_of
from cbsim.web.page_wording import for_the_page
from cbsim.web.requests import LARGEST_REQUEST, REFUSALS, json_body, shaped
from cbsim.web.screens import analyse, games, play, practise, review

T = TypeVar("T")

PAGE = Path(__file__).parent / "page"
SCREENS = ("/", "/play", "/review", "/practise")
LONGEST_REPLY = 48 * 3600  # in seconds. To add up every deal of the largest file takes hours.
# With a file in base 64, or with every move of a long match.
LARGEST_UPLOAD, LARGEST_MATCH = LARGEST_REQUEST + review.LARGEST_FILE * 4 // 3, 4 * LARGEST_REQUEST


def make_app(
    jobs: Jobs, names: Collection[str] = (), token: str | None = None, config: Config = NO_CONFIG
) -> Starlette:
    async def index(request: Request) -> Response:
        return FileResponse(PAGE / "index.html")

    async def advise(request: Request) -> Response:
        return await jobs.result(request, partial(advise_on_body, await json_body(request)))

    def page_route(
        name: str, shape: type[T], work: Callable[[T, Tell], None], limit: int = LARGEST_REQUEST
    ) -> Route:
        def run(body: T, tell: Tell) -> None:
            try:
                work(body, tell)
            except InputError as error:
                error.args = (for_the_page(str(error), _game_in(body)),)
                raise

        async def endpoint(request: Request) -> Response:
            return await jobs.stream(request, partial(run, shaped(await json_body(request, limit), shape)))

        return Route(f"/page/{name}", endpoint, methods=["POST"])

    mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise, and then no module would load
    return Starlette(
        routes=[
            *(Route(path, index) for path in SCREENS),
            Mount("/static", StaticFiles(directory=PAGE)),
            Route("/api/advise", advise, methods=["POST"]),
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


def _game_in(body: object) -> str | None:
    """Return the game that a request names, so that an error can use the words of that game's form."""
    return getattr(getattr(body, "address", getattr(body, "match", body)), "game", None)


def serve(host: str, port: int, ready: Callable[[str, list[str]], None], config: Config = NO_CONFIG) -> None:
    """Serve until Ctrl-C. `ready` is given the address for this machine, and any for others."""
    with bound_socket(host, port) as listener, Jobs() as jobs:
        here = start_listening(listener, host)
        number, port = listener.getsockname()[:2]
        bound, names = ip_address(number), [host]
        token, elsewhere = None, []
        if not bound.is_loopback:
            token, elsewhere = secrets.token_urlsafe(16), [here]
            names += own_names()
        if bound.is_unspecified:
            here = url_of("127.0.0.1" if bound.version == 4 else "::1", port)
            elsewhere = [url_of(each, port) for each in _own_addresses(bound.version)]
        query = f"/?token={token}" if token else "/"
        ready(here + query, [each + query for each in elsewhere])
        threading.Thread(target=analyse.warm_up, daemon=True).start()
        run_server(make_app(jobs, names, token, config), listener, LONGEST_REPLY)


def _own_addresses(version: int) -> list[str]:
    """Return this machine's addresses on its networks, with any that is like a home router's first."""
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
