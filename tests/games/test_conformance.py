"""What must hold of every game. `name` runs a test on all of them, and `variant` under many rules too."""

import itertools
import json
import pickle
import random
from dataclasses import replace

import numba
import numpy as np
import pytest
from cbsim.play.terminal import show_view
from hypothesis import given, settings
from hypothesis import strategies as st

import cbsim
from cbsim.cli.asking import ask
from cbsim.games.registry import load_game
from cbsim.kernel import layout
from cbsim.kernel.batch import standing_rows
from cbsim.kernel.legal_moves import load_legal_moves, make_move
from cbsim.kernel.simd.lanes import load, scratch, store
from cbsim.kernel.table import CAN_HOLD, HANDS_ROWS, LEGAL, TABLE_ROWS, reset
from cbsim.positions.question import question_for_advice
from cbsim.rules.cards import NO_CARDS, WHOLE_SUIT, without
from cbsim.rules.match import Standing
from cbsim.rules.scoring import ATTEMPTED, MADE
from cbsim.rules.view import position_of, view_of
from tests.helpers import (
    Wrapped,
    WrappedMany,
    allows,
    flags_of,
    games,
    hands_in_worlds,
    legal_names,
    loaded,
    played_deals,
    positions_of,
    seeds,
    tables,
    turns_of,
)

few = settings(max_examples=15)


@numba.njit(_nrt=False)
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
    return {card for card, code in play.ranking.code.items() if words[code >> 13] & code & WHOLE_SUIT}


def short_match(variant):
    """Return any rule that cuts a match to a third of its target."""
    target = loaded(variant).rules.match.target
    return [f"target={target // 3}"] if target else []


