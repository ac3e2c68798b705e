"""A strategy in the kernel does just what its rules say, as their plain twin reads them."""

import math
import random
from collections import Counter
from dataclasses import replace
from itertools import permutations

import pytest
from hypothesis import assume, given, settings

from cbsim import InputError
from cbsim.games.named_policies import read_policy
from cbsim.games.registry import GAMES, load_game
from cbsim.games.simulator import Simulator
from cbsim.kernel.simd.rng import rng_stream
from cbsim.policy.strategy import Rule, Strategy
from cbsim.positions.fresh import deals_where
from cbsim.rules.actions import NILS, PASS, ActionKind, Decision
from cbsim.rules.cards import SUITS, suit_of, without
from cbsim.strategies.firings import FiringCounts
from tests.expressions.plain import evaluate, names_in_sight
from tests.expressions.random_expressions import COUNTS, Writer
from tests.helpers import mixed_rules, seeds, turns_of

DEALS = 8


def play_by(game, rules, seed, base="basic", deals=DEALS):
    """Return each turn of the first seat when it obeys these rules, and how often each rule fired."""
    ours = replace(read_policy(game, base), name="ours", strategies=(Strategy("ours", tuple(rules)),))
    policies = [ours, *(read_policy(game, name) for name in ("basic", "random", "basic"))]
    counts = FiringCounts(policies)
    simulator, batch = (
        Simulator(game, policies, counts),
        deals_where(game, None, 0).draw(deals, rng_stream(seed)),
    )
    batch.set_policies(simulator.indices)
    simulator.play_out(batch, rng_stream(seed, "play"))
    every_deal = [turns_of(game, batch, index)[:-1] for index in range(deals)]
    turns = [(state, action) for deal in every_deal for state, action in deal if state.to_move == 0]
    return turns, [each.fired for each in counts.take()], every_deal


def writer_for(game, rng, in_play):
    rules, name = game.rules, game.spec.name
    seats = ["me", "next", "prev", "seat2", "them", "us"]
    facts, table, card = (
        ["seat", "total"],
        ["hand_size"],
        ["rank", "trump", "length", "points", "above", "touches", "top"],
    )
    if game.spec.bids_tricks:
        facts += ["call", "calls", *["nil", "bags"] * (name == "spades")]
    if in_play:
        facts += [
            "tricks",
            *["made", "needs"] * (name != "hearts"),
            *["points"] * rules.trick_rules.has_points,
        ]
        facts += {"euchre": ["call", "maker", "alone"], "pinochle": ["call", "maker", "meld"]}.get(name, [])
        table += ["trick", "place", "void", "partner_wins", *["trick_points"] * rules.trick_rules.has_points]
        card += ["wins", "master", "wins", "master", "unseen", *["partner_led"] * rules.seating.partners]
    numbers = [*table, *(f"{rng.choice(seats)}.{fact}" for fact in facts)]
    counts = COUNTS.split() + ["trumps", "top_trumps"] * game.spec.has_trumps
    words = ["led"] * in_play + ["trump"] * game.spec.has_trumps
    return Writer(rng, list(rules.pack.bit), ["me", "me", "unseen"], counts, numbers, words, card)


def card_rule(writer, table):
    rng = writer.rng
    take = rng.choice(["", "", "lowest", "highest"])
    cards = writer.card_test(1) if rng.random() < 0.8 or not take else ""
    return Rule(table, when=writer.truth(1) if rng.random() < 0.6 else "", cards=cards, take=take)


def height(state, card):
    """Return a card's rank for `take`. Euchre's bowers are above the aces."""
    ranking = state.rules.ranking(state.trump or "S")
    bower = state.rules.spec.name == "euchre" and card[0] == "J" and ranking.suit[card] == state.trump
    return 100 + ranking.height[card] if bower else state.rules.pack.ranks.index(card[0])


