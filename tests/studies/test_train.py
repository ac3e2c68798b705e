import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from cbsim import InputError
from cbsim.games.named_policies import read_policy
from cbsim.games.registry import load_game
from cbsim.plumbing.saving import checkpoint_for
from cbsim.policy.array_files import load_arrays, packed_arrays
from cbsim.studies.training.learner import Learner, TrainingPlan
from cbsim.studies.training.train import train
from tests.helpers import STORED


def run(out, steps=3, progress=lambda done, total: None, threads=2):
    settings = {"width": 8, "start": None, "casual": 0.5, "deals": 100, "seed": 1, "force": False}
    return train(load_game(), out, steps=steps, threads=threads, progress=progress, **settings)


def test_a_short_run_improves_on_its_start_and_its_weights_play(cli, tmp_path):
    out = tmp_path / "mine.npz"
    report = json.loads(cli("train", "--steps", 25, "--width", 8, "--deals", 2000, "--out", out, "--json")[1])
    assert report["margin"] > 5 * report["margin_stderr"]
    assert cli("arena", out, f"{out}:offset=1", "basic", "strong", "--deals", 100)[0] == 0
    assert "already exists" in cli("train", "--out", out)[2]


def test_a_resumed_run_ends_as_an_unbroken_one_does(tmp_path):
    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    broken, whole = tmp_path / "broken.npz", tmp_path / "whole.npz"
    with pytest.raises(KeyboardInterrupt):
        run(broken, progress=interrupt)
    with pytest.raises(InputError, match="another setting of steps"):
        run(broken, steps=4)
    assert run(broken).resumed_at == 2 and not checkpoint_for(broken).exists()
    run(whole, threads=1)
    assert len({read_policy(load_game(), path).weights.digest for path in (broken, whole)}) == 1


def test_weights_that_are_being_improved_in_place_outlive_a_stop_and_the_same_command_goes_on(
    cli, tmp_path, ctrl_c_at
):
    mine, whole = tmp_path / "mine.npz", tmp_path / "whole.npz"
    run(mine, steps=1)
    before, flags = mine.read_bytes(), ("train", "--start", mine, "--steps", 4, "--deals", 100, "--json")
    assert cli(*flags, "--out", whole)[0] == 0
    ctrl_c_at(2)
    status, _, err = cli(*flags, "--out", mine, "--force")
    assert status == 130 and "Repeat the command to go on" in err and mine.read_bytes() == before
    assert json.loads(cli(*flags, "--out", mine, "--force")[1])["resumed_at"] == 2
    assert len({read_policy(load_game(), path).weights.digest for path in (mine, whole)}) == 1
    assert sorted(tmp_path.iterdir()) == [mine, whole]


def test_other_weights_that_turn_up_under_its_name_are_never_replaced(tmp_path):
    out, other = tmp_path / "mine.npz", (STORED / "weights-1.npz").read_bytes()
    with pytest.raises(OSError, match="changed during the run"):
        run(out, progress=lambda done, total: out.write_bytes(other))
    with pytest.raises(InputError, match="already exists"):
        run(out)
    assert out.read_bytes() == other and checkpoint_for(out).exists()


def test_force_replaces_the_checkpoint_of_another_run(cli, tmp_path, ctrl_c_at):
    flags = "train", "--width", 8, "--deals", 100, "--out", tmp_path / "mine.npz", "--json"
    ctrl_c_at(1)
    assert cli(*flags, "--steps", 3)[0] == 130
    assert read_policy(load_game(), tmp_path / "mine.npz").weights.training["step"] == 1
    assert json.loads(cli(*flags, "--steps", 2, "--force")[1])["resumed_at"] == 0


def test_a_users_file_in_the_way_of_the_checkpoint_outlives_force(cli, tmp_path):
    (tmp_path / "mine.npz.checkpoint").write_text("notes")
    status, _, err = cli("train", "--steps", 1, "--out", tmp_path / "mine.npz", "--force")
    assert status == 2 and "move it" in err and (tmp_path / "mine.npz.checkpoint").read_text() == "notes"


