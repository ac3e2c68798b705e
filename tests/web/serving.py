"""Running `cbsim web` as a user does, and asking it as the page does."""

import base64
import contextlib
import json
import os
import subprocess
import sys

from tests.helpers import COMMAND

QUICK_SERVER = """
import functools
from cbsim.advice.search import settings
settings.read_settings = functools.partial(settings.read_settings, deals={deals})
from cbsim.web.hosting import REPLY_HEADERS
REPLY_HEADERS["cache-control"] = "max-age=3600"
from cbsim.cli import main
main()
"""


@contextlib.contextmanager
def running(port=0, deals=None, **environment):
    """Yield the address of a server of its own.

    With `deals` it is quicker: it plays out each option only that often, and lets a browser keep its scripts.
    """
    cbsim = [sys.executable, "-c", QUICK_SERVER.format(deals=deals)] if deals else COMMAND
    command = [*cbsim, "web", "--no-browser", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | environment, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1].rstrip("/")
        finally:
            server.kill()


def events(client, route, **body):
    """Return the parts of one of the page's answers, less those that only say to wait."""
    reply = client.post(f"/page/{route}", json=body)
    assert reply.status_code == 200, reply.text
    *parts, last = map(json.loads, reply.text.splitlines())
    assert last == {"done": True}
    return [part for part in parts if part and "compiling" not in part]


def ask(client, route, **body):
    """Return an answer as it stands at its end."""
    answer = {key: value for event in events(client, route, **body) for key, value in event.items()}
    assert "error" not in answer, answer["error"]
    return answer


def upload(content, name="deals.txt"):
    data = content if isinstance(content, bytes) else content.encode()
    return {"name": name, "content": base64.b64encode(data).decode()}
