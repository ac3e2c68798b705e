"""Every input of every network has a name, and is what its plain twin says."""

import random
import zlib

import numpy as np
import pytest

from cbsim.games.choices import PausedStep, card_choices
from cbsim.games.kernel_states import kernel_log
from cbsim.games.named_policies import BUILT_IN_POLICIES
from cbsim.games.registry import GAMES, find_game, load_game
from cbsim.games.shipped_weights import feature_choices
from cbsim.games.simulator import Simulator
from cbsim.kernel.batch import standing_rows
from cbsim.policy.dense.card_inputs import SeatInput, SuitInput
from cbsim.policy.dense.chooser import DenseCardFeatures
from cbsim.policy.dense.hand_inputs import step_features
from cbsim.policy.lookup.features import LookupFeatures
from cbsim.policy.network import MOST_PAIRS
from cbsim.rules.match import Standing
from tests.games.rule_mixes import mixed_games
from tests.helpers import played_deals, turns_of, untrained
from tests.policy import plain_cards, plain_lookups, plain_steps

every_game = pytest.mark.parametrize("name", GAMES)
every_generation = pytest.mark.parametrize("generation", [0, -1], ids=["oldest", "newest"])

# Weights mean something only with the inputs that they were trained on. These are checksums of their names.
# Never change a line; add a new set.
RELEASED = {
    "bags-2": "21ae4dd9",
    "bags-2-lean": "7a737548",
    "bonus-2": "372df293",
    "callbreak-call-1": "1a8eadfb",
    "callbreak-call-2": "f2b010eb",
    "counters-2": "1c13e6b4",
    "counters-2-lean": "1b28b966",
    "ducking-1": "7140a9f6",
    "euchre-call-1": "a6e44a73",
    "euchre-call-2": "e2a8bd37",
    "euchre-defend-2": "74070b25",
    "euchre-discard-1": "a50f0878",
    "exact-2": "f52bb203",
    "exact-2-lean": "8973fb2e",
    "hearts-pass-1": "d3567113",
    "limit-2": "19c5b426",
    "makers-2": "efb01860",
    "makers-2-lean": "014afe3d",
    "ohhell-bid-1": "50ae00b2",
    "ohhell-bid-2": "ef106fdb",
    "partners-1": "0ec74c32",
    "partners-2": "a70ecbd6",
    "partners-2-lean": "50d58606",
    "penalties-2": "831e053f",
    "pinochle-exchange-1": "cd92c812",
    "pinochle-limit-1": "3736fc2c",
    "pinochle-trump-1": "b627933e",
    "points-1": "c6fecbf8",
    "solo-1": "dbbc8b78",
    "solo-2": "65c6b1b3",
    "spades-bid-1": "cf791b32",
    "spades-bid-2": "70cd4d04",
}


def input_names(features):
    if isinstance(features, LookupFeatures):
        return features.input_names
    return [each.name for each in features.seat], [each.name for each in features.suit]


def assert_same(names, captured, plain):
    assert dict(zip(names, captured.tolist(), strict=False)) == {name: plain[name] for name in names}


def deals_with_bags(game, seed):
    """Return a batch that a seeded table has played, and the standing that it was played from."""
    rng, limit = random.Random(seed), game.rules.scoring.bag_limit or 1
    standing = Standing((0,) * 4, bags=(rng.randrange(limit), 7 % limit) * 2)
    table = rng.choices(list(BUILT_IN_POLICIES), k=4)
    batch = played_deals(game, table, 32, seed, known_rows=standing_rows(standing, 0))
    batch.set_policies([0] * 4)
    return batch, standing


def plain_sections(game, state, possible, cards):
    """Return the turn, and for each suit scored its slot, its candidates and a function for its inputs."""
    if isinstance(cards, DenseCardFeatures):
        turn = plain_cards.Turn(game, state, possible)
        candidates = [turn.candidates(slot, cards.ducking) for slot in range(4)]
        return turn, range(4), candidates, lambda slot: turn.suit_inputs(slot, candidates[slot])
    turn = plain_lookups.LookupTurn(game, state, possible, cards)
    return turn, turn.slots, [turn.section_candidates(section) for section in range(4)], turn.section_inputs


@every_game
@every_generation
def test_card_inputs_and_candidates_match_their_plain_twin(name, generation):
    for seed, game in enumerate(mixed_games(name)):
        check_card_inputs(game, game.kernel.card_features[generation], seed)


@pytest.mark.parametrize("name", ["spades", "whist", "ohhell", "euchre", "pinochle"])
def test_a_lean_set_has_the_right_inputs_and_fewer_than_the_set_that_training_takes(name):
    game = load_game(name)
    full = feature_choices(game).newest().cards
    (lean,) = (each for each in game.kernel.card_features if each.name == f"{full.name}-lean")
    check_card_inputs(game, lean, 0)
    assert set(lean.lead.seat + lean.lead.suit) < set(full.lead.seat + full.lead.suit)


