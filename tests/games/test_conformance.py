"""What must hold of every game. The `name` fixture runs each test on all of them."""

import itertools
import json
from dataclasses import replace

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cbsim
import cbsim.cli.asking
from cbsim.advice.advise import pose
from cbsim.advice.trial import trial_of
from cbsim.cards import without
from cbsim.engine import deals as rows
from cbsim.engine.duties import advance, pick_up
from cbsim.engine.lanes import load, scratch, store
from cbsim.engine.table import CAN_HOLD, HAND_ROWS, LEGAL, TABLE_ROWS, sit_down
from cbsim.games.match import Standing
from cbsim.games.registry import load_game
from cbsim.games.view import position_of, view_of
from tests.helpers import Wrapped, games, moves_of, played_deals, positions_of, seeds, tables

few = settings(max_examples=15)


@numba.njit(_nrt=False)
def watch(deal, rules, legal, can_hold):
    """Replay a group, noting before each turn the legal cards and what the seat to play can hold."""
    hands, table = scratch(HAND_ROWS), scratch(TABLE_ROWS)
    sit_down(deal, hands, table)
    for turn in range(4 * rules.tricks):
        pick_up(hands, table, rules, turn)
        for slot in range(4):
            store(legal[turn], slot, load(table, LEGAL + slot))
            store(can_hold[turn], slot, load(table, CAN_HOLD + 4 * slot + turn % 4))
        advance(deal, hands, table, rules, turn, True)


def watched(game, deals):
    legal, can_hold = np.zeros((2, 52, 4, 32), np.int16)
    watch(deals[0].copy(), game.trick_rules, legal, can_hold)
    return legal, can_hold


def as_cards(play, words):
    return {card for card, code in play.ranking.code.items() if words[code >> 13] & code & rows.WHOLE_SUIT}


@few
@given(st.data(), tables, seeds, st.tuples(*[st.integers(0, 9)] * 2), st.tuples(*[st.integers(20, 30)] * 4))
def test_the_kernel_and_the_plain_rules_agree_on_whole_deals(name, data, table, seed, bags, totals):
    game, standing = data.draw(games(name)), Standing(totals, bags=bags * 2)
    carried = [*enumerate(totals, rows.TOTAL), *enumerate(bags * 2, rows.BAGS)]
    deals = played_deals(game, table, 32, seed, given=carried)
    legal, _ = watched(game, deals)
    for lane in range(0, 32, 2):
        written, winners = rows.one_deal(deals, lane), set()
        for deal, move in moves_of(game, deals, lane, standing):
            assert move in (game.options(deal) or [None])
            if deal.decision == "card":
                assert as_cards(deal.play, legal[len(deal.play.codes), :, lane]) == set(game.options(deal))
            if deal.play and deal.play.cards and not deal.play.trick and deal.to_move == 0:
                winners.add(deal.play.winning_card(deal.play.cards[-deal.play.players :]))
        result, nothing = game.result(deal), (0,) * 4
        for first, expected in {
            rows.SCORE: result.scores,
            rows.EVENTS: result.events,
            rows.NEXT_BAGS: result.bags,
            rows.TRICKS: deal.play.won if deal.play else nothing,
            rows.POINTS: deal.play.points if deal.play else nothing,
        }.items():
            assert tuple(written[first : first + 4]) == expected
        assert not deal.play or as_cards(deal.play, written[rows.WINNERS :]) == winners


@few
@given(st.data(), seeds)
def test_a_play_denies_just_the_cards_that_would_have_made_it_illegal(name, data, seed):
    game = data.draw(games(name))
    deals = played_deals(game, ["random"] * 4, 32, seed)
    _, can_hold = watched(game, deals)
    possible = [set(game.pack.bit) for _ in range(4)]
    for deal, card in moves_of(game, deals, 0):
        if play := deal.decision == "card" and deal.play:
            mine, seen = possible[play.to_play], {*play.cards, deal.turned}
            if len(play.cards) > 0 or not play.rules.opening:
                assert as_cards(play, can_hold[len(play.codes), :, 0]) - seen == mine - seen
            mine -= {other for other in game.pack.bit if card not in play.legal([card, other])}


def test_no_policy_peeks_and_both_arenas_agree(name, tmp_path):
    """Through the plain rules a policy is given only its view, and yet it makes the very same moves."""
    table = ["strong", "basic", "strong", "strong"]
    fast = cbsim.arena(table, game=name, deals=12, save=tmp_path / "fast")
    plain = cbsim.arena(list(map(Wrapped, table)), game=name, deals=12, save=tmp_path / "plain")
    assert (tmp_path / "fast").read_text() == (tmp_path / "plain").read_text()
    assert fast.to_dict() == plain.to_dict()
    assert sum(player.win for player in fast.players) == pytest.approx(
        1 + load_game(name).trick_rules.partners
    )


