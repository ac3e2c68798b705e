"""The plain rules against OpenSpiel's, on seeded deals: legal moves, whose turn it is, and scores."""

import random

import pytest

from cbsim.games.kernel_states import random_states
from cbsim.games.registry import load_game
from cbsim.kernel.simd.rng import rng_stream
from cbsim.rules.actions import give_cards
from cbsim.rules.cards import RANKS, SUITS, suit_of
from cbsim.rules.rules import new_state
from tests.helpers import legal_names, play_on

pyspiel = pytest.importorskip("pyspiel", reason="OpenSpiel has no wheel for this platform")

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
        actions = {number(action.card): action for action in ours.legal_actions()}
        assert not turns_agree or theirs.current_player() == ours.to_move
        legal = theirs.legal_actions()
        if ours.play.trick or leads_agree:
            assert sorted(actions) == legal
        card = rng.choice([card for card in actions if card in legal])
        theirs.apply_action(card)
        ours = ours.apply(actions[card])
    assert theirs.is_terminal()
    return ours


@pytest.mark.parametrize("changed", ["", "queen-breaks=on", "jack=on", "first-trick-points=on"])
def test_hearts(changed):
    rules, rng, moons = load_game("hearts", f"app {changed}"), random.Random(1), 0
    is_on = rules.rules.house.is_on
    parameters = {
        "qs_breaks_hearts": is_on("queen-breaks"),
        "jd_bonus": is_on("jack"),
        "no_pts_on_first_trick": not is_on("first-trick-points"),
    }
    for round, start in enumerate(random_states(rules, 3 * DEALS, rng_stream("hearts")), 1):
        game = rules.for_round(round)
        ours, direction = (
            new_state(game.rules, start.dealt),
            ["none", "left", "across", "right"].index(game.rules.direction),
        )
        theirs = dealt(("hearts", parameters), [direction], ours, number_of)
        while ours.decision == "pass":
            action = give_cards(game.rules.pack.in_order(rng.sample(ours.dealt[ours.to_move], 3)))
            for card in action.cards:
                theirs.apply_action(number_of(card))
            ours = ours.apply(action)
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


@pytest.mark.parametrize("trump", ["turned", "none"])
def test_whist_is_bridge_at_the_one_level(trump):
    game, rng = load_game("whist", {"trump": trump}), random.Random(3)
    for ours in random_states(game, DEALS, rng_stream("whist")):
        contract = [55 + "CDHSN".index(ours.trump or "N"), 52, 52, 52]
        theirs = dealt(
            ("bridge", {"use_double_dummy_result": False, "dealer": 3}), [], ours, number_of, after=contract
        )
        ours = play_both(ours, theirs, number_of, rng, turns_agree=False)  # the declarer plays for dummy
        odd_tricks, down = ours.result().scores[3], 7 - ours.play.won[1] - ours.play.won[3]
        for_tricks = odd_tricks * (20 if ours.trump in ("C", "D") else 30) + (0 if ours.trump else 10)
        assert theirs.returns()[3] == (50 + for_tricks if odd_tricks else -50 * down)


@pytest.mark.parametrize("scoring", ["tricks", "penalty", "exact"])
def test_oh_hell(scoring):
    """OpenSpiel has no scoring in which a miss is just nothing. That is its penalty, with no minus scores."""

    def number(card):
        return number_of(card, "CDSH")

    rules, rng = load_game("ohhell", f"app hands=12-1-12 scoring={scoring}"), random.Random(4)
    parameters = {"players": 4, "off_bid_penalty": scoring != "tricks"}
    for round in range(1, DEALS):
        game = rules.for_round(round)
        (ours,) = random_states(game, 1, rng_stream("oh hell", round))
        theirs = dealt(
            ("oh_hell", parameters), [len(ours.dealt[0]), 3], ours, number, after=[number(ours.turned)]
        )
        while ours.decision == "bid":
            assert [52 + int(bid) for bid in legal_names(ours)] == theirs.legal_actions()
            bid = rng.choice(legal_names(ours)[:5])
            theirs.apply_action(52 + int(bid))
            ours = play_on(ours, bid)
        scores = list(play_both(ours, theirs, number, rng).result().scores)
        assert scores == [max(score, 0) if scoring == "exact" else score for score in theirs.returns()]


@pytest.mark.parametrize(("stuck", "lone_defender"), [(False, False), (True, False), (False, True)])
def test_euchre(stuck, lone_defender):
    """OpenSpiel asks the defenders after the discard, from the dealer's left, and against any maker."""

    def number(card):
        return number_of(card, ranks="9TJQKA")

    def action(call):
        return (
            24 if call == "pass" else 25 + "CDHS".index(call[0] if call[0] in SUITS else suit_of(ours.turned))
        )

    game, rng, scores = (
        load_game("euchre", {"stick-the-dealer": stuck, "defend-alone": lone_defender}),
        random.Random(5),
        set(),
    )
    parameters = {"stick_the_dealer": stuck, "allow_lone_defender": lone_defender}
    for ours in random_states(game, 8 * DEALS, rng_stream("euchre")):
        theirs = dealt(("euchre", parameters), [3], ours, number, 3, [number(ours.turned)])
        while ours.decision == "call" and not ours.trump:
            options = legal_names(ours)
            assert sorted(set(map(action, options))) == theirs.legal_actions()
            call = options[0] if rng.random() < 0.7 else rng.choice(options)
            theirs.apply_action(action(call))
            ours = play_on(ours, call)
        alone = None
        while ours.decision == "call":
            answer = rng.choice(legal_names(ours))
            alone = ours.to_move if answer == "defend-alone" else None
            ours = play_on(ours, answer)
        if call.startswith("order"):  # OpenSpiel has even a dealer who will sit out discard
            assert ours.play or sorted(map(number, legal_names(ours))) == theirs.legal_actions()
            card = rng.choice(ours.dealt[3])
            theirs.apply_action(number(card))
            ours = ours if ours.play else play_on(ours, card)
        if call != "pass":
            theirs.apply_action(29 if call.endswith("alone") else 30)
        while 29 in theirs.legal_actions():
            theirs.apply_action(29 if theirs.current_player() == alone else 30)
        us, them, *_ = play_both(ours, theirs, number, rng).result().scores
        assert theirs.returns()[0] == us - them
        scores.add((us + them, alone is not None))
    assert scores >= {(1, False), (2, False), (4, lone_defender)}
