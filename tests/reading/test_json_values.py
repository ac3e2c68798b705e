"""JSON as a stream of values."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cbsim.errors import InputError
from cbsim.reading.json_values import CutShort, json_values

values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=5,
)
objects = st.lists(st.dictionaries(st.text(max_size=3), values, max_size=3), min_size=1, max_size=4)


def pieces(text, size):
    return [text[start : start + size] for start in range(0, len(text), size)]


@given(objects, st.sampled_from([None, 1]), st.booleans(), st.integers(1, 30))
def test_values_read_alike_however_they_are_laid_out_and_cut_up(monkeypatch, written, indent, as_array, size):
    monkeypatch.setattr("cbsim.reading.json_values.LEAST_READ", 1)  # or one read would take it all
    text = (
        json.dumps(written, indent=indent)
        if as_array
        else "\n".join(json.dumps(each, indent=indent) for each in written)
    )
    assert [value for _, value in json_values(pieces(text, size))] == written


@given(objects, st.sampled_from([None, 1]), st.data())
def test_an_array_that_is_cut_anywhere_gives_its_whole_items_and_says_so(written, indent, data):
    text, read = json.dumps(written, indent=indent), []
    with pytest.raises(CutShort):
        read.extend(
            value
            for _, value in json_values(text[: data.draw(st.integers(1, len(text) - 1))].splitlines(True))
        )
    assert read == written[: len(read)]


def test_a_long_value_is_decoded_only_a_few_times(monkeypatch):
    tries, decode = [], json.JSONDecoder.raw_decode
    monkeypatch.setattr(json.JSONDecoder, "raw_decode", lambda *args: tries.append(1) or decode(*args))
    text = json.dumps({"numbers": list(range(50_000))}, indent=1)
    assert len(list(json_values(text.splitlines(True)))) == 1 and len(tries) < 25


def test_a_line_that_is_cut_anywhere_is_named_if_a_whole_one_follows():
    line = json.dumps({"rules": {"nil": "on"}, "round": 12, "totals": [1.5, None]}) + "\n"
    for cut in range(1, len(line) - 1):
        with pytest.raises(InputError, match="line 2") as refusal:
            list(json_values([line, line[:cut] + "\n", line]))
        assert not isinstance(refusal.value, CutShort)
