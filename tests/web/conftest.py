import httpx
import pytest

from tests.web.serving import running


@pytest.fixture(scope="session")
def server():
    with running() as address:
        yield address


@pytest.fixture(scope="module")
def client(server):
    with httpx.Client(base_url=server, timeout=240, trust_env=False) as client:
        yield client
