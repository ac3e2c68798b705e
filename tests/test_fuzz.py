"""Damaged positions, files and specs give either a named error or an answer that is right.

Each test must see some inputs accepted and some refused, so a reader that refuses everything fails.
"""

import contextlib
import functools
import io
import json
import tomllib
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import cbsim
from cbsim.advice.request import read_request
from cbsim.formats.deals.files import DealFile
from cbsim.formats.hands.files import read_hand_table
from cbsim.games.registry import GAMES, load_game
from cbsim.rules.actions import play_card
from cbsim.rules.card_notation import read_cards, read_hand
from cbsim.rules.cards import without
from cbsim.rules.position import PART_NAMES
from cbsim.studies.experiments.spec import StudyKeys, TopKeys, read_spec
from tests.formats.played import as_bhoos_log, as_egn, as_pbn, pbn_text, random_record
from tests.helpers import STORED, positions_of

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
    """Give a block that swallows named errors. Of a test's examples, a twentieth must have each outcome."""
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
    assert min(outcomes["answered"], outcomes["refused"]) >= outcomes.total() / 20, outcomes


@functools.cache
def positions(name):
    return [{"hand": hand, **flags} for hand, flags, *_ in positions_of(load_game(name)).values()]


@st.composite
def damaged(draw, fields, names):
    """Return the fields with one or two of them replaced by junk, or changed by a word or an item."""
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


@settings(max_examples=250)
@given(st.sampled_from(list(GAMES)), st.data())
def test_a_damaged_position(answered_or_refused, name, data):
    flags = data.draw(
        damaged(data.draw(st.sampled_from(positions(name))), [*PART_NAMES, "only", "objective"])
    )
    with answered_or_refused():
        request = read_request(game=name, deals=1, me="basic", opponents="basic", threads=1, **flags)
        answer = json.loads(json.dumps(request.evaluate().to_dict(), allow_nan=False))
        pack, options = load_game(name).rules.pack, [each["option"] for each in answer["options"]]
        typed, hand = read_hand(flags["hand"], pack).cards, read_hand(answer["hand"], pack).cards
        assert answer["best"] in options and not without(without(typed, hand), answer.get("played", ()))
        if answer["decision"] == "card":
            assert set(options) <= set(typed)
            assert all(answer["played"].count(card) < pack.copies for card in options)


def only_record(text):
    ((_, record),) = DealFile(Path("deal"), content=text.encode())
    return record


def sound_records(text):
    """Read a file, and check that every deal which it gives could really have been played."""
    records = list(dict(DealFile(Path("deal"), content=text.encode())).values())
    for record in records:
        log, rules = record.log, record.game.rules
        assert all(action in state.legal_actions() for state, action in log.known_turns)
        in_hands = [card for seat in rules.seating.seats for card in log.state.held(seat)]
        assert not without([*in_hands, *log.played], rules.pack.cards)
        assert record.scores == (log.result().scores if log.is_over else None)
        assert only_record(record.line()).line() == record.line()
    return records


def check_cards_are_as_written(record, played, hands):
    pack = record.game.rules.pack
    assert record.played == read_cards(played, "the play", pack)
    for dealt, hand in zip(record.state.dealt, hands, strict=True):
        is_dropped = record.state.turned and not dealt  # a dealer's, whose discard is not known
        assert is_dropped or not without(read_cards(hand, "a hand", pack), (*dealt, record.state.turned))


@functools.cache
def sound_deal(name, seed):
    return random_record(name, seed, ["nil=on"] * (name == "spades"))  # as a PBN file's rules have it


deals_with_play = st.tuples(st.sampled_from(list(GAMES)), st.integers(0, 5)).filter(
    lambda deal: sound_deal(*deal).played
)


@settings(max_examples=100)
@given(deals_with_play, st.data())
def test_two_cards_may_change_places_just_when_the_rules_allow_it(answered_or_refused, deal, data):
    record = sound_deal(*deal)
    cards, size = list(record.played), record.state.play.trick_size
    first = data.draw(st.integers(max(len(cards) - 3 * size, 0), len(cards) - 2))
    second = data.draw(st.sampled_from([first + 1, *range(first + size, len(cards))]))
    cards[first], cards[second] = cards[second], cards[first]
    state = record.log.state_after(len(record.log.actions) - len(cards) + first)
    for action in map(play_card, cards[first:]):
        state = state.apply(action) if state and action in state.legal_actions() else None
    read = None
    with answered_or_refused():
        read = only_record(json.dumps(json.loads(record.line()) | {"played": cards}))
    assert (read and read.scores) == (state and state.result().scores)


@settings(max_examples=50)
@given(deals_with_play, st.lists(st.booleans(), min_size=8, max_size=8))
@example(("pinochle", 1), [0, 0, 0, 1, 0, 0, 0, 0])  # the declarer returns a passed card, unseen
@example(("pinochle", 5), [0, 0, 0, 1, 0, 0, 0, 1])  # the same, where it is the pass that is unseen
@example(("hearts", 0), [1, 0, 0, 0, 1, 1, 1, 1])  # a passed card is listed in two hands
def test_a_whole_play_gives_back_the_hands_and_scores_whatever_else_is_left_out(deal, is_kept):
    record = sound_deal(*deal)
    keys, end = json.loads(record.line()), record.state
    if end.play.required_lead:  # with no hand at all, nothing would show which seat led
        is_kept[0] = is_kept[4] = True
    keys["passed"] = [
        cards * kept for cards, kept in zip(keys.get("passed", [""] * 4), is_kept, strict=False)
    ]
    for seat, kept in enumerate(is_kept[4:]):  # without its pass, a hand is given as it began the play
        hand = end.dealt[seat] if keys["passed"][seat] else end.hand(seat)
        keys["hands"][seat] = " ".join(hand) * kept
    (read,) = sound_records(json.dumps(keys))
    assert read.scores == record.scores and read.state.play.seats == end.play.seats
    assert all(sorted(read.state.hand(seat)) == sorted(end.hand(seat)) for seat in set(end.play.seats))


