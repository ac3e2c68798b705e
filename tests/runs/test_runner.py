"""The runner, on toy jobs: what a stopped run keeps, and what it redoes once something has changed."""

import math
import shutil
import warnings
from functools import partial
from itertools import count, islice
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cbsim
from cbsim.players.roster import bot_file_of
from cbsim.runs.checkpoint import Checkpoint
from cbsim.runs.digests import PACKAGE, package_digests
from cbsim.runs.runner import Job, Series, run_series

BOT = """
from pathlib import Path
{top}

class Bot:
    def act(self, number):
        {inside}
        return int(CALL)
"""
# Each way for a bot to come by its answer: the lines at its top and in `act`, and the file with the 2 in it.
BOTS = {
    "own file": ("CALL = 2", "", "bot.py"),
    "import": ("from helper import CALL", "", "helper.py"),
    "late import": ("", "from parts.calls import CALL", "parts/calls.py"),
    "data": ("CALL = Path(__file__).with_name('call.txt').read_text()", "", "call.txt"),
    "late data": ("", "CALL = Path('common/call.txt').read_text()", "../common/call.txt"),
}
BOT_NAME = "bots/bot.py:Bot"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def series_of(jobs, settings="flags", name="saved"):
    return Series(jobs, float, settings, Checkpoint(Path(name)))


def squares(numbers=range(5), players=lambda number: ()):
    return [Job(number, partial(pow, number, 2), players(number)) for number in numbers]


def stop_after(done, jobs):
    assert len(list(islice(run_series([series_of(jobs)], 1), done))) == done


def resume(jobs, settings="flags"):
    """Run to the end, and return the results, how many were saved ones, and what the user was told."""
    series = series_of(jobs, settings)
    with warnings.catch_warnings(record=True) as told:
        warnings.simplefilter("always")
        results = [result for _, result in run_series([series], 1)]
    return results, series.resumed, " ".join(str(each.message) for each in told)


def write_bot(top, inside="", answer_in="bot.py"):
    """Write a bot that answers 2, and return a function that makes that a 4."""
    file = Path("bots", answer_in)
    Path("bots").mkdir()
    file.parent.mkdir(exist_ok=True)
    file.write_text("CALL = 2" if file.suffix == ".py" else "2")
    Path("bots/bot.py").write_text(BOT.format(top=top, inside=inside))
    return lambda: file.write_text(file.read_text().replace("2", "4"))


def bots_jobs():
    bot = cbsim.player(BOT_NAME)

    def ask(number):
        with bot_file_of(BOT_NAME):  # as the referee does for each move
            return bot.act(number)

    return [Job(number, partial(ask, number), [BOT_NAME]) for number in range(4)]


@given(st.integers(0, 600), st.integers(1, 3), st.integers(1, 4))
def test_a_checkpoint_that_is_cut_anywhere_gives_an_unbroken_runs_results(cut, threads, jobs_at_once):
    Path("saved").unlink(missing_ok=True)
    list(run_series([series_of(squares())], threads, jobs_at_once=jobs_at_once))
    whole = Path("saved").read_bytes()
    left = whole[: whole.index(b"\n") + 1 + cut]
    Path("saved").write_bytes(left)
    assert resume(squares()) == ([0, 1, 4, 9, 16], left.count(b"\n") - 1, "")
    assert Path("saved").read_bytes() == whole


def test_a_saved_job_is_not_run_again_and_keeps_an_infinite_result():
    stop_after(1, [Job("only", lambda: math.inf)])
    assert resume([Job("only", lambda: pytest.fail("it was run again"))]) == ([math.inf], 1, "")


def test_only_a_few_jobs_are_made_ahead():
    numbers = count()
    jobs = (Job(number, partial(abs, number)) for number in numbers)
    assert len(list(islice(run_series([series_of(jobs)], 2, jobs_at_once=3), 30))) == 30
    assert next(numbers) < 60


def test_the_jobs_before_a_break_in_the_input_are_done_and_saved():
    def jobs():
        yield from squares()
        raise cbsim.InputError("cut short")

    with pytest.raises(cbsim.InputError, match="cut short"):
        list(run_series([series_of(jobs())], 2, jobs_at_once=3))
    assert resume(squares())[1] == 5


def test_each_series_resumes_on_its_own():
    list(run_series([series_of(squares([1, 2]), name="a"), series_of(squares([3, 4]), name="b")], 2))
    again = [series_of(squares([1, 2]), "other flags", "a"), series_of(squares([3, 4, 5]), name="b")]
    with pytest.warns(UserWarning, match="2 finished jobs in a will be redone"):
        assert list(run_series(again, 2)) == [(3, 9), (4, 16), (1, 1), (2, 4), (5, 25)]
    assert [series.resumed for series in again] == [0, 2]


