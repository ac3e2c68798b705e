"""What must hold of every game's rules, kernel and inference, under any house rules.

The `name` fixture runs a test on every game, and `mixed_games` takes it through every value of every rule.
`test_front_ends.py` runs each game through the commands.
"""

import pickle
import random
from dataclasses import replace

import numpy as np
import pytest

import cbsim
from cbsim.games.named_policies import BUILT_IN_POLICIES
from cbsim.games.registry import load_game
from cbsim.kernel import layout
from cbsim.kernel.batch import standing_rows
from cbsim.kernel.legal_moves import load_legal_moves, make_move
from cbsim.kernel.simd.jit import stage
from cbsim.kernel.simd.lanes import load, scratch, store
from cbsim.kernel.table import CAN_HOLD, HANDS_ROWS, LEGAL, TABLE_ROWS, reset
from cbsim.positions.question import question_for_advice
from cbsim.rules.cards import SUIT_SHIFT, WHOLE_SUIT, without
from cbsim.rules.match import Standing
from cbsim.rules.scoring import ATTEMPTED, MADE
from cbsim.rules.view import position_of, view_of
from cbsim.studies.bench import bench
from cbsim.studies.training.train import train
from tests.games.rule_mixes import mixed_games
from tests.helpers import allows, hands_in_worlds, legal_names, played_deals, positions_of, turns_of


@stage
def watch(deal, rules, legal, can_hold):
    """Replay a group, noting before each turn the legal cards and what the seat to play can hold."""
    hands, table = scratch(HANDS_ROWS), scratch(TABLE_ROWS)
    reset(deal, hands, table, rules)
    for turn in range(4 * rules.hand_size):
        load_legal_moves(hands, table, rules, turn)
        for slot in range(4):
            store(legal[turn], slot, load(table, LEGAL + slot))
            store(can_hold[turn], slot, load(table, CAN_HOLD + 4 * slot + turn % 4))
        make_move(deal, hands, table, rules, turn, True)


def watched(game, deals):
    legal, can_hold = np.zeros((2, 52, 4, 32), np.int16)
    watch(deals.rows[0].copy(), game.rules.trick_rules, legal, can_hold)
    return legal, can_hold


def as_cards(play, words):
    return {card for card, code in play.ranking.code.items() if words[code >> SUIT_SHIFT] & code & WHOLE_SUIT}


