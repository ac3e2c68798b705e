"""A file of deals as a whole: its format, its game, its size, and the deals that are left out."""

import json
from pathlib import Path

import pytest

from cbsim import InputError
from cbsim.errors import Remedy, Setting
from cbsim.formats.deals.files import DealFile, states_another_game
from tests.formats.played import HAND, TYPED, random_record

SOUND = f"game: spades\ncalls: 3 3 3 3\nhand 1: {HAND}\n"


@pytest.mark.parametrize(
    ("deal", "cause"),
    [
        (SOUND.replace("642", "AKQJ642"), "a hand of 17 cards, so it is a deal for 3 players"),
        (SOUND + "hand 5: AS\n", "a deal for 5 players"),
        (SOUND + "players: Al, Bo, Cy\n", "it needs 4 players"),
        (SOUND.replace(HAND, "Big Joker, AS, KS"), "cbsim does not play with jokers"),
        (SOUND + "AH 5H LJ 2H\n", "cbsim does not play with jokers"),
        (SOUND.replace("spades", "whist"), "it is Bid Whist"),
        (SOUND.replace("spades", "bid whist"), "'bid whist', which cbsim does not play"),
        (SOUND.replace("spades", "skat"), "'skat', which cbsim does not play"),
        ("game: pinochle\ncalls: 50\nhand 1: AATKQ.ATTKJ.AKQQJ.TTKJJ\n", "double-pack Pinochle"),
        ("game: pinochle\ncalls: 50\nhand 1: AAAKQ.ATTKJ.AKQQJ.TTKJJ\n", "double-pack Pinochle"),
    ],
    ids=range(10),
)
def test_a_deal_of_a_variant_that_cbsim_lacks_is_left_out_by_name(read_deals, deal, cause):
    records, warnings = read_deals(f"{deal}---\n{SOUND}")
    assert len(records) == 1 and "the deal from line 1 is left out" in warnings and cause in warnings


@pytest.mark.parametrize(
    ("deal", "cause"),
    [(SOUND.replace("642", "A642"), "14 cards, not 13"), (SOUND.replace("spades", "spdes"), "mean spades")],
    ids=range(2),
)
def test_a_slip_in_typing_stops_the_review(read_deals, deal, cause):
    with pytest.raises(InputError, match=cause):
        read_deals(f"{deal}---\n{SOUND}")


def test_a_file_of_two_games_gives_the_deals_of_either(read_deals):
    text = f"{SOUND}---\n{SOUND.replace('spades', 'callbreak')}"
    (first,), warnings = read_deals(text)
    (second,), _ = read_deals(text, "callbreak")
    assert (first.game.spec.name, second.game.spec.name) == ("spades", "callbreak")
    assert "give --game callbreak" in warnings


@pytest.mark.parametrize("content", [random_record("spades", 1).line(), SOUND], ids=["record", "typed"])
def test_a_markdown_fence_is_named(read_deals, content):
    with pytest.raises(InputError, match="line 2 is a Markdown code fence"):
        read_deals(f"Here it is:\n```json\n{content}```\n")


def test_a_warning_keeps_its_remedy_as_data_through_the_place_and_the_count():
    other = SOUND.replace("spades", "callbreak")
    file = DealFile(Path("deals"), content="---\n".join([SOUND, other, other]).encode())
    assert len(list(file)) == 1
    warning, *others = file.notes.warnings
    assert not others, file.notes.warnings
    assert warning.startswith("the deal from line 5 is left out") and "(2 deals are like this.)" in warning
    (remedy,) = [piece for piece in warning.pieces if isinstance(piece, Remedy)]
    assert remedy.settings == (Setting("game", "callbreak"),)


@pytest.mark.parametrize(
    ("text", "game", "rules", "differs"),
    [
        (SOUND, "spades", None, False),
        (SOUND, "callbreak", None, True),
        (SOUND + "rules: nil", "spades", None, False),
        (SOUND + "rules: nil", "spades", "standard", True),
        (SOUND.replace("game: spades", ""), "spades", "nil", False),
    ],
)
def test_whether_a_file_states_another_game_than_the_one_chosen(text, game, rules, differs):
    assert states_another_game(Path("deals"), text.encode(), game, rules) == differs


@pytest.mark.parametrize("ending", ["", "\0" * 500], ids=["bare", "padded"])
def test_a_file_that_is_cut_short_gives_its_whole_deals(read_deals, ending):
    line = random_record("callbreak", 1).line()
    records, warnings = read_deals(2 * line + line[:300] + ending)
    assert len(records) == 2 and warnings == "the file is cut short after 2 deals, which are whole."


def test_a_file_is_not_held_whole_and_is_read_only_as_far_as_needed(tmp_path, monkeypatch):
    monkeypatch.setattr("cbsim.reading.json_values.LARGEST_VALUE", 20_000)
    (tmp_path / "large").write_text(random_record("callbreak", 1).line() * 700 + "never read")
    assert list(dict(DealFile(tmp_path / "large", only=700))) == [700]
    (tmp_path / "large").write_text(json.dumps({"rounds": [0] * 50_000}, indent=1))
    with pytest.raises(InputError, match="over the limit"):
        list(DealFile(tmp_path / "large"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "has 0 deals"),
        (TYPED.replace("Calls", "Cals"), "line 4: unknown key 'cals'. Did you mean calls"),
        (TYPED.replace("KH AH", "KH 4H"), "the deal from line 3: in trick 1 seat 4 played 4H holding AH"),
        (
            TYPED.replace("QS KS", "JS KS"),
            "JS would be played by seat 4, but that seat already has 13 others",
        ),
        (TYPED.replace("Hand 4", "#"), "no seat's 13 cards are known"),
        (TYPED.replace("Di", "Di, Ed"), "'Asha, Bo, Cy, Di, Ed' names 5"),
        ('{"format": 2}', "Upgrade cbsim"),
        ('{"format": 1}', "it has no 'game'"),
        ('{"format": 1', "not valid JSON"),
        ('{"format": 1, "format": 2}', "the key 'format' is given twice"),
        ("hand,seat\nAH ...,1", "run cbsim batch"),
        ('{"hand": "AH ..."}', "run cbsim batch"),
        ("\x01\n\x14Euchre Game Notation", "Euchre Game Notation in its binary form"),
        ("PK\x03\x04 xl/workbook.xml", "this is a workbook"),
    ],
)
def test_a_bad_file_names_the_place_and_the_cause(read_deals, content, cause):
    with pytest.raises(InputError) as refusal:
        read_deals(content)
    assert cause in str(refusal.value)
