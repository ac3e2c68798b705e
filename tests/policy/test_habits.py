import pytest

from cbsim import InputError
from cbsim.games.named_policies import read_policy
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


def test_each_habit_chooses_among_the_cards_that_the_one_before_leaves():
    for lead, side, held, made in leads("random:long=first,aces=last,made=low"):
        allowed = set(held)
        for habit in "made=low", "aces=last", "long=first":
            allowed = allowed & HABITS[habit](side, held, made) or allowed
        assert lead in allowed


@pytest.mark.parametrize(
    ("habit", "cause"),
    [
        ("aces=never", "aces can be first or last, not 'never'"),
        ("made=first", "made can be low, not 'first'"),
        ("call=9", "call must be .*from 1 to 8"),
        ("offset=13", "offset must be .*from -12 to 12"),
        ("ace=first", "Did you mean aces"),
    ],
)
def test_a_bad_habit_is_refused_with_what_it_could_be(habit, cause):
    with pytest.raises(InputError, match=cause):
        read_policy(load_game(), f"basic:{habit}")


def test_habits_of_calling():
    def calls(policy):
        return played_deals(load_game(), [policy, *["basic"] * 3], 320).bids[:, 0]

    assert (calls("strong:offset=1") == (calls("strong") + 1).clip(1, 8)).all()
    assert (calls("basic:offset=-2") == (calls("basic") - 2).clip(1, 8)).all()
    assert (calls("random:call=3") == 3).all()
