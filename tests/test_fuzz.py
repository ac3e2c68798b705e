"""Damaged positions, files and specs give an answer or a named error."""

import contextlib
import functools
import io
import json
import tomllib
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cbsim
from cbsim.formats.cards import read_hand
from cbsim.formats.deal_files import DealFile
from cbsim.formats.hand_files import read_hand_table
from cbsim.formats.turns import known_turns
from cbsim.games.registry import GAMES, load_game
from cbsim.rules.position import PART_NAMES
from cbsim.studies.batch.run import BatchRun
from cbsim.studies.experiments.spec import StudyKeys, TopKeys, read_spec
from tests.formats.played import as_egn, as_pbn, pbn_text, random_record
from tests.helpers import positions_of

STORED = Path(__file__).parent / "stored"
WORDS = (
    "AS 2C QS JH JD 9H TC KD x ... pass order order-alone H S-alone nil 0 1 3 13 25 26 250 -1 "
    "1e9 none left us=1 2: 4: é"
)
words = st.lists(st.sampled_from(WORDS.split()), max_size=5).map(" ".join)
junk = words | st.sampled_from(
    [None, -1, 4, 1e400, True, [], {}, [[]], [None] * 4, {2: "AS"}, {"us": 1}, b"AS"]
)


@pytest.fixture
def answered_or_refused():
    """Give a block that lets named errors through. Over a test's examples, it must see both outcomes."""
    outcomes = Counter()

    @contextlib.contextmanager
    def block():
        try:
            yield
        except cbsim.InputError:
            outcomes["refused"] += 1
        else:
            outcomes["answered"] += 1

    yield block
    assert min(outcomes["answered"], outcomes["refused"]) >= 5, outcomes


@functools.cache
def positions(name):
    return [{"hand": hand, **flags} for hand, flags, *_ in positions_of(load_game(name)).values()]


@st.composite
def damaged(draw, fields, names):
    """With a field or two replaced, dropped, or changed by a word."""
    fields = dict(fields)
    for _ in range(draw(st.integers(1, 2))):
        name = draw(st.sampled_from(sorted(fields) * 3 + list(names)))
        value = fields.get(name)
        if isinstance(value, list) and value and draw(st.booleans()):
            place = draw(st.integers(0, len(value) - 1))
            fields[name] = [*value[:place], *draw(st.lists(junk, max_size=2)), *value[place + 1 :]]
        elif isinstance(value, str) and draw(st.integers(0, 3)):
            parts = value.replace(",", " ").split()
            place = draw(st.integers(0, len(parts)))
            parts[place : place + draw(st.integers(0, 2))] = draw(
                st.lists(st.sampled_from(parts + WORDS.split()), max_size=2)
            )
            fields[name] = " ".join(parts)
        else:
            fields[name] = draw(junk)
    return fields


@settings(max_examples=700)
@given(st.sampled_from(list(GAMES)), st.data())
def test_a_damaged_position(answered_or_refused, name, data):
    flags = data.draw(
        damaged(data.draw(st.sampled_from(positions(name))), [*PART_NAMES, "only", "objective"])
    )
    with answered_or_refused():
        advice = cbsim.advise(game=name, deals=1, me="basic", opponents="basic", threads=1, **flags)
        assert advice.best in json.dumps(advice.to_dict(), allow_nan=False)


def check_deals(path):
    for record in dict(DealFile(path)).values():
        assert all(action in state.legal_actions() for state, action in known_turns(record))


records = st.sampled_from(sorted(STORED.glob("records-*"))).map(
    lambda path: json.loads(path.read_text().splitlines()[0])
)


@settings(max_examples=400)
@given(records, st.data())
def test_a_damaged_record(answered_or_refused, tmp_path, record, data):
    fields = data.draw(damaged(record, ["turned", "trump", "passed", "direction", "bags"]))
    (tmp_path / "deal").write_text(json.dumps(fields, default=str))
    with answered_or_refused():
        check_deals(tmp_path / "deal")


@settings(max_examples=400)
@given(records, st.data())
def test_a_damaged_typed_deal(answered_or_refused, tmp_path, record, data):
    lines = {
        key: record[key] for key in ("game", "turned", "trump", "direction", "played") if record.get(key)
    }
    lines |= {"calls": " ".join(record["calls"])} if record["calls"] else {}
    for key, by_seat in ("hand", record["hands"]), ("passed", record.get("passed", ())):
        lines |= {
            f"{key} {seat}": cards
            for seat, cards in enumerate(by_seat, 1)
            if cards and data.draw(st.booleans())
        }
    lines = data.draw(damaged(lines, ["turned", "bags", "passed 2", "hand 1", "players", "rules"]))
    (tmp_path / "deal").write_text(
        "\n".join(f"{key}: {value}" for key, value in lines.items() if value is not None)
    )
    with answered_or_refused():
        check_deals(tmp_path / "deal")


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{key}" = {as_toml(item)}' for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_toml, value)) + "]"
    return json.dumps("" if value is None else value, default=str).replace("Infinity", "inf")


