import pytest

from cbsim.cards import FULL_PACK
from cbsim.engine import deals as rows
from cbsim.engine.dealing import dealing
from cbsim.engine.play import play
from cbsim.engine.rng import stream
from cbsim.games.playout import draw
from cbsim.games.registry import load_game
from cbsim.notation.cards import read_cards
from tests.helpers import seat_players


def basic_plays(hand, played):
    game, cards = load_game(), read_cards(played, "played")
    so_far = game.lead_off(game.start([()] * 4), "S").play
    for card in cards:
        so_far = so_far.after(card)
    pinned = [FULL_PACK.mask_of(so_far.played_by(seat)) for seat in range(4)]
    pinned[so_far.to_play] |= FULL_PACK.mask_of(read_cards(hand, "hand"))
    deals = draw(game, dealing(13, pinned), 0, 1, stream(0))
    game.arrange(deals)
    rows.script(deals, so_far.codes)
    play(
        deals,
        game.trick_rules,
        seat_players(game, deals, ["basic"] * 4),
        stream(0),
        len(cards),
        len(cards) + 1,
    )
    return so_far.ranking.card[deals[0, rows.PLAYED + len(cards), 0]]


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
