import json
import os
import shutil
import warnings
from functools import partial
from pathlib import Path

import pandas as pd
import pytest

import cbsim
from cbsim.studies.experiments.claims import with_verdicts
from cbsim.studies.experiments.manifest import new_manifest, read_manifest, refuse_other_results
from cbsim.studies.experiments.spec import read_spec
from cbsim.studies.experiments.tables import csv_of, stored_tables
from tests.helpers import STORED

REPORTS = Path(__file__).parents[2] / "reports"
SPEC = """
title = "<script>alert(1)</script> $x_ | *bold*"
players = ["basic", "basic:offset=1"]
opponents = "basic"
rules = ["standard", "call-bridge ruff=always", { beat = "never" }]
seats = ["all", 1]
deals = 500

[[claim]]
says = "Call one more."
where = { player = "basic:offset=1", rules = "standard", seat = "all" }
column = "gain"
above = 0
"""


@pytest.fixture
def spec(tmp_path, monkeypatch):
    """A spec of three jobs. Its table is taken to be too long to chart, since drawing takes most of a run."""
    monkeypatch.setattr("cbsim.studies.kinds.sections._MOST_ROWS_CHARTED", 0)
    (tmp_path / "spec.toml").write_text(SPEC)
    return tmp_path / "spec.toml"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_folder_has_tables_a_manifest_and_escaped_reports(tmp_path):
    (spec := tmp_path / "spec.toml").write_text(SPEC)
    tables = cbsim.experiment(spec)
    files, results = contents(spec.with_suffix("")), tables["results"]
    assert set(files) == {
        "manifest.json",
        "tables.json",
        "results.csv",
        "claims.csv",
        "results.png",
        "report.md",
        "report.html",
    }
    assert len(results) == 12 and tables["claims"].verdict.tolist() == ["does not hold"]
    arena = cbsim.arena(["basic:offset=1", *["basic"] * 3], deals=500).players[0]
    assert (results.margin[2], results.margin_stderr[2]) == pytest.approx((arena.margin, arena.margin_stderr))
    manifest = json.loads(files["manifest.json"])
    assert (manifest["format"], manifest["seed"], manifest["package_version"]) == (1, 1, cbsim.__version__)
    assert b"<script" not in files["report.html"] + files["report.md"] and rb"\*bold\*" in files["report.md"]
    assert (
        b'src="data:image/png' in files["report.html"]
        and b"http" not in files["report.html"].split(b"data:")[0]
    )
    cbsim.experiment(spec, progress=lambda done, total: pytest.fail("a finished experiment was run again"))
    assert contents(spec.with_suffix("")) == files


@pytest.mark.parametrize(("room", "jobs_left"), [(0, 3), (8_000, 2), (17_000, 0)])
def test_after_a_full_disk_it_resumes_to_the_same_files(cli, spec, tmp_path, room_on_disk, room, jobs_left):
    cbsim.experiment(spec, out=tmp_path / "unbroken", threads=1)
    room_on_disk(room)
    status, _, err = cli("experiment", spec)
    assert status == 1 and "No space left" in err
    room_on_disk()
    steps = []
    cbsim.experiment(spec, progress=lambda done, total: steps.append(done))
    assert len(steps) == jobs_left
    assert contents(spec.with_suffix("")) == contents(tmp_path / "unbroken")


def test_other_results_are_never_silently_replaced(cli, spec, tmp_path):
    assert cli("experiment", spec, "--deals", 100)[0] == 0
    before = contents(spec.with_suffix(""))
    assert "differ in their seed" in cli("experiment", spec, "--deals", 100, "--seed", 2)[2]
    assert "not this experiment's" in cli("experiment", spec, "--out", tmp_path)[2]
    assert contents(spec.with_suffix("")) == before
    assert cli("experiment", spec, "--deals", 100, "--seed", 2, "--force")[0] == 0
    assert contents(spec.with_suffix(""))["results.csv"] != before["results.csv"]