SPECS = [
    tomllib.loads(path.read_text("utf-8")) for path in sorted(STORED.parent.parent.glob("reports/*.toml"))
]


@settings(max_examples=300)
@given(st.sampled_from(SPECS), st.data())
def test_a_damaged_spec(answered_or_refused, tmp_path, spec, data):
    part = data.draw(st.sampled_from(["top", "study", "claim"]))
    if part in spec:
        spec = spec | {
            part: [data.draw(damaged(data.draw(st.sampled_from(spec[part])), StudyKeys.__struct_fields__))]
        }
    else:
        spec = data.draw(
            damaged(spec | {"study": spec.get("study", [])[:1], "claim": []}, TopKeys.__struct_fields__)
        )
    (tmp_path / "spec.toml").write_text("\n".join(f"{key} = {as_toml(value)}" for key, value in spec.items()))
    with answered_or_refused():
        assert read_spec(tmp_path / "spec.toml").studies


@pytest.mark.parametrize(
    ("command", "start", "nest"),
    [("review", "", "["), ("review", "", '{"a":'), ("batch", '{"hand":', "["), ("experiment", "a = ", "[")],
)
def test_deep_nesting_is_refused(cli, tmp_path, command, start, nest):
    (tmp_path / "file.toml").write_text(start + nest * 100_000)
    status, _, err = cli(command, tmp_path / "file.toml")
    assert status == 2 and err.count("Error:") == 1


def splices(pieces):
    return st.lists(
        st.tuples(st.integers(0, 3000), st.integers(0, 12), st.sampled_from(pieces)), min_size=1, max_size=3
    )


def spliced(text, changes):
    for place, length, piece in changes:
        text = text[: place % len(text)] + piece + text[place % len(text) + length :]
    return text


PBN_PIECES = [
    *'[]{}";%#:.-*+\\\n',
    "",
    "\n\n",
    " HA ",
    " ^R ",
    " Pass ",
    " 3 ",
    '"#"',
    '[Play "W"]',
    '[Undealt "SA"]',
]
PBN_PIECES += [
    '[CardsPassed "N:S:HA"]',
    '[CardsRemoved "W:S9"]',
    '[CardsAdded "N:"]',
    '[GameOptionsJson "[]"]',
    '[GameOptionsJson "{"minBid":4,"gameOverScore":3,"variation":{}}"]',
    '[GameScores "S:8 -3 8 -3"]',
    '[GameScores "W:1e9 x"]',
]


@functools.cache
def sound_pbn(name, seed):
    return pbn_text(as_pbn(random_record(name, seed), seed % 4))


@settings(max_examples=600)
@given(st.sampled_from(list(GAMES)), st.integers(0, 5), splices(PBN_PIECES))
def test_a_damaged_pbn_file(answered_or_refused, tmp_path, name, seed, changes):
    data = spliced(sound_pbn(name, seed), changes).encode()
    (tmp_path / "deal").write_bytes(data)
    with answered_or_refused():
        check_deals(tmp_path / "deal")
    with contextlib.suppress(cbsim.InputError):
        run = BatchRun(
            read_hand_table(io.BytesIO(data)), False, 1, None, deals=1, me="basic", opponents="basic"
        )
        assert all(row.get("best") or row["error"] for (row,) in run.rows())


def parts_of(value):
    if isinstance(value, dict | list) and value:
        yield value
        for item in value.values() if isinstance(value, dict) else value:
            yield from parts_of(item)


EGN_JUNK = st.sampled_from(["R", "L", "B", "Xx", "9h", "As", "Nt", "Order", "Pass", "s", "n", "", 3, 10**30])


@settings(max_examples=500)
@given(st.integers(0, 20), st.booleans(), st.data())
def test_a_damaged_egn_file(answered_or_refused, tmp_path, seed, with_hands, data):
    game = as_egn(random_record("euchre", seed), seed % 4, with_hands)
    part = data.draw(st.sampled_from(list(parts_of(game))))
    more = ["discard", "isAlone", "aloneDefender", "winning_score", "loner_lead", "playerCards"]
    key = data.draw(st.sampled_from([*part, *part, *more] if isinstance(part, dict) else range(len(part))))
    part[key] = data.draw(EGN_JUNK | junk)
    (tmp_path / "deal").write_text(json.dumps(game, default=str))
    with answered_or_refused():
        check_deals(tmp_path / "deal")


@settings(max_examples=200)
@given(
    st.lists(
        st.sampled_from(
            ["ace", "ten", "10", "small", "of", "and", "the", "hearts", "club", "KD", ",", ".", ":"]
        ),
        max_size=8,
    )
)
def test_any_words_are_a_hand_or_a_named_error(answered_or_refused, words):
    with answered_or_refused():
        ranks = sum(word in ("ace", "ten", "10", "small", "KD") for word in words)
        assert len(read_hand(" ".join(words))) == ranks
