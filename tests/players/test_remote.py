import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer, ThreadingHTTPServer

import pytest

import cbsim
from cbsim.formats.bhoos import bhoos_card, read_request, request_for
from cbsim.games.registry import load_game
from cbsim.players.remote import RemoteBot
from cbsim.rules.actions import Decision, bid_of, play_card
from cbsim.rules.match import Standing
from cbsim.rules.rules import new_state
from cbsim.rules.view import view_of


@pytest.fixture
def bot():
    """A loopback server that answers /hi, and everything else with its `reply`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.hosts.append(self.headers["Host"])
            self.wfile.write(b'HTTP/1.0 200 OK\r\n\r\n{"value": "hello"}')

        def do_POST(self):
            self.wfile.write(server.reply(json.loads(self.rfile.read(int(self.headers["Content-Length"])))))

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.hosts = []
    server.address = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_the_request_keeps_players_in_their_chairs_as_the_deal_passes():
    game = load_game(rules="bhoos")
    deal = new_state(
        game.rules,
        [["4C", "2D"], ["AC", "6H"], ["2C", "3D", "AS", "TS", "9H", "7C"], ["3C"]],
        None,
        Standing((10, 42, -30, 0), round=2, rounds=5),
    )
    for name in ("3", "2", "4", "1", "4C", "AC", "2C", "3C", "6H"):
        deal = deal.apply(bid_of(int(name)) if name.isdigit() else play_card(name))
    body = request_for(view_of(deal), 1202)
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


def test_a_bot_that_keeps_its_connection_open_is_not_dialled_again():
    connections = []

    class Handler(BaseHTTPRequestHandler):
        protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

        def setup(self):
            connections.append(self.client_address)
            super().setup()

        def do_GET(self):
            self.wfile.write(b'HTTP/1.1 200 OK\r\nContent-Length: 18\r\n\r\n{"value": "hello"}')

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        remote = RemoteBot(f"http://127.0.0.1:{server.server_port}", 10)
        for _ in range(5):
            remote.greet()
        server.shutdown()
    assert len(connections) == 1


def test_the_address_that_answered_is_kept_to(bot, monkeypatch):
    """On Windows, each look at localhost's IPv6 address costs 2 s."""
    looked_up, look_up = [], socket.getaddrinfo
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda host, *rest: looked_up.append(host) or look_up("127.0.0.1", *rest)
    )
    remote = RemoteBot(bot.address.replace("127.0.0.1", "localhost"), 10)
    for _ in range(3):
        remote.greet()
    assert looked_up == ["localhost", "127.0.0.1", "127.0.0.1"]
    assert set(bot.hosts) == {f"localhost:{bot.server_port}"}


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


@pytest.mark.parametrize(
    "name", ["SSL_CERT_FILE", "SSL_CERT_DIR", "SSLKEYLOGFILE", "HTTP_PROXY", "ALL_PROXY"]
)
def test_a_stale_setting_in_the_environment_is_not_in_a_plain_bots_way(bot, monkeypatch, tmp_path, name):
    monkeypatch.setenv(name, "stale://proxy" if "PROXY" in name else str(tmp_path / "gone/file"))
    for exception in "NO_PROXY", "no_proxy":
        monkeypatch.delenv(exception, raising=False)
    RemoteBot(bot.address, 5).greet()
    assert len(bot.hosts) == 1


def test_stale_certificates_are_named_for_a_bot_that_needs_them(bot, monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "gone.pem"))
    with pytest.raises(cbsim.InputError, match="Correct or unset SSL_CERT_FILE"):
        RemoteBot(bot.address.replace("http", "https"), 5)


def test_a_stopped_experiment_keeps_no_job_of_a_bot_at_an_address(bot, cli, tmp_path, ctrl_c_at):
    def reply(body):
        return b'HTTP/1.0 200 OK\r\n\r\n{"value": %b}' % json.dumps(answer(body)).encode()

    def answer(body):
        decision = Decision.CARD if "played" in body else Decision.CALL
        option = read_request(load_game(rules="bhoos"), decision, body, None)[0].options[0]
        return bhoos_card(option) if "played" in body else option

    bot.reply = reply
    (tmp_path / "spec.toml").write_text(
        f'players = "{bot.address}"\nopponents = "basic"\nrules = "bhoos"\ndeals = 5'
    )
    ctrl_c_at(1)
    assert cli("experiment", tmp_path / "spec.toml")[0] == 130
    status, _, err = cli("experiment", tmp_path / "spec.toml")
    assert status == 0 and f"will be redone: cbsim cannot tell whether the bot at {bot.address}" in err
    assert "are the last run's" in cli("experiment", tmp_path / "spec.toml")[2]
