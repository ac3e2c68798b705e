"""The HTTP side of `cbsim serve`: a bot for the Bhoos protocol. It keeps nothing between requests."""

import gc
import json
import time
from collections.abc import Callable

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from cbsim.core.actions import Decision
from cbsim.errors import InputError
from cbsim.players.tournament import TournamentBot
from cbsim.web.listening import bound_socket, run_server, start_listening

LARGEST_REQUEST = 64 << 10  # real ones are under 2 KB


def make_app(bot: TournamentBot, cors: bool) -> Starlette:
    async def hi(request: Request) -> JSONResponse:
        return JSONResponse({"value": "hello"})

    async def move(request: Request) -> JSONResponse:
        arrived = time.perf_counter()
        decision = Decision.CALL if request.url.path == "/bid" else Decision.CARD
        try:
            value = await run_in_threadpool(bot.answer, decision, await _body(request), arrived)
        except InputError as error:
            raise HTTPException(400, str(error)) from None
        return JSONResponse({"value": value})

    async def refuse(request: Request, error: Exception) -> JSONResponse:
        assert isinstance(error, HTTPException)
        cause = error.detail.encode(errors="replace").decode()
        return JSONResponse({"error": cause}, error.status_code, error.headers)

    from_any_page = Middleware(
        CORSMiddleware,
        allow_origins=["*"],
        allow_methods=["*"],
        allow_headers=["*"],
        allow_private_network=True,
    )
    return Starlette(
        routes=[
            Route("/hi", hi),
            Route("/bid", move, methods=["POST"]),
            Route("/play", move, methods=["POST"]),
        ],
        middleware=[from_any_page] if cors else [],
        exception_handlers={HTTPException: refuse},
    )


async def _body(request: Request) -> object:
    too_large = HTTPException(413, f"the request is larger than {LARGEST_REQUEST:,} bytes.")
    data = b""
    if int(request.headers.get("content-length", 0)) > LARGEST_REQUEST:
        raise too_large
    try:
        async for chunk in request.stream():
            data += chunk
            if len(data) > LARGEST_REQUEST:
                raise too_large
        return json.loads(data)
    except (ValueError, RecursionError, ClientDisconnect):
        raise InputError("the request is not valid JSON.") from None


def serve(bot: TournamentBot, host: str, port: int, cors: bool, ready: Callable[[str], None]) -> None:
    """Take the port at once, so that a clash shows, but answer nothing until the kernels are compiled."""
    with bound_socket(host, port) as listener:
        bot.warm_up()
        gc.collect()
        gc.freeze()  # a full collection of numba's objects would stall a move
        ready(start_listening(listener, host))
        run_server(make_app(bot, cors), listener, bot.longest_thought)
