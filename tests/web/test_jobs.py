"""Work on a thread: its events, its errors, its heartbeats, and stopping it."""

import asyncio
import itertools
import json
import threading

import pytest
from starlette.exceptions import HTTPException
from starlette.requests import Request

from cbsim.errors import InputError
from cbsim.kernel.simd import cache
from cbsim.plumbing.parallel import ordered_map
from cbsim.web import jobs
from cbsim.web.jobs import Jobs


def request_until(has_left):
    async def receive():
        await has_left.wait()
        return {"type": "http.disconnect"}

    return Request({"type": "http"}, receive)


def streamed(work):
    async def read():
        reply = await Jobs().stream(request_until(asyncio.Event()), work)
        return [json.loads(line) async for line in reply.body_iterator]

    return [event for event in asyncio.run(read()) if event]  # a busy machine may add heartbeats


@pytest.mark.parametrize("threads", [1, 2])
def test_endless_work_stops_when_its_client_leaves(threads):
    has_stopped = threading.Event()

    def endless(tell):
        tell({"begun": True})
        try:
            sum(ordered_map(abs, itertools.count(), threads))
        finally:
            has_stopped.set()

    async def leave():
        has_left = asyncio.Event()
        reply = await Jobs().stream(request_until(has_left), endless)
        assert not has_stopped.is_set()
        has_left.set()
        return reply, await asyncio.to_thread(has_stopped.wait, 60)

    assert asyncio.run(leave())[1]


def test_a_fault_after_the_first_part_is_a_part_too(caplog):
    def failing(error):
        def work(tell):
            tell({"board": 1})
            raise error

        return streamed(work)

    assert failing(InputError("no deal fits.", "hand")) == [
        {"board": 1},
        {"error": "no deal fits.", "field": "hand"},
        {"done": True},
    ]
    assert "a fault in cbsim" in failing(KeyError("private"))[1]["error"] and "private" in caplog.text


def test_a_client_hears_when_the_kernel_compiles():
    def work(tell):
        for listener in cache.on_compile:  # as the cache does before each compile
            listener()

    async def read():
        with Jobs() as running:
            reply = await running.stream(request_until(asyncio.Event()), work)
            return [json.loads(line) async for line in reply.body_iterator]

    assert {"compiling": True} in asyncio.run(read())


def test_slow_work_sends_heartbeats(monkeypatch):
    monkeypatch.setattr(jobs, "HEARTBEAT_SECONDS", 0.01)
    is_heard = threading.Event()

    async def listen():
        reply = await Jobs().stream(request_until(asyncio.Event()), lambda tell: is_heard.wait(60))
        is_heard.set()
        return [json.loads(line) async for line in reply.body_iterator]

    assert asyncio.run(listen())[0] == {}


def test_too_many_questions_at_once_are_refused_until_some_end():
    may_end, running = threading.Event(), Jobs()

    def work(tell):
        tell({"begun": True})
        may_end.wait(60)

    async def crowd():
        request = request_until(asyncio.Event())
        replies = [await running.stream(request, work) for _ in range(jobs.MOST_JOBS)]
        with pytest.raises(HTTPException, match="429"):
            await running.stream(request, work)
        may_end.set()
        assert [line async for line in replies[0].body_iterator]
        return await running.result(request, work)

    assert json.loads(asyncio.run(crowd()).body) == {"begun": True}
