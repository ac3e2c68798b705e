import numpy as np
import pytest

import cbsim
from tests.helpers import HAND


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
    ask = {"only": [4, 5], "me": "basic", "opponents": "basic"}
    truth = cbsim.advise(HAND, deals="1M", seed=0, **ask).options[1]
    runs = [cbsim.advise(HAND, deals=1000, seed=seed, threads=1, **ask).options[1] for seed in range(1, 601)]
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
        return (
            cbsim.advise(HAND, seat=seat, only=[4], deals="200k", me="basic", opponents="basic")
            .options[0]
            .mean_tricks
        )

    by_seat = [tricks(seat) for seat in (1, 2, 3, "dealer")]
    assert max(by_seat) - min(by_seat) > 0.02
    assert tricks(None) == pytest.approx(np.mean(by_seat), abs=0.008)


def test_ten_spades_can_stand_under_a_redeal_rule():
    assert cbsim.advise("AKQJT98765.2.2.2", rules="app", deals=300).best == "8"