records = st.sampled_from(sorted(STORED.glob("records-*"))).map(
    lambda path: json.loads(path.read_text().splitlines()[0])
)


@settings(max_examples=150)
@given(records, st.data())
def test_a_damaged_record(answered_or_refused, record, data):
    fields = data.draw(damaged(record, ["turned", "trump", "passed", "direction", "bags"]))
    text = json.dumps(fields, default=str)
    with answered_or_refused():
        (read,) = sound_records(text)
        check_cards_are_as_written(read, *map(json.loads(text).get, ["played", "hands"]))
        assert len(read.state.calls) >= len(fields["calls"]) - 1  # a stuck dealer's bid may be left out


@settings(max_examples=150)
@given(records, st.data())
def test_a_damaged_typed_deal(answered_or_refused, record, data):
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
    lines = {key: str(value) for key, value in lines.items() if value is not None}
    with answered_or_refused():
        (read,) = sound_records("\n".join(f"{key}: {value}" for key, value in lines.items()))
        hands = [lines.get(f"hand {seat}", "") for seat in range(1, 5)]
        check_cards_are_as_written(read, lines.get("played", ""), hands)


@settings(max_examples=100)
@given(st.integers(0, 3), st.data())
def test_a_damaged_bhoos_log(answered_or_refused, dealer, data):
    record = sound_deal("callbreak", 2)
    log = as_bhoos_log(json.loads(record.line()), dealer)
    (deal,) = log["rounds"]
    del deal["actions"][data.draw(st.integers(0, 13)) :]
    part = data.draw(st.sampled_from([deal, deal["cards"], deal["bids"], *deal["actions"][-1:]]))
    part[data.draw(st.sampled_from(sorted(part) if isinstance(part, dict) else range(4)))] = data.draw(junk)
    with answered_or_refused():
        (read,) = sound_records(json.dumps(log, default=str))
        before_last_trick = max(len(deal["actions"]) - 1, 0) * 4
        assert read.played[:before_last_trick] == record.played[:before_last_trick]


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{key}" = {as_toml(item)}' for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_toml, value)) + "]"
    return json.dumps("" if value is None else value, default=str).replace("Infinity", "inf")


SPECS = [
    tomllib.loads(path.read_text("utf-8")) for path in sorted(STORED.parent.parent.glob("reports/*.toml"))
]


@settings(max_examples=80)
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
        read = read_spec(tmp_path / "spec.toml")
        assert all(read.work)
        for study, own in zip(read.studies, spec.get("study") or [{}], strict=True):
            assert study.name == str(own.get("name", study.name))
            deals = own.get("deals", spec.get("deals"))
            assert study.deals == deals or not isinstance(deals, int)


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
    return pbn_text(as_pbn(sound_deal(name, seed), seed % 4))


@settings(max_examples=150)
@given(st.sampled_from(list(GAMES)), st.integers(0, 5), splices(PBN_PIECES))
def test_a_damaged_pbn_file(answered_or_refused, name, seed, changes):
    text, sound = spliced(sound_pbn(name, seed), changes), sound_deal(name, seed)
    with answered_or_refused():
        for read in sound_records(text):
            assert not without(read.played, sound.played)
            assert (
                read.played != sound.played or read.scores in (sound.scores, None) or "Game" in str(changes)
            )
    with contextlib.suppress(cbsim.InputError):
        for row in read_hand_table(io.BytesIO(text.encode())).rows:
            assert row.error or row.cells["hand"] in text.upper()


def parts_of(value):
    if isinstance(value, dict | list) and value:
        yield value
        for item in value.values() if isinstance(value, dict) else value:
            yield from parts_of(item)


EGN_JUNK = st.sampled_from(["R", "L", "B", "Xx", "9h", "As", "Nt", "Order", "Pass", "s", "n", "", 3, 10**30])


@settings(max_examples=150)
@given(st.integers(0, 20), st.booleans(), st.data())
def test_a_damaged_egn_file(answered_or_refused, seed, with_hands, data):
    game = as_egn(sound_deal("euchre", seed), seed % 4, with_hands)
    part = data.draw(st.sampled_from(list(parts_of(game))))
    more = ["discard", "isAlone", "aloneDefender", "winning_score", "loner_lead", "playerCards"]
    key = data.draw(st.sampled_from([*part, *part, *more] if isinstance(part, dict) else range(len(part))))
    part[key] = data.draw(EGN_JUNK | junk)
    with answered_or_refused():
        (read,) = sound_records(json.dumps(game, default=str))
        sound = sound_deal("euchre", seed)
        assert len(without(read.played, sound.played)) <= 1
        if (read.played, read.state.calls, read.state.trump) == (
            sound.played,
            sound.state.calls,
            sound.state.trump,
        ):
            assert read.scores == sound.scores


@settings(max_examples=100)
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
