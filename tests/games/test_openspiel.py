"""The plain rules against OpenSpiel's, on seeded deals: legal moves, whose turn it is, and scores."""

import random

import pyspiel
import pytest

from cbsim.core.cards import RANKS, SUITS, suit_of
from cbsim.core.state import new_state
from cbsim.games.dealer import random_states
from cbsim.games.registry import load_game
from cbsim.simd.rng import rng_stream
from tests.helpers import legal_names, play_on

DEALS = 120


def number_of(card, suits="CDHS", ranks=RANKS):
    return 4 * ranks.index(card[0]) + suits.index(suit_of(card))


def dealt(spiel, before, ours, number, first=0, after=()):
    """OpenSpiel deals a card at a time, round the table from its seat `first`."""
    theirs = pyspiel.load_game(*spiel).new_initial_state()
    cards = [ours.dealt[(first + turn) % 4][turn // 4] for turn in range(4 * len(ours.dealt[0]))]
    for action in *before, *map(number, cards), *after:
        theirs.apply_action(action)
    return theirs


def play_both(ours, theirs, number, rng, leads_agree=True, turns_agree=True):
    while ours.decision:
        options = legal_names(ours)
        assert not turns_agree or theirs.current_player() == ours.to_move
        if ours.play.trick or leads_agree:
            assert sorted(map(number, options)) == theirs.legal_actions()
        card = rng.choice([card for card in options if number(card) in theirs.legal_actions()])
        theirs.apply_action(number(card))
        ours = play_on(ours, card)
    assert theirs.is_terminal()
    return ours


@pytest.mark.parametrize("queen_breaks", [False, True])
def test_hearts(queen_breaks):
    rules, rng, moons = (
        load_game("hearts", {"moon": "add", "queen-breaks": queen_breaks}),
        random.Random(1),
        0,
    )
    for round, start in enumerate(random_states(rules, 3 * DEALS, rng_stream("hearts")), 1):
        game = rules.for_round(round)
        ours, direction = (
            new_state(game.rules, start.dealt),
            ["none", "left", "across", "right"].index(game.rules.direction),
        )
        theirs = dealt(("hearts", {"qs_breaks_hearts": queen_breaks}), [direction], ours, number_of)
        while ours.decision == "pass":
            cards = rng.choice(legal_names(ours))
            for card in cards.split():
                theirs.apply_action(number_of(card))
            ours = play_on(ours, cards)
        ours = play_both(ours, theirs, number_of, rng)
        assert [26 - score for score in ours.result().scores] == theirs.returns()
        moons += 26 in ours.play.points
    assert moons


def test_spades():
    def number(card):
        return 13 * "CDHS".index(suit_of(card)) + RANKS.index(card[0])

    game, rng = load_game("spades"), random.Random(2)
    for ours in random_states(game, DEALS, rng_stream("spades")):
        theirs = dealt(("spades",), [], ours, number)
        for _ in range(4):
            bid = rng.randint(1, 5)
            theirs.apply_action(52 + bid)
            ours = play_on(ours, str(bid))
        ours = play_both(ours, theirs, number, rng, leads_agree=False)
        assert list(ours.result().scores) == theirs.returns()


def test_whist_is_bridge_at_the_one_level():
    game, rng = load_game("whist"), random.Random(3)
    for ours in random_states(game, DEALS, rng_stream("whist")):
        contract = [55 + "CDHS".index(ours.trump), 52, 52, 52]
        theirs = dealt(
            ("bridge", {"use_double_dummy_result": False, "dealer": 3}), [], ours, number_of, after=contract
        )
        ours = play_both(ours, theirs, number_of, rng, turns_agree=False)  # the declarer plays for dummy
        odd_tricks, down = ours.result().scores[3], 7 - ours.play.won[1] - ours.play.won[3]
        assert theirs.returns()[3] == (
            50 + odd_tricks * (30 if ours.trump in "HS" else 20) if odd_tricks else -50 * down
        )


def test_oh_hell():
    def number(card):
        return number_of(card, "CDSH")

    rules, rng = load_game("ohhell", "hook=on zero=plain"), random.Random(4)
    for round in range(1, DEALS):
        game = rules.for_round(round)
        (ours,) = random_states(game, 1, rng_stream("oh hell", round))
        theirs = dealt(
            ("oh_hell", {"players": 4}), [len(ours.dealt[0]), 3], ours, number, after=[number(ours.turned)]
        )
        while ours.decision == "bid":
            assert [52 + int(bid) for bid in legal_names(ours)] == theirs.legal_actions()
            bid = rng.choice(legal_names(ours)[:5])
            theirs.apply_action(52 + int(bid))
            ours = play_on(ours, bid)
        assert list(play_both(ours, theirs, number, rng).result().scores) == theirs.returns()


@pytest.mark.parametrize("stuck", [False, True])
def test_euchre(stuck):
    def number(card):
        return number_of(card, ranks="9TJQKA")

    def action(call):
        return (
            24 if call == "pass" else 25 + "CDHS".index(call[0] if call[0] in SUITS else suit_of(ours.turned))
        )

    game, rng, scores = load_game("euchre", {"stick-the-dealer": stuck}), random.Random(5), set()
    for ours in random_states(game, 8 * DEALS, rng_stream("euchre")):
        theirs = dealt(("euchre", {"stick_the_dealer": stuck}), [3], ours, number, 3, [number(ours.turned)])
        while ours.decision == "call":
            options = legal_names(ours)
            assert sorted(set(map(action, options))) == theirs.legal_actions()
            call = options[0] if rng.random() < 0.7 else rng.choice(options)
            theirs.apply_action(action(call))
            ours = play_on(ours, call)
        if call.startswith("order"):  # OpenSpiel has even a dealer who will sit out discard
            assert ours.play or sorted(map(number, legal_names(ours))) == theirs.legal_actions()
            card = rng.choice(ours.dealt[3])
            theirs.apply_action(number(card))
            ours = ours if ours.play else play_on(ours, card)
        if call != "pass":
            theirs.apply_action(29 if call.endswith("alone") else 30)
        us, them, *_ = play_both(ours, theirs, number, rng).result().scores
        assert theirs.returns()[0] == us - them
        scores.add(us + them)
    assert scores >= {1, 2, 4}
