import contextlib
import json
import os
import re
import subprocess
import sys

import pytest

from tests.helpers import COMMAND, HAND


def test_the_answer_reads_from_position_to_decision_to_evidence(cli):
    status, out, err = cli("advise", *HAND.split(), "--deals", "5k", "--seat", "dealer", "--full")
    lines = [line for line in out.splitlines() if line]
    assert (status, err) == (0, "")
    assert lines[:2] == ["♠Q9753 ♥A4 ♦KQ7 ♣642, seat 4", "Call 4."]
    assert "█" in out and "Your tricks by suit" in out
    assert "rules standard" in lines[-2] and "seed 1" in lines[-2] and "40,000 playouts" in lines[-1]


def test_json(cli):
    answer = json.loads(cli("advise", "AH 4H KD QD 7D ...", "--deals", "1e3", "--json")[1])
    assert {"format", "game", "decision", "objective", "seed", "playouts", "best", "too_close"} < set(answer)
    assert answer["best"] == answer["options"][0]["option"]
    assert len(answer["options"][0]["tricks"]) == 14


def test_one_deal_gets_a_warning_and_no_false_precision(cli):
    status, out, err = cli("advise", HAND, "--deals", "1")
    assert status == 0 and "± ?" in out and "fewer than 100 deals" in err
    assert json.loads(cli("advise", HAND, "--deals", "1", "--json")[1])["options"][0]["stderr"] is None


def test_the_preset_may_come_from_the_environment(cli, monkeypatch):
    monkeypatch.setenv("CBSIM_RULES", "call-bridge")
    assert (
        "rules call-bridge, ruff=always" in cli("advise", HAND, "--deals", "100", "--rule", "ruff=always")[1]
    )


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ([HAND[3:]], "12 cards, not 13"),
        ([HAND, "AS"], "14 cards, not 13"),
        ([HAND, "AS", "..."], "14 cards, not 13"),
        (["AH AH ..."], "AH is given 2 times"),
        (["AH\nZZ ..."], "not a card"),
        (["xxxxxxxxx.AK.A.A"], "9 x in spades"),
        ([HAND, "--rules", "bhos"], "Did you mean bhoos"),
        ([HAND, "--rule", "min-call=9"], "no call is legal"),
        (["AKQJT987654.2.2.", "--rules", "app"], "11 spades"),
        ([".AKQJ.AKQJ.AKQJ2", "--rule", "redeal=no-spade"], "no spade"),
        (["Txxx.xxx.xxx.xxx", "--rules", "app"], "no A, K, Q or J"),
        ([HAND, "--deals", "0"], "from 1 to 10,000,000,000"),
        ([HAND, "--deals", "1e11"], "from 1 to 10,000,000,000"),
        ([HAND, "--threads", "0"], "threads must be"),
        ([HAND, "--seat", "5"], "a seat is"),
        ([HAND, "--only", "9"], "not a legal call"),
        ([HAND, "--me", "basik"], "Did you mean basic"),
        ([HAND, "--game", "poker"], "unknown game"),
        ([HAND, "--deal", "5"], "No such option"),
        ([], "Missing argument"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(cli, args, cause):
    status, out, err = cli("advise", *args)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert err.startswith("Error: ") and cause in err


def test_plain_advice_loads_no_library_that_it_does_not_use():
    script = "import sys, cbsim.cli; cbsim.cli.run(sys.argv[1:]); print(*sys.modules)"
    printed = subprocess.check_output(
        [sys.executable, "-c", script, "advise", HAND, "--deals", "100", "--json"], text=True
    )
    answer, loaded = printed.splitlines()
    assert json.loads(answer)["best"] and "numba" in loaded.split()
    assert not {"msgspec", "rich", "pandas", "matplotlib", "chardet", "filelock"} & set(loaded.split())


def test_a_closed_pipe_is_quiet():
    run = subprocess.Popen(
        [*COMMAND, "advise", HAND, "--deals", "1k"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    run.stdout.close()
    assert b"Error" not in run.stderr.read()
    assert run.wait() == 0


def on_a_terminal(*args):
    """Return what a command prints on a terminal, less any progress bar, which a slow machine would add."""
    pty = pytest.importorskip("pty")
    reader, terminal = pty.openpty()
    run = subprocess.Popen(
        [*COMMAND, *args], stdout=terminal, stderr=subprocess.DEVNULL, env=os.environ | {"TERM": "xterm"}
    )
    os.close(terminal)
    written = b""
    with contextlib.suppress(OSError):  # which is how Linux says that the other end has closed
        while chunk := os.read(reader, 4096):
            written += chunk
    os.close(reader)
    assert run.wait() == 0
    return written.decode()


def test_a_terminal_gets_a_first_answer_that_the_last_replaces(cli):
    args = "advise", HAND, "--deals", "40k"
    drafts, _, last = on_a_terminal(*args).rpartition("\x1b[2K")  # which erases a line
    assert re.search(r"Call 4\..*Refining: 10% done", drafts, re.DOTALL)

    def words(text):
        return re.sub(r"\x1b\[[\d;?]*[a-zA-Z]|in [\d.]+ s", "", text).split()

    assert words(last) == words(cli(*args)[1])


def test_json_on_a_terminal_has_no_draft_before_it(cli, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert json.loads(cli("advise", HAND, "--deals", "10k", "--json")[1])["best"] == "4"


def test_ctrl_c_prints_the_answer_so_far(cli, ctrl_c_at):
    ctrl_c_at(1)
    status, out, err = cli("advise", HAND, "--deals", "1000M")
    assert status == 130 and "Call 4." in out and "stopped after" in err


def test_tricks_are_shown_by_suit_and_the_json_keeps_the_cards(cli):
    question = "advise", "AKQ2.AK3.KQ4.J32", "--seat", 1, "--deals", 3000
    out, answer = cli(*question, "--full")[1], json.loads(cli(*question, "--json")[1])
    best = answer["options"][0]
    assert (
        f"Your tricks by suit: ♠ {best['suit_tricks']['S']:.1f}  ♥" in out and "chance of winning" not in out
    )
    assert len(out.splitlines()) <= 40
    for suit, tricks in best["suit_tricks"].items():
        by_card = [chance for card, chance in answer["card_wins"].items() if card[1] == suit]
        assert tricks == pytest.approx(sum(by_card))
