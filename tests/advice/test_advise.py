import inspect
import pickle
from dataclasses import replace

import numpy as np
import pytest

import cbsim
from cbsim.advice.request import read_request
from cbsim.advice.search.evaluation import evaluate
from cbsim.games.registry import GAMES, load_game
from tests.helpers import HAND, positions_of


def test_thirteen_spades_take_thirteen_tricks():
    advice = cbsim.advise("AKQJT98765432...", deals=200)
    best = advice.options[0]
    assert (best.option, best.expected_score, best.stderr, best.make, best.tricks[13]) == ("8", 8.5, 0, 1, 1)
    assert set(advice.card_wins.values()) == {1}


def test_the_table_has_every_call_on_the_same_deals():
    advice = cbsim.advise(HAND, deals=5001, me="basic", opponents="basic")
    table = advice.table
    assert sorted(table.option) == list("12345678") and table.option[0] == advice.best == "4"
    assert (table.deals == 5001).all() and advice.playouts == 8 * 5001
    assert table.loss.tolist() == pytest.approx((table.expected_score[0] - table.expected_score).tolist())
    assert sum(advice.card_wins.values()) == pytest.approx(table.mean_tricks[0])
    for row in table.itertuples():
        call = int(row.option)
        assert row.tricks == table.tricks[0]  # basic's play does not depend on its call
        assert row.make == pytest.approx(sum(row.tricks[call:]))
        scores = [call + (taken - call) / 10 if taken >= call else -call for taken in range(14)]
        assert row.expected_score == pytest.approx(np.dot(row.tricks, scores))


def test_a_default_run_spends_two_million_playouts_mostly_on_the_contenders():
    advice = cbsim.advise(HAND, me="basic", opponents="basic")
    deals = advice.table.deals
    assert advice.playouts == deals.sum() >= 2_000_000
    assert deals[0] == deals[1] > 10 * deals[7] > 0


@pytest.mark.parametrize("rules", ["standard", "bhoos"])
def test_one_seed_gives_the_same_answer_on_any_number_of_threads(rules):
    one, two, seven = (
        cbsim.advise(HAND, deals=20_000, only="3,4", rules=rules, threads=n).to_dict() for n in (1, 2, 7)
    )
    assert (
        one
        == two
        == seven
        != cbsim.advise(HAND, deals=20_000, only="3,4", rules=rules, seed=2).to_dict() | {"seed": 1}
    )


def test_about_95_percent_of_intervals_cover_the_long_run_value():
    question, settings, _ = read_request(HAND, only=[4, 5], me="basic", opponents="basic", threads=1)

    def call_of_five(deals, seed):
        evaluation = evaluate(question, replace(settings, deals=deals, seed=seed, in_full=False))
        return evaluation.statistics[question.actions[1]]

    truth, runs = call_of_five(1_000_000, 0), [call_of_five(1000, seed) for seed in range(1, 601)]
    assert (
        0.92 < np.mean([abs(r.expected_score - truth.expected_score) < 1.96 * r.stderr for r in runs]) < 0.98
    )
    assert 0.92 < np.mean([abs(r.loss - truth.loss) < 1.96 * r.loss_stderr for r in runs]) < 0.98


def test_calls_within_the_noise_are_too_close():
    answers = [cbsim.advise(HAND, deals=100, seed=seed, me="basic", opponents="basic") for seed in range(10)]
    assert any(advice.too_close == ["3"] for advice in answers)
    assert cbsim.advise(HAND, deals=20_000, me="basic", opponents="basic").too_close == []


def test_the_seat_matters_and_no_seat_is_their_average():
    def tricks(seat):
        request = read_request(HAND, seat=seat, only=[4], deals="200k", me="basic", opponents="basic")
        return request.evaluate().of_best.mean_tricks

    by_seat = [tricks(seat) for seat in (1, 2, 3, "dealer")]
    assert max(by_seat) - min(by_seat) > 0.02
    assert tricks(None) == pytest.approx(np.mean(by_seat), abs=0.008)


def test_ten_spades_can_stand_under_a_redeal_rule():
    assert cbsim.advise("AKQJT98765.2.2.2", rules="app", deals=300).best == "8"


@pytest.mark.parametrize("name", GAMES)
def test_advice_takes_a_view_in_place_of_the_position(name):
    for hand, flags, view, _ in positions_of(load_game(name)).values():
        by_view, typed = read_request(view).question, read_request(hand, game=name, **flags).question
        assert str(by_view.position.hand) == str(typed.position.hand) and by_view.decision == typed.decision
    assert cbsim.advise(view, deals=32, only=view.options[:2]).best in view.options
    with pytest.raises(cbsim.InputError, match="leave out seat"):
        cbsim.advise(view, seat=1)


@pytest.mark.parametrize("name", GAMES)
def test_advice_can_be_sent_to_another_process(name, no_flips):
    for _, _, view, _ in positions_of(load_game(name)).values():
        advice = cbsim.advise(view, why=True, deals=32, only=[view.options[0], view.options[-1]])
        copy = pickle.loads(pickle.dumps(advice))
        assert copy.to_dict() == advice.to_dict() and copy._repr_html_() == advice._repr_html_()


def test_help_lists_the_parts_of_a_position_and_any_other_keyword_is_refused():
    assert {"seat", "calls", "played", "scores", "deals"} <= set(inspect.signature(cbsim.advise).parameters)
    with pytest.raises(TypeError, match="in_full"):
        cbsim.advise(HAND, in_full=False)
