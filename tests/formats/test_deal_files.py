import json

import pytest

from cbsim import InputError
from cbsim.formats.deal_files import DealFile
from cbsim.games.registry import GAMES
from tests.formats.played import random_record

HANDS = "Q9753.A4.KQ7.642", "AK2.K95.J32.AK53", "JT8.QJT8.A98.QJT", "64.7632.T654.987"
SOUND = f"game: spades\ncalls: 3 3 3 3\nhand 1: {HANDS[0]}\n"
PINOCHLE = "game: pinochle\nhand 4: KQ9.KQ9.KQ9.KQ9\ntrump: H\ncalls: pass pass pass "


@pytest.mark.parametrize(
    ("deal", "cause"),
    [
        (SOUND.replace("642", "AKQJ642"), "a hand of 17 cards, so it is a deal for 3 players"),
        (SOUND + "hand 5: AS\n", "a deal for 5 players"),
        (SOUND + "players: Al, Bo, Cy\n", "it needs 4 players"),
        (SOUND.replace(HANDS[0], "Big Joker, AS, KS"), "cbsim does not play with jokers"),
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


@pytest.mark.parametrize("mark", ["#", "//"])
def test_records_may_follow_a_comment(read_deals, mark):
    line = random_record("spades", 1).line()
    assert read_deals(f"{mark} Friday\n\n{line}")[0][0].line() == line


def test_whole_numbers_may_have_been_saved_with_a_point(read_deals):
    line = random_record("spades", 1).line()
    assert read_deals(json.loads(line, parse_int=float))[0][0].line() == line


def test_bags_that_are_not_given_follow_from_the_totals(read_deals):
    (typed,), _ = read_deals(SOUND + "totals: 448 302")
    keys = json.loads(typed.line())
    assert keys.pop("bags") == [8, 2, 8, 2] and read_deals(keys)[0][0].line() == typed.line()
    with pytest.raises(InputError, match="Give those too, as in bags: 1,0"):
        read_deals(SOUND + "totals: 448 302\nrules: bag-penalty=25")


def test_a_name_is_one_player_however_its_accent_was_typed(read_deals):
    assert read_deals(SOUND + "players: Rene\u0301, B, C, D\0")[0][0].players == ("Ren\xe9", "B", "C", "D")


@pytest.mark.parametrize("name", GAMES)
def test_scores_that_do_not_follow_from_the_play_are_warned_of(read_deals, name):
    record = random_record(name, 3)
    keys = json.loads(record.line())
    assert not read_deals(keys)[1]
    (read,), warnings = read_deals(keys | {"scores": [77, 0, 77, 0]})
    assert read.scores == record.scores and "states scores of 77, 0, 77 and 0, but its play gives" in warnings


def test_scores_are_not_checked_under_other_rules_than_the_records(tmp_path):
    record = random_record("callbreak", 3)
    (tmp_path / "deal").write_text(record.line())
    file = DealFile(tmp_path / "deal", rule=["miss=shortfall"])
    assert dict(file)[1].scores != record.scores and not file.notes.warnings


def test_every_house_rule_that_a_play_needs_is_named(read_deals):
    hands = *HANDS[:2], "JT8.QJT87632.A9.", "64..T8654.QJT987"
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
