import numpy as np
import pytest

from cbsim.cards import FULL_PACK
from cbsim.engine import deals as rows
from cbsim.engine.dealing import dealing
from cbsim.engine.rng import stream
from cbsim.games.playout import draw, play_out
from cbsim.games.policies import KINDS
from cbsim.games.registry import load_game
from tests.helpers import PACK, played_deals, seat_players


@pytest.mark.parametrize("policy", KINDS)
def test_four_equal_players_average_a_quarter_of_the_tricks(policy):
    deals = draw(load_game(), dealing(13), None, 40_000, stream(1))
    game = load_game()
    lineup = seat_players(game, deals, [policy] * 4)
    play_out(game, deals, lineup, stream(2))
    tricks = rows.rows_of(deals, rows.TRICKS)
    assert (tricks.sum(axis=0) == 13).all()
    assert tricks[rows.row_of(deals, rows.ME), np.arange(40_000)].mean() == pytest.approx(3.25, abs=0.035)


def test_random_play_is_uniform_over_the_legal_cards():
    hand = PACK[::4]
    deals = played_deals(
        load_game(), ["random"] * 4, 26_000, recipe=dealing(13, (FULL_PACK.mask_of(hand), 0, 0, 0))
    )
    codes, counts = np.unique(rows.row_of(deals, rows.PLAYED), return_counts=True)
    assert {rows.card_of(code, FULL_PACK) for code in codes.tolist()} == set(hand)
    assert counts == pytest.approx(2000, abs=4 * 43)
