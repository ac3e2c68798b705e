import pytest

from cbsim.cards import rank_of, suit_of
from cbsim.games.registry import load_game
from tests.helpers import moves_of, played_deals


@pytest.mark.parametrize("rules", ["standard", "bhoos", "call-bridge"])
def test_strong_never_wastes_a_high_card(rules):
    """A card that loses, or that wins from the last seat, is the cheapest of its suit that does so."""
    game = load_game(rules=rules)
    deals = played_deals(game, ["strong"] * 4, 100)
    for index in range(100):
        for deal, move in moves_of(game, deals, index):
            if trick := deal.play and deal.play.trick:
                wins = {card: deal.play.winning_card([*trick, card]) == card for card in game.options(deal)}
                alike = [card for card in wins if suit_of(card) == suit_of(move) and wins[card] == wins[move]]
                if not wins[move] or len(trick) == 3:
                    assert move == min(alike, key=rank_of)
