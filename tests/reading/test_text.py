"""Decoding a file, whatever its encoding and line ends."""

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cbsim
from cbsim.cli.asking import read_line
from cbsim.errors import InputError
from cbsim.reading.text import read_toml, with_sample
from cbsim.reading.text import text_of as pieces_of
from tests.helpers import EVERY_CARD

TEXT = "name,hand\nRené,Q9753.A4.KQ7.642\nZoë,AKQ2.A54.AK7.642\n"


def text_of(data, note=lambda text: None):
    return "".join(pieces_of(with_sample(io.BytesIO(data)), note=note))


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_reads_alike_however_it_was_saved(encoding, line_end):
    assert text_of(TEXT.replace("\n", line_end).encode(encoding)) == TEXT


@given(
    st.lists(
        st.tuples(st.sampled_from(["Bo", "René", "राम"]), st.permutations(EVERY_CARD)), min_size=1, max_size=3
    )
)
def test_hands_in_utf_8_are_not_taken_for_anything_else(rows):
    symbols = str.maketrans("SHDC", "♠♥♦♣")
    text = "".join(f"{name},{' '.join(cards[:13]).translate(symbols)}\n" for name, cards in rows)
    assert text_of(text.encode()) == text


@pytest.mark.parametrize("shift", range(3))
def test_a_sample_may_end_inside_a_character(monkeypatch, shift):
    monkeypatch.setattr("cbsim.reading.text.SAMPLE_OF_FILE", 64)
    text = "#" * shift + "hand\nA♠ K♠ Q♠ ...\n" * 20
    assert text_of(text.encode()) == text


def test_a_file_that_changes_its_encoding_is_refused(monkeypatch):
    monkeypatch.setattr("cbsim.reading.text.SAMPLE_OF_FILE", 64)
    with pytest.raises(cbsim.InputError, match="Save all of it as UTF-8"):
        text_of(TEXT.encode() * 3 + TEXT.encode("cp1252"))


@given(st.text("₹→≥✓é’😀", min_size=1, max_size=2), st.sampled_from(["{}", "{}100\n", "3{}4"]))
def test_one_sign_in_a_small_file_is_read_as_utf_8(sign, cell):
    text = "hand,note\nAK2.K54.J876.952," + cell.format(sign)
    assert text_of(text.encode()) == text


@pytest.mark.parametrize("start", ["ab\n", "~{ab~} +AGE-\n", "\x1b[31mEve\n", "calls: 3 3 3 3\f\n"])
def test_utf_8_may_first_show_itself_long_after_the_sample(monkeypatch, start):
    monkeypatch.setattr("cbsim.reading.text.SAMPLE_OF_FILE", 512)
    text = start + "calls: 3 3 3 3\n" * 50 + TEXT
    assert text_of(text.encode()) == text


@pytest.mark.parametrize(
    ("data", "is_noted"),
    [("name\nИван\n".encode("cp1251"), True), (TEXT.encode("cp1252"), True), (TEXT.encode("utf-16"), False)],
    ids=range(3),
)
def test_a_guess_at_a_code_page_is_not_made_in_silence(data, is_noted):
    notes = []
    text_of(data, notes.append)
    assert ["read as Windows-1252" in note for note in notes] == [True] * is_noted


def test_moves_that_were_saved_as_utf_16_are_read_from_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("A♠\r\n3\r\n".encode("utf-16")), "cp1252"))
    assert [read_line("Move"), read_line("Move")] == ["A♠", "3"]


def test_a_no_break_space_in_toml_is_named(tmp_path):
    (tmp_path / "spec.toml").write_text("deals =\N{NO-BREAK SPACE}100\n", "utf-8")
    with pytest.raises(InputError, match=r"line 1.*no-break space"):
        read_toml(tmp_path / "spec.toml", 1 << 20)
