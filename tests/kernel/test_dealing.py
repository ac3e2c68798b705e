import numpy as np
import pytest

from cbsim.games.dealer import draw_deals
from cbsim.games.kernel_states import random_states
from cbsim.games.registry import load_game
from cbsim.kernel.dealing import new_recipe
from cbsim.kernel.simd.rng import rng_stream
from cbsim.positions.question import question_of
from cbsim.rules.card_notation import read_hand
from cbsim.rules.cards import FULL_PACK
from cbsim.rules.position import new_position
from tests.helpers import EVERY_CARD, assert_chance, dealt_suits

DEALS = 200_000


def holdings(recipe, number=DEALS, **rules):
    """As [seat, suit, deal]."""
    deals = draw_deals(load_game(rules=rules), recipe, 0, number, rng_stream("dealing"))
    return dealt_suits(deals)


def recipe_for(hand):
    return question_of(load_game(), new_position(load_game().rules, read_hand(hand))).recipe


@pytest.fixture(scope="module")
def random_hands():
    return holdings(new_recipe(13))


def test_every_deal_shares_out_the_whole_pack(random_hands):
    assert (np.bitwise_count(random_hands).sum(axis=1) == 13).all()
    assert (random_hands.sum(axis=0) == FULL_PACK.whole & 0xFFFF).all()


@pytest.mark.parametrize("seat", range(4))
def test_hands_match_the_exact_figures(random_hands, seat):
    hand = random_hands[seat]
    shapes = 10 ** np.arange(4) @ np.sort(np.bitwise_count(hand), axis=0)
    for shape, chance in {4432: 0.21551, 5332: 0.15517, 5431: 0.12931, 4333: 0.10536}.items():
        assert_chance(shapes == shape, chance)
    assert_chance(hand[0] == 0, 0.01279)
    assert_chance((hand >> 9).sum(axis=0) == 0, 0.00364)
    for rank in range(13):
        assert_chance(hand[rank % 4] >> rank & 1, 0.25)


@pytest.mark.parametrize(
    ("held", "chances"),
    {
        2: (0.986, 0.863, 0.450),
        3: (0.975, 0.784, 0.276),
        4: (0.956, 0.673, 0.110),
        5: (0.924, 0.523, 0),
    }.items(),
)
def test_a_suit_breaks_as_the_exact_figures_say(held, chances):
    hand = FULL_PACK.mask_of(EVERY_CARD[:held] + EVERY_CARD[13 : 26 - held])
    shortest = np.bitwise_count(holdings(new_recipe(13, (hand, 0, 0, 0)))[1:, 0]).min(axis=0)
    for length, chance in enumerate(chances, 1):
        assert_chance(shortest >= length, chance, rounding=5e-4 if chance else 0)


def test_x_is_any_unnamed_card_from_two_to_nine():
    spades, hearts, diamonds, clubs = holdings(recipe_for("Q9xxx.Ax.KQx.xxx"), 50_000)[0]
    assert (spades >> 7 == 0b1001).all() and (hearts >> 8 == 0b10000).all() and (clubs >> 8 == 0).all()
    assert (np.bitwise_count(diamonds) == 3).all()
    for rank in range(7):
        assert_chance(spades >> rank & 1, 3 / 7)
        assert_chance(hearts >> rank & 1, 1 / 8)


def test_dots_deal_the_rest_of_the_hand_evenly():
    spades, hearts, *_ = holdings(recipe_for("AH 4H KD QD 7D ..."), 50_000)[0]
    assert (hearts & 0b1000000000100 == 0b1000000000100).all()
    assert_chance(spades >> 12, 8 / 47)


def test_redealt_deals_are_left_out():
    hands = holdings(new_recipe(13), 20_001, redeal="no-spade-or-honour")
    assert (hands[:, 0] != 0).all() and ((hands >> 9).sum(axis=1) != 0).all()
    assert len(np.unique(hands.reshape(16, -1), axis=1).T) == 20_001
    assert ((holdings(new_recipe(13), 20_000, redeal="no-spade") >> 9).sum(axis=1) == 0).any()


@pytest.mark.parametrize(
    ("seed", "hand"), [(17, "J2.T842.AQ7.AJ83"), (25, "A83.T765.AT542.8"), (32, "T64.AK2.J92.T653")]
)
def test_a_seed_whose_first_deal_is_dealt_again_keeps_its_cards(seed, hand):
    """The page stores a match as its seed, so these are the hands that version 0.2.0 dealt."""
    redealt, first = (
        random_states(load_game(rules=rules), 1, rng_stream(seed, "game", 1))[0].dealt[0]
        for rules in ("bhoos", "standard")
    )
    assert set(redealt) == set(read_hand(hand).cards) != set(first)