def test_an_edited_file_outlives_every_rerun(cli, spec):
    folder, run = spec.with_suffix(""), partial(cli, "experiment", spec, "--deals", 100)
    run()
    (folder / "report.md").write_text("My conclusions")
    before = contents(folder)
    status, _, err = run()
    assert status == 0 and "report.md may have been edited" in err and contents(folder) == before

    spec.write_text(SPEC.replace("Call one more.", "Be bold."))
    assert "report.new.md" in run()[2] and "report.new.md" in contents(folder)
    files = contents(folder)
    assert files["report.md"] == b"My conclusions" and b"Be bold" in files["report.new.md"]
    assert b"Be bold" in files["report.html"]

    assert "kept as report.edited.md" in run("--seed", 2, "--force")[2]
    files = contents(folder)
    assert files["report.edited.md"] == b"My conclusions" and b"seed 2" in files["report.md"]
    assert [name for name in files if ".edited" in name] == ["report.edited.md"]


def test_force_keeps_what_a_damaged_manifest_cannot_vouch_for(cli, spec):
    folder = spec.with_suffix("")
    cli("experiment", spec, "--deals", 100)
    (folder / "report.md").write_text("My conclusions")
    (folder / "manifest.json").write_text("{")
    assert cli("experiment", spec, "--deals", 100, "--force")[0] == 0
    assert (folder / "report.edited.md").read_text() == "My conclusions"


@pytest.mark.parametrize("name", ["manifest.json", "tables.json"])
def test_force_keeps_a_users_file_that_has_one_of_the_folders_own_names(cli, spec, tmp_path, name):
    mine = json.dumps({"format": 1, "files": ["spec.toml"]})
    (tmp_path / name).write_text(mine)
    assert cli("experiment", spec, "--deals", 100, "--out", tmp_path, "--force")[0] == 0
    assert (tmp_path / name.replace(".", ".edited.")).read_text() == mine and spec.exists()


@pytest.mark.parametrize("name", [".parts", ".parts/results.checkpoint", ".parts/thesis/one.txt"])
def test_a_users_own_parts_are_neither_used_nor_deleted(cli, spec, ctrl_c_at, name):
    mine = spec.with_suffix("") / name
    mine.parent.mkdir(parents=True)
    mine.write_text("[]")
    ctrl_c_at(2)
    for flags, status in ((), 130), ((), 0), (("--force",), 0):
        assert cli("experiment", spec, "--deals", 100, *flags)[0] == status and mine.read_text() == "[]"
    assert len(pd.read_csv(spec.with_suffix("") / "results.csv")) == 12
    assert [path.name for path in spec.with_suffix("").glob(".*")] == [".parts"]


def test_a_stopped_run_goes_on_even_with_force(cli, spec, ctrl_c_at):
    ctrl_c_at(2)
    status, _, err = cli("experiment", spec, "--force")
    assert status == 130 and "Repeat the command to go on" in err
    for first_step in 3, 1:  # a run that is finished is made again
        steps = []
        cbsim.experiment(spec, force=True, progress=lambda done, total, steps=steps: steps.append(done))
        assert steps[0] == first_step


def test_each_finished_job_is_flushed_to_the_disk(spec, monkeypatch):
    synced, sizes, saved = [], [], spec.with_suffix("") / ".parts/results.checkpoint"
    monkeypatch.setattr("os.fsync", lambda file: synced.append(os.fstat(file).st_size))
    cbsim.experiment(spec, deals=100, progress=lambda done, total: sizes.append(saved.stat().st_size))
    assert len(sizes) == 3 and set(sizes) <= set(synced)


def test_a_table_that_a_spreadsheet_holds_open_loses_no_job(cli, spec, locked):
    locked.add("results.csv")
    status, _, err = cli("experiment", spec, "--deals", 100)
    assert status == 1 and "results.partial.csv" in err and err.count("\n") == 1
    locked.clear()
    cbsim.experiment(spec, deals=100, progress=lambda done, total: pytest.fail("a job was run again"))
    assert not list(spec.with_suffix("").glob("*partial*"))


