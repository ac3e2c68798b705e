"""Doing a request's work on a thread, which reports as it goes, and stops if the client leaves."""

import asyncio
import json
import logging
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from cbsim.errors import InputError
from cbsim.kernel.simd import cache
from cbsim.plumbing.parallel import Cancelled, cancellation

Event = dict[str, Any]
Tell = Callable[[Event], None]
Work = Callable[[Tell], None]

MOST_JOBS = 12  # at once. A cancelled one may have to finish a compile, so one user can have several.
HEARTBEAT_SECONDS = 2  # by which the page tells a slow answer from a lost server
COMPILING: Event = {"compiling": True}
DONE: Event = {"done": True}


class Jobs:
    def __init__(self) -> None:
        self._listeners: set[Tell] = set()  # one for each job that is running

    def __enter__(self) -> "Jobs":
        cache.on_compile.append(self._tell_of_compile)
        return self

    def __exit__(self, *_: object) -> None:
        cache.on_compile.remove(self._tell_of_compile)

    def _tell_of_compile(self) -> None:
        """Tell every job, since those that need the same code wait for it too."""
        for tell in self._listeners.copy():
            tell(COMPILING)

    async def result(self, request: Request, work: Work) -> Response:
        """Reply with the last event alone."""
        events = [event async for event in self._events(request, work) if event and event is not COMPILING]
        return Response(_line(events[-1]) if events else "", media_type="application/json")

    async def stream(self, request: Request, work: Work) -> Response:
        """Reply with a line for each event, and then `DONE`. A fault after the first is an event too."""
        events = self._events(request, work)
        first: Event = await anext(events, {})

        async def lines() -> AsyncIterator[str]:
            yield _line(first)
            try:
                async for event in events:
                    yield _line(event)
            except InputError as error:
                yield _line({"error": str(error)})
            except HTTPException as error:
                yield _line({"error": error.detail})
            yield _line(DONE)

        return StreamingResponse(lines(), media_type="application/x-ndjson")

    async def _events(self, request: Request, work: Work) -> AsyncIterator[Event]:
        """Yield the work's events, with an empty one for each heartbeat, and raise what it raises."""
        if len(self._listeners) >= MOST_JOBS:
            raise HTTPException(429, f"{MOST_JOBS} questions are being answered already. Ask again soon.")
        loop, cancelled = asyncio.get_running_loop(), threading.Event()
        queue: asyncio.Queue[Event | Exception] = asyncio.Queue()

        def tell(event: Event | Exception) -> None:
            with suppress(RuntimeError):  # the server has stopped
                loop.call_soon_threadsafe(queue.put_nowait, event)

        def run() -> None:
            cancellation.set(cancelled)
            ending = _ending_of(work, tell)
            self._listeners.remove(tell)
            tell(ending)

        async def watch_for_leaving() -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass
            cancelled.set()
            tell(DONE)

        self._listeners.add(tell)
        threading.Thread(target=run, daemon=True).start()
        watching = asyncio.create_task(watch_for_leaving())
        try:
            while (event := await _next_or_heartbeat(queue)) is not DONE:
                if isinstance(event, Exception):
                    raise event
                yield event
        finally:
            cancelled.set()
            watching.cancel()


def _ending_of(work: Work, tell: Tell) -> Event | Exception:
    try:
        with suppress(Cancelled):
            work(tell)
    except InputError as error:
        return error
    except Exception:
        logging.getLogger(__name__).exception("A request failed.")
        return HTTPException(500, "this is a fault in cbsim. Its terminal has the details.")
    return DONE


async def _next_or_heartbeat(queue: asyncio.Queue[Event | Exception]) -> Event | Exception:
    with suppress(TimeoutError):
        async with asyncio.timeout(HEARTBEAT_SECONDS):
            return await queue.get()
    return {}


def _line(event: Event) -> str:
    return json.dumps(event, allow_nan=False) + "\n"
