"""Every input of every network has a name, and is what its plain twin says."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cbsim.core.actions import Decision
from cbsim.engine.buffers import new_buffer, read_rows
from cbsim.games.dealer import replay_until_play, state_as_dealt
from cbsim.games.named_policies import feature_choices
from cbsim.games.registry import GAMES, find_game, load_game
from cbsim.policies.candidates import CANDIDATE
from cbsim.policies.capture import capture_observations, capture_turn, captured_inputs
from cbsim.policies.card_encoder import WORK_ROWS
from cbsim.policies.card_features import DUCKING_INPUTS, SeatInput, SuitInput
from cbsim.policies.hand_features import step_features
from cbsim.policies.network import MOST_PAIRS, NETWORK_ROWS
from cbsim.policies.observation import OBSERVATION_ROWS
from tests.helpers import games, played_deals, seeds, tables, turns_of
from tests.policies import plain_cards, plain_steps

every_game = pytest.mark.parametrize("name", GAMES)
few = settings(max_examples=8)

# Weights mean something only with the inputs that they were trained on. Never change a line; add a new set.
RELEASED = {
    "callbreak-call-1": (18, 16),
    "ducking-1": (38, 30),
    "euchre-call-1": (18, 18),
    "euchre-discard-1": (18, 20),
    "hearts-pass-1": (16, 20),
    "ohhell-bid-1": (24, 16),
    "partners-1": (32, 26),
    "pinochle-exchange-1": (14, 20),
    "pinochle-limit-1": (14, 18),
    "pinochle-trump-1": (12, 18),
    "points-1": (46, 36),
    "solo-1": (30, 26),
    "spades-bid-1": (20, 16),
}


def named(inputs, values):
    return dict(zip((each.name for each in inputs), values.tolist(), strict=False))


def only(inputs, plain):
    return {each.name: plain[each.name] for each in inputs}


@every_game
@few
@given(st.data(), tables, seeds)
def test_card_inputs_and_candidates_match_their_plain_twin(name, data, table, seed):
    game = data.draw(games(name))
    batch, features = played_deals(game, table, 32, seed), game.kernel.card_features[-1]
    work = new_buffer(1, WORK_ROWS)
    for lane in range(3):
        for state, _ in turns_of(game, batch, lane):
            if state.decision is not Decision.CARD:
                continue
            capture_turn(batch.rows, game.rules.trick_rules, features.encoder, len(state.play.codes), work)
            turn = plain_cards.Turn(game, state)
            candidates = [turn.candidates(slot, features.encoder & DUCKING_INPUTS) for slot in range(4)]
            bits = [0 if card is None else 1 << card for suit in candidates for card in suit]
            assert read_rows(work, CANDIDATE, 16)[lane].tolist() == bits
            if np.count_nonzero(bits) < 2:
                continue  # no network is asked
            ((about_seat, *about_suits),) = captured_inputs(work, np.array([lane]))
            assert named(features.seat, about_seat) == only(features.seat, turn.seat_inputs())
            for slot in filter(turn.legal.__getitem__, range(4)):
                plain = turn.suit_inputs(slot, candidates[slot])
                assert named(features.suit, about_suits[slot]) == only(features.suit, plain)


@pytest.mark.parametrize("name", [name for name in GAMES if find_game(name).spec.decisions])
@few
@given(st.data(), tables, seeds)
def test_step_inputs_match_their_plain_twin(name, data, table, seed):
    game = data.draw(games(name))
    batch = played_deals(game, table, 32, seed)
    observations, work = new_buffer(1, OBSERVATION_ROWS), new_buffer(1, NETWORK_ROWS)
    for lane in range(32):
        deal = batch.deal(lane)
        turns, _ = replay_until_play(game, deal, state_as_dealt(game, deal))
        for state, _ in turns:
            for seen in getattr(plain_steps, name)(state, deal.moves):
                features = game.kernel.steps[seen.step].features[-1]
                game.kernel.observe(batch.rows, observations, seen.step, seen.trump_tried, True)
                capture_observations(observations, len(features.seat) // 2, work)
                ((about_seat, *about_suits),) = captured_inputs(work, np.array([lane]))
                assert named(features.seat, about_seat) == only(features.seat, seen.seat_inputs())
                for slot in range(4):
                    assert named(features.suit, about_suits[slot]) == only(
                        features.suit, seen.suit_inputs(slot)
                    )


def test_a_released_feature_set_keeps_its_size_and_fits_the_kernel():
    sets = {
        each for name in GAMES for choices in feature_choices(load_game(name)).values() for each in choices
    }
    assert {each.name: (len(each.seat), len(each.suit)) for each in sets} == RELEASED
    assert len(sets) == len(RELEASED)
    for inputs in (inputs for each in sets for inputs in (each.seat, each.suit)):
        assert len({member.name for member in inputs}) == len(inputs)
        assert len(inputs) % 2 == 0 and len(inputs) <= 2 * MOST_PAIRS


@pytest.mark.parametrize(
    ("seat", "suit", "gives_card"),
    [(1, 0, False), (18, 0, False), (2, 1, False), (2, 4, False), (2, 0, True)],
)
def test_a_step_whose_inputs_do_not_fit_the_observation_is_refused(seat, suit, gives_card):
    with pytest.raises(ValueError, match="bad-1 needs"):
        step_features("bad-1", [*SeatInput][:seat], [*SuitInput][:suit], gives_card=gives_card)
