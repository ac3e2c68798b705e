from dataclasses import replace

import pytest

from cbsim.games.named_policies import read_policy
from cbsim.games.registry import load_game
from cbsim.games.simulator import Simulator
from cbsim.kernel.simd.rng import rng_stream
from cbsim.rules.card_notation import read_cards
from cbsim.rules.cards import hands_with
from tests.helpers import after_cards, without_hands


def basic_plays(hand, played):
    game = load_game()
    play = after_cards(without_hands(game).start_play("S").play, played)
    dealt = hands_with(play.to_play, read_cards(hand, "hand"), tuple(map(play.played_by, range(4))))
    state = replace(without_hands(game), dealt=dealt, play=play)
    return (
        Simulator(game, [read_policy(game, "basic")])
        .choices(state, {}, rng_stream(0), rng_stream(1), 1)[0]
        .card
    )


@pytest.mark.parametrize(
    ("habit", "hand", "played", "card"),
    [
        ("cashes a winner", "753.A84.9762.J53", "", "AH"),
        ("wins cheaply from the last seat", "753.AQ8.9762.J53", "2H 5H 9H", "QH"),
        ("ruffs low", "AK3.-.97632.J8532", "2H 5H 9H", "3S"),
        ("does not lead from a guarded king", "753.K4.9762.J853", "", "2D"),
        ("keeps a guard when discarding", "-.-.K2.QJT98765432", "2H", "2C"),
        ("cashes the next winner", "753.AK4.A762.J53", "AH 2H 3H 5H", "KH"),
        ("remembers a void", "753.AK4.A762.J53", "AH 2H 4S 5H 5D 8D AD 4D", "2D"),
    ],
)
def test_basic(habit, hand, played, card):
    assert basic_plays(hand, played) == card, habit
