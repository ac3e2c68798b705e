import pytest

from cbsim.games.registry import load_game
from cbsim.rules.cards import rank_of, suit_of
from tests.helpers import played_deals, turns_of


def leads(policy, others=("basic", "strong", "random")):
    """Each lead of seat 1, with its side cards, its whole hand, and whether its call was made."""
    game = load_game()
    deals = played_deals(game, [policy, *others], 60)
    for index in range(60):
        for state, action in turns_of(game, deals, index):
            if state.decision == "card" and state.to_move == 0 and not state.play.trick:
                assert action in state.legal_actions()
                side = [card for card in state.held(0) if suit_of(card) != "S"]
                yield action.card, side, state.held(0), state.play.won[0] >= state.calls[0].amount


def longest(side):
    suits = [suit_of(card) for card in side]
    return {card for card in side if suits.count(suit_of(card)) == max(map(suits.count, suits))}


HABITS = {
    "aces=first": lambda side, held, made: {card for card in side if card[0] == "A"},
    "aces=last": lambda side, held, made: set(held) - {card for card in side if card[0] == "A"},
    "long=first": lambda side, held, made: longest(side),
    "long=last": lambda side, held, made: set(held) - longest(side),
    "made=low": lambda side, held, made: {
        card for card in side if made and rank_of(card) == min(map(rank_of, side))
    },
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("policy", ["random", "basic", "strong"])
def test_a_habit_is_kept_whenever_it_can_be(policy, habit):
    def kept(name):
        return all(lead in (HABITS[habit](*facts) or [lead]) for lead, *facts in leads(name))

    assert kept(f"{policy}:{habit}") and not kept(policy)


def test_a_habit_is_kept_at_a_table_of_random_players():
    for lead, *facts in leads("random:made=low", ["random"] * 3):
        assert lead in (HABITS["made=low"](*facts) or [lead])


def test_habits_of_calling():
    def calls(policy):
        return played_deals(load_game(), [policy, *["basic"] * 3], 320).bids[:, 0]

    assert (calls("strong:offset=1") == (calls("strong") + 1).clip(1, 8)).all()
    assert (calls("basic:offset=-2") == (calls("basic") - 2).clip(1, 8)).all()
    assert (calls("random:call=3") == 3).all()
