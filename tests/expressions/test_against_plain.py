"""The lane program gives just what Python gives, for random expressions in every game."""

import random

import pytest
from hypothesis import given, settings

from cbsim import InputError
from cbsim.expressions.deal_scope import DealScope, Known
from cbsim.expressions.questions import Measures
from cbsim.games.kernel_states import kernel_log
from cbsim.games.named_policies import read_table
from cbsim.games.registry import GAMES, load_game
from cbsim.kernel.simd.rng import rng_stream
from cbsim.plumbing.parallel import Block
from cbsim.positions.fresh import deals_where
from cbsim.studies.odds.source import play_fresh_deals
from tests.expressions.plain import evaluate, names_in_deal
from tests.expressions.random_expressions import COUNTS, Writer
from tests.helpers import mixed_rules, seeds

DEALS = 24


def played(game, seed):
    """Return some finished deals, and the plain names of each that was played and scored as itself."""
    batch = deals_where(game, None).draw(DEALS, rng_stream(seed))
    play_fresh_deals(game, read_table(game, "basic", "basic,random,basic"), batch, seed, Block(0, DEALS))
    states = {index: kernel_log(game, batch.deal(index)).state for index in range(DEALS)}
    whole = {index: state for index, state in states.items() if state.play and not state.is_redealt}
    return batch, {
        index: names_in_deal(state, int(batch.asking_seats[index])) for index, state in whole.items()
    }


def writer_for(game, scope, rng):
    holders = ["me", "next", "across", "prev", "seat1", "dealer", "us", "them"]
    holders += ["partner"] * game.rules.seating.partners
    facts = [f"{holder}.{name}" for name in scope.seat_facts for holder in rng.sample(holders, 2)]
    counts = [*COUNTS.split(), *scope.hand_facts.keys() - scope.seat_facts.keys()]
    words = [name for name in ("trump", "turned") if name in scope.facts]
    numbers = [*facts, "hand_size", *["turned_rank"] * ("turned" in words)]
    return Writer(
        rng,
        list(game.rules.pack.bit),
        holders,
        sorted(counts),
        numbers,
        words,
        ["rank", "trump", "points"] + ["length", "above", "touches", "top"] * (game.spec.name != "pinochle"),
    )


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=8)
@given(seed=seeds)
def test_any_expression_has_the_value_that_python_gives_it(name, seed):
    rng = random.Random(seed)
    game = load_game(name, mixed_rules(name, rng)).for_round(rng.randint(1, 23))
    scope = DealScope(game.vocabulary, Known(), sees_outcomes=True)
    (batch, plain), writer, compared = played(game, seed), writer_for(game, scope, rng), 0
    for text in [writer.number(depth) for depth in (0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3)]:
        try:
            (values,) = Measures.of([text], scope).values(batch)
        except InputError as error:
            assert "could exceed" in str(error) or "runs to" in str(error), text
            continue
        compared += 1
        assert {index: values[index] for index in plain} == {
            index: float(evaluate(text, names)) for index, names in plain.items()
        }, text
    assert compared > 5


@pytest.mark.parametrize("name", GAMES)
def test_every_name_has_its_plain_value(name):
    game = load_game(name, {"spades": "nil", "hearts": "jack=on", "pinochle": "scale=10"}.get(name))
    scope = DealScope(game.vocabulary, Known(), sees_outcomes=True)
    batch, plain = played(game, 1)
    for holder in "me", "prev", "seat2", "them":
        texts = [f"{holder}.{each}" for each in {**scope.hand_facts, **scope.seat_facts}]
        for text, values in zip(texts, Measures.of(texts, scope).values(batch), strict=True):
            assert [values[index] for index in plain] == [
                float(evaluate(text, names)) for names in plain.values()
            ], text
