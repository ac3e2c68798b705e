"""Deals that a person typed."""

import json

import pytest

from cbsim import InputError
from cbsim.formats.deals.typed import typed_deals
from tests.formats.played import HAND, HANDS, TYPED

SOUND = f"game: spades\ncalls: 3 3 3 3\nhand 1: {HAND}\n"


def test_keys_cards_and_numbered_tricks_are_read_as_people_type_them(read_deals):
    first, second = read_deals(TYPED + "---" + TYPED.replace(" ", "\xa0"))[0]
    assert first.line() == second.line() and first.players == ("Asha", "Bo", "Cy", "Di")
    assert " ".join(map(str, first.log.actions)) == "3 2 3 8 5H 9H KH AH QS KS AS 2S"
    assert [seat for seat in range(4) if first.log.knows_hand(seat)] == [3]


def test_a_seat_cannot_be_given_two_hands_under_two_names(read_deals):
    with pytest.raises(InputError, match="two lines for hand 4"):
        read_deals(TYPED.replace("Hand 4", f"hand dealer: {HANDS.split()[1]}\nhand 4"))


@pytest.mark.parametrize(
    ("line", "last"),
    [
        ("A, B, C, Table #2", "Table #2"),
        ("A B C Table #2 # on Friday", "Table #2"),
        ("A; B; C; C#", "C#"),
        ("A,\xa0B,\xa0C,\xa0Table\xa0#2", "Table #2"),
        ("A, B, C, #tag", "#tag"),
        ("A, B, C, D #as usual", "D"),
    ],
)
def test_a_hash_within_a_name_is_no_comment(read_deals, line, last):
    (record,), _ = read_deals(TYPED.replace("Asha, Bo, Cy, Di", line).replace("KH AH", "KH AH #1 of 13"))
    assert record.players == ("A", "B", "C", last)


def test_a_typed_deal_that_never_ends_is_refused_without_reading_on():
    lines = enumerate(["5H 9H KH AH"] * 200_000, 1)
    with pytest.raises(InputError, match="far too many cards"):
        list(typed_deals(lines))
    assert next(lines)[0] < 200


def test_bags_that_are_not_given_follow_from_the_totals(read_deals):
    (typed,), _ = read_deals(SOUND + "totals: 448 302")
    keys = json.loads(typed.line())
    assert keys.pop("bags") == [8, 2, 8, 2] and read_deals(keys)[0][0].line() == typed.line()
    with pytest.raises(InputError, match="Give those too, as in bags: 1,0"):
        read_deals(SOUND + "totals: 448 302\nrules: bag-penalty=25")


def test_a_name_is_one_player_however_its_accent_was_typed(read_deals):
    assert read_deals(SOUND + "players: Rene\u0301, B, C, D\0")[0][0].players == ("Ren\xe9", "B", "C", "D")
