from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cbsim import InputError
from cbsim.cards import PACK, Hand, suit_of
from cbsim.engine import deals as rows
from cbsim.engine.rng import stream
from cbsim.games.playout import draw
from cbsim.games.position import Position
from cbsim.games.registry import load_game
from tests.helpers import games, moves_of, played_deals, seeds


def position_at(game, seed, turn):
    source = played_deals(game, ["random"] * 4, 1, seed)
    deal = game.start(rows.hands_of(source, 0))
    for move in moves_of(source, 0)[: 4 + turn]:
        deal = game.apply(deal, move)
    return deal, Position(Hand(deal.held(deal.to_move)), deal.to_move, deal.calls, played=deal.play.cards)


def allows(game, hands, history):
    deal = game.start(hands)
    for move in history.calls + history.play.cards:
        if move not in game.options(deal):
            return False
        deal = game.apply(deal, move)
    return True


def every_world(game, deal):
    """By brute force: each way to share the unseen cards that the plain rules can replay."""
    others = [seat for seat in range(4) if seat != deal.to_move]
    unseen = {card for seat in others for card in deal.held(seat)}
    for first in combinations(sorted(unseen), len(deal.held(others[0]))):
        for second in combinations(sorted(unseen - set(first)), len(deal.held(others[1]))):
            hands = list(deal.hands)
            for seat, cards in zip(others, (first, second, unseen - {*first, *second}), strict=True):
                hands[seat] = (*cards, *deal.play.played_by(seat))
            if allows(game, hands, deal):
                yield game.start(hands).hands


def two_seats_void(deal):
    voids = {
        (suit_of(deal.play.cards[turn - turn % 4]), seat)
        for turn, (card, seat) in enumerate(zip(deal.play.cards, deal.play.seats, strict=True))
        if suit_of(card) != suit_of(deal.play.cards[turn - turn % 4]) and seat != deal.to_move
    }
    out = {suit_of(card) for seat in range(4) if seat != deal.to_move for card in deal.held(seat)}
    return any(seats == 2 and suit in out for suit, seats in Counter(suit for suit, _ in voids).items())


@pytest.mark.parametrize("rules", ["standard", "call-bridge", "ruff=optional beat=unless-trumped"])
def test_worlds_are_uniform_over_a_full_enumeration(rules):
    game, endings = load_game(rules=rules), 0
    for seed in range(200):
        deal, position = position_at(game, seed, 40 + seed % 3)
        if not two_seats_void(deal) or len(worlds := set(every_world(game, deal))) < 10:
            continue
        number = 200 * len(worlds) if len(worlds) < 100 else 20_000
        deals = draw(game, game.ask(position).dealing, position.seat, number, stream(seed))
        seen = Counter(rows.hands_of(deals, index) for index in range(number))
        expected, freedom = number / len(worlds), len(worlds) - 1
        assert set(seen) == worlds
        assert (
            sum((count - expected) ** 2 / expected for count in seen.values())
            < freedom + 5 * (2 * freedom) ** 0.5
        )
        if (endings := endings + 1) == 3:
            return
    pytest.fail("too few endings with two seats void in one suit")


@given(games(), seeds, st.integers(0, 51))
def test_no_sampled_world_makes_the_history_illegal(game, seed, turn):
    deal, position = position_at(game, seed, turn)
    question = game.ask(position)
    deals = draw(game, question.dealing, position.seat, 8, stream(seed))
    assert question.options == game.options(deal)
    for index in range(8):
        hands = rows.hands_of(deals, index)
        assert hands[position.seat] == deal.hands[position.seat]
        assert sorted(card for hand in hands for card in hand) == sorted(PACK)
        assert {len(hand) for hand in hands} == {13} and allows(game, hands, deal)


@given(seeds, st.integers(2, 51), st.data())
def test_a_scrambled_history_is_refused_by_name_or_has_legal_worlds(seed, turn, data):
    game = load_game()
    deal, position = position_at(game, seed, turn)
    cards, places = list(deal.play.cards), st.integers(0, turn - 1)
    one, other = data.draw(places), data.draw(places)
    cards[one], cards[other] = cards[other], cards[one]
    try:
        question = game.ask(Position(position.hand, position.seat, position.calls, played=tuple(cards)))
    except InputError as error:
        assert "seat" in str(error) or "trick" in str(error)
    else:
        hands = rows.hands_of(draw(game, question.dealing, position.seat, 1, stream(0)), 0)
        assert allows(game, hands, type(deal)(hands, deal.calls, question.play))