@few
@given(st.data(), tables, seeds, st.floats(0, 1, exclude_max=True))
def test_no_sampled_world_makes_the_history_illegal(name, data, table, seed, share):
    game = data.draw(games(name))
    states = [deal for deal, _ in moves_of(game, played_deals(game, table, 1, seed), 0) if deal.decision]
    deal = states[int(share * share * len(states))]
    me, size = deal.to_move, game.trick_rules.tricks
    question = pose(game, position_of(game, view_of(game, deal)))
    assert set(question.options) <= set(game.options(deal)) and question.decision == deal.decision
    assert deal.decision == "bid" or question.options == game.options(deal)
    worlds = trial_of(question, seed).worlds(0, 8)
    for index in range(8):
        hands = rows.hands_of(rows.one_deal(worlds, index), game.pack)
        everything = [card for hand in hands for card in hand]
        assert {len(hand) for hand in hands} == {size} and not without(
            everything, game.pack.cards_in(game.pack.whole)
        )
        assert sorted(hands[me]) == sorted(deal.hand(me) if deal.play else deal.dealt[me])
        facts = game.public_facts(deal)
        assert not set(facts.out) & set(everything)
        assert not any(map(without, facts.known, hands))
        if deal.play:
            world = replace(deal, dealt=hands, gave=((),) * 4, got=((),) * 4)
            assert game.meld(world) == game.meld(deal)
            play = game.lead_off(
                world, deal.play.ranking.trump, (*deal.play.seats, me)[0], deal.play.absent
            ).play
            for card in deal.play.cards:
                assert card in play.legal(without(hands[play.to_play], play.played_by(play.to_play)))
                play = play.after(card)


def test_advice_is_the_same_on_any_number_of_threads(name):
    for hand, flags, view, _ in positions_of(load_game(name)).values():
        deals = 9000 if len(view.options) < 9 else 300
        one, seven = (
            cbsim.advise(hand, game=name, deals=deals, me="basic", threads=n, **flags) for n in (1, 7)
        )
        assert one.to_dict() == seven.to_dict()


def test_advise_and_batch_answer_every_decision(name, cli, tmp_path):
    lines = []
    for decision, (hand, flags, view, move) in positions_of(load_game(name)).items():
        args = [
            "advise",
            hand,
            "--game",
            name,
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
        assert len(options) == (len(view.options) if len(view.options) < 16 else 10)
        assert all(
            sum(option["tricks"]) == pytest.approx(1) and option["loss"] >= 0 for option in answer["options"]
        )
        status, out, err = cli(*args, "--plot", tmp_path / "chart.svg")
        assert status == 0 and answer["best"] in out and (tmp_path / "chart.svg").stat().st_size, err
        lines.append(({"hand": hand, "chosen": move, **flags}, answer["best"]))
    (tmp_path / "hands").write_text("\n".join(json.dumps(line) for line, _ in lines))
    status, out, err = cli("batch", tmp_path / "hands", "--game", name, "--deals", 100, "--json")
    assert status == 0 and "1 chosen" in err
    assert [json.loads(line)["best"] for line in out.splitlines()] == [best for _, best in lines]


def test_review_judges_every_choice_in_a_record(name, cli, tmp_path):
    spies = [Wrapped("random") for _ in range(4)]
    cbsim.arena(
        spies,
        game=name,
        rule=["target=1"] * bool(load_game(name).match.target),
        deals=1,
        save=tmp_path / "deals",
    )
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
    assert review["players"][0]["result"] is not None and record["game"] == review["game"] == name
    assert cli("review", tmp_path / "deals", "--record", 1, "--seat", 4, "--deals", 64)[0] == 0


def test_search_plays_every_decision(name):
    game, search = load_game(name), cbsim.player("search:playouts=200")
    for _, _, view, _ in positions_of(game).values():
        assert search.act(view) in view.options


def test_a_quiz_at_every_decision(name, cli, typing, monkeypatch):
    monkeypatch.setattr("cbsim.cli.quiz.ask", lambda page, game, view: view.options[-1])
    for decision in (*load_game(name).decisions, "card"):
        status, out, err = cli(
            "quiz", "--game", name, "--decision", decision, "--hands", 1, "--deals", 32, "--seed", 1
        )
        assert status == 0 and "Lost so far" in out, err


def test_a_match_at_the_terminal_can_be_reviewed(name, cli, typing, monkeypatch):
    typed, hinted, basic = cbsim.cli.asking.ask, set(), cbsim.player("basic")

    def person(page, game, view, hint):
        typing(*["hint"] * (view.decision not in hinted), "what?", basic.act(view).lower())
        hinted.add(view.decision)
        return typed(page, game, view, hint)

    monkeypatch.setattr("cbsim.cli.play.ask", person)
    monkeypatch.setattr("cbsim.cli.play.HINT_PLAYOUTS", 2000)
    typing()
    target = load_game(name).match.target
    status, out, err = cli(
        "play", "--game", name, "--seed", 2, *["--rule", f"target={target // 3}"] * bool(target)
    )
    assert status == 0 and ("You finish" in out or "Your side wins" in out or "Your side loses" in out), err
    assert "is not a legal" in out
    assert cli("review", "cbsim-2.jsonl", "--player", "you", "--record", 1, "--deals", 32)[0] == 0


def test_an_experiment_and_a_short_training_run(name, cli, tmp_path):
    spec = tmp_path / "spec.toml"
    spec.write_text(
        f'game = "{name}"\nplayers = ["random", "basic", "strong"]\nopponents = "basic"\ndeals = 4000'
    )
    table = cbsim.experiment(spec)["results"].set_index("player")
    assert table.margin["random"] < -3 * table.margin_stderr["random"] and table.margin["basic"] == 0
    assert table.margin["strong"] > 3 * table.margin_stderr["strong"]
    assert table.gain.tolist() == pytest.approx((table.margin - table.margin["random"]).tolist())
    out = tmp_path / "mine.npz"
    assert (
        cli("train", "--game", name, "--start", "strong", "--steps", 2, "--deals", 100, "--out", out)[0] == 0
    )
    assert cli("arena", out, "basic", "strong", "random", "--game", name, "--deals", 50)[0] == 0
