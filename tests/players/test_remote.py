import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import cbsim
from cbsim.games.match import Standing
from cbsim.games.registry import load_game
from cbsim.games.view import view_of
from cbsim.players.bhoos import request_for


@pytest.fixture
def bot():
    """A loopback server that answers /hi, and everything else with its `reply`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(b'HTTP/1.0 200 OK\r\n\r\n{"value": "hello"}')

        def do_POST(self):
            self.wfile.write(server.reply(json.loads(self.rfile.read(int(self.headers["Content-Length"])))))

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.address = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_the_request_keeps_players_in_their_chairs_as_the_deal_passes():
    game = load_game(rules="bhoos")
    deal = game.start(
        [["4C", "2D"], ["AC", "6H"], ["2C", "3D", "AS", "TS", "9H", "7C"], ["3C"]],
        None,
        Standing((10, 42, -30, 0), round=2, rounds=5),
    )
    for move in ("3", "2", "4", "1", "4C", "AC", "2C", "3C", "6H"):
        deal = game.apply(deal, move)
    body = request_for(view_of(game, deal), 1202)
    assert (body["playerId"], body["cards"], body["played"]) == ("P3", ["1S", "TS", "9H", "7C", "3D"], ["6H"])
    assert body["history"] == [[1, ["4C", "1C", "2C", "3C"], 2]]
    assert body["context"]["players"]["P2"] == {"totalPoints": 4.2, "bid": 2, "won": 1}


def test_a_bot_plays_over_http(bot):
    def reply(body):
        value = 2
        if "played" in body:
            led = [card for card in body["cards"] if body["played"] and card[1] == body["played"][0][1]]
            value = (led or body["cards"])[0]  # the highest of the suit, or else the top spade
        return b"HTTP/1.0 200 OK\r\n\r\n" + json.dumps({"value": value}).encode()

    bot.reply = reply
    assert (
        cbsim.arena([bot.address, "basic", "basic", "basic"], rules="bhoos", deals=5).players[0].mean_call
        == 2
    )


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (b"", "did not answer /bid"),
        (b"HTTP/1.0 500 Oops\r\n\r\nbroken", "status 500 and 'broken'"),
        (b"HTTP/1.0 200 OK\r\n\r\n[]", "status 200"),
        (b'HTTP/1.0 200 OK\r\n\r\n{"value": 9}', "illegal call, '9'"),
    ],
)
def test_a_faulty_bot_is_named(cli, bot, reply, cause):
    bot.reply = lambda body: reply
    status, _, err = cli("arena", "basic", "basic", bot.address, "basic")
    assert status == 1 and f"player 3 ({bot.address})" in err and cause in err


def test_a_dead_bot_is_named(cli, bot):
    bot.shutdown()
    bot.server_close()
    status, _, err = cli("arena", bot.address, "basic", "basic", "basic")
    assert status == 1 and "player 1" in err and "did not answer /hi" in err
