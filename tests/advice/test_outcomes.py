"""The outcomes that explanations count, held against the plain rules."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cbsim.advice.why.outcomes import Kind, Outcome, outcomes_of
from cbsim.advice.why.tricks import tricks_of
from cbsim.games.registry import GAMES
from cbsim.positions.question import question_of
from cbsim.rules.cards import SUITS
from cbsim.rules.view import position_of, view_of
from tests.helpers import games, played_deals, seeds, turns_of


def plain_outcomes(play, first_trick):
    """Count for seat 0, from a trick on."""
    ours = {0, 2} if play.rules.partners else {0}
    counts = dict.fromkeys([Outcome(Kind.SUIT_TRICKS, suit) for suit in range(4)], 0)
    counts |= dict.fromkeys([Outcome(Kind.RUFFS), Outcome(Kind.TRICKS), Outcome(Kind.RUFFS_SUFFERED)], 0)
    suit, size = play.ranking.suit, play.trick_size
    for lead in range(size * first_trick, len(play.cards), size):
        trick, seats = play.cards[lead : lead + size], play.seats[lead : lead + size]
        card = play.winning_card(trick)
        best_of_suit = play.winning_card([each for each in trick if suit[each] == suit[trick[0]]])
        winner, is_ruff = seats[trick.index(card)], suit[card] != suit[trick[0]]
        counts[Outcome(Kind.TRICKS)] += winner == 0
        counts[Outcome(Kind.SUIT_TRICKS, SUITS.index(suit[card]))] += winner == 0
        counts[Outcome(Kind.RUFFS)] += winner == 0 and is_ruff
        counts[Outcome(Kind.RUFFS_SUFFERED)] += (
            winner not in ours and seats[trick.index(best_of_suit)] in ours
        )
    return counts


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=15)
@given(data=st.data(), seed=seeds)
def test_tricks_and_ruffs_are_counted_as_the_plain_rules_count_them(name, data, seed):
    game = data.draw(games(name))
    batch = played_deals(game, ["beginner"] * game.rules.seating.size, 32, seed)
    *turns, (end, _) = turns_of(game, batch, 0)
    for state in [state for state, _ in turns if state.to_move == 0][::3] if end.play else ():
        question = question_of(game, position_of(game.rules, view_of(state)))
        expected = plain_outcomes(end.play, state.play.trick_number - 1 if state.play else 0)
        found = outcomes_of(question, batch, tricks_of(question, batch))
        assert {outcome: found[outcome][0] for outcome in expected} == expected
