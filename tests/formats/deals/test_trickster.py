"""The options and match totals that Trickster Cards adds to PBN."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cbsim
from cbsim.formats.deals.records import Record
from cbsim.formats.deals.trickster import read_options
from cbsim.formats.notation.standing import read_standing
from tests.formats.played import as_pbn, pbn_text, random_record
from tests.helpers import seeds

HANDS = "Q9753.A4.KQ7.642 AK2.K95.J32.AK53 JT8.QJT8.A98.QJT 64.7632.T654.987"
SPADES = f'[GameCode "Spades"] [Dealer "W"] [Deal "N:{HANDS}"] [Auction "N"] 4 4 3 1\n'


@pytest.mark.parametrize(
    ("game", "options", "rules"),
    [
        ("Spades", {"minBid": 4, "tenForTwoHundred": True}, "nil=on min-bid=4 ten-for-200=on"),
        ("Spades", {"tenBagsPenalty": False, "nilOrZero": 1}, "nil=off bag-penalty=0"),
        ("Spades", {"leadSpades": 2, "failBidScoring": 1}, "nil=on spade-lead=any"),
        ("Spades", {"isPartnership": False, "nilPoints": 50}, "nil=on partners=off nil-value=50"),
        ("Euchre", {"defendAlone": True, "isPartnership": True}, "defend-alone=on"),
        ("Hearts", {"jackOfDiamonds": True, "gameOverScore": 50}, "jack=on target=50"),
        ("Pinochle", {"passCount": 4, "marriageOrBetter": True}, "pass-cards=4 marriage=on"),
        ("Pinochle", {"minBid": 200}, "scale=10 min-bid=200"),
        ("Pinochle", {"gameOverScore": 1500}, "scale=10 target=1500"),
    ],
    ids=range(9),
)
def test_an_option_becomes_its_house_rule(game, options, rules):
    stated = dict(rule.split("=") for rule in rules.split())
    assert read_options(game, json.dumps(options)) == (stated, ())


def test_an_option_or_a_value_that_cbsim_lacks_is_named():
    options = {"passCount": 2, "min20InMeld": True, "hookRule": True, "noChat": True, "minBid": [1]}
    assert read_options("Pinochle", json.dumps(options)) == (
        {},
        ("passCount", "min20InMeld", "hookRule", "minBid"),
    )


@pytest.mark.parametrize(
    ("game", "options", "cause"),
    [
        ("Spades", {"variation": 3}, "Spades with jokers"),
        ("Euchre", {"variation": 1}, "Bid Euchre"),
        ("Pinochle", {"doubleDeck": True}, "double-pack Pinochle"),
        ("Hearts", {"players": 3}, "other than four players"),
        ("Whist", {}, "Bid Whist"),
    ],
    ids=range(5),
)
def test_a_variant_that_cbsim_lacks_is_left_out_by_name(read_deals, batch, game, options, cause):
    text = f'[GameOptionsJson "{json.dumps(options)}"]\n{SPADES.replace("Spades", game)}\n{SPADES}'
    records, warnings = read_deals(text)
    assert len(records) == 1 and cause in warnings
    assert cause in batch(text, "--deals", 1)[1][0]["error"]


def test_a_spade_lead_is_refused_with_the_rule_that_allows_it(read_deals):
    text = SPADES + '[Play "N"] S9 SA ST S6'
    with pytest.raises(cbsim.InputError, match="add --rule spade-lead=any"):
        read_deals(text)
    (record,), warnings = read_deals('[GameOptionsJson "{"leadSpades":2}"]' + text)
    assert record.played[0] == "9S" and not warnings


def test_an_unfinished_deal_has_the_files_totals_and_their_bags(read_deals, batch):
    text = '[GameScores "E:302 448 302 448"]' + SPADES
    standing = read_deals(text)[0][0].state.standing
    assert (standing.totals, standing.bags) == ((448, 302) * 2, (8, 2) * 2)
    row = batch(text)[1][0]
    (clean,) = batch(f"hand,seat,scores\n{row['hand']},1,448 302", "--game", "spades", "--rules", "nil")[1]
    assert row["scores"] == "448 302" and row["expected_score"] == clean["expected_score"]


@settings(max_examples=25)
@given(st.sampled_from(["spades", "euchre", "hearts"]), seeds, st.integers(0, 3), st.data())
def test_a_finished_deals_scores_are_taken_off_the_files_totals(read_deals, name, seed, dealer, data):
    record = random_record(name, seed, ["nil=on"] * (name == "spades"))
    rules = record.game.rules
    totals = st.integers(26 if name == "hearts" else 1, rules.match.target - 1)
    sides = 2 if rules.trick_rules.partners else 4
    standing = read_standing(rules, data.draw(st.lists(totals, min_size=sides, max_size=sides)), None, None)
    log = replace(record.log, start=replace(record.log.start, standing=standing))
    record = Record(record.game, record.players, log)
    after = " ".join(str(total + score) for total, score in zip(standing.totals, record.scores, strict=True))
    tags = [("GameScores", f"{'NESW'[(dealer + 1) % 4]}:{after}", []), *as_pbn(record, dealer)]
    (read,), warnings = read_deals(pbn_text(tags))
    assert read.line() == record.line() and not warnings


def test_totals_that_cannot_be_used_are_warned_of(read_deals):
    (record,), warnings = read_deals('[GameScores "N:900 0 900 0"]' + SPADES)
    assert not record.state.standing.in_match and "totals are not used: a score has reached 500" in warnings


def test_a_dealer_who_discards_the_turned_card_shows_that_the_rules_allow_it(read_deals):
    text = """[GameCode "Euchre"] [Dealer "W"] [Deal "N:9.9.9.KA J.J.A.JQ AK.T.T.T Q.AK.KQ."] [Undealt "ST"]
        [Auction "N"] Pass ♠ [CardsAdded "W:ST"] [CardsRemoved "W:ST"] [Play "N"] CA CQ CT SQ"""
    (record,), warnings = read_deals(text)
    assert (
        record.state.gave[3] == ("TS",) and record.game.rules.house.is_on("discard-turned") and not warnings
    )


@pytest.mark.parametrize("said", ["", "25", "Pass"])
def test_a_stuck_pinochle_dealers_first_choice_is_the_trump(read_deals, batch, said):
    text = '[GameCode "Pinochle"] [Dealer "W"] [Deal "W:KQ9.KQ9.KQ9.KQ9 - - -"] [Contract "25♥"]'
    text += f'[Auction "N"] Pass Pass Pass {said}'
    assert read_deals(text)[0][0].state.trump == "H"
    (row,) = batch(text, "--deals", 4)[1]
    assert row["chosen"] == "H" and row["best"] in "SHDC" and row["loss"]


def test_a_hyphen_holds_the_place_of_a_pinochle_player_who_has_passed(read_deals):
    text = '[GameCode "Pinochle"] [Dealer "W"] [Deal "W:KQ9.KQ9.KQ9.KQ9 - - -"] [Auction "N"]\n'
    (record,), _ = read_deals(text + "25 Pass Pass 26\n27 - - Pass")
    assert " ".join(map(str, record.state.calls)) == "25 pass pass 26 27 pass"