def some_standing(game, seed):
    """Return totals on both sides of a moon's 26, or so far apart that the trailing side may bid blind."""
    rng, sides = random.Random(seed), 2 if game.rules.trick_rules.partners else 4
    totals = [
        rng.choice([100, 450]) if game.rules.match.has_blind_bids else rng.randint(20, 30)
        for _ in range(sides)
    ]
    bags = [rng.randrange(game.rules.scoring.bag_limit or 1) for _ in range(sides)]
    return Standing(tuple(totals * (4 // sides)), bags=tuple(bags * (4 // sides)))


@few
@given(st.data(), tables, seeds)
def test_the_kernel_and_the_plain_rules_agree_on_whole_deals(name, data, table, seed):
    check_whole_deals(data.draw(games(name)), table, seed)


def check_whole_deals(game, table, seed):
    standing = some_standing(game, seed)
    deals = played_deals(game, table, 32, seed, known_rows=standing_rows(standing, 0))
    legal, _ = watched(game, deals)
    for lane in range(0, 32, 2):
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


@few
@given(st.data(), seeds)
def test_a_play_denies_just_the_cards_that_would_have_made_it_illegal(name, data, seed):
    check_denials(data.draw(games(name)), seed)


def check_denials(game, seed):
    deals = played_deals(game, ["random"] * 4, 32, seed)
    _, can_hold = watched(game, deals)
    possible = [set(game.spec.pack.bit) for _ in range(4)]
    for state, move in turns_of(game, deals, 0):
        if play := state.decision == "card" and state.play:
            mine, seen = possible[play.to_play], {*play.cards, state.turned}
            if len(play.cards) > 0 or not play.rules.opening_lead:
                assert as_cards(play, can_hold[len(play.codes), :, 0]) - seen == mine - seen
            card = move.card
            mine -= {other for other in game.spec.pack.bit if card not in play.legal([card, other])}


def test_no_policy_peeks_and_both_arenas_agree(variant, tmp_path):
    """From outside the kernel a policy is given only its view, and yet it makes the very same moves."""
    table = ["strong", "basic", "strong", "strong"]
    length = {"deals": 12} if variant["rules"] == "standard" else {"rule": short_match(variant), "deals": 4}
    match = variant | length
    fast = cbsim.arena(table, **match, save=tmp_path / "fast")
    plain = cbsim.arena(list(map(Wrapped, table)), **match, save=tmp_path / "plain")
    assert (tmp_path / "fast").read_text() == (tmp_path / "plain").read_text()
    assert fast.to_dict() == plain.to_dict()
    cbsim.arena([*table[:2], WrappedMany(table[2]), table[3]], **match, save=tmp_path / "many")
    assert (tmp_path / "fast").read_text() == (tmp_path / "many").read_text()
    assert sum(player.win for player in fast.players) == pytest.approx(
        1 + loaded(variant).rules.trick_rules.partners
    )


@few
@given(st.data(), tables, seeds, st.floats(0, 1, exclude_max=True))
def test_no_sampled_world_makes_the_history_illegal(name, data, table, seed, share):
    check_worlds(data.draw(games(name)), table, seed, share)


def check_worlds(game, table, seed, share):
    states = [state for state, _ in turns_of(game, played_deals(game, table, 1, seed), 0) if state.decision]
    state = states[int(share * share * len(states))]
    me, size = state.to_move, game.rules.trick_rules.hand_size
    question = question_for_advice(game, position_of(game.rules, view_of(state)))
    assert set(question.actions) <= set(state.legal_actions()) and question.decision == state.decision
    assert state.decision == "bid" or question.actions == state.legal_actions()
    pack, constraints = game.spec.pack, game.inference.public_constraints(state)
    for hands in hands_in_worlds(question, 8, seed):
        everything = [card for hand in hands for card in hand]
        assert {len(hand) for hand in hands} == {size}
        assert not without(everything, pack.cards_in(pack.whole))
        assert sorted(hands[me]) == sorted(state.hand(me) if state.play else state.dealt[me])
        assert not set(constraints.out) & set(everything)
        assert not any(map(without, constraints.known, hands))
        if state.play:
            world = replace(state, dealt=hands, gave=NO_CARDS, got=NO_CARDS)
            assert game.rules.meld(world) == game.rules.meld(state)
            assert allows(hands, state.play)


def test_the_kernel_and_inference_hold_under_every_preset(variant):
    for round in 1, 5:
        game = loaded(variant).for_round(round)
        check_whole_deals(game, ["strong", "random", "basic", "strong"], round)
        check_denials(game, round)
        for share in 0.1, 0.35, 0.8:
            check_worlds(game, ["strong"] * 4, round, share)


def test_advice_is_the_same_on_any_number_of_threads(name):
    for hand, flags, view, _ in positions_of(load_game(name)).values():
        deals = 9000 if len(view.options) < 9 else 300
        one, seven = (
            cbsim.advise(hand, game=name, deals=deals, me="basic", threads=n, **flags) for n in (1, 7)
        )
        assert one.to_dict() == seven.to_dict()


def test_advise_and_batch_answer_every_decision(variant, cli, tmp_path):
    lines = []
    for decision, (hand, flags, view, move) in positions_of(loaded(variant)).items():
        args = [
            "advise",
            hand,
            *flags_of(variant),
            "--deals",
            100,
            *(f"--{flag}={value}" for flag, value in flags.items()),
        ]
        status, out, err = cli(*args, "--json")
        assert status == 0, err
        answer = json.loads(out)
        options = [option["option"] for option in answer["options"]]
        assert (
            answer["decision"] == decision
            and options[0] == answer["best"]
            and set(options) <= set(view.options)
        )
        most_listed = None if decision == "card" else loaded(variant).text.most_listed
        assert len(options) == len(view.options[:most_listed])
        assert all(
            sum(option["tricks"]) == pytest.approx(1) and option["loss"] >= 0 for option in answer["options"]
        )
        status, out, err = cli(*args, "--plot", tmp_path / "chart.svg")
        assert status == 0 and answer["best"] in out and (tmp_path / "chart.svg").stat().st_size, err
        lines.append(({"hand": hand, "chosen": move, **flags}, answer["best"]))
    (tmp_path / "hands").write_text("\n".join(json.dumps(line) for line, _ in lines))
    status, out, err = cli("batch", tmp_path / "hands", *flags_of(variant), "--deals", 100, "--json")
    assert status == 0 and ("1 chosen" in err or not loaded(variant).rules.decisions), err
    assert [json.loads(line)["best"] for line in out.splitlines()] == [best for _, best in lines]


def test_review_judges_every_choice_in_a_record(variant, cli, tmp_path):
    spies, first = [Wrapped("random") for _ in range(4)], load_game(variant["game"], variant["rules"]).rules
    rule = ["hands=13"] if first.trick_rules.hand_size == 1 else ["target=1"] * bool(first.match.target)
    cbsim.arena(spies, **variant, rule=rule, deals=1, save=tmp_path / "deals")
    record = json.loads((tmp_path / "deals").read_text().splitlines()[0])
    status, out, err = cli("review", tmp_path / "deals", "--record", 1, "--seat", 4, "--deals", 64, "--json")
    assert status == 0, err
    review, turns = (
        json.loads(out),
        itertools.takewhile(lambda view: view.round == 1 and view.seat == 4, spies[3].views),
    )
    assert [verdict["decision"] for verdict in review["decisions"]] == [
        v.decision for v in turns if len(v.options) > 1
    ]
    assert review["players"][0]["result"] is not None and record["game"] == review["game"] == variant["game"]
    assert cli("review", tmp_path / "deals", "--record", 1, "--seat", 4, "--deals", 64)[0] == 0


def test_search_plays_every_decision(variant):
    game, search = loaded(variant), cbsim.player("search:playouts=200")
    for _, _, view, _ in positions_of(game).values():
        assert search.act(view) in view.options


def test_a_quiz_at_every_decision(variant, cli, typing, monkeypatch):
    monkeypatch.setattr("cbsim.cli.quiz.ask", lambda page, game, decision, legal, commands: legal[-1])
    for decision in (*loaded(variant).rules.decisions, "card"):
        status, out, err = cli(
            "quiz", *flags_of(variant), "--decision", decision, "--hands", 1, "--deals", 32, "--seed", 1
        )
        assert status == 0 and "Lost so far" in out, err


def test_a_match_at_the_terminal_can_be_reviewed(variant, cli, typing, monkeypatch):
    hinted, basic, views = set(), cbsim.player("basic"), []

    def person(page, game, decision, legal, hint):
        typing(*["hint"] * (decision not in hinted), "what?", basic.act(views[-1]).lower())
        hinted.add(decision)
        return ask(page, game, decision, legal, hint)

    monkeypatch.setattr(
        "cbsim.cli.play.show_view", lambda page, game, view: (views.append(view), show_view(page, game, view))
    )
    monkeypatch.setattr("cbsim.cli.play.ask", person)
    monkeypatch.setattr("cbsim.advice.hints.HINT_PLAYOUTS", 2000)
    typing()
    status, out, err = cli(
        "play", *flags_of(variant), "--seed", 2, *(f"--rule={rule}" for rule in short_match(variant))
    )
    endings = "You finish", "Your side wins", "Your side loses", "The sides finish level"
    assert status == 0 and any(ending in out for ending in endings), err
    assert "is not a legal" in out
    assert cli("review", "cbsim-2.jsonl", "--player", "you", "--record", 1, "--deals", 32)[0] == 0


def test_a_game_that_is_sent_to_a_worker_plays_the_same(variant):
    game = loaded(variant).for_round(2)
    here, there = (
        played_deals(each, ["strong"] * 4, 32) for each in (game, pickle.loads(pickle.dumps(game)))
    )
    assert here.scores_checksum(0) == there.scores_checksum(0)


def test_an_experiment(name, cli, tmp_path):
    spec = tmp_path / "spec.toml"
    spec.write_text(
        f'game = "{name}"\nplayers = ["random", "basic", "strong"]\nopponents = "basic"\ndeals = 4000'
    )
    table = cbsim.experiment(spec)["results"].set_index("player")
    assert table.margin["random"] < -3 * table.margin_stderr["random"] and table.margin["basic"] == 0
    assert table.margin["strong"] > 3 * table.margin_stderr["strong"], "strong needs more training"
    assert table.gain.tolist() == pytest.approx((table.margin - table.margin["random"]).tolist())


def test_a_short_training_run_and_a_benchmark_under_any_rules(variant, cli, tmp_path):
    out, flags = tmp_path / "mine.npz", [*flags_of(variant), "--deals", 64]
    status, _, err = cli("train", *flags, "--start", "strong", "--steps", 1, "--out", out)
    assert status == 0, err
    status, printed, err = cli("arena", out, "basic", "strong", "casual", *flags, "--json")
    assert status == 0 and json.loads(printed)["players"][0]["name"] == str(out), err
    checksums = [json.loads(cli("bench", *flags, "--threads", n, "--json")[1])["checksum"] for n in (1, 3)]
    assert checksums[0] == checksums[1]


def test_tricks_by_suit_add_up_to_the_tricks(variant):
    for _, _, view, _ in positions_of(loaded(variant)).values():
        for option in cbsim.advise(view, deals=64, only=view.options[:2]).options:
            assert sum(option.suit_tricks.values()) == pytest.approx(option.mean_tricks)
