import io
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cbsim.present.document import Document
from cbsim.present.terminal import Terminal


def printed(document, encoding="utf-8", **environment):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in environment.items():
            patch.setenv(name, value)
        patch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding, newline="\n"))
        Terminal().show(document)
        sys.stdout.flush()
        return sys.stdout.buffer.getvalue().decode(encoding)


def test_every_block_but_the_title_and_the_warnings_is_printed_in_order():
    document = Document("Title")
    document.heading("Call 4.")
    document.say("One.", "Two.")
    document.gap()
    document.columns({"Name": ["a", "bbb"], "Score": ["1", "22"]})
    document.items(["A reason."])
    document.bars("Tricks", {"3": 0.6, "10": 0.01})
    document.details("Example").command("cbsim advise")
    document.image("a.png", b"", "A chart")
    document.warn(["Careful."])
    assert printed(document).splitlines() == [
        *("Call 4.", "One.", "Two.", ""),
        *("Name  Score", "a         1", "bbb      22"),
        "- A reason.",
        *("Tricks", " 3  60% " + "█" * 30, "10   1% ▌"),
        *("Example", "cbsim advise", "A chart"),
    ]


def test_a_tone_becomes_a_colour():
    document = Document()
    document.heading("Call 4.", tone="good")
    document.say("But.", tone="caution")
    lines = printed(document, FORCE_COLOR="1", TERM="xterm").splitlines()
    assert lines == ["\x1b[1;32mCall 4.\x1b[0m", "\x1b[33mBut.\x1b[0m"]


@given(
    st.lists(st.sampled_from(["\x1b[2J", "[bold]", ":smile:", "\x07", "\u202e", "a"]), min_size=1, max_size=4)
)
def test_a_users_text_is_neither_markup_nor_an_escape_code(pieces):
    text, document = "".join(pieces), Document()
    document.heading(text)
    document.say(text)
    document.items([text])
    document.command(text)
    document.details(text).table([text], [[text]])
    assert printed(document).count(ascii(text)[1:-1]) == 7


def test_a_narrow_table_wraps_its_headings_and_errors_but_cuts_no_figure():
    document = Document()
    document.columns({"Call": ["4"], "Expected score": ["+3.301 ± 0.002"], "Top the table": ["31%"]})
    lines = printed(document, COLUMNS="22").splitlines()
    assert max(map(len, lines)) <= 22
    assert {"Expected", "+3.301", "±0.002", "31%"} <= set(" ".join(lines).split())


def test_a_terminal_without_unicode_gets_ascii():
    document = Document()
    document.say("♠Q97 ♥A4 scores 3.3 ± 0.1 for é")
    document.bars("Tricks", {"3": 1})
    text = printed(document, "ascii")
    assert text.startswith("S:Q97 H:A4 scores 3.3 +/- 0.1 for \\xe9") and "####" in text


def test_building_a_document_loads_no_renderer():
    script = "import sys, cbsim.present.document, cbsim.present.markdown; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split()
    assert "cbsim.present.document" in loaded and not {"rich", "markdown_it", "matplotlib"} & set(loaded)
