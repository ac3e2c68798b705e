import pytest

import cbsim
from tests.helpers import HAND

BEHIND = {"calls": [2, 2, 2], "scores": "12.5,8,7,10", "deals": 4000}


def test_a_seat_far_behind_on_the_last_deal_calls_what_can_win(cli):
    advice = cbsim.advise(HAND, **BEHIND)
    assert (advice.objective, advice.best) == ("win", "5")
    assert int(cbsim.advise(HAND, objective="score", **BEHIND).best) < 5
    assert advice.table.loss.tolist() == pytest.approx(
        (advice.table.win[0] - advice.table.win).tolist(), abs=2e-4
    )
    assert (
        "changes the advice"
        in cli("advise", HAND, "--calls", "2,2,2", "--scores", BEHIND["scores"], "--deals", "4k")[1]
    )


def test_with_rounds_to_come_the_same_deficit_needs_no_gamble():
    assert int(cbsim.advise(HAND, round="2/9", **BEHIND).best) < 5


@pytest.mark.parametrize("lead", [100, -100])
def test_when_the_match_is_settled_margin_decides(lead):
    advice = cbsim.advise(HAND, seat=1, scores=[lead, 0, 0, 0], deals=2000)
    assert set(advice.table.win) == {float(lead > 0)}
    assert advice.best == cbsim.advise(HAND, seat=1, objective="margin", deals=2000).best


def test_scores_by_seat_and_by_neighbour_agree():
    def ask(scores):
        return cbsim.advise(HAND, seat=3, scores=scores, deals=500).options

    assert ask("2 3 4,1 -3") == ask("me=4.1,next=-3,across=2,prev=3") == ask([2, 3, 4.099999999999999, -3])


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"scores": "1,2,3,4"}, "need your seat"),
        ({"scores": "1,2,3"}, "four totals"),
        ({"scores": "me=1,me=2,next=3,prev=4"}, "four totals"),
        ({"scores": "1,2,3,nan"}, "a score is a number"),
        ({"scores": "1,2,3,4.15"}, "steps of 0.1"),
        ({"round": "6/5"}, "past the end"),
        ({"objective": "marign"}, "Did you mean margin"),
    ],
)
def test_bad_standings_are_refused(settings, cause):
    with pytest.raises(cbsim.InputError, match=cause):
        cbsim.advise(HAND, **settings)