@pytest.mark.parametrize(
    ("file", "change"), [("profile-1.json", None), ("weights-1.npz", "weights-2-callbreak.npz")]
)
def test_finished_results_are_not_passed_off_as_those_of_a_changed_player(spec, monkeypatch, file, change):
    monkeypatch.chdir(spec.parent)
    shutil.copy(STORED / file, file)
    spec.write_text(f'players = "{file}"\ndeals = 10')
    assert cbsim.experiment(spec)["results"].equals(cbsim.experiment(spec)["results"])
    Path(file).write_bytes(
        (STORED / change).read_bytes() if change else Path(file).read_bytes().replace(b"0.5", b"0.4")
    )
    with pytest.raises(cbsim.InputError, match=f"from before {file} was changed"):
        cbsim.experiment(spec)


def test_a_title_in_another_script_gets_a_font_or_one_plain_warning(cli, tmp_path):
    spec = tmp_path / "spec.toml"
    spec.write_text('[[study]]\ntitle = "कलब्रेक ♠ ℊ"\nplayers = "basic"\ndeals = 10', encoding="utf-8")
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph")
        status, _, err = cli("experiment", spec)
    # matplotlib's own fonts have the last two, though its usual one lacks the last.
    assert status == 0 and "♠" not in err and "ℊ" not in err
    assert not err or (err.startswith("Warning: no font was found for") and err.count("\n") == 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('playres = ["basic"]', "Did you mean players"),
        ("[[study]]\ndeels = 5", "study 1: unknown key 'deels'. Did you mean deals"),
        ('players = ["mybot.py:Bot"]', "there is no file mybot.py"),
        ('players = "strong-1"', "strong-1 has been removed. Use strong"),
        ("players = []", "players is empty"),
        ("seats = []", "seats is empty"),
        ('kind = "hands"', "needs some"),
        ('kind = "heatmap"', "two different expressions"),
        ('kind = "order-up"', "is for Euchre, not Call Break"),
        ('hands = "AH ..."\nposition = 3', "position is a table"),
        ('[[study]]\nname = "a"\n[[study]]\nname = "a"', "study 2: the name a is taken"),
        ('hands = ["AH"]', "1 card, not 13"),
        ('by = ["spades", "acse"]', "Did you mean aces"),
        ('kind = "tricks"\nseats = 1', "no use for seats"),
        ('kind = "tricks"\nplayers = ["basic", "strong"]', "one value of players"),
        ('name = "../up"', "names its files"),
        ("study = 3", r"\[\[study\]\]"),
        ("format = 2", "Upgrade"),
        ("deals = ", "not valid TOML"),
        ('deals = "1e10"', "more than 200 jobs"),
        ('[[claim]]\nsays = "x"', "a claim needs"),
        (SPEC.replace('"gain"', '"gian"'), "unknown column 'gian'. Did you mean gain"),
        (SPEC.replace("{ player =", "{ playr ="), "unknown column 'playr'. Did you mean player"),
        (SPEC.replace('rules = "standard"', 'rules = "standrad"'), "unknown rules 'standrad'"),
        (SPEC.replace(', seat = "all" }', " }"), "must pick one row of results, but picks 2"),
    ],
)
def test_a_bad_spec_is_refused_before_anything_is_written(spec, monkeypatch, text, cause):
    monkeypatch.setattr("cbsim.studies.experiments.spec.MOST_JOBS", 200)
    spec.write_text(text)
    with pytest.raises(cbsim.InputError, match=cause):
        cbsim.experiment(spec)
    assert not spec.with_suffix("").exists()


@pytest.mark.parametrize("path", sorted(REPORTS.glob("*.toml")), ids=lambda path: path.stem)
def test_every_report_is_of_its_spec(path):
    """The folder must hold the studies that its spec asks for, and the claims must find their rows."""
    spec, folder = read_spec(path), path.with_suffix("")
    found = read_manifest(folder)
    refuse_other_results(folder, found, new_manifest(spec))
    tables = with_verdicts(spec.claims, stored_tables(folder, found.study_names))
    assert {name: csv_of(table) for name, table in tables.items()} == {
        file.stem: file.read_bytes().replace(b"\r\n", b"\n") for file in folder.glob("*.csv")
    }


def test_the_top_of_a_spec_gives_defaults_to_the_studies_that_have_a_use_for_them(spec):
    spec.write_text(
        'title = "All"\nseats = [1, 2]\ndeals = 7\n[[study]]\n[[study]]\nhands = "AH ..."\nseats = 3\n'
        '[[study]]\nkind = "tricks"\ndeals = 9'
    )
    arena, hands, tricks = read_spec(spec).studies
    assert (arena.name, arena.kind, arena.title, arena.seats, arena.deals) == (
        "study-1",
        "arena",
        "",
        (0, 1),
        7,
    )
    assert (hands.kind, hands.seats, tricks.deals) == ("hands", (2,), 9)


