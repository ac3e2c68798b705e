"""Who is let in. A server that stands for one on a network is called directly, with no socket."""

import asyncio

import httpx
import pytest

from cbsim.web import tournament_server
from cbsim.web.jobs import Jobs
from cbsim.web.page_server import make_app

ROUTES = [("GET", "/"), ("GET", "/static/main.js"), ("POST", "/api/advise"), ("POST", "/page/games")]


def send(app, *requests):
    """Return the reply to the last of one browser's requests, each a method, a path and any headers."""

    async def in_turn():
        transport = httpx.ASGITransport(app)
        async with httpx.AsyncClient(transport=transport, base_url="http://192.168.1.5:7052") as browser:
            return [
                await browser.request(method, path, json={}, headers=dict(headers))
                for method, path, *headers in requests
            ]

    return asyncio.run(in_turn())[-1]


@pytest.fixture
def on_a_network():
    return make_app(Jobs(), ["laptop.local"], "secret")


@pytest.mark.parametrize(("method", "path"), ROUTES)
@pytest.mark.parametrize(
    ("header", "value"),
    [
        ("Host", "other.example"),
        ("Host", "localhost.other.example"),
        ("Host", "other.example@localhost"),
        ("Host", "192.168.1.5"),
        ("Origin", "http://other.example"),
        ("Origin", "http://127.0.0.1:1"),
        ("Origin", "null"),
    ],
)
def test_another_sites_name_or_page_is_refused(client, method, path, header, value):
    reply = client.request(method, path, json={}, headers={header: value})
    assert reply.status_code == 403 and f"the {header} " in reply.json()["error"]


@pytest.mark.parametrize("host", ["localhost:7052", "127.0.0.1:7052", "[::1]:7052"])
def test_the_page_itself_is_let_in_by_any_name_for_loopback(client, host):
    assert client.post("/page/games", json={}, headers={"Host": host, "Origin": f"http://{host}"}).is_success


@pytest.mark.parametrize(("method", "path"), ROUTES)
@pytest.mark.parametrize("query", ["", "?token=", "?token=secre", "?token=sécret"])
def test_on_a_network_nothing_is_served_without_the_token(on_a_network, method, path, query):
    reply = send(on_a_network, (method, path + query))
    assert reply.status_code == 403 and "token" in reply.json()["error"] and "set-cookie" not in reply.headers


def test_the_token_is_given_once_in_the_address_or_each_time_in_a_header(on_a_network):
    assert send(on_a_network, ("GET", "/?token=secret"), ("POST", "/page/games")).is_success
    assert send(on_a_network, ("POST", "/page/games", ("Authorization", "Bearer secret"))).is_success
    assert send(on_a_network, ("GET", "/?token=secret", ("Host", "laptop.local:7052"))).is_success


@pytest.mark.parametrize("header", [("Host", "other.example"), ("Origin", "http://other.example")])
def test_the_token_does_not_excuse_another_site(on_a_network, header):
    assert send(on_a_network, ("GET", "/?token=secret", header)).status_code == 403


def test_only_the_pages_own_files_are_served(client):
    assert client.get("/static/%2e%2e/hosting.py").status_code == 404
    assert client.get("/api/advise").status_code == 405
    assert "default-src 'self'" in client.get("/").headers["content-security-policy"]
    assert client.get("/static/main.js").headers["cache-control"] == "no-cache"


@pytest.mark.parametrize(
    ("bound_to", "headers", "is_let_in"),
    [
        ("127.0.0.1", {"Host": "localhost:7000"}, True),
        ("127.0.0.1", {"Host": "other.example"}, False),
        ("127.0.0.1", {"Host": "bot:7000"}, False),
        ("127.0.0.1", {"Host": "localhost:7000", "Origin": "http://other.example"}, False),
        ("0.0.0.0", {}, True),
        ("0.0.0.0", {"Host": "bot:7000"}, True),
        ("0.0.0.0", {"Host": "other.example"}, False),
        ("0.0.0.0", {"Origin": "null"}, False),
    ],
)
def test_the_tournament_bot_refuses_other_sites_unless_it_has_cors(bound_to, headers, is_let_in):
    def status(cors, method, path):
        app = tournament_server.make_app(None, cors, bound_to, bound_to == "127.0.0.1")
        return send(app, (method, path, *headers.items())).status_code

    assert status(False, "GET", "/hi") == (200 if is_let_in else 403) and status(True, "GET", "/hi") == 200
    assert is_let_in or status(False, "POST", "/bid") == status(False, "POST", "/play") == 403
