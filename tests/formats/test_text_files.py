import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cbsim
from cbsim.formats.text_files import text_of as pieces_of
from cbsim.formats.text_files import with_sample
from tests.helpers import EVERY_CARD

TEXT = "name,hand\nRené,Q9753.A4.KQ7.642\nZoë,AKQ2.A54.AK7.642\n"


def text_of(data):
    return "".join(pieces_of(with_sample(io.BytesIO(data))))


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
    monkeypatch.setattr("cbsim.formats.text_files.SAMPLE_OF_FILE", 64)
    text = "#" * shift + "hand\nA♠ K♠ Q♠ ...\n" * 20
    assert text_of(text.encode()) == text


def test_a_file_that_changes_its_encoding_is_refused(monkeypatch):
    monkeypatch.setattr("cbsim.formats.text_files.SAMPLE_OF_FILE", 64)
    with pytest.raises(cbsim.InputError, match="Save all of it as UTF-8"):
        text_of(TEXT.encode() * 3 + TEXT.encode("cp1252"))
