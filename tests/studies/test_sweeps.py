"""Specs that sweep a parameter, a house rule or a part of the position."""

from pathlib import Path

import pytest

import cbsim

COMMON = 'opponents = "basic"\ndeals = 200\n'


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a spec from outside its folder, in which there is also a strategy. Return its table."""
    monkeypatch.chdir(tmp_path)
    Path("lab").mkdir()
    Path("lab/mine.toml").write_text('base = "basic"\n[params]\nx = 0\n[[call]]\nchoose = "x + 1"')

    def table(text):
        Path("lab/spec.toml").write_text(COMMON + text)
        return next(iter(cbsim.experiment("lab/spec.toml", force=True).values()))

    return table


def test_a_parameter_is_swept_and_the_report_compares_its_values(run):
    table = run('players = "mine.toml"\nsweep = { x = [0, 1, 2] }')
    assert table.x.tolist() == [0, 1, 2] and table.mean_call.tolist() == [1, 2, 3]
    assert table["fired call 1"].tolist() == [1, 1, 1]
    assert "call 1: 100%" in Path("lab/spec/report.md").read_text("utf-8")


def test_a_finished_folder_is_recognised_from_anywhere_until_its_strategy_changes(run, monkeypatch):
    table = run('players = "mine.toml"\nsweep = { x = [0, 1] }')
    for here, spec in (".", Path("lab/spec.toml").resolve()), ("lab", "spec.toml"), ("..", "lab/spec.toml"):
        monkeypatch.chdir(here)
        assert next(iter(cbsim.experiment(spec).values())).equals(table)
    Path("lab/mine.toml").write_text('base = "basic"\n[params]\nx = 0\n[[call]]\nchoose = "x + 2"')
    with pytest.raises(cbsim.InputError, match=r"before .*mine.toml was changed"):
        cbsim.experiment(Path("lab/spec.toml").resolve())


def test_a_setting_that_a_player_is_written_with_is_swept(run):
    assert run('players = "basic:call=1"\nsweep = { call = [2, 5] }').mean_call.tolist() == [2, 5]


def test_a_swept_name_does_not_replace_a_result(run):
    table = run('of = "spades > mean"\nsweep = { mean = [-1, 13] }')
    assert table["swept mean"].tolist() == [-1, 13] and table["mean"].tolist() == [1, 0]


@pytest.mark.parametrize(
    ("study", "sweep", "written_out"),
    [
        ('players = "basic"', "min-call = [1, 2]", 'rules = "min-call=2"'),
        ('players = "basic"\nof = "tricks"', "seat = [1, 2]", "position = { seat = 2 }"),
        ('players = "basic"\nof = "tricks"\nwhere = "aces == {}"', "x = [1, 2]", ""),
    ],
)
def test_each_value_gives_what_a_study_of_that_value_does(run, study, sweep, written_out):
    swept = run(f"{study.format('x')}\nsweep = {{ {sweep} }}")
    alone = run(f"{study.format(2)}\n{written_out}")
    figure = "mean" if "mean" in alone else "mean_score"
    assert swept[figure][0] != swept[figure][1] == alone[figure][0]


@pytest.mark.parametrize(
    ("sweep", "cause"),
    [
        ("{ min-cal = [1] }", "Did you mean min-call?"),
        ('{ aces = [1] }\nwhere = "aces > 0"', "aces already has a meaning in where"),
        ("{ x = [] }", "x is empty"),
        ("[1, 2]", "sweep is a table of lists"),
        ('{ x = ["two"] }', "x must be a number"),
        (f"{{ x = {list(range(201))} }}", "at most 200"),
    ],
)
def test_a_bad_sweep_is_refused_before_anything_is_written(run, sweep, cause):
    with pytest.raises(cbsim.InputError, match=cause):
        run(f'players = "mine.toml"\nsweep = {sweep}')
    assert not Path("lab/spec").exists()
