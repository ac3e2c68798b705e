import errno
import os
import signal
import stat

import pytest

from cbsim import InputError
from cbsim.plumbing.saving import NotReplaced, OutputFile, reserve_output, write_atomically
from cbsim.plumbing.signals import uninterrupted

posix_only = pytest.mark.skipif(
    os.name == "nt", reason="Windows has no modes, and keeps links from most users"
)


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out.csv").write_text("old")
    return tmp_path / "out.csv"


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@posix_only
@pytest.mark.parametrize("mode", [0o600, 0o666])
def test_a_link_and_a_mode_are_kept_and_the_draft_is_as_private(out, tmp_path, mode):
    out.chmod(mode)
    (link := tmp_path / "link.csv").symlink_to(out)
    with OutputFile(link).saving() as file:
        file.write(b"new")
        assert stat.S_IMODE((tmp_path / "out.partial.csv").stat().st_mode) == mode
    assert link.is_symlink() and out.read_text() == "new" and stat.S_IMODE(out.stat().st_mode) == mode


def test_a_file_with_two_names_keeps_both(out, tmp_path):
    (tmp_path / "twin.csv").hardlink_to(out)
    write_atomically(out, "new")
    assert contents(tmp_path) == {"out.csv": "new", "twin.csv": "new"}


def test_results_that_cannot_take_their_name_are_kept_under_another(out, tmp_path, locked):
    locked.add(out.name)
    with pytest.raises(NotReplaced) as caught:
        write_atomically(out, "new")
    assert contents(tmp_path) == {"out.csv": "old", "out.partial.csv": "new"}
    assert str(caught.value.kept) in caught.value.__notes__[0]


def test_a_file_that_is_edited_during_the_run_is_not_replaced(out, tmp_path):
    with pytest.raises(NotReplaced, match="changed during the run"), OutputFile(out).saving() as file:
        file.write(b"new")
        out.write_text("edited")
    assert contents(tmp_path) == {"out.csv": "edited", "out.partial.csv": "new"}


def test_a_full_disk_leaves_the_old_file_and_only_whole_writes(out, tmp_path, room_on_disk):
    room_on_disk(2)
    with pytest.raises(OSError, match="No space"):
        write_atomically(out, "new")
    assert contents(tmp_path) == {"out.csv": "old"}
    room_on_disk(6)
    with pytest.raises(OSError, match="No space"), OutputFile(out).saving() as file:
        file.write(b"one\n")
        file.write(b"two\n")
    assert contents(tmp_path) == {"out.csv": "old", "out.partial.csv": "one\n"}


def test_only_drafts_that_hold_nothing_more_are_cleared(out, tmp_path):
    (tmp_path / "out.partial.csv").write_bytes(b"one\nmy note\n")
    (tmp_path / "out.partial-2.csv").write_bytes(b"one\n")
    write_atomically(out, "one\ntwo\n")
    assert contents(tmp_path) == {"out.csv": "one\ntwo\n", "out.partial.csv": "one\nmy note\n"}


def test_a_name_that_cannot_be_written_is_refused_before_the_work(out, tmp_path, monkeypatch):
    for path, cause in (
        (tmp_path / ("x" * 250 + ".csv"), "cannot write"),
        (tmp_path / "no/o.csv", "no folder"),
    ):
        with pytest.raises(InputError, match=cause), reserve_output(path):
            pass

    def held_open(path, *_):
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch, pytest.raises(InputError, match="another program has it open"):
        patch.setattr(type(out), "open", held_open)
        with reserve_output(out, replace=True):
            pass
    with reserve_output(out, replace=True):
        pass
    assert contents(tmp_path) == {"out.csv": "old"}


def test_a_name_is_one_runs_until_it_ends(out, tmp_path):
    with reserve_output(out, replace=True):
        for name in out, tmp_path / ".." / tmp_path.name / out.name:
            with pytest.raises(InputError, match="another run is writing"), reserve_output(name, True):
                pass
    with reserve_output(out, replace=True) as file:
        file.write("new")
    assert contents(tmp_path) == {"out.csv": "new"}


@posix_only
def test_a_disk_that_has_no_locks_is_still_written_to(out, tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", refuse)
    with reserve_output(out, replace=True) as file:
        file.write("new")
    assert contents(tmp_path) == {"out.csv": "new"}


def test_a_draft_and_another_runs_output_never_share_a_name(out, tmp_path):
    draft = tmp_path / "out.partial.csv"
    with (
        OutputFile(out).saving(),
        pytest.raises(InputError, match="another run"),
        reserve_output(draft, True),
    ):
        pass
    with reserve_output(draft) as other, other.saving(in_place_if_new=True) as file:
        file.write(b"one\n")
        write_atomically(out, "one\ntwo\n")
    assert contents(tmp_path) == {"out.csv": "one\ntwo\n", "out.partial.csv": "one\n"}


def test_a_file_that_turns_up_before_the_first_row_is_not_replaced(tmp_path):
    with pytest.raises(NotReplaced), reserve_output(tmp_path / "new.csv") as output:
        output.path.write_text("mine")
        with output.saving(in_place_if_new=True) as file:
            file.write(b"rows")
    assert contents(tmp_path) == {"new.csv": "mine", "new.partial.csv": "rows"}


def test_ctrl_c_waits_for_a_block_that_must_be_finished():
    done = []
    with pytest.raises(KeyboardInterrupt), uninterrupted():
        signal.raise_signal(signal.SIGINT)
        done.append(True)
    assert done