def check_card_inputs(game, cards, seed):
    batch, standing = deals_with_bags(game, seed)
    policy = untrained(game, feature_choices(game).newest()._replace(cards=cards))
    captured = card_choices(Simulator(game, [policy]), batch, policy.weights, np.zeros(32, int))
    choices = {
        at: index
        for index, at in enumerate(zip(captured.deals.tolist(), captured.times.tolist(), strict=True))
    }
    names = list(map(input_names, cards.networks.values()))
    for lane in range(0, 32, game.rules.trick_rules.hand_size + 3):  # more deals where they are short
        for state, possible in plain_cards.with_possible_cards(game, turns_of(game, batch, lane, standing)):
            turn, slots, candidates, suit_inputs = plain_sections(game, state, possible, cards)
            codes = [
                0 if card is None else (1 << card) | (slot << 13)
                for slot, suit in zip(slots, candidates, strict=True)
                for card in suit
            ]
            index = choices.get((lane, len(state.play.codes)))
            assert (index is None) == (np.count_nonzero(codes) < 2)
            if index is None:
                continue
            assert captured.moves[index].tolist() == codes and captured.seats[index] == state.to_move
            about_seat, *about_suits = captured.inputs[index, 0]
            seat_inputs = turn.seat_inputs()
            numbers = cards.network_numbers(np.full(4, turn.place), np.arange(4))
            for section in np.flatnonzero(np.reshape(codes, (4, 4)).any(axis=1)):
                of_seat, of_suit = names[numbers[section]]
                assert_same(of_seat, about_seat, seat_inputs)
                assert_same(of_suit, about_suits[section], suit_inputs(section))


@pytest.mark.parametrize("name", [name for name in GAMES if find_game(name).spec.decisions])
@every_generation
def test_step_inputs_match_their_plain_twin(name, generation):
    for seed, game in enumerate(mixed_games(name)):
        check_step_inputs(game, generation, seed)


def check_step_inputs(game, generation, seed):
    batch, standing = deals_with_bags(game, seed)
    by_kind = {kind.name: kind.features[generation] for kind in game.kernel.step_kinds}
    simulator = Simulator(game, [untrained(game, feature_choices(game).newest()._replace(steps=by_kind))])
    captured = [
        PausedStep(simulator, batch, step).choices(np.arange(32), by_kind[kind.name]).inputs
        for step, kind in enumerate(game.kernel.steps)
    ]
    for lane in range(0, 32, 2):
        deal = batch.deal(lane)
        for state, _ in kernel_log(game, deal, standing).before_play.turns:
            for seen in getattr(plain_steps, game.spec.name)(state, deal.moves):
                features = by_kind[game.kernel.steps[seen.step].name]
                (of_seat, of_suit), looks_up = input_names(features), isinstance(features, LookupFeatures)
                about_seat, *about_suits = captured[seen.step][lane, seen.trump_tried]
                assert_same(
                    of_seat, about_seat, seen.lookup_seat_inputs(of_seat) if looks_up else seen.seat_inputs()
                )
                for slot in features.slots:
                    plain = seen.lookup_suit_inputs(slot) if looks_up else seen.suit_inputs(slot)
                    assert_same(of_suit, about_suits[slot], plain)


def test_a_released_feature_set_keeps_its_inputs_and_fits_the_kernel():
    inputs = {}
    for name in GAMES:
        cards, steps, _ = feature_choices(load_game(name, "defend-alone=on" if name == "euchre" else None))
        for each in cards:
            inputs[each.name] = list(map(input_names, each.networks.values()))
        inputs |= {each.name: [input_names(each)] for sets in steps.values() for each in sets}
    assert {name: f"{zlib.crc32(str(names).encode()):08x}" for name, names in inputs.items()} == RELEASED
    for name, networks in inputs.items():
        for names in (names for network in networks for names in network):
            assert len(set(names)) == len(names) <= MOST_PAIRS * (2 if name.endswith("-1") else 1)


@pytest.mark.parametrize(
    ("seat", "suit", "gives_card"),
    [(1, 0, False), (18, 0, False), (2, 1, False), (2, 4, False), (2, 0, True)],
)
def test_a_step_whose_inputs_do_not_fit_the_observation_is_refused(seat, suit, gives_card):
    with pytest.raises(ValueError, match="bad-1 needs"):
        step_features("bad-1", [*SeatInput][:seat], [*SuitInput][:suit], gives_card=gives_card)