def test_saved_results_are_used_up_to_the_first_job_that_differs():
    stop_after(4, squares())
    told = "2 finished jobs in saved will be redone: the input has changed."
    assert resume(squares([0, 1, 7, 3, 4])) == ([0, 1, 49, 9, 16], 2, told)


def test_nothing_is_kept_under_other_settings():
    stop_after(2, squares())
    assert series_of([], "other flags").was_saved_with_other_settings()
    assert not series_of([]).was_saved_with_other_settings()
    _, resumed, told = resume(squares(), "other flags")
    assert resumed == 0 and "done with other settings" in told


@pytest.mark.parametrize("part", ["code", "weights"])
def test_nothing_is_kept_across_an_upgrade(monkeypatch, part):
    stop_after(2, squares())
    monkeypatch.setitem(package_digests(), part, "another")
    assert not series_of([], "other flags").was_saved_with_other_settings()  # no command could resume it
    _, resumed, told = resume(squares())
    assert resumed == 0 and "done by another version of cbsim" in told


def test_the_digests_of_cbsim_see_its_code_and_weights_but_not_its_line_ends(tmp_path, monkeypatch):
    shutil.copy(PACKAGE / "words.py", tmp_path)
    Path("net.npz").write_bytes(b"one")
    monkeypatch.setattr("cbsim.runs.digests.PACKAGE", tmp_path)
    digests = package_digests.__wrapped__
    before = digests()
    Path("words.py").write_bytes(Path("words.py").read_text("utf-8").replace("\n", "\r\n").encode())
    assert digests() == before
    Path("net.npz").write_bytes(b"two")
    assert digests()["weights"] != before["weights"] and digests()["code"] == before["code"]
    Path("words.py").write_text("# changed")
    assert digests()["code"] != before["code"]


def test_a_changed_weights_file_is_redone_from_the_first_job_that_uses_it():
    jobs = squares(players=lambda number: ["mine.npz:offset=1" if number == 2 else "strong"])
    Path("mine.npz").write_text("one")
    stop_after(4, jobs)
    assert resume(jobs)[1:] == (4, "")
    Path("mine.npz").write_text("two")
    assert resume(jobs)[1:] == (2, "3 finished jobs in saved will be redone: mine.npz has changed.")


def test_a_bot_at_an_address_is_never_taken_to_be_unchanged():
    jobs = squares(players=lambda number: ["http://127.0.0.1:1"])  # only its name is used
    stop_after(2, jobs)
    _, resumed, told = resume(jobs)
    assert resumed == 0 and "cannot tell whether the bot at http://127.0.0.1:1 has changed" in told


@pytest.mark.parametrize("way", BOTS)
def test_a_bots_jobs_are_redone_once_any_file_that_it_reads_has_changed(way):
    edit = write_bot(*BOTS[way])
    stop_after(2, bots_jobs())
    assert resume(bots_jobs()) == ([2] * 4, 2, "")
    edit()
    results, _, told = resume(bots_jobs())
    assert results == [4] * 4 and f"{Path(BOTS[way][2]).name} has changed" in told


@pytest.mark.parametrize("way", BOTS)
def test_a_bot_that_is_edited_during_the_run_stops_it(way):
    edit = write_bot(*BOTS[way])
    with pytest.raises(cbsim.InputError, match=f"{Path(BOTS[way][2]).name} was changed during the run"):
        for _ in run_series([series_of(bots_jobs())], 1):
            edit()
    assert resume(bots_jobs())[0] == [4] * 4


def test_a_file_that_a_bot_did_not_load_before_is_a_change():
    write_bot("CALL = max([2, *(int(file.read_text()) for file in Path('bots').glob('*.txt'))])")
    stop_after(2, bots_jobs())
    Path("bots/more.txt").write_text("4")
    results, _, told = resume(bots_jobs())
    assert results == [4] * 4 and "bots/more.txt has changed" in told


def test_a_bots_own_log_is_no_change_even_if_it_is_first_written_in_a_late_job():
    Path("log.txt").write_text("")
    write_bot(
        "CALL = 2", "text = Path('log.txt').read_text(); number and Path('log.txt').write_text(text + '.')"
    )
    stop_after(3, bots_jobs())
    assert resume(bots_jobs()) == ([2] * 4, 3, "")


def test_a_model_that_compiled_code_would_open_is_known_by_its_name():
    write_bot("CALL, MODEL = 2, 'net.onnx'")
    Path("bots/net.onnx").write_text("one")
    stop_after(2, bots_jobs())
    Path("bots/net.onnx").write_text("two")
    assert "bots/net.onnx has changed" in resume(bots_jobs())[2]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("mine", "is not a checkpoint"), ('{"kind": "batch checkpoint", "format": 2}', "Upgrade")],
)
def test_a_file_in_the_way_of_a_checkpoint_is_left_alone(text, cause):
    Path("saved").write_text(text)
    with pytest.raises(cbsim.InputError, match=cause):
        resume(squares())
    assert Path("saved").read_text() == text
