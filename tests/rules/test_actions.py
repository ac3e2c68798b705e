import itertools

import pytest

from cbsim.rules.actions import (
    NIL,
    PASS,
    Action,
    ActionKind,
    bid_of,
    give_cards,
    name_trump,
    names_of,
    play_card,
    ways_to_give,
)
from cbsim.rules.cards import SUITS
from tests.helpers import EVERY_CARD


@pytest.mark.parametrize(
    ("action", "name", "id"),
    [
        (play_card("AS"), "AS", 0),
        (play_card("2C"), "2C", 51),
        (PASS, "pass", 52),
        (NIL, "nil", 53),
        (Action(ActionKind.ORDER), "order", 54),
        (Action(ActionKind.ORDER, alone=True), "order-alone", 55),
        (name_trump("S"), "S", 56),
        (name_trump("C", alone=True), "C-alone", 63),
        (bid_of(0), "0", 128),
        (bid_of(250), "250", 378),
        (give_cards(["AS"]), "AS", 4097),
        (give_cards(["AS", "KS", "2C"]), "AS KS 2C", 4096 + 1 + 2 * 52 + 52 * 52**2),
    ],
    ids=str,
)
def test_names_and_ids_never_change(action, name, id):
    assert (str(action), action.id) == (name, id)


def test_no_two_actions_share_an_id():
    gifts = [
        cards for number in range(4) for cards in itertools.combinations_with_replacement(EVERY_CARD, number)
    ]
    actions = [
        *map(play_card, EVERY_CARD),
        PASS,
        NIL,
        *(Action(ActionKind.ORDER, alone=alone) for alone in (False, True)),
        *(name_trump(suit, alone) for suit in SUITS for alone in (False, True)),
        *map(bid_of, range(1000)),
        *map(give_cards, gifts),
    ]
    assert len({action.id for action in actions}) == len(actions)


def test_the_order_of_cards_given_does_not_change_the_id():
    assert give_cards(["2C", "AS"]).id == give_cards(["AS", "2C"]).id


def test_two_copies_of_a_card_give_one_action():
    assert names_of(ways_to_give(["AS", "AS", "KS"], 2)) == ("AS AS", "AS KS")
