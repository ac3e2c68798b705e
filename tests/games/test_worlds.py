from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cbsim import InputError
from cbsim.cards import Hand, suit_of, without
from cbsim.engine import deals as rows
from cbsim.engine.rng import stream
from cbsim.games.playout import draw
from cbsim.games.position import Position
from cbsim.games.questions import ask
from cbsim.games.registry import load_game
from cbsim.games.view import position_of, view_of
from tests.helpers import moves_of, played_deals, seeds


def deal_at(game, seed, cards_left):
    states = [deal for deal, _ in moves_of(game, played_deals(game, ["random"] * 4, 1, seed), 0)]
    return states[-1 - cards_left]


def allows(hands, history):
    play = type(history)(history.rules, history.ranking, history.seats[0], history.absent)
    for card in history.cards:
        if card not in play.legal(without(hands[play.to_play], play.played_by(play.to_play))):
            return False
        play = play.after(card)
    return True


def every_world(game, deal):
    """By brute force: each way to share out the unseen cards that the plain rules can replay.

    Two copies of a card count as different, so a world may come up more than once.
    """
    others, play = [seat for seat in range(4) if seat != deal.to_move], deal.play
    facts = game.public_facts(deal)
    unseen = without(game.pack.cards_in(game.pack.whole), [*deal.held(deal.to_move), *play.cards, *facts.out])

    def share(seats, cards):
        if not seats:
            yield {}
            return
        for places in combinations(range(len(cards)), len(deal.held(seats[0]))):
            mine = tuple(cards[place] for place in places)
            yield from ({seats[0]: mine} | rest for rest in share(seats[1:], without(cards, mine)))

    for held in share(others, unseen):
        hands = [held.get(seat, deal.held(seat)) + play.played_by(seat) for seat in range(4)]
        if allows(hands, play) and not any(map(without, facts.known, hands)):
            yield tuple(map(game.pack.in_order, hands))


def deals_giving(world):
    """Of a pack whose copies are told apart: a card that is split between two seats can lie two ways."""
    return 2 ** sum(number == 1 for hand in world for number in Counter(hand).values())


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
    ids=lambda value: getattr(value, "name", ""),
)
def test_worlds_are_uniform_over_a_full_enumeration(game, cards_left):
    endings = 0
    for seed in range(400):
        deal = deal_at(game, seed, cards_left - seed % 3)
        if not two_seats_void(deal) or len(worlds := set(every_world(game, deal))) < 10:
            continue
        position = Position(
            Hand(game.held(deal), pack=game.pack),
            deal.to_move,
            deal.calls,
            played=deal.play.cards,
            turned=deal.turned,
            trump=deal.trump,
        )
        ways = {world: deals_giving(world) ** ((game.pack.copies - 1) / 2) for world in worlds}
        number = min(200 * len(worlds), 20_000)
        deals = draw(game, ask(game, position).dealing, position.seat, number, stream(seed))
        seen = Counter(rows.hands_of(rows.one_deal(deals, index), game.pack) for index in range(number))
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
    position = position_of(game, view_of(game, deal_at(game, seed, cards_left)))
    cards, places = list(position.played), st.integers(0, len(position.played) - 1)
    one, other = data.draw(places), data.draw(places)
    cards[one], cards[other] = cards[other], cards[one]
    try:
        question = ask(game, Position(position.hand, position.seat, position.calls, played=tuple(cards)))
    except InputError as error:
        assert "seat" in str(error) or "trick" in str(error)
    else:
        deals = draw(game, question.dealing, position.seat, 1, stream(0))
        assert allows(rows.hands_of(rows.one_deal(deals, 0), game.pack), question.deal.play)
