"""Played deals in PBN."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cbsim
from tests.formats.played import HAND, HANDS, SPADES, TAGGED_GAMES, as_pbn, pbn_text, random_record
from tests.helpers import seeds


@settings(max_examples=50)
@given(st.sampled_from(TAGGED_GAMES), seeds, st.integers(0, 3))
def test_a_played_deal_reads_back_however_it_is_laid_out(read_deals, name, seed, dealer):
    record, choices = random_record(name, seed, ["nil=on"] * (name == "spades")), random.Random(seed)
    text = pbn_text(
        as_pbn(record, dealer),
        gap=lambda: choices.choice([" ", "\t", ' ; [Dealer "N"] {\n ', '{\n\n[Deal "N:"]; HA}']),
        inside=lambda: choices.choice(["", " ", "\n"]),
        remark=lambda: choices.choice(["", "", "!?", " =1=", "$3 $25"]),
    )
    (read,), warnings = read_deals("% PBN 2.1\n" + text.replace("\n \n", "\n"))
    assert read.line() == record.line() and not warnings


def test_a_players_cards_are_in_one_column_whoever_leads(read_deals):
    (record,), warnings = read_deals(SPADES, "spades")
    assert " ".join(record.played) == "AH 5H 8H 2H 4H KH TH 3H AC TC 7C 2C" and not warnings
    assert record.players == ("North", "East", "South", "West")


@pytest.mark.parametrize(
    "text",
    [
        SPADES.replace('[Auction "N"]\n', '[Auction "S"]\n- - '),
        SPADES.replace('[Dealer "W"]\n', ""),
        SPADES + "+ - - -\n",
        SPADES + "*\n",
        SPADES.replace(HAND, "SQ9753.HA4.DKQ7.C642"),
        SPADES.replace("H", "h").replace('"N', '"n'),
        f'[Event "##Friday"] [Dealer "W"] [Deal "N:{HANDS}"]\n\n'
        + SPADES.replace('"W"', '"#"').replace(f"N:{HANDS}", "#"),
    ],
    ids=range(7),
)
def test_other_ways_to_write_one_deal(read_deals, text):
    assert [record.line() for record in read_deals(text, "spades")[0]] == [
        read_deals(SPADES, "spades")[0][0].line()
    ]


def test_what_is_assumed_or_passed_over_is_said(read_deals):
    assert "it is read as Call Break" in read_deals(SPADES.partition("[Play")[0])[1]
    (record,), warnings = read_deals(SPADES.replace("HT", "-"), "spades")
    assert len(record.played) == 6 and "a gap in trick 2, so the 5 cards after it" in warnings
    options = '[GameCode "Spades"] [GameOptionsJson "{"gameOverScore":300,"mercyRule":1}"]'
    (record,), warnings = read_deals(options + SPADES)
    assert (
        str(record.game.rules.house) == "standard, nil=on, target=300"
        and "the file's rule 'mercyRule'" in warnings
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SPADES.replace("4 4 3 1", "1NT X AP"), "it is bridge"),
        ('[GameCode "FiveHundred"]' + SPADES, "'FiveHundred', which cbsim does not play"),
        (SPADES.replace("987", "98.H"), "jokers"),
        (SPADES.replace(f"{HAND} ", ""), "it has 3 hands"),
        (SPADES.replace('[Auction "N"]', '[Auction "W"]'), "W calls first"),
        (SPADES.replace('[Play "N"]', '[Play "E"]'), "led by another seat"),
        (SPADES.replace("HT", "^R DA"), "marks a revoke"),
        (SPADES.partition("[Auction")[0], "run cbsim batch"),
        (
            '[GameOptionsJson "{"leadSpades":1}"]' + SPADES.replace("HA H5 H8 H2", "S3 SA S8 S4"),
            "the file's rule 'leadSpades'",
        ),
    ],
    ids=range(9),
)
def test_a_deal_that_cannot_be_reviewed_is_named_and_the_others_are_read(read_deals, text, cause):
    with pytest.raises(cbsim.InputError, match=cause):
        read_deals(text, "spades")
    records, warnings = read_deals(f"{text}\n{SPADES}", "spades")
    assert len(records) == 1 and cause in warnings


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SPADES.replace('"W"', '"Q"'), "the Dealer tag is N, E, S or W"),
        (SPADES.replace('"W"', "W"), "the Dealer tag on line 1 has no value in quotes"),
        (SPADES.replace("HT", "DA"), "line 2: in trick 2 seat 3 played AD holding"),
        (SPADES + "{ to be continued\n\n" + SPADES, "on line 9 is never closed"),
        ('[GameCode "Hearts"]' + SPADES, "a deal of Hearts, not Spades"),
    ],
    ids=range(5),
)
def test_a_fault_is_refused_with_its_place(read_deals, text, cause):
    with pytest.raises(cbsim.InputError, match=cause):
        read_deals(text, "spades")


def test_a_player_who_goes_under_is_judged_on_the_play_alone(read_deals):
    text = """[GameCode "Euchre"] [Dealer "W"] [Deal "N:9.9.9.KA J.J.A.JQ AK.T.T.T Q.AK.KQ."]
        [Undealt "STHQDJC9"] [Auction "N"] Pass ♠ - - [CardsAdded "N:HQDJC9"] [CardsRemoved "N:S9H9D9"]
        [CardsAdded "W:ST"] [CardsRemoved "W:DQ"] [Play "N"] CA CQ CT ST"""
    (record,), warnings = read_deals(text)
    assert set(record.state.dealt[0]) == {"QH", "JD", "9C", "KC", "AC"} and "seat 1 swaps cards" in warnings
    turns = [(turn.state.to_move, str(turn.action)) for turn in record.log.known_turns]
    assert turns[:3] == [(1, "order"), (3, "QD"), (0, "AC")]
