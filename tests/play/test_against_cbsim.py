"""A match against computer players, with no front end."""

from collections import Counter
from types import SimpleNamespace

import pytest

import cbsim
from cbsim.games.registry import load_game
from cbsim.play.against_cbsim import MatchInProgress
from cbsim.rules.actions import bid_of


def play_deal(match):
    while match.state.decision:
        if match.my_turn:
            match.play(match.state.legal_actions()[0])
        else:
            match.play_opponent()


def test_a_match_is_played_with_no_terminal(capsys):
    match, seats = MatchInProgress(load_game(rules="rounds=3"), "basic", seed=1, seat=2), []
    while True:
        seats.append(match.my_seat)
        play_deal(match)
        if match.is_over:
            break
        match.next_deal()
    totals = Counter()
    for record in match.records:
        totals.update(dict(zip(record.players, record.scores, strict=True)))
    assert seats == [2, 1, 0] and match.placing.deals == 3
    assert match.placing.place == sum(total > totals["you"] for total in totals.values())
    ((_, sheet),) = match.score_sheet().blocks
    assert [row[:2] for row in sheet.rows] == [
        *(
            (str(deal), f"{record.scores[seat] / 10:+.1f}")
            for deal, record, seat in zip((1, 2, 3), match.records, seats, strict=True)
        ),
        ("Total", f"{totals['you'] / 10:.1f}"),
    ]
    assert capsys.readouterr().out == ""


def test_a_move_that_is_not_allowed_changes_nothing():
    match = MatchInProgress(load_game(), "basic", seed=1, seat=0)
    start = match.state
    for move, cause in (
        (lambda: match.play(bid_of(9)), "9 is not a legal call"),
        (match.play_opponent, "no opponent is to move"),
        (match.next_deal, "no deal to start"),
    ):
        with pytest.raises(cbsim.InputError, match=cause):
            move()
    assert match.state is start and match.placing is None
    match.play(bid_of(3))
    for peek in lambda: match.view, match.hint, lambda: match.play(bid_of(3)):
        with pytest.raises(cbsim.InputError, match="not your turn"):
            peek()


def test_a_hint_is_the_advice_for_what_the_person_sees():
    match = MatchInProgress(load_game(), "basic", seed=3, seat=0)
    hint, advice = (
        match.hint().evaluation,
        cbsim.advise(match.view.hand, seat=1, opponents="basic", deals=20_000),
    )
    assert (str(hint.best), hint.opponents) == (advice.best, "basic")
    assert hint.of_best.expected_score == pytest.approx(advice.options[0].expected_score, abs=0.08)


@pytest.mark.parametrize("name", ["callbreak", "hearts", "pinochle"])
def test_a_match_resumes_from_its_action_ids_with_the_same_choices_to_undo(name):
    game = load_game(name)
    match = MatchInProgress(game, "basic", seed=3)
    while not (match.can_undo and match.state.play and match.state.play.trick_number > 1):
        if not match.state.decision:
            match.next_deal()
        elif match.my_turn:
            match.play(match.state.legal_actions()[0])
        else:
            match.play_opponent()
    resumed = MatchInProgress(game, "basic", seed=3)
    resumed.resume(match.action_ids)
    assert resumed.view == match.view and resumed.undo() == match.undo()
    assert resumed.view == match.view and resumed.action_ids == match.action_ids


def test_action_ids_that_do_not_fit_are_refused_by_the_move():
    with pytest.raises(cbsim.InputError, match="move 2 of the saved match"):
        MatchInProgress(load_game(), "basic", seed=1).resume([bid_of(3).id, bid_of(12).id])


@pytest.mark.parametrize(("loss", "shown"), [(0.031, "0.03"), (2.46, "2.5")])
def test_a_warning_never_rounds_its_loss_to_nothing(monkeypatch, loss, shown):
    judged = SimpleNamespace(grade="inaccuracy", loss=SimpleNamespace(mean=loss))
    monkeypatch.setattr("cbsim.play.against_cbsim.judge_choice", lambda *_: judged)
    match = MatchInProgress(load_game(), "basic", seed=1, seat=0)
    assert match.warning_about(bid_of(3), "inaccuracy") == f"Inaccuracy? 3 loses about {shown} points."
