import json
from pathlib import Path

import pandas as pd
import pytest

import cbsim
from cbsim.plumbing.statistics import without_infinities
from tests.helpers import STORED

QUICK = "--deals", 32, "--me", "basic", "--opponents", "basic"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def small_jobs(monkeypatch):
    for module in "rows", "run":
        monkeypatch.setattr(f"cbsim.studies.datasets.{module}.POSITIONS_IN_A_JOB", 2)


def rows_in(name):
    if name.endswith(".parquet"):
        return pytest.importorskip("pyarrow.parquet").read_table(name).to_pylist()
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


@pytest.mark.parametrize(
    ("game", "decision"), [("callbreak", "call"), ("hearts", "pass"), ("pinochle", "card")]
)
def test_a_row_has_what_advice_gives_for_every_legal_option(cli, game, decision):
    status, out, err = cli(
        "dataset",
        "--game",
        game,
        "--decision",
        decision.title(),
        *QUICK,
        "--positions",
        2,
        "--out",
        "d.parquet",
    )
    assert status == 0 and "2 model-labelled positions" in out, err
    env, observed = cbsim.Env(size=1, game=game), []
    bot = env.player(lambda observation, legal: observed.append(observation[0]) or legal.argmax(axis=1))
    for number, row in enumerate(rows_in("d.parquet")):
        assert (row["format"], row["labels"], row["position"]) == (1, "model-labelled", number)
        view, settings = (
            cbsim.View.from_dict(row),
            {key: row[key] for key in ("deals", "seed", "me", "opponents")},
        )
        advice = cbsim.advise(view, only=view.options, **settings)
        figures = {option.option: without_infinities(vars(option)) for option in advice.options}
        assert (row["game"], row["decision"]) == (game, decision)
        assert row["best"] == advice.best and len(view.options) > 1 and set(figures) == set(view.options)
        assert all(option.items() <= figures[option["option"]].items() for option in row["options"])
        observed.clear()
        bot.act(view)
        assert row["observation"] == observed[0].tolist()


def test_positions_are_spread_over_seats_rounds_and_decisions(cli):
    assert cli("dataset", "--game", "euchre", *QUICK, "--positions", 66, "--out", "d.jsonl")[0] == 0
    rows = rows_in("d.jsonl")
    assert [row["position"] for row in rows] == list(range(66)) and len({row["seed"] for row in rows}) == 66
    assert {row["seat"] for row in rows} == {1, 2, 3, 4} and max(row["round"] for row in rows) > 8
    assert {row["decision"] for row in rows} == {"call", "discard", "card"}
    assert len({(*row["hand"], *row["played"], row["turned"]) for row in rows}) == 66


@pytest.mark.usefixtures("small_jobs")
def test_the_rows_do_not_depend_on_the_format_the_threads_or_how_many_follow(cli):
    for out, positions, threads in ("d.jsonl", 7, 1), ("d.parquet", 5, 3):
        cli("dataset", "--game", "euchre", *QUICK, "--positions", positions, "--threads", threads, "-o", out)
    rows = rows_in("d.jsonl")[:5]
    assert rows == rows_in("d.parquet")
    frame = pd.read_parquet("d.parquet")
    assert [cbsim.View.from_dict(row) for _, row in frame.iterrows()] == list(map(cbsim.View.from_dict, rows))


@pytest.mark.parametrize("out", ["d.jsonl", "d.parquet"])
@pytest.mark.usefixtures("small_jobs")
def test_a_stopped_run_goes_on_and_gives_an_unbroken_ones_file(cli, ctrl_c_at, out):
    command = "dataset", *QUICK, "--positions", 5, "--threads", 1
    cli(*command, "--out", f"whole-{out}")
    ctrl_c_at(3)
    status, _, err = cli(*command, "--out", out)
    assert status == 130 and "Repeat the command to go on" in err
    assert rows_in(out.replace(".", ".partial.")) == rows_in(f"whole-{out}")[:3]
    kept = Path(f"{out}.checkpoint").read_bytes()
    for other_flag in "--seed", "--positions":
        status, _, err = cli(*command, other_flag, 2, "--out", out)
        assert status == 2 and "other flags" in err and Path(f"{out}.checkpoint").read_bytes() == kept
    Path(f"{out}.checkpoint").write_bytes(kept[:-10])  # as a kill may leave it
    status, printed, _ = cli(*command, "--out", out)
    assert status == 0 and ", 2 of them from the last run" in printed
    assert Path(out).read_bytes() == Path(f"whole-{out}").read_bytes()
    assert not Path(f"{out}.checkpoint").exists()


def test_force_drops_another_runs_checkpoint(cli, ctrl_c_at):
    ctrl_c_at(1)
    cli("dataset", *QUICK, "--positions", 3, "--out", "d.jsonl")
    assert cli("dataset", *QUICK, "--positions", 2, "--seed", 2, "--out", "d.jsonl", "--force")[0] == 0
    assert len(rows_in("d.jsonl")) == 2


def test_batch_refuses_a_dataset(cli):
    cli("dataset", *QUICK, "--positions", 2, "--out", "d.jsonl")
    status, _, err = cli("batch", "d.jsonl")
    assert status == 2 and "this is a dataset" in err


def test_format_1_keeps_its_keys_and_its_positions_can_be_advised_on(cli):
    (stored,) = rows_in(str(STORED / "dataset-1.jsonl"))
    cli("dataset", "--game", "pinochle", *QUICK, "--positions", 1, "--out", "d.jsonl")
    (row,) = rows_in("d.jsonl")
    assert row.keys() >= stored.keys() and row["options"][0].keys() >= stored["options"][0].keys()
    assert cbsim.advise(cbsim.View.from_dict(stored), deals=32).best in cbsim.View.from_dict(stored).options


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--out d.jsonl", "Missing option '--positions'"),
        ("--positions 0 --out d.jsonl", "positions must be from 1"),
        ("--positions 1 --out d.csv", "Choose jsonl or parquet"),
        ("--positions 1 --out d.jsonl --decision pass", "Choose call or card"),
        ("--positions 1 --out d.jsonl --game spades --decision blind", "has no such decision. Choose bid or"),
        ("--positions 1 --out d.jsonl --me search", "unknown policy"),
        ("--positions 1 --out d.jsonl --objective best", "objective"),
        ("--positions 1 --out no/d.jsonl", "there is no folder"),
        ("--positions 1 --out d.jsonl --game ohhell --rule hands=1 --decision card", "never has a card"),
    ],
)
def test_bad_input_writes_nothing(cli, folder, monkeypatch, arguments, cause):
    monkeypatch.setattr("cbsim.studies.datasets.rows.MOST_TRIES", 2)
    status, _, err = cli("dataset", *arguments.split())
    assert status == 2 and cause in err and not list(folder.iterdir())
