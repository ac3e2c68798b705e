import contextlib
import copy
import http.client
import json
import signal
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cbsim
from cbsim.core.actions import Decision
from cbsim.formats.bhoos import read_request, request_for
from cbsim.games.registry import load_game
from cbsim.players.tournament import TournamentBot
from tests.helpers import COMMAND

GAME = load_game(rules="bhoos")
BODY = {
    "playerId": "d",
    "playerIds": ["a", "b", "c", "d"],
    "timeBudget": 900,
    "cards": ["1S", "TS", "4S", "KH", "9H", "2H", "QC", "7C", "JD", "8D", "5D", "3D"],
    "played": ["6H/0"],
    "history": [[1, ["4C", "1C/0", "2C", "3C"], 2]],
    "context": {
        "round": 2,
        "players": {name: {"totalPoints": 4.199999999999999, "bid": 2} for name in "abcd"},
    },
}


@pytest.fixture(scope="module")
def address():
    server = subprocess.Popen(
        [*COMMAND, "serve", "--port", "0", "--think", "15", "--cors"], stderr=subprocess.PIPE, text=True
    )
    try:
        yield next(line for line in server.stderr if line.startswith("Serving")).split()[2]
        server.send_signal(signal.SIGINT)
        assert server.wait(30) == 130 and "Traceback" not in server.stderr.read()
    finally:
        server.kill()


def send(address, route, body=None):
    connection = http.client.HTTPConnection(address.removeprefix("http://"), timeout=60)
    data = json.dumps(body) if isinstance(body, dict) else body
    connection.request("GET" if body is None else "POST", route, data, {"Origin": "http://localhost"})
    with contextlib.closing(connection), connection.getresponse() as reply:
        assert reply.headers["Access-Control-Allow-Origin"] == "*"
        return reply.status, json.loads(reply.read())


def test_it_plays_a_match_over_http(address):
    assert address.startswith("http://127.0.0.1:") and send(address, "/hi") == (200, {"value": "hello"})
    assert cbsim.arena([address, *["random"] * 3], rules="bhoos", deals=5).players[0].margin > 1


@pytest.mark.parametrize("clock", [900, 3, 0, -5, None])
def test_it_answers_on_any_clock(address, clock):
    status, reply = send(address, "/play", BODY | {"timeBudget": clock})
    assert status == 200 and reply["value"] in ("KH", "9H")


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ("{", 400, "not valid JSON"),
        ("[" * 50_000, 400, "not valid JSON"),
        (" " * 70_000, 413, "larger than"),
        ({}, 400, "playerIds"),
        (BODY | {"cards": BODY["cards"][1:]}, 400, "come to 12"),
        (BODY | {"played": ["KH"]}, 400, "KH falls to seat 2, but it is in your hand"),
        (BODY | {"history": [[1, ["4C", "1C", "2C", "3C"], 0]]}, 400, "won by 2"),
        (BODY | {"timeBudget": "soon"}, 400, "timeBudget"),
    ],
    ids=range(8),
)
def test_a_bad_request_gets_its_cause_and_the_server_carries_on(address, body, status, cause):
    got, reply = send(address, "/play", body)
    assert got == status and cause in reply["error"]
    assert send(address, "/hi")[0] == 200


def test_a_request_reads_back_as_the_view_that_made_it():
    class Echo:
        inner = cbsim.player("random")

        def act(self, view):
            assert read_request(GAME, Decision(view.decision), request_for(view, 77)) == (view, 77)
            return self.inner.act(view)

    assert cbsim.arena([Echo(), "basic", "basic", "basic"], rules="bhoos", deals=5).deals == 5


@pytest.mark.parametrize("clock", [1.5, 0.4, 0.005])
def test_the_clock_is_never_spent(clock):
    bot, views, left = TournamentBot(GAME, "win", "basic", 1, 60), [], clock

    class Watcher:
        def act(self, view):
            views.append(view)
            return view.options[0]

    cbsim.arena([Watcher(), "basic", "basic", "basic"], deals=1)
    for view in views[:14]:
        left -= max(bot.seconds_for(view, left), 0)
    assert min(clock, 0.15) <= left < max(clock / 2, 0.3)


def paths(value, path=()):
    yield path
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield from paths(value[key], (*path, key))


@settings(max_examples=400)
@given(
    st.sampled_from(list(paths(BODY))[1:]),
    st.sampled_from([None, -1, 9, 10**400, float("nan"), "", "x", "2D", "...", [], {}, [[]], True]),
    st.sampled_from([Decision.CALL, Decision.CARD]),
)
def test_any_damaged_request_is_read_or_refused(path, junk, decision):
    body = part = copy.deepcopy(BODY)
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = junk
    with contextlib.suppress(cbsim.InputError):
        view, _ = read_request(GAME, decision, body)
        assert view.decision == decision and view.options
