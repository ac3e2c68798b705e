"""Running the work for a request on a thread, and sending its answer in parts as they are ready.

The work is an ordinary function that is given `tell`. Each dict that it passes to `tell` is an *event*, and
reaches the page as one line of JSON. If the client hangs up, the work stops at its next block of playouts.
"""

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

# The most jobs that may run at once. Even one user can have several, since a compile cannot be cancelled.
MOST_JOBS = 12
# An empty event is sent after this much silence, so that the page can tell a slow answer from a lost server.
HEARTBEAT_SECONDS = 2
COMPILING: Event = {"compiling": True}
DONE: Event = {"done": True}


class Jobs:
    """The jobs of one server. Within a `with` block, their clients also hear when the kernel is compiling."""

    def __init__(self) -> None:
        self._running: set[Tell] = set()  # the `tell` of each job

    def __enter__(self) -> "Jobs":
        cache.on_compile.append(self._tell_of_compile)
        return self

    def __exit__(self, *_: object) -> None:
        cache.on_compile.remove(self._tell_of_compile)

    def _tell_of_compile(self) -> None:
        """Tell every job, since those that need the same code wait for it too."""
        for tell in self._running.copy():
            tell(COMPILING)

    async def result(self, request: Request, work: Work) -> Response:
        """Run the work to its end, and reply with its last event as plain JSON."""
        events = [event async for event in self._events(request, work) if event and event is not COMPILING]
        return Response(_line(events[-1]) if events else "", media_type="application/json")

    async def stream(self, request: Request, work: Work) -> Response:
        """Reply with a line of JSON for each event, and then `DONE`.

        An error before the first event is raised, and so becomes a refusal with its HTTP status. After that
        the status has been sent, so an error is sent as one more event.
        """
        events = self._events(request, work)
        first: Event = await anext(events, {})

        async def lines() -> AsyncIterator[str]:
            yield _line(first)
            try:
                async for event in events:
                    yield _line(event)
            except InputError as error:
                yield _line({"error": str(error), "field": error.field})
            except HTTPException as error:
                yield _line({"error": error.detail})
            yield _line(DONE)

        return StreamingResponse(lines(), media_type="application/x-ndjson")

    async def _events(self, request: Request, work: Work) -> AsyncIterator[Event]:
        """Yield the work's events, with an empty one for each heartbeat, and raise what it raises."""
        if len(self._running) >= MOST_JOBS:
            raise HTTPException(429, f"{MOST_JOBS} questions are being answered already. Ask again soon.")
        loop, cancelled = asyncio.get_running_loop(), threading.Event()
        queue: asyncio.Queue[Event | Exception] = asyncio.Queue()

        def tell(event: Event | Exception) -> None:
            with suppress(RuntimeError):  # the server has stopped
                loop.call_soon_threadsafe(queue.put_nowait, event)

        def run() -> None:
            cancellation.set(cancelled)
            outcome = _outcome_of(work, tell)
            self._running.remove(tell)
            tell(outcome)

        async def watch_for_leaving() -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass
            cancelled.set()
            tell(DONE)

        self._running.add(tell)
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


def _outcome_of(work: Work, tell: Tell) -> Event | Exception:
    """Do the work, and return `DONE` or the error to show. A bug's details go only to the log."""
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
