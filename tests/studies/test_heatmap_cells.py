"""The hands that are dealt for each cell of a heat map."""

import pytest

from cbsim.games.registry import load_game
from cbsim.studies.kinds.callbreak.heatmap import HEATMAP_AXES, cell_recipe
from tests.helpers import dealt_hands, played_deals


@pytest.mark.parametrize(
    ("axis", "value", "count"),
    [
        ("queens", 3, lambda hand: sum(card[0] == "Q" for card in hand)),
        ("honours", 7, lambda hand: sum(card[0] in "AKQJ" for card in hand)),
        ("top-spades", 2, lambda hand: len({"AS", "KS", "QS", "JS"} & set(hand))),
        ("clubs", 5, lambda hand: sum(card[1] == "C" for card in hand)),
        ("longest", 6, lambda hand: max(sum(card[1] == suit for card in hand) for suit in "HDC")),
        ("voids", 1, lambda hand: len(set("HDC") - {card[1] for card in hand})),
        ("singletons", 2, lambda hand: [sum(card[1] == suit for card in hand) for suit in "HDC"].count(1)),
    ],
)
def test_a_heat_maps_cell_deals_just_its_hands(axis, value, count):
    game, (recipe, _) = load_game(), cell_recipe({axis: value, "spades": 3}, 13)
    hands = [deal[0] for deal in dealt_hands(game, played_deals(game, ["random"] * 4, 64, recipe=recipe))]
    assert set(map(count, hands)) == {value}
    assert sum(cell_recipe({axis: each}, 13)[1] for each in HEATMAP_AXES[axis].values) > 0.99
