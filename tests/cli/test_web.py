import queue
import re
import socket
from types import SimpleNamespace

import pytest

from cbsim.web import page_server


@pytest.fixture
def opened(monkeypatch):
    """The addresses that a browser is sent to. The server stops as soon as it has started."""
    addresses = queue.Queue()
    monkeypatch.setattr("webbrowser.open", addresses.put)
    monkeypatch.setattr(page_server, "run_server", lambda *_: None)
    monkeypatch.setattr(page_server.analyse, "warm_up", lambda: None)
    return addresses


def test_it_opens_a_browser_on_loopback_with_no_token(cli, opened):
    status, out, _ = cli("web", "--port", 0)
    assert status == 0 and re.fullmatch(r"The page is at http://127\.0\.0\.1:\d+/\n", out)
    assert opened.get(timeout=60) == out.split()[-1]


def test_for_a_network_it_prints_a_new_token_and_its_qr_code(cli, opened, monkeypatch):
    import segno

    encoded, make_qr, guarded = [], segno.make_qr, []
    monkeypatch.setattr(segno, "make_qr", lambda address: encoded.append(address) or make_qr(address))
    monkeypatch.setattr(page_server, "_own_addresses", lambda version: ["192.168.1.5"])
    monkeypatch.setattr(page_server, "start_listening", lambda *_: "")  # so that nothing can connect
    monkeypatch.setattr(page_server, "make_app", lambda jobs, names, token, config: guarded.append(token))
    for _ in range(2):
        status, out, _ = cli("web", "--port", 0, "--host", "0.0.0.0", "--no-browser")
        assert status == 0 and "█" in out and f"open {encoded[-1]}\n" in out
        assert re.fullmatch(r"http://192\.168\.1\.5:\d+/\?token=([\w-]{22})", encoded[-1])[1] == guarded[-1]
    assert len(set(guarded)) == 2 and opened.empty()


def test_a_port_in_use_is_named(cli, opened):
    with socket.create_server(("127.0.0.1", 0)) as other:
        status, _, err = cli("web", "--port", other.getsockname()[1])
    assert status != 0 and "Choose another --port" in err and opened.empty()


def test_the_address_for_a_phone_is_one_on_the_home_network(monkeypatch):
    addresses = "127.0.0.1", "172.17.0.1", "169.254.3.3", "192.168.1.5", ("fd00::5", 0, 0)
    adapter = SimpleNamespace(ips=[SimpleNamespace(ip=address) for address in addresses])
    monkeypatch.setattr("ifaddr.get_adapters", lambda: [adapter])
    assert page_server._own_addresses(4) == ["192.168.1.5", "172.17.0.1"]
    assert page_server._own_addresses(6) == ["fd00::5"]
