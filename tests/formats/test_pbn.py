import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cbsim
from cbsim.formats.reading.pbn import pbn_games
from tests.formats.played import as_pbn, pbn_text, random_record
from tests.helpers import seeds

HAND = "Q9753.A4.KQ7.642"
HANDS = f"{HAND} AK2.K95.J32.AK53 JT8.QJT8.A98.QJT 64.7632.T654.987"
SPADES = f'[Dealer "W"]\n[Deal "N:{HANDS}"]\n[Auction "N"]\n4 4 3 1\n'
SPADES += '[Play "N"]\nHA H5 H8 H2\nH4 HK HT H3\nC2 CA CT C7\n'
TAGGED_GAMES = "callbreak", "spades", "hearts", "whist", "ohhell", "euchre"


def tags_in(text):
    games = pbn_games(enumerate(text.splitlines(True), 1))
    return [{name: game.value(name) for name in game.tags} for game in games]


@pytest.mark.parametrize(
    ("text", "games"),
    [
        ('% [A "0"]\n{ [A "1"] ;\n\n% } [A "2"] ; [B "3"] {\n[B "{4;}"]', [{"a": "2", "b": "{4;}"}]),
        ('[\nA\n"1"\n][B"2"]', [{"a": "1", "b": "2"}]),
        (r'[A "say \"hi\" \\"] [B "C:\"]', [{"a": 'say "hi" \\', "b": "C:\\"}]),
        (
            '[A "{"on":true}"]\n[B "no bracket"\n[C "wrapped\nby mail"]',
            [{"a": '{"on":true}', "b": "no bracket", "c": "wrapped by mail"}],
        ),
        ('[A "1"] [A "2"]\n \t\n[B "?"]', [{"a": "1"}, {"b": ""}]),
        ('[Dealer "N"] [Deal "1"] [Dealer "E"] [Board "7"]', [{"dealer": "N", "deal": "1", "board": "7"}]),
        (
            '[Dealer "N"] [Deal "1"] [Dealer "E"] [Deal "2"]',
            [{"dealer": "N", "deal": "1"}, {"dealer": "E", "deal": "2"}],
        ),
        ('[A "1"]\n\n[B "2"]\n\n[A "#"] [C "#"]', [{"a": "1"}, {"b": "2"}, {"a": "1", "c": ""}]),
        (
            '[A "##1"]\n\n[B ""]\n\n[A "#"]\n\n[B ""]',
            [{"a": "1"}, {"a": "1", "b": ""}, {"a": "1"}, {"b": ""}],
        ),
        ('[A "1"]\n\n[A "##"]\n\n[B ""]', [{"a": "1"}, {"a": "1"}, {"a": "1", "b": ""}]),
        ('[Table "x;y"]\n1 "a [B ; {"\n[C "2"]', [{"table": "x;y", "c": "2"}]),
    ],
    ids=range(11),
)
def test_the_syntax(text, games):
    assert tags_in(text) == games


@settings(max_examples=150)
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


def test_a_batch_takes_each_hand_at_its_first_decision(batch):
    status, rows, err = batch(SPADES, "--game", "spades")
    clean = batch(f"hand,seat,calls,chosen\n{HANDS.split()[2]},3,4 4,3", "--game", "spades")[1]
    assert status == 0 and "4 chosen bids cost" in err and rows[2].items() >= clean[0].items()
    rows = batch(SPADES.replace("4 4 3 1", "4 4 +"), "--game", "spades")[1]
    assert [(row["calls"], row["chosen"]) for row in rows] == [("", "4"), ("4", "4"), ("4 4", ""), ("", "")]


@pytest.mark.parametrize("name", TAGGED_GAMES)
def test_a_batch_answers_every_game_and_reads_its_own_output(batch, tmp_path, name):
    text = pbn_text(as_pbn(random_record(name, 5)))
    status, rows, _ = batch(text, "--deals", 8, "--out", tmp_path / "out.csv")
    _, rows, _ = batch((tmp_path / "out.csv").read_bytes(), "--deals", 8)
    can_decide = rows[:1] if name == "whist" else rows  # where the first decision is a lead
    assert len(rows) == 4 and all(row["best"] == row["input_best"] != "" for row in can_decide)
    assert status == 0 or name == "whist"


@pytest.mark.parametrize("auction", ["1NT Pass 3NT AP", "Pass Pass Pass Pass"])
def test_a_bridge_auction_is_passed_over(batch, auction):
    bridge = SPADES.replace('[Auction "N"]\n4 4 3 1', f'[Auction "W"]\n{auction}')
    assert batch(bridge) == batch(SPADES.partition("[Auction")[0])


def test_a_batch_takes_rules_from_flags_before_the_file_as_a_review_does(batch):
    def scores(text, *flags):
        status, rows, _ = batch(text, *flags)
        return status, [row["expected_score"] for row in rows]

    tagged = '[GameCode "spades"]' + SPADES
    with_nil, without = (
        scores(SPADES, "--game", "spades", "--rules", rules) for rules in ("nil", "standard")
    )
    assert scores(tagged) == scores(tagged, "--rules", "nil") == with_nil != without
    assert scores(tagged, "--rules", "standard") == scores(tagged, "--rule", "nil=off") == without
    assert "'500', which cbsim does not play" in batch('[GameCode "500"]' + SPADES)[2]


def test_a_batch_makes_up_no_pass(batch):
    deal = f'[Deal "N:{HAND} - - -"]'
    right = batch(deal, "--game", "hearts", "--direction", "right")[1][0]["expected_score"]
    assert batch(f'[GameCode "Hearts"] {deal}', "--direction", "right")[1][0]["expected_score"] == right
    assert batch(f'[Direction "right"] {deal}', "--game", "hearts")[1][0]["expected_score"] == right


def test_a_dealer_does_not_reach_across_a_blank_line_in_silence(batch):
    _, rows, err = batch(f'[Dealer "W"]\n\n[Deal "N:{HAND} - - -"]')
    assert rows[0]["seat"] == "" and "line 1: this game shows no cards" in err
