import numpy as np
import pytest

from cbsim.games.named_policies import BUILT_IN_POLICIES
from cbsim.games.registry import load_game
from cbsim.kernel.dealing import new_recipe
from cbsim.rules.card_notation import read_hand
from cbsim.rules.cards import FULL_PACK
from tests.helpers import EVERY_CARD, played_deals


@pytest.mark.parametrize("policy", BUILT_IN_POLICIES)
def test_a_seat_takes_the_tricks_that_its_cards_are_worth(policy):
    """The top five spades take five tricks however they are played, and a hand with none takes few."""
    best, worst = (FULL_PACK.mask_of(read_hand(hand).cards) for hand in ("AKQJT...", ".5432.5432.65432"))
    recipe = new_recipe(13, (0, best, worst, 0))
    tricks = played_deals(load_game(), [policy] * 4, 4000, recipe=recipe).tricks
    assert (tricks.sum(axis=1) == 13).all()
    assert tricks[:, 1].min() == 5 and tricks[:, 2].mean() < 0.1


def test_each_seat_is_played_by_its_own_policy():
    for seat in range(4):
        names = ["strong" if other == seat else "random" for other in range(4)]
        mean_tricks = played_deals(load_game(), names, 8000).tricks.mean(axis=0)
        assert mean_tricks[seat] > np.delete(mean_tricks, seat).max() + 0.2


def test_random_play_is_uniform_over_the_legal_cards():
    hand = EVERY_CARD[::4]
    deals = played_deals(
        load_game(), ["random"] * 4, 26_000, recipe=new_recipe(13, (FULL_PACK.mask_of(hand), 0, 0, 0))
    )
    codes, counts = np.unique(deals.played[:, 0], return_counts=True)
    assert {FULL_PACK.card_of(code) for code in codes.tolist()} == set(hand)
    assert counts == pytest.approx(2000, abs=4 * 43)
