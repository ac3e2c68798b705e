"""Checking a written deal against the rules, and working out what it leaves unsaid."""

import pytest

from cbsim import InputError
from cbsim.errors import Setting
from tests.formats.played import HANDS

EUCHRE = (
    "game: euchre\nturned: 9H\ncalls: H\n{}\nJH TH {} 9C\nJD QH TC TS\nAH 9S QC QS\nKH TD KC KS\nAD QD AC AS"
)
PINOCHLE = "game: pinochle\nhand 4: KQ9.KQ9.KQ9.KQ9\ntrump: H\ncalls: pass pass pass "


@pytest.mark.parametrize("more", ["", "discarded: 9H", "hand 4: 9C TS QS KS AS"])
def test_a_dealer_who_discarded_the_turned_card_is_not_accused_of_a_revoke(read_deals, more):
    with pytest.raises(InputError, match="the dealer cannot have kept the turned card, 9H") as refusal:
        read_deals(EUCHRE.format(more, "9D"))
    assert refusal.value.remedy.settings == (Setting("rules.discard-turned", "on"),)


def test_the_discard_follows_from_the_dealers_hand_as_dealt(read_deals):
    deal = EUCHRE.format("hand 4: 9C TS QS KS AS", "9D").replace("9D 9C", "9D 9H")
    (record,), warnings = read_deals(deal)
    assert record.state.gave[3] == ("9C",) and not warnings


def test_every_house_rule_that_a_play_needs_is_named(read_deals):
    hands = *HANDS.split()[:2], "JT8.QJT87632.A9.", "64..T8654.QJT987"
    text = "calls: 4 3 2 1\n" + "".join(f"hand {seat}: {hand}\n" for seat, hand in enumerate(hands, 1))
    text += "QD 3D AD 5D\nJH 6D AH KH\n"
    with pytest.raises(InputError, match=r"seat 4 played 6D .* add --rule ruff=optional\.$"):
        read_deals(text)
    with pytest.raises(
        InputError, match=r"seat 2 played 3D .* add --rule beat=never --rule ruff=optional\.$"
    ):
        read_deals(text.replace("QD", "7D"))
    with pytest.raises(InputError, match=r"add --rule beat=never --rule ruff=optional --rule max-call=13\.$"):
        read_deals(text.replace("QD", "7D").replace("calls: 4", "calls: 9"))


@pytest.mark.parametrize("said", ["25", "pass"])
def test_a_stuck_pinochle_dealer_may_say_the_lowest_bid_or_pass(read_deals, said):
    assert read_deals(PINOCHLE + said)[0][0].line() == read_deals(PINOCHLE)[0][0].line()


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ("30", "the dealer is stuck, and takes it at 25, not '30'.*add --rule min-bid=30"),
        ("250", "add --rule scale=10"),
        ("25 25", "the auction ends after 4 bids"),
    ],
)
def test_a_stuck_pinochle_dealer_has_no_other_bid(read_deals, said, cause):
    with pytest.raises(InputError, match=cause):
        read_deals(PINOCHLE + said)