def test_force_keeps_the_jobs_of_an_unchanged_study_and_deletes_those_of_one_that_has_gone(
    cli, spec, ctrl_c_at
):
    studies = [
        f'[[study]]\nname = "{name}"\nplayers = "basic"\nopponents = "basic"\ndeals = 10\n' for name in "abcd"
    ]
    spec.write_text("".join(studies))
    ctrl_c_at(3)
    cli("experiment", spec, "--threads", 1)
    spec.write_text(studies[0].replace("10", "20") + studies[1] + studies[3])
    steps = []
    with pytest.warns(
        UserWarning, match="a.checkpoint will be redone: the work was done with other settings"
    ):
        cbsim.experiment(spec, force=True, progress=lambda done, total: steps.append(done))
    assert steps == [2, 3] and not (spec.with_suffix("") / ".parts").exists()


def test_jobs_are_redone_if_a_game_from_outside_the_package_has_other_weights(
    cli, spec, ctrl_c_at, monkeypatch
):
    spec.write_text('opponents = "basic"\nrules = ["standard", "overtrick=0"]\ndeals = 10')
    ctrl_c_at(1)
    cli("experiment", spec)
    monkeypatch.setattr("cbsim.policy.weights.Weights.digest", property(lambda weights: "another"))
    assert "results.checkpoint will be redone" in cli("experiment", spec)[2]


def test_a_random_seed_is_kept_for_the_same_folder(spec):
    first, again = (cbsim.experiment(spec, deals=100, seed="random")["results"] for _ in range(2))
    assert first.margin.tolist() == again.margin.tolist()


BOT = """
import cbsim
from pathlib import Path
class Bot:
    def __init__(self):
        self.basic = cbsim.player("basic")
    def act(self, view):
        print(Path("thought.txt").read_text())
        return self.basic.act(view)
"""


def test_a_users_class_and_search_are_seated_beside_policies(cli, spec, monkeypatch):
    monkeypatch.chdir(spec.parent)
    Path("bot.py").write_text(BOT)
    Path("thought.txt").write_text("thinking")
    monkeypatch.setattr("cbsim.studies.kinds.arena._DEALS_IN_AN_OUTSIDE_JOB", 1)
    Path("spec.toml").write_text(
        'players = ["basic", "bot.py:Bot", "search:playouts=100,opponents=basic"]\n'
        'opponents = "basic"\ndeals = 2'
    )
    status, out, err = cli("experiment", "spec.toml", "--json")
    assert status == 0, err
    basic, bot, search = json.loads(out)["tables"]["results"]
    assert bot == basic | {"player": "bot.py:Bot"} and search["margin"] == search["gain"] != 0
    assert cli("experiment", "spec.toml", "--json")[1:] == (out, "")
    Path("thought.txt").write_text("changed")  # the bot read it only once the jobs were running
    status, _, err = cli("experiment", "spec.toml")
    assert status == 2 and "from before thought.txt was changed" in err


@pytest.mark.parametrize(
    ("spec", "status", "cause"),
    [
        ('players = "bot.py:Bot"\nhands = "AKxxx.Ax.xxx.xxx"', 2, "A study of kind arena can seat it"),
        ('opponents = "search"\nby = "aces,kings"', 2, "can use only a policy"),
        ('players = "none.py:Bot"', 2, "there is no file none.py"),
        ('opponents = "basic,bot.py:Bot,basic"', 1, "bot.py:Bot chose an illegal call, 'no'"),
    ],
)
def test_a_bot_that_cannot_be_seated_or_that_fails_is_named(cli, tmp_path, monkeypatch, spec, status, cause):
    monkeypatch.chdir(tmp_path)
    Path("bot.py").write_text("class Bot:\n def act(self, view): return 'no'")
    Path("spec.toml").write_text(spec)
    found, _, err = cli("experiment", "spec.toml")
    assert found == status and cause in err
