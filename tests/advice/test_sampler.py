"""Before the evidence is weighed, every world that the rules allow is equally likely."""

from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cbsim import InputError
from cbsim.games.dealer import draw_deals
from cbsim.games.game import Game
from cbsim.games.registry import load_game
from cbsim.kernel.simd.rng import rng_stream
from cbsim.positions.question import question_of
from cbsim.rules.actions import names_of
from cbsim.rules.cards import Hand, suit_of
from cbsim.rules.position import new_position
from cbsim.rules.view import position_of, view_of
from tests.helpers import allows, dealt_hands, every_world, played_deals, seeds, turns_of, ways_to_deal


def state_at(game, seed, cards_left):
    states = [deal for deal, _ in turns_of(game, played_deals(game, ["random"] * 4, 1, seed), 0)]
    return states[-1 - cards_left]


def two_seats_void(deal):
    play = deal.play
    voids = {
        (suit_of(play.cards[turn - turn % 4]), seat)
        for turn, (card, seat) in enumerate(zip(play.cards, play.seats, strict=True))
        if suit_of(card) != suit_of(play.cards[turn - turn % 4]) and seat != deal.to_move
    }
    out = {suit_of(card) for seat in range(4) if seat != deal.to_move for card in deal.held(seat)}
    return any(seats == 2 and suit in out for suit, seats in Counter(suit for suit, _ in voids).items())


@pytest.mark.parametrize(
    ("game", "cards_left"),
    [
        (load_game(), 12),
        (load_game(rules="call-bridge"), 12),
        (load_game(rules="ruff=optional beat=unless-trumped"), 12),
        (load_game("ohhell"), 7),
        (load_game("pinochle"), 12),
    ],
    ids=lambda value: value.spec.name if isinstance(value, Game) else "",
)
def test_worlds_are_uniform_over_a_full_enumeration(game, cards_left):
    endings = 0
    for seed in range(400):
        deal = state_at(game, seed, cards_left - seed % 3)
        if not two_seats_void(deal) or len(worlds := set(every_world(game, deal))) < 10:
            continue
        position = new_position(
            game.rules,
            Hand(deal.held(deal.to_move), pack=game.rules.pack),
            seat=deal.to_move,
            calls=names_of(deal.calls),
            played=deal.play.cards,
            turned=deal.turned,
            trump=deal.trump,
        )
        ways = {world: ways_to_deal(world) ** (game.rules.pack.copies - 1) for world in worlds}
        number = min(200 * len(worlds), 20_000)
        deals = draw_deals(game, question_of(game, position).recipe, position.seat, number, rng_stream(seed))
        seen = Counter(dealt_hands(game, deals))
        expected, freedom = (
            {world: number * ways[world] / sum(ways.values()) for world in worlds},
            len(worlds) - 1,
        )
        assert set(seen) == worlds
        assert (
            sum((seen[world] - mean) ** 2 / mean for world, mean in expected.items())
            < freedom + 5 * (2 * freedom) ** 0.5
        )
        if (endings := endings + 1) == 3:
            return
    pytest.fail("too few endings with two seats void in one suit")


@given(seeds, st.integers(1, 50), st.data())
def test_a_scrambled_history_is_refused_by_name_or_has_legal_worlds(seed, cards_left, data):
    game = load_game()
    position = position_of(game.rules, view_of(state_at(game, seed, cards_left)))
    cards, places = list(position.played), st.integers(0, len(position.played) - 1)
    one, other = data.draw(places), data.draw(places)
    cards[one], cards[other] = cards[other], cards[one]
    try:
        question = question_of(game, replace(position, played=tuple(cards)))
    except InputError as error:
        assert "seat" in str(error) or "trick" in str(error)
    else:
        deals = draw_deals(game, question.recipe, position.seat, 1, rng_stream(0))
        assert allows(dealt_hands(game, deals)[0], question.state.play)