def allowed_cards(state, rules, tables, legal, given=()):
    """Return the cards that the first rule to fire leaves, and that rule's index."""
    names = names_in_sight(state, given=given)
    hand = names["me"]._members[0]
    for table in tables:
        for index, rule in enumerate(rules):
            if rule.table != table or not evaluate(rule.when or "True", names):
                continue
            cards = [
                card for card in legal if evaluate(rule.cards or "True", names | {"card": hand.card(card)})
            ]
            if cards and rule.take:
                extreme = (min if rule.take == "lowest" else max)(height(state, card) for card in cards)
                cards = [card for card in cards if height(state, card) == extreme]
            if cards:
                return cards, index
    return legal, None


def or_too_large(play):
    try:
        return play()
    except InputError as error:
        assume("could exceed" not in str(error))
        raise


def any_game(name, rng):
    return load_game(name, mixed_rules(name, rng)).for_round(rng.randint(1, 23))


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=6)
@given(seed=seeds)
def test_each_card_is_one_that_the_first_rule_to_fire_allows(name, seed):
    rng = random.Random(seed)
    game = any_game(name, rng)
    writer, tables = (
        writer_for(game, rng, in_play=True),
        ["lead", "follow", *["discard"] * (name != "euchre")],
    )
    rules = [card_rule(writer, rng.choice(tables)) for _ in range(4)]
    base = rng.choice(["random", "basic", "strong", "beginner"])
    turns, counted, deals = or_too_large(lambda: play_by(game, rules, seed, base))
    fired = Counter()
    for state, action in turns:
        if state.decision is Decision.CARD:
            void = names_in_sight(state)["void"] and name != "euchre"
            tables = [*["discard"] * void, "follow"] if state.play.trick else ["lead"]
            cards, index = allowed_cards(state, rules, tables, [each.card for each in state.legal_actions()])
            assert action.card in cards, (rules, index)
            fired[index] += 1
    if all(deal[-1][0].play for deal in deals):  # the kernel also plays a deal that is thrown in
        assert counted == [fired[index] for index in range(len(rules))]


@pytest.mark.parametrize(
    ("name", "table"), [("hearts", "pass"), ("pinochle", "pass"), ("pinochle", "return")]
)
@settings(max_examples=6)
@given(seed=seeds)
def test_a_pass_is_chosen_one_card_at_a_time(name, table, seed):
    rng, game = random.Random(seed), load_game(name)
    rules = [card_rule(writer_for(game, rng, in_play=False), table) for _ in range(3)]
    turns, _, _ = or_too_large(
        lambda: play_by(game, rules, seed, rng.choice(["random", "basic", "strong"]), 16)
    )

    def obeys(state, order):
        return all(
            card in allowed_cards(state, rules, [table], without(state.held(0), order[:n]), order[:n])[0]
            for n, card in enumerate(order)
        )

    for state, action in turns:
        if state.decision == table:
            assert any(obeys(state, order) for order in permutations(action.cards)), rules


@pytest.mark.parametrize("name", ["callbreak", "spades", "ohhell"])
@settings(max_examples=10)
@given(seed=seeds)
def test_a_number_is_rounded_down_to_the_nearest_legal_call(name, seed):
    rng = random.Random(seed)
    game = any_game(name, rng)
    writer = writer_for(game, rng, in_play=False)
    rules = [
        Rule("call", when=writer.truth(1), choose=writer.number(1)),
        Rule("call", choose=writer.number(2)),
    ]
    ours = replace(read_policy(game, "random"), strategies=(Strategy("ours", tuple(rules)),))
    simulator, batch = (
        or_too_large(lambda: Simulator(game, [ours])),
        deals_where(game, None).draw(DEALS, rng_stream(seed)),
    )
    or_too_large(lambda: simulator.play_out(batch, rng_stream(seed)))
    for state, action in (turn for index in range(DEALS) for turn in turns_of(game, batch, index)[:4]):
        names = names_in_sight(state)
        number = math.floor(evaluate(rules[0 if evaluate(rules[0].when, names) else 1].choose, names))
        room = 13 - names["across"].call * game.rules.seating.partners  # no side bids more tricks than exist
        legal = [each.amount for each in state.legal_actions() if each not in NILS and each.amount <= room]
        if legal:
            assert action.amount == max((each for each in legal if each <= number), default=legal[0]), rules