def test_a_run_goes_on_after_an_upgrade_of_its_starting_weights_but_not_from_others(
    cli, tmp_path, ctrl_c_at, monkeypatch
):
    other = STORED / "weights-2-callbreak.npz"
    flags = "train", "--steps", 2, "--deals", 100, "--json", "--out"
    for name, start in ("a.npz", "strong"), ("b.npz", other):
        ctrl_c_at(1)
        assert cli(*flags, tmp_path / name, "--start", start)[0] == 130
    assert "another setting of start" in cli(*flags, tmp_path / "b.npz", "--start", "strong")[2]
    monkeypatch.setattr("cbsim.studies.training.train.read_policy", lambda game, _: read_policy(game, other))
    _, out, err = cli(*flags, tmp_path / "a.npz", "--start", "strong")
    assert json.loads(out)["resumed_at"] == 1 and "changed since this run began" in err


def test_the_output_layer_is_frozen_first_and_then_the_units_one_by_one():
    game = load_game()
    learner = Learner.begin(game, TrainingPlan("callbreak", {}, 100, 8, 1, 0, None), None)

    def changed_at(step):
        before, after = learner.networks["call"], replace(learner, step=step).stepped(1).networks["call"]
        return (before.suit != after.suit).any(axis=(0, 1)).sum(), (before.output != after.output).any()

    assert [changed_at(step) for step in (50, 80, 92)] == [(8, True), (8, False), (4, False)]


def test_a_checkpoint_of_format_1_resumes_to_the_weights_of_an_unbroken_run(cli, tmp_path):
    out = tmp_path / "weights.npz"
    shutil.copy(STORED / "checkpoint-1.npz.checkpoint", tmp_path / "weights.npz.checkpoint")
    status, report, _ = cli("train", "--steps", 6, "--width", 4, "--deals", 100, "--out", out, "--json")
    assert status == 0 and json.loads(report)["resumed_at"] == 4
    resumed, unbroken = np.load(out), np.load(STORED / "checkpoint-1-finished.npz")
    for layer in set(unbroken) - {"header"}:
        # Training uses floating point, so another CPU may round a weight the other way.
        assert abs(resumed[layer].astype(int) - unbroken[layer]).max() <= 1


@pytest.mark.parametrize(
    ("stored", "flags"),
    [("checkpoint-1-from-strong", ["--start", "strong"]), ("checkpoint-2", ["--width", 4])],
)
def test_a_checkpoint_resumes_under_the_command_that_wrote_it(cli, tmp_path, stored, flags):
    """The first began from built-in weights that cbsim does not ship, so its own arrays must be enough."""
    out = tmp_path / "weights.npz"
    checkpoint = shutil.copy(STORED / f"{stored}.npz.checkpoint", tmp_path / "weights.npz.checkpoint")
    before = dict(np.load(checkpoint))
    status, report, _ = cli(
        "train", "--game", "whist", "--steps", 6, *flags, "--deals", 100, "--out", out, "--json"
    )
    assert status == 0 and json.loads(report)["resumed_at"] == 4
    assert np.corrcoef(np.load(out)["second.suit"].ravel(), before["second.suit"].ravel())[0, 1] > 0.98


def test_a_run_that_began_from_a_retired_player_goes_on_under_its_replacement(cli, tmp_path):
    header, arrays = load_arrays(STORED / "checkpoint-1-from-strong.npz.checkpoint", "checkpoint", 1)
    header |= {"format": 2, "width": None, "built_in_start": "strong-1"}
    (tmp_path / "w.npz.checkpoint").write_bytes(packed_arrays(header, arrays))
    flags = "train", "--game", "whist", "--steps", 6, "--deals", 100, "--out", tmp_path / "w.npz", "--json"
    assert "Use strong in its place" in cli(*flags, "--start", "strong-1")[2]
    assert "another setting of rules" in cli(*flags, "--start", "strong", "--rule", "honours=on")[2]
    assert json.loads(cli(*flags, "--start", "strong")[1])["resumed_at"] == 4
