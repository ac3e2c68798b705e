import pytest

from cbsim.core.cards import rank_of, suit_of
from cbsim.games.registry import load_game
from tests.helpers import legal_names, played_deals, turns_of


@pytest.mark.parametrize("rules", ["standard", "bhoos", "call-bridge"])
def test_strong_never_wastes_a_high_card(rules):
    """A card that loses, or that wins from the last seat, is the cheapest of its suit that does so."""
    game = load_game(rules=rules)
    deals = played_deals(game, ["strong"] * 4, 100)
    for index in range(100):
        for state, action in turns_of(game, deals, index):
            if trick := state.play and state.play.trick:
                played = action.card
                wins = {card: state.play.winning_card([*trick, card]) == card for card in legal_names(state)}
                alike = [
                    card for card in wins if suit_of(card) == suit_of(played) and wins[card] == wins[played]
                ]
                if not wins[played] or len(trick) == 3:
                    assert played == min(alike, key=rank_of)
