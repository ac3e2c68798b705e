import socket
import threading

import httpx
import pytest
import uvicorn

from cbsim.web.jobs import Jobs
from cbsim.web.page_server import make_app

FEW_PLAYOUTS = 40_000  # for one piece of advice: enough for a draft or two before the final answer


@pytest.fixture(scope="module")
def client():
    """A client of the page's server, which runs on a thread here. The browsers' tests start `cbsim web`."""
    server = uvicorn.Server(uvicorn.Config(make_app(Jobs()), lifespan="off", log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener, pytest.MonkeyPatch.context() as patch:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        patch.setattr("cbsim.games.kernel.Kernel.default_playouts", FEW_PLAYOUTS)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        with httpx.Client(base_url=address, timeout=240, trust_env=False) as client:
            yield client
        server.should_exit = True
        thread.join()
