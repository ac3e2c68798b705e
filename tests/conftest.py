import contextlib
import csv
import errno
import inspect
import io
import json
import math
import re
import runpy
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import cbsim
from cbsim.cli import run
from cbsim.formats.deals.files import DealFile
from cbsim.games.registry import GAMES
from cbsim.plumbing.saving import WholeWrites
from tests.helpers import BENCHES, VARIANTS

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    """Skip the tests of Parquet where pyarrow has no wheel, as on Windows on ARM."""
    if not find_spec("pyarrow") and re.search(
        "(?i)parquet|pyarrow", item.name + inspect.getsource(item.function)
    ):
        pytest.skip("pyarrow is not installed")


@pytest.fixture(autouse=True, scope="session")
def shared_stages_compiled():
    """A test's own player has a time limit, which a first compile inside its move would overrun."""
    cbsim.arena(["strong"] * 4, deals=1)


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.getbasetemp() / "no-config"))
    for name in ("CBSIM_RULES", "FORCE_COLOR", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.setattr("cbsim.advice.warmup.helpers.MOST_HELPERS", 0)  # the other cores are running tests


@pytest.fixture
def cli(capsys):
    """Run a command line in this process, and return its status, output and errors."""

    def call(*args):
        status = run([str(arg) for arg in args])
        out, err = capsys.readouterr()
        return status, out, "".join(line for line in err.splitlines(True) if not line.startswith("Compiling"))

    return call


@pytest.fixture
def bench_script(monkeypatch):
    """Load a script of benches/ by its name, and return what it defines."""
    monkeypatch.syspath_prepend(BENCHES)
    return lambda name: runpy.run_path(str(BENCHES / f"{name}.py"))


@pytest.fixture
def batch(cli, tmp_path):
    """Advise quickly on a file with this content, and return the status, the rows and the errors."""

    def call(content, *flags):
        (tmp_path / "in").write_bytes(content if isinstance(content, bytes) else content.encode())
        quick = "--deals", 100, "--me", "basic", "--opponents", "basic"
        status, out, err = cli("batch", tmp_path / "in", *quick, *flags)
        return status, list(csv.DictReader(io.StringIO(out))), err

    return call


@pytest.fixture
def read_deals(tmp_path):
    """Read a file of deals with this content, and return its records and its warnings."""

    def call(content, game=None):
        text = content if isinstance(content, str) else json.dumps(content, indent=1)
        (tmp_path / "deals").write_bytes(text.encode())
        file = DealFile(tmp_path / "deals", game)
        return [record for _, record in file], " ".join(file.notes.warnings)

    return call


@pytest.fixture
def room_on_disk(monkeypatch):
    """Fill the disk after so many more bytes of results. The write that fills it is cut short."""
    room = [math.inf]

    class Disk(io.FileIO):
        def write(self, data):
            if not room[0]:
                raise OSError(errno.ENOSPC, "No space left on device")
            written = super().write(data[: min(len(data), room[0])])
            room[0] -= written
            return written

    class OnThatDisk(WholeWrites, Disk):
        pass

    for module in (
        "cbsim.runs.checkpoint",
        "cbsim.plumbing.saving",
    ):  # in this order, or a first import would keep it
        monkeypatch.setattr(f"{module}.WholeWrites", OnThatDisk)
    return lambda size=math.inf: room.__setitem__(0, size)


@pytest.fixture
def locked(monkeypatch):
    """Names that no file can be renamed to, as on Windows while a spreadsheet has the file open."""
    names, replace = set(), Path.replace

    def refuse_locked(draft, target):
        if Path(target).name in names:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", refuse_locked)
    return names


@pytest.fixture
def ctrl_c_at(monkeypatch):
    """Press Ctrl-C once, when a command reports so much progress."""

    def arrange(step):
        steps = [step]

        def progress(done, total):
            if steps and done >= steps[0]:
                steps.clear()
                raise KeyboardInterrupt

        monkeypatch.setattr("cbsim.cli.shared.progress_bar", lambda label: contextlib.nullcontext(progress))

    return arrange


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
    for name, listing in re.findall(r"```python\n# (duck/.*?)\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
        (root / name).write_text(listing, "utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(root)
        patch.setitem(GAMES, "duck", "duck")
        training = ["train", "--game", "duck", "--steps", "50", "--width", "8", "--deals", "100"]
        assert run([*training, "--out", str(root / "duck/weights/standard.npz")]) == 0
    return "duck"


@pytest.fixture(params=dict.fromkeys([*GAMES, "duck"]))
def name(request, monkeypatch):
    """Each game in turn. The contributor's page supplies Duck, unless a reader has registered their own."""
    if request.param not in GAMES:
        monkeypatch.setitem(GAMES, "duck", request.getfixturevalue("duck"))
    return request.param


@pytest.fixture(
    params=[*VARIANTS, {"game": "duck", "rules": "standard"}], ids=lambda each: " ".join(each.values())
)
def variant(request, monkeypatch):
    """Each game, Duck too, under every preset and seeded mixtures of rules, as the keywords that give it."""
    if request.param["game"] not in GAMES:
        monkeypatch.setitem(GAMES, "duck", request.getfixturevalue("duck"))
    return request.param
