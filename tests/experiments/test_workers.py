import os
import signal

import pytest
from distributed import Client, LocalCluster

import cbsim

pytestmark = pytest.mark.filterwarnings("ignore")


def test_a_cluster_that_loses_a_worker_gives_the_local_results(tmp_path):
    spec = tmp_path / "spec.toml"
    spec.write_text('players = ["basic", "random"]\nopponents = "basic"\ndeals = "200k"')
    hands = ["Q9753.A4.KQ7.642", "AH ...", "nonsense"] * 4
    local, local_batch = cbsim.experiment(spec, out=tmp_path / "local"), cbsim.batch(hands, deals=1000)
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**settings, silence_logs=50) as cluster, Client(cluster) as client:
        victims = list(client.run(os.getpid).values())[:1]

        def kill_one(done, total):
            if done == 5:
                os.kill(victims.pop(), signal.SIGKILL)

        remote = cbsim.experiment(spec, scheduler=cluster.scheduler_address, progress=kill_one)
        assert not victims and remote["results"].equals(local["results"])
        assert cbsim.batch(hands, deals=1000, scheduler=cluster.scheduler_address).equals(local_batch)
