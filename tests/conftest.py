import io
import re
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import cbsim
from cbsim.cli import run
from cbsim.games.registry import GAMES

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def shared_stages_compiled():
    """A test's own player has a time limit, which a first compile inside its move would overrun."""
    cbsim.arena(["strong"] * 4, deals=1)


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in ("CBSIM_RULES", "FORCE_COLOR", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("COLUMNS", "100")


@pytest.fixture
def cli(capsys):
    """Run a command line in this process, and return its status, output and errors."""

    def call(*args):
        status = run([str(arg) for arg in args])
        out, err = capsys.readouterr()
        return status, out, "".join(line for line in err.splitlines(True) if not line.startswith("Compiling"))

    return call


@pytest.fixture
def typing(monkeypatch, tmp_path):
    """Type these lines at the terminal."""
    monkeypatch.chdir(tmp_path)
    return lambda *lines: monkeypatch.setattr(
        sys, "stdin", io.TextIOWrapper(io.BytesIO("\n".join(lines).encode()), "utf-8")
    )


@pytest.fixture(scope="session")
def duck(tmp_path_factory):
    """The game that the contributor's page walks through, built from its listings and trained a little."""
    root, page = tmp_path_factory.mktemp("games"), Path(__file__).parent.parent / "docs/new-game.md"
    (root / "duck/weights").mkdir(parents=True)
    for name, listing in re.findall(r"```python\n# (duck/.*?)\n(.*?)```", page.read_text(), re.DOTALL):
        (root / name).write_text(listing)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(root)
        patch.setitem(GAMES, "duck", "duck.game")
        training = ["train", "--game", "duck", "--steps", "150", "--width", "8", "--deals", "100"]
        assert run([*training, "--out", str(root / "duck/weights/standard.npz")]) == 0
    return "duck.game"


@pytest.fixture(params=dict.fromkeys([*GAMES, "duck"]))
def name(request, monkeypatch):
    """Each game in turn. The contributor's page supplies Duck, unless a reader has registered their own."""
    if request.param not in GAMES:
        monkeypatch.setitem(GAMES, "duck", request.getfixturevalue("duck"))
    return request.param