def test_euchres_rules_name_options_and_try_each_suit_in_the_second_round():
    rules = [
        Rule("call", when="bowers == 2 and trumps >= 3", choose='"order-alone"'),
        Rule("call", when="trumps + (seat == 4) >= 4", choose='"order"'),
        Rule("call", when="hearts >= 4 - second_round", choose='"H"'),
        Rule("call", when="trumps >= 3", choose='"name-alone" if right_bower else "name"'),
        Rule("call", choose='"pass"'),
    ]
    game = load_game("euchre")
    ours = replace(read_policy(game, "strong"), strategies=(Strategy("ours", tuple(rules)),))
    batch = deals_where(game, None).draw(300, rng_stream(1))
    Simulator(game, [ours]).play_out(batch, rng_stream(1))
    seen = Counter()
    for state, action in (turn for index in range(300) for turn in turns_of(game, batch, index)):
        if state.decision is not Decision.CALL:
            continue
        names, turned, expected = names_in_sight(state), suit_of(state.turned), "pass"
        if len(state.calls) < 4:
            if names["trumps"] >= 3:
                expected = "order" + "-alone" * names["right_bower"]
            fired = (rule.choose.strip('"') for rule in rules[:2] if evaluate(rule.when, names))
            expected = next(fired, "order" if names["hearts"] >= 4 and turned == "H" else expected)
        elif names["hearts"] >= 3 and turned != "H":
            expected = "H"
        else:
            for suit in (SUITS[SUITS.index(turned) ^ slot] for slot in (2, 1, 3)):  # the last has priority
                if (as_if := names_in_sight(state, suit))["trumps"] >= 3:
                    expected = suit + "-alone" * as_if["right_bower"]
        assert str(action) == expected
        seen[action.kind, action.alone] += 1
    assert len(seen) == 5


def test_euchres_dealer_discards_by_its_rules():
    game = load_game("euchre")
    rules = [
        Rule("discard", when="partner.maker", take="highest"),
        Rule("discard", cards="card.length == 1", take="lowest"),
    ]
    ours = replace(read_policy(game, "strong"), strategies=(Strategy("ours", tuple(rules)),))
    batch = deals_where(game, None).draw(200, rng_stream(1))
    Simulator(game, [ours]).play_out(batch, rng_stream(1))
    fired = Counter()
    for state, action in (turn for index in range(200) for turn in turns_of(game, batch, index)):
        if state.decision is Decision.DISCARD:
            cards, index = allowed_cards(
                state, rules, ["discard"], [each.card for each in state.legal_actions()]
            )
            assert action.card in cards
            fired[index] += 1
    assert fired[0] and fired[1]


@pytest.mark.parametrize("scale", [1, 10])
def test_in_pinochle_a_number_is_the_most_that_a_seat_will_bid(scale):
    game = load_game("pinochle", f"scale={scale}")
    rules = [
        Rule("trump", when="trumps == max(spades, hearts, diamonds, clubs)", choose='"name"'),
        Rule("call", when="aces < 2", choose='"pass"'),
        Rule("call", choose=f"meld + {scale} * (18 + trumps)"),
    ]
    turns, _, _ = play_by(game, rules, 1, deals=200)
    kinds = Counter()
    for state, action in turns:
        longest = max(SUITS, key=lambda suit: sum(suit_of(card) == suit for card in state.dealt[0]))
        if state.decision is Decision.TRUMP:
            assert action.suit == longest
        elif state.decision is Decision.BID:
            names, auction = names_in_sight(state, longest), game.rules.auction(state.calls)
            needed = auction.next_bid + 6 * scale * (auction.holder == 2 and auction.high_bid > 0)
            assert (action != PASS) == (names["aces"] >= 2 and evaluate(rules[2].choose, names) >= needed)
        kinds[action.kind] += 1
    assert kinds[ActionKind.BID] > 20 and kinds[ActionKind.PASS] > 20 and kinds[ActionKind.NAME] > 20
