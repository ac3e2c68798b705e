"""The plain rules against OpenSpiel's, on seeded deals: legal moves, whose turn it is, and scores."""

import random

import pyspiel
import pytest

from cbsim.cards import RANKS, SUITS, suit_of
from cbsim.engine.rng import stream
from cbsim.games.playout import random_deals
from cbsim.games.registry import load_game

DEALS = 120


def number_of(card, suits="CDHS", ranks=RANKS):
    return 4 * ranks.index(card[0]) + suits.index(suit_of(card))


def dealt(spiel, before, deal, number, first=0, after=()):
    """OpenSpiel deals a card at a time, round the table from its seat `first`."""
    state = pyspiel.load_game(*spiel).new_initial_state()
    cards = [deal.dealt[(first + turn) % 4][turn // 4] for turn in range(4 * len(deal.dealt[0]))]
    for action in *before, *map(number, cards), *after:
        state.apply_action(action)
    return state


def play_both(game, deal, state, number, dice, leads_agree=True, turns_agree=True):
    while deal.decision:
        options = game.options(deal)
        assert not turns_agree or state.current_player() == deal.to_move
        if deal.play.trick or leads_agree:
            assert sorted(map(number, options)) == state.legal_actions()
        card = dice.choice([card for card in options if number(card) in state.legal_actions()])
        state.apply_action(number(card))
        deal = game.apply(deal, card)
    assert state.is_terminal()
    return deal


@pytest.mark.parametrize("queen_breaks", [False, True])
def test_hearts(queen_breaks):
    rules, dice, moons = (
        load_game("hearts", {"moon": "add", "queen-breaks": queen_breaks}),
        random.Random(1),
        0,
    )
    for round, start in enumerate(random_deals(rules, 3 * DEALS, stream("hearts")), 1):
        game = rules.in_round(round)
        deal, direction = game.start(start.dealt), ["none", "left", "across", "right"].index(game.direction)
        state = dealt(("hearts", {"qs_breaks_hearts": queen_breaks}), [direction], deal, number_of)
        while deal.decision == "pass":
            cards = dice.choice(game.options(deal))
            for card in cards.split():
                state.apply_action(number_of(card))
            deal = game.apply(deal, cards)
        deal = play_both(game, deal, state, number_of, dice)
        assert [26 - score for score in game.result(deal).scores] == state.returns()
        moons += 26 in deal.play.points
    assert moons


def test_spades():
    def number(card):
        return 13 * "CDHS".index(suit_of(card)) + RANKS.index(card[0])

    game, dice = load_game("spades"), random.Random(2)
    for deal in random_deals(game, DEALS, stream("spades")):
        state = dealt(("spades",), [], deal, number)
        for _ in range(4):
            bid = dice.randint(1, 5)
            state.apply_action(52 + bid)
            deal = game.apply(deal, str(bid))
        deal = play_both(game, deal, state, number, dice, leads_agree=False)
        assert list(game.result(deal).scores) == state.returns()


def test_whist_is_bridge_at_the_one_level():
    game, dice = load_game("whist"), random.Random(3)
    for deal in random_deals(game, DEALS, stream("whist")):
        contract = [55 + "CDHS".index(deal.trump), 52, 52, 52]
        state = dealt(
            ("bridge", {"use_double_dummy_result": False, "dealer": 3}), [], deal, number_of, after=contract
        )
        deal = play_both(
            game, deal, state, number_of, dice, turns_agree=False
        )  # the declarer plays for dummy
        odd_tricks, down = game.result(deal).scores[3], 7 - deal.play.won[1] - deal.play.won[3]
        assert state.returns()[3] == (
            50 + odd_tricks * (30 if deal.trump in "HS" else 20) if odd_tricks else -50 * down
        )


def test_oh_hell():
    def number(card):
        return number_of(card, "CDSH")

    rules, dice = load_game("ohhell", "hook=on zero=plain"), random.Random(4)
    for round in range(1, DEALS):
        game = rules.in_round(round)
        (deal,) = random_deals(game, 1, stream("oh hell", round))
        state = dealt(
            ("oh_hell", {"players": 4}), [len(deal.dealt[0]), 3], deal, number, after=[number(deal.turned)]
        )
        while deal.decision == "bid":
            assert [52 + int(bid) for bid in game.options(deal)] == state.legal_actions()
            bid = dice.choice(game.options(deal)[:5])
            state.apply_action(52 + int(bid))
            deal = game.apply(deal, bid)
        assert list(game.result(play_both(game, deal, state, number, dice)).scores) == state.returns()


@pytest.mark.parametrize("stuck", [False, True])
def test_euchre(stuck):
    def number(card):
        return number_of(card, ranks="9TJQKA")

    def action(call):
        return (
            24 if call == "pass" else 25 + "CDHS".index(call[0] if call[0] in SUITS else suit_of(deal.turned))
        )

    game, dice, scores = load_game("euchre", {"stick-the-dealer": stuck}), random.Random(5), set()
    for deal in random_deals(game, 8 * DEALS, stream("euchre")):
        state = dealt(("euchre", {"stick_the_dealer": stuck}), [3], deal, number, 3, [number(deal.turned)])
        while deal.decision == "call":
            options = game.options(deal)
            assert sorted(set(map(action, options))) == state.legal_actions()
            call = options[0] if dice.random() < 0.7 else dice.choice(options)
            state.apply_action(action(call))
            deal = game.apply(deal, call)
        if call.startswith("order"):  # OpenSpiel has even a dealer who will sit out discard
            assert deal.play or sorted(map(number, game.options(deal))) == state.legal_actions()
            card = dice.choice(deal.dealt[3])
            state.apply_action(number(card))
            deal = deal if deal.play else game.apply(deal, card)
        if call != "pass":
            state.apply_action(29 if call.endswith("alone") else 30)
        ours, theirs, *_ = game.result(play_both(game, deal, state, number, dice)).scores
        assert state.returns()[0] == ours - theirs
        scores.add(ours + theirs)
    assert scores >= {1, 2, 4}