def some_standing(game, seed):
    """Return totals on both sides of a moon's 26, or so far apart that the trailing side may bid blind."""
    rng, sides = random.Random(seed), 2 if game.rules.trick_rules.partners else 4
    totals = [
        rng.choice([100, 450]) if game.rules.match.has_blind_bids else rng.randint(20, 30)
        for _ in range(sides)
    ]
    bags = [rng.randrange(game.rules.scoring.bag_limit or 1) for _ in range(sides)]
    return Standing(tuple(totals * (4 // sides)), bags=tuple(bags * (4 // sides)))


def some_table(seed):
    return random.Random(seed).choices(list(BUILT_IN_POLICIES), k=4)


def test_the_kernel_and_the_plain_rules_agree_on_whole_deals(name):
    for seed, game in enumerate(mixed_games(name, together=2)):
        check_whole_deals(game, some_table(seed), seed)


def check_whole_deals(game, table, seed, lanes=range(0, 32, 4)):
    standing = some_standing(game, seed)
    deals = played_deals(game, table, 32, seed, known_rows=standing_rows(standing, 0))
    legal, _ = watched(game, deals)
    for lane in lanes:
        written, winners = deals.rows[0, :, lane].tolist(), set()
        for state, move in turns_of(game, deals, lane, standing):
            assert move in (state.legal_actions() or [None])
            if state.decision == "card":
                assert as_cards(state.play, legal[len(state.play.codes), :, lane]) == set(legal_names(state))
            if state.play and state.play.cards and not state.play.trick and state.to_move == 0:
                winners.add(state.play.winning_card(state.play.cards[-state.play.trick_size :]))
        result, nothing = state.result(), (0,) * 4
        if state.is_redealt:  # the kernel plays it anyway, for what the hands would have taken
            assert {events & ~(ATTEMPTED | MADE) for events in written[layout.EVENTS :][:4]} == {
                *result.events
            }
            assert tuple(written[layout.SCORE :][:4]) == result.scores
            continue
        for first, expected in {
            layout.SCORE: result.scores,
            layout.EVENTS: result.events,
            layout.NEXT_BAGS: result.bags,
            layout.TRICKS: state.play.won if state.play else nothing,
            layout.POINTS: state.play.points if state.play else nothing,
        }.items():
            assert tuple(written[first : first + 4]) == expected
        assert not state.play or as_cards(state.play, written[layout.WINNERS :]) == winners


def test_a_play_denies_just_the_cards_that_would_have_made_it_illegal(name):
    for seed, game in enumerate(mixed_games(name, together=2)):
        check_denials(game, seed)


def check_denials(game, seed):
    deals = played_deals(game, ["random"] * 4, 32, seed)
    _, can_hold = watched(game, deals)
    possible = [set(game.rules.pack.bit) for _ in range(4)]
    for state, move in turns_of(game, deals, 0):
        if play := state.decision == "card" and state.play:
            mine, seen = possible[play.to_play], {*play.cards, state.turned}
            if len(play.cards) > 0 or not play.rules.opening_lead:
                assert as_cards(play, can_hold[len(play.codes), :, 0]) - seen == mine - seen
            card = move.card
            mine -= {other for other in game.rules.pack.bit if card not in play.legal([card, other])}


def test_no_policy_peeks(name):
    """From outside the kernel a policy is given only its view, and yet it makes the very same moves."""
    table = ["strong", "basic", "strong", "strong"]
    players = {policy: cbsim.player(policy) for policy in table}
    for seed, game in enumerate(mixed_games(name)):
        standing = some_standing(game, seed)
        deals = played_deals(game, table, 2, seed, known_rows=standing_rows(standing, 0))
        for lane in range(2):
            for state, action in turns_of(game, deals, lane, standing)[:-1]:
                assert players[table[state.to_move]].act(view_of(state)) == str(action)


def test_no_sampled_world_makes_the_history_illegal(name):
    for seed, game in enumerate(mixed_games(name, together=2)):
        for share in 0.35 * random.Random(seed).random(), random.Random(seed).uniform(0.35, 0.99):
            check_worlds(game, some_table(seed), seed, share)


def check_worlds(game, table, seed, share):
    states = [state for state, _ in turns_of(game, played_deals(game, table, 1, seed), 0) if state.decision]
    state = states[int(share * share * len(states))]
    me, size = state.to_move, game.rules.trick_rules.hand_size
    question = question_for_advice(game, position_of(game.rules, view_of(state)))
    assert set(question.actions) <= set(state.legal_actions()) and question.decision == state.decision
    assert state.decision == "bid" or question.actions == state.legal_actions()
    pack, constraints = game.rules.pack, game.inference.public_constraints(state)
    for hands in hands_in_worlds(question, 8, seed):
        everything = [card for hand in hands for card in hand]
        assert {len(hand) for hand in hands} == {size}
        assert not without(everything, pack.cards_in(pack.whole))
        assert sorted(hands[me]) == sorted(state.hand(me) if state.play else state.dealt[me])
        assert not set(constraints.out) & set(everything)
        assert not any(map(without, constraints.known, hands))
        if state.play:
            world = replace(
                state, dealt=hands, gave=game.rules.seating.hands(), got=game.rules.seating.hands()
            )
            assert game.rules.meld(world) == game.rules.meld(state)
            assert allows(hands, state.play)


def test_advice_answers_every_decision(name):
    for game in mixed_games(name):
        game = max(
            game, *map(game.for_round, range(1, 14)), key=lambda each: each.rules.trick_rules.hand_size
        )
        for decision, (hand, flags, view, _) in positions_of(game).items():
            advice = cbsim.advise(hand, game=name, rules=game.rules.house.values, deals=64, **flags)
            answer = advice.to_dict()
            options = [option["option"] for option in answer["options"]]
            assert answer["decision"] == decision and options[0] == answer["best"]
            most_listed = None if decision == "card" else game.text.most_listed
            assert set(options) <= set(view.options) and len(options) == len(view.options[:most_listed])
            for option in answer["options"]:
                assert sum(option["tricks"]) == pytest.approx(1) and option["loss"] >= 0
                assert sum(option["suit_tricks"].values()) == pytest.approx(option["mean_tricks"])
            assert answer["best"] in advice._repr_html_()


def test_advice_and_the_benchmark_are_the_same_on_any_number_of_threads(name, monkeypatch):
    game = load_game(name)
    for hand, flags, view, _ in positions_of(game).values():
        deals = 9000 if len(view.options) < 9 else 300
        one, seven = (
            cbsim.advise(hand, game=name, deals=deals, me="basic", threads=n, **flags) for n in (1, 7)
        )
        assert one.to_dict() == seven.to_dict()
    monkeypatch.setattr("cbsim.studies.bench.MOST_PLAYOUTS_IN_A_BLOCK", 64)  # so that there are several jobs
    assert len({bench(game, ["random"], 300, 1, threads)["random"].checksum for threads in (1, 3)}) == 1


def test_a_game_that_is_sent_to_a_worker_plays_the_same(name):
    for game in mixed_games(name):
        here, there = (
            played_deals(each, ["strong"] * 4, 32) for each in (game, pickle.loads(pickle.dumps(game)))
        )
        assert here.scores_checksum(0) == there.scores_checksum(0)


def test_weights_can_be_trained_and_then_played(name, tmp_path, monkeypatch):
    monkeypatch.setattr("cbsim.studies.training.learner.GRADIENTS_A_STEP", 1)
    monkeypatch.setattr("cbsim.studies.training.selfplay.TRAINING_DEALS", 256)
    settings = {"steps": 1, "width": None, "casual": 0, "deals": 1, "seed": 1, "threads": 1, "force": True}
    for game in mixed_games(name):
        out = train(game, tmp_path / "mine.npz", start="strong", progress=lambda *_: None, **settings).path
        check_whole_deals(game, [str(out), "basic", "strong", "casual"], 0, lanes=[0])


def test_rules_for_another_number_of_players_are_refused(name, monkeypatch):
    monkeypatch.setattr(load_game(name).definition.rules, "players", 6)
    with pytest.raises(cbsim.InputError, match="seat 6 players, but cbsim can simulate only tables of 4"):
        load_game(name)
