import contextlib
import logging
import shutil
import subprocess
import sys
import threading
from functools import partial
from pathlib import Path

import psutil
import pytest
from distributed import Client, LocalCluster

import cbsim
from cbsim.runs.digests import PACKAGE, package_digests
from cbsim.runs.workers import run_jobs

pytestmark = pytest.mark.filterwarnings("ignore")

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
STORED = Path(__file__).parents[1] / "stored"
WITHOUT_CBSIM = """
class Missing:
    def find_spec(name, *_):
        if name == "cbsim":
            raise ModuleNotFoundError("No module named 'cbsim'", name=name)
sys.meta_path.insert(0, Missing)
"""
NODE = """
import asyncio, sys
{}
from distributed import Scheduler, Worker
async def serve():
    local = dict(host="127.0.0.1", dashboard_address="127.0.0.1:0", dashboard=False)
    node = Worker(sys.argv[1], nthreads=1, **local) if sys.argv[1:] else Scheduler(port=0, **local)
    async with node:
        print(node.address, flush=True)
        await node.finished()
asyncio.run(serve())
"""


@pytest.fixture
def node():
    """Start a scheduler, or a worker for one, in a process of its own, and return its address."""
    started = []

    def start(*scheduler, before="", folder=None):
        command = [sys.executable, "-c", NODE.format(before), *scheduler]
        started.append(
            subprocess.Popen(
                command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
            )
        )
        return started[-1].stdout.readline().strip()

    start.processes = started
    yield start
    for process in started:
        process.kill()
        process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_local_results(tmp_path):
    spec = tmp_path / "spec.toml"
    spec.write_text('players = ["basic", "random"]\nopponents = "basic"\ndeals = "200k"')
    hands = ["Q9753.A4.KQ7.642", "AH ...", "nonsense"] * 4
    local, local_batch = cbsim.experiment(spec, out=tmp_path / "local"), cbsim.batch(hands, deals=1000)
    with LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as cluster, Client(cluster):
        victims = [cluster.workers[0].pid]

        def kill_one(done, total):
            if done == 5:
                psutil.Process(victims.pop()).kill()

        remote = cbsim.experiment(spec, scheduler=cluster.scheduler_address, progress=kill_one)
        assert not victims and remote["results"].equals(local["results"])
        assert cbsim.batch(hands, deals=1000, scheduler=cluster.scheduler_address).equals(local_batch)


def test_a_scheduler_that_goes_away_is_named_and_the_run_goes_on_without_it(node, cli, tmp_path, monkeypatch):
    scheduler, logged = node(), []
    node(scheduler)
    handler = logging.Handler(logging.WARNING)
    handler.emit = logged.append
    monkeypatch.setattr(logging.getLogger("distributed"), "handlers", [handler])
    command = "dataset", "--positions", 12, "--deals", 32, "--opponents", "basic", "-o", tmp_path / "d.jsonl"
    monkeypatch.setattr("cbsim.studies.datasets.run.POSITIONS_IN_A_JOB", 1)
    with monkeypatch.context() as patch:
        kill_it = contextlib.nullcontext(lambda done, total: node.processes[0].kill())
        patch.setattr("cbsim.cli.shared.progress_bar", lambda label: kill_it)
        status, _, err = cli(*command, "--scheduler", scheduler)
    assert status == 1 and f"scheduler at {scheduler} has gone away" in err and not logged
    assert "of them from the last run" in cli(*command)[1]


def test_only_workers_need_cbsim_and_one_without_it_is_named(node, batch):
    scheduler = node(before=WITHOUT_CBSIM)
    node(scheduler)
    assert batch("AH ...", "--scheduler", scheduler) == batch("AH ...")
    worker = node(scheduler, before=WITHOUT_CBSIM)
    status, rows, err = batch("AH ...", "--scheduler", scheduler)
    assert (status, rows) == (2, []) and err.startswith(f"Error: the worker at {worker} has no cbsim.")


