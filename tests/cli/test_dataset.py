import json
from pathlib import Path

import pandas as pd
import pytest

import cbsim
from cbsim.plumbing.statistics import without_infinities
from tests.helpers import flags_of, process

QUICK = "--deals", 32, "--me", "basic", "--opponents", "basic"
STORED = Path(__file__).parents[1] / "stored"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def rows_in(name):
    if name.endswith(".parquet"):
        return pytest.importorskip("pyarrow.parquet").read_table(name).to_pylist()
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


def test_a_row_has_what_advice_gives_for_every_legal_option(variant, cli):
    status, out, err = cli("dataset", *flags_of(variant), *QUICK, "--positions", 3, "--out", "d.parquet")
    assert status == 0 and "3 model-labelled positions" in out, err
    env, observed = cbsim.Env(size=1, **variant), []
    bot = env.player(lambda observation, legal: observed.append(observation[0]) or legal.argmax(axis=1))
    for number, row in enumerate(rows_in("d.parquet")):
        assert (row["format"], row["labels"], row["position"]) == (1, "model-labelled", number)
        view, settings = (
            cbsim.View.from_dict(row),
            {key: row[key] for key in ("deals", "seed", "me", "opponents")},
        )
        advice = cbsim.advise(view, only=view.options, **settings)
        figures = {option.option: without_infinities(vars(option)) for option in advice.options}
        assert row["best"] == advice.best and len(view.options) > 1 and set(figures) == set(view.options)
        assert all(option.items() <= figures[option["option"]].items() for option in row["options"])
        observed.clear()
        bot.act(view)
        assert row["observation"] == observed[0].tolist()


def test_positions_are_spread_over_seats_rounds_and_decisions_and_the_formats_agree(cli):
    for out, threads in ("d.jsonl", 1), ("d.parquet", 3):
        assert (
            cli("dataset", "--game", "euchre", *QUICK, "--positions", 130, "--threads", threads, "-o", out)[0]
            == 0
        )
    rows = rows_in("d.jsonl")
    assert rows == rows_in("d.parquet") and len({row["seed"] for row in rows}) == 130
    frame = pd.read_parquet("d.parquet")
    assert [cbsim.View.from_dict(row) for _, row in frame.iterrows()] == list(map(cbsim.View.from_dict, rows))
    assert {row["seat"] for row in rows} == {1, 2, 3, 4} and max(row["round"] for row in rows) > 8
    assert {row["decision"] for row in rows} == {"call", "discard", "card"}
    assert len({(*row["hand"], *row["played"], row["turned"]) for row in rows}) == 130
    cli("dataset", "--game", "euchre", *QUICK, "--positions", 40, "--out", "fewer.jsonl")
    assert rows_in("fewer.jsonl") == rows[:40]
    cli(
        "dataset", "--game", "euchre", *QUICK, "--positions", 9, "--decision", "Discard", "--out", "one.jsonl"
    )
    assert [row["decision"] for row in rows_in("one.jsonl")] == ["discard"] * 9


@pytest.mark.parametrize("out", ["d.jsonl", "d.parquet"])
def test_a_stopped_run_goes_on_and_gives_an_unbroken_ones_file(cli, ctrl_c_at, folder, out):
    command = "dataset", *QUICK, "--positions", 70, "--threads", 1
    cli(*command, "--out", f"whole-{out}")
    ctrl_c_at(40)
    status, _, err = cli(*command, "--out", out)
    assert status == 130 and "Repeat the command to go on" in err
    assert rows_in(out.replace(".", ".partial.")) == rows_in(f"whole-{out}")[:40]
    kept = Path(f"{out}.checkpoint").read_bytes()
    for other_flag in "--seed", "--positions":
        status, _, err = cli(*command, other_flag, 2, "--out", out)
        assert status == 2 and "other flags" in err and Path(f"{out}.checkpoint").read_bytes() == kept
    Path(f"{out}.checkpoint").write_bytes(kept[:-10])  # as a kill may leave it
    status, printed, _ = cli(*command, "--out", out)
    assert status == 0 and "32 of them from the last run" in printed
    assert Path(out).read_bytes() == Path(f"whole-{out}").read_bytes()
    assert not Path(f"{out}.checkpoint").exists()


def test_force_drops_another_runs_checkpoint(cli, ctrl_c_at):
    ctrl_c_at(5)
    cli("dataset", *QUICK, "--positions", 40, "--out", "d.jsonl")
    assert cli("dataset", *QUICK, "--positions", 2, "--seed", 2, "--out", "d.jsonl", "--force")[0] == 0
    assert len(rows_in("d.jsonl")) == 2


def test_a_dash_is_standard_output_and_batch_knows_a_dataset(cli):
    done = process("dataset", *QUICK, "--positions", 2, "--out", "-")
    Path("d.jsonl").write_text(done.stdout)
    assert len(rows_in("d.jsonl")) == 2 and "Wrote 2" in done.stderr and not Path("-").exists()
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
def test_bad_input_writes_nothing(cli, folder, arguments, cause):
    status, _, err = cli("dataset", *arguments.split())
    assert status == 2 and cause in err and not list(folder.iterdir())
