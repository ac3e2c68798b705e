"""Jobs on a Dask cluster on this machine: the same results, and a named cause for each failure."""

import logging
import shutil
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest
from distributed import LocalCluster

import cbsim
from cbsim.runs.cluster import run_on_cluster
from cbsim.runs.digests import package_digests
from tests.helpers import STORED

pytestmark = pytest.mark.filterwarnings("ignore")

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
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


@contextmanager
def node(*scheduler, before="", folder=None):
    """Start a scheduler, or a worker for one, in a process of its own. Give its address and that process."""
    command = [sys.executable, "-c", NODE.format(before), *scheduler]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        try:
            yield process.stdout.readline().strip(), process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def there(tmp_path_factory):
    """The current folder of the shared worker."""
    return tmp_path_factory.mktemp("worker")


@pytest.fixture(scope="module")
def scheduler(there):
    """The address of a scheduler that cannot import cbsim, with one worker that can."""
    with node(before=WITHOUT_CBSIM) as (address, _), node(address, folder=there):
        yield address


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("cbsim.runs.cluster.POLL_SECONDS", 0.05)


def cluster_in_this_process(threads):
    return LocalCluster(n_workers=0, threads_per_worker=threads, processes=False, protocol="tcp", **LOOPBACK)


def test_a_batch_and_a_dataset_give_the_local_results(scheduler, batch, cli):
    hands = "Q9753.A4.KQ7.642\nAH ...\nnonsense"
    assert batch(hands, "--scheduler", scheduler) == batch(hands)
    dataset = "dataset", "--positions", 3, "--deals", 32, "--me", "basic", "--opponents", "basic", "--out"
    assert cli(*dataset, "local.jsonl")[0] == cli(*dataset, "remote.jsonl", "--scheduler", scheduler)[0] == 0
    assert Path("local.jsonl").read_bytes() == Path("remote.jsonl").read_bytes()


def test_a_strategy_gives_the_local_results_once_the_worker_has_it_and_its_base(scheduler, there, cli):
    Path("top.toml").write_text('base = "under.toml"\n[[call]]\nchoose = "aces + 1"')
    Path("under.toml").write_text('base = "basic"\n[[lead]]\ncards = "card.trump"')
    Path("lab.toml").write_text('players = ["basic", "top.toml"]\nopponents = "basic"\ndeals = 200')
    for name in "top.toml", "under.toml":
        assert f"has no {name}" in cli("experiment", "lab.toml", "--scheduler", scheduler)[2]
        shutil.copy(name, there)
    (remote,) = cbsim.experiment("lab.toml", scheduler=scheduler).values()
    (local,) = cbsim.experiment("lab.toml", out="local").values()
    assert remote.equals(local)


def test_a_worker_without_cbsim_is_named(scheduler, batch):
    with node(scheduler, before=WITHOUT_CBSIM) as (worker, _):
        status, rows, err = batch("AH ...", "--scheduler", scheduler)
    assert (status, rows) == (2, []) and err.startswith(f"Error: the worker at {worker} has no cbsim.")


@pytest.mark.parametrize("part", ["code", "weights"])
def test_a_worker_with_another_cbsim_is_named(scheduler, monkeypatch, part):
    monkeypatch.setitem(package_digests(), part, "another")
    with pytest.raises(cbsim.InputError, match=f"the worker at .* has a cbsim with other {part}"):
        list(run_on_cluster([int], scheduler))


def test_a_run_waits_for_a_worker_and_checks_it_when_it_joins(monkeypatch):
    def digests():
        on_worker = threading.current_thread() is not threading.main_thread()
        return {**package_digests(), "code": "another"} if on_worker else package_digests()

    monkeypatch.setattr("cbsim.runs.cluster.package_digests", digests)
    with cluster_in_this_process(1) as cluster:

        def jobs():
            cluster.scale(1)  # the run has checked the empty cluster by the time it asks for a job
            yield int

        with pytest.warns(match="has no workers"), pytest.raises(cbsim.InputError, match="with other code"):
            list(run_on_cluster(jobs(), cluster.scheduler_address))


def test_a_worker_with_another_players_file_is_named(scheduler, there, batch, cli):
    shutil.copy(STORED / "profile-1.json", "mine.json")
    hands = "hand,me\nAH ...,\nAH ...,mine.json:offset=1"
    assert "has no mine.json" in batch(hands, "--scheduler", scheduler)[2]
    (there / "mine.json").write_text("another")
    Path("spec.toml").write_text('opponents = "basic,mine.json,basic"\ndeals = 10')
    assert "has a different mine.json" in cli("experiment", "spec.toml", "--scheduler", scheduler)[2]
    shutil.copy("mine.json", there)
    assert batch(hands, "--scheduler", scheduler) == batch(hands)


def test_a_users_bot_gives_the_local_results_once_the_worker_has_all_its_files(scheduler, there, cli):
    Path("bot.py").write_text(
        "import helper\nclass Bot:\n def act(self, view): return view.options[helper.PICK]"
    )
    Path("helper.py").write_text("PICK = 0")
    (there / "helper.py").write_text("PICK = -1")
    Path("spec.toml").write_text('players = "bot.py:Bot"\nopponents = "basic"\ndeals = 2')
    assert "has no bot.py" in cli("experiment", "spec.toml", "--scheduler", scheduler)[2]
    shutil.copy("bot.py", there)
    assert "a worker has a different helper.py" in cli("experiment", "spec.toml", "--scheduler", scheduler)[2]
    shutil.copy("helper.py", there)
    remote = cbsim.experiment("spec.toml", scheduler=scheduler)
    assert remote["results"].equals(cbsim.experiment("spec.toml", out="local")["results"])


def test_a_lost_worker_changes_no_result_and_a_lost_scheduler_is_named(monkeypatch):
    def slowly(number):
        time.sleep(0.02)  # so that each worker still has jobs when it is killed
        return number

    logged, handler = [], logging.Handler(logging.WARNING)
    handler.emit = logged.append
    monkeypatch.setattr(logging.getLogger("distributed"), "handlers", [handler])
    with node() as (address, scheduler), node(address) as (_, victim), node(address):
        results = run_on_cluster((partial(slowly, number) for number in range(1000)), address)
        for number in range(30):
            assert next(results) == number
            if number == 5:
                victim.kill()
        scheduler.kill()
        with pytest.raises(ConnectionError, match=f"scheduler at {address} has gone away"):
            list(results)
    assert not logged


ALL_AT_ONCE = threading.Barrier(40)


def meet(number):
    ALL_AT_ONCE.wait(60)
    return number


def test_a_cluster_that_starts_empty_and_grows_is_all_used():
    """No job can end until all forty are running."""
    with cluster_in_this_process(20) as cluster:

        def jobs():
            cluster.scale(2)
            yield from (partial(meet, number) for number in range(40))

        assert list(run_on_cluster(jobs(), cluster.scheduler_address)) == list(range(40))