@pytest.mark.parametrize(
    ("file", "cause"), [("words.py", "code"), ("games/whist/weights/standard.npz", "weights")]
)
def test_a_worker_with_another_cbsim_is_named_even_if_it_joins_late(node, batch, tmp_path, file, cause):
    copy = shutil.copytree(PACKAGE, tmp_path / "cbsim", ignore=shutil.ignore_patterns("__pycache__"))
    with (copy / file).open("ab") as changed:
        changed.write(b"# changed")
    scheduler = node()
    joining = threading.Timer(1, node, [scheduler], {"folder": tmp_path})
    joining.start()
    status, _, err = batch("AH ...", "--scheduler", scheduler)
    joining.join()
    assert status == 2 and "has no workers" in err and f"has a cbsim with other {cause}." in err


def test_a_worker_with_another_players_file_is_named(node, batch, cli, tmp_path, monkeypatch):
    (there := tmp_path / "worker").mkdir()
    scheduler = node()
    node(scheduler, folder=there)
    monkeypatch.chdir(tmp_path)
    shutil.copy(STORED / "weights-1.npz", "mine.npz")
    hands = "hand,me\nAH ...,\nAH ...,mine.npz:offset=1"
    assert "has no mine.npz" in batch(hands, "--scheduler", scheduler)[2]
    shutil.copy(STORED / "weights-2-callbreak.npz", there / "mine.npz")
    Path("spec.toml").write_text('opponents = "basic,mine.npz,basic"\ndeals = 10')
    assert "has another mine.npz" in cli("experiment", "spec.toml", "--scheduler", scheduler)[2]
    shutil.copy("mine.npz", there)
    assert batch(hands, "--scheduler", scheduler) == batch(hands)


def test_a_dataset_and_a_users_bot_give_the_local_results_on_a_cluster(node, cli, tmp_path, monkeypatch):
    (there := tmp_path / "worker").mkdir()
    scheduler = node()
    node(scheduler, folder=there)
    monkeypatch.chdir(tmp_path)
    dataset = "dataset", "--positions", 40, "--deals", 32, "--opponents", "basic", "--out"
    assert cli(*dataset, "local.jsonl")[0] == cli(*dataset, "remote.jsonl", "--scheduler", scheduler)[0] == 0
    assert Path("local.jsonl").read_bytes() == Path("remote.jsonl").read_bytes()
    Path("bot.py").write_text(
        "import helper\nclass Bot:\n def act(self, view): return view.options[helper.PICK]"
    )
    Path("helper.py").write_text("PICK = 0")
    (there / "helper.py").write_text("PICK = -1")
    Path("spec.toml").write_text('players = "bot.py:Bot"\ndeals = 5')
    assert "has no bot.py" in cli("experiment", "spec.toml", "--scheduler", scheduler)[2]
    shutil.copy("bot.py", there)
    assert "a worker has another helper.py" in cli("experiment", "spec.toml", "--scheduler", scheduler)[2]
    shutil.copy("helper.py", there)
    remote = cbsim.experiment("spec.toml", scheduler=scheduler)
    assert remote["results"].equals(cbsim.experiment("spec.toml", out="local")["results"])


def test_line_ends_do_not_change_the_digest(tmp_path, monkeypatch):
    copy = shutil.copytree(PACKAGE, tmp_path / "cbsim", ignore=shutil.ignore_patterns("__pycache__"))
    (copy / "words.py").write_bytes(
        (copy / "words.py").read_text(encoding="utf-8").replace("\n", "\r\n").encode()
    )
    here = package_digests()
    monkeypatch.setattr("cbsim.runs.digests.PACKAGE", copy)
    assert package_digests.__wrapped__() == here


ALL_AT_ONCE = threading.Barrier(40)


def meet(number):
    ALL_AT_ONCE.wait(60)
    return number


def test_a_cluster_that_starts_empty_and_grows_is_all_used():
    """No job can end until all forty are running."""
    with LocalCluster(
        n_workers=0, threads_per_worker=20, processes=False, protocol="tcp", **LOOPBACK
    ) as cluster:
        threading.Timer(1, cluster.scale, [2]).start()
        jobs = (partial(meet, number) for number in range(40))
        assert list(run_jobs(jobs, 1, cluster.scheduler_address)) == list(range(40))
