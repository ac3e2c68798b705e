"""Planned advice, held to the plain minimax and expectimax in tests/oracles."""

import pytest

from cbsim.advice.request import read_request
from cbsim.games.registry import GAMES, load_game
from tests.advice.planned_positions import ENDPLAY, THROW_IN, UNBLOCK
from tests.oracles.endings import hidden_ending, question_for
from tests.oracles.expectimax import Expectimax
from tests.oracles.minimax import SureLines

# Every card is known in these, and the policy does not find the line that is sure.
SURE_ENDINGS = {
    "an exit": ENDPLAY | {"known": [*ENDPLAY["known"], "4:6S 2H JC QC AC"]},
    "in mid-trick": {
        "hand": "AS 8S 6S 3S 8H",
        "seat": 1,
        "calls": "4,3,3,1",
        "won": "1,2,2,3",
        "trick": "2H",
        "known": {2: "TH 3H KC TC 9C", 3: "KS TS 5S 2S JH", 4: "9H 7H 6H 5H"},
    },
    "spades": {
        "hand": "AS JS TS 6S 3S",
        "game": "spades",
        "seat": 1,
        "calls": "5,2,3,2",
        "won": "2,2,2,2",
        "trick": "6D 5S",
        "known": {2: "9S 8S 8C 6C 2C", 3: "TH 9H AD JD", 4: "KS QS 7H 6H"},
    },
    "a nil": {
        "hand": "JS 3S JD 7D 2D",
        "game": "spades",
        "rules": "nil",
        "seat": 2,
        "calls": "2,nil,6,3",
        "won": "1,0,4,3",
        "trick": "6D 9D QD",
        "known": {1: "QS TS 4D 3C", 3: "8S 7S 2S 3D", 4: "6H 4H 3H 8D"},
    },
    "ohhell": {
        "hand": "JS 7D 6D KC 9C",
        "game": "ohhell",
        "seat": 4,
        "calls": "0,1,1,4",
        "turned": "TD",
        "won": "0,1,0,1",
        "known": {1: "TH 9H 8H 6C 3C", 2: "KS JH 5H 4H 7C", 3: "QS 9S 7S AH 4C"},
    },
    "euchre": {
        "hand": "AS QS TS AH KH",
        "game": "euchre",
        "seat": 1,
        "calls": "pass,pass,pass,pass,H",
        "turned": "JS",
        "won": "0,0,0,0",
        "known": {2: "AD KD QD TD AC", 3: "9S 9H QC JC 9C", 4: "TH JD 9D KC TC"},
    },
    "pinochle": {
        "hand": "TS JS 9S AD 9D",
        "game": "pinochle",
        "seat": 2,
        "calls": "25,26,pass,pass,27,28,29,30,pass",
        "trump": "S",
        "meld": {1: "KH QH KC QC", 2: "AS 9S AH AD AC", 3: "KS QS 9S JD", 4: "KD QD"},
        "won": "1,6,0,0",
        "points": "2,12,0,0",
        "void": ["1:D", "2:C", "4:SH"],
        "known": {1: "AS TS KH KH KC", 3: "KS QS KD JD AC", 4: "QD QD JD QC JC"},
    },
}
# Here a cheaper card all but ties with the sure ones, since strangers seldom find the defence that beats it.
NEAR_TIES = {
    "ohhell": {
        "hand": "4H KD 8D 5D 5C",
        "game": "ohhell",
        "seat": 3,
        "calls": "1,2,2,1",
        "turned": "2H",
        "won": "0,0,2,0",
        "void": {3: "S"},
        "known": {1: "6S 7D 6D 4C 2C", 2: "7S QH AD TC 7C", 4: "KS 4D AC KC 6C"},
    },
    "spades": {
        "hand": "TS 8S 4S TC 2C",
        "game": "spades",
        "seat": 4,
        "calls": "4,4,2,1",
        "won": "5,2,0,1",
        "trick": "QS 9S 2S",
        "void": {1: "D", 3: "H", 4: "D"},
        "known": {1: "5S 8H 3H 2H", 2: "KS 7S 3S 4D", 3: "AS 6S QC 7C"},
    },
}
# The others cannot see that two of our cards are equal, and so play differently to them. It pays to choose
# the right one: now in the first ending, and after the ace of clubs in the second.
UNLIKE_EQUALS = {
    "now": {
        "hand": "KS 7S 6S 9D",
        "game": "hearts",
        "seat": 3,
        "direction": "none",
        "won": "2,0,3,4",
        "points": "1,0,1,7",
        "unseen": "QS 4S JH TH 6H 3H KD QD 7D 2D 9C 6C",
        "void": {1: "SH", 2: "D", 3: "C"},
    },
    "later": {
        "hand": "AH AC TC 9C",
        "game": "euchre",
        "seat": 4,
        "calls": "pass,pass,pass,pass,pass,H",
        "turned": "JS",
        "won": "0,0,0,1",
        "unseen": "KS QS TS 9S JH TH 9H AD QD KC QC JC",
        "void": {4: "D"},
        "known": {1: "QD", 2: "KS TH", 3: "AD JH"},
    },
}
# After the ace of spades we need one more trick, and must guess which red ace partner has.
TWO_WAY_GUESS = {
    "hand": "AS 2H 2D",
    "game": "whist",
    "rule": "trump=none",
    "seat": 1,
    "won": "5,5",
    "unseen": "543.A.A.AKQ2",
    "known": {2: "3S KC", 3: "4S 2C", 4: "5S AC QC"},
}
LAST_ROUND = {
    "hand": "KS 6S 5S 7D",
    "seat": 4,
    "calls": "4,1,1,2",
    "won": "4,1,2,2",
    "unseen": "QS JS TS 5H KD TD QC JC 6C 4C 3C",
    "trick": "6H",
    "known": {2: "JC", 3: "5H"},
    "void": {1: "D", 3: "D", 4: "H"},
    "round": "5/5",
    "scores": "5.9,10.9,8.9,9.8",
}


def advice_on(position, deals=8000, threads=1, **settings):
    return read_request(**position, deals=deals, threads=threads, **settings).evaluate()


def endings_that_need_a_plan(name, number):
    """Yield endings against `strong` in which the best way of going on is clearly not the policy's."""
    game = load_game(name)
    for seed in range(200):
        position = hidden_ending(game, 4, 300, seed)
        expectimax = Expectimax(question_for(position))
        best, one_step = expectimax.best("margin"), expectimax.one_step("margin")
        gain = max(each.value for each in best.values()) - max(each.value for each in one_step.values())
        if gain > 0.1 * game.rules.scoring.stake:
            yield position | {"opponents": "strong"}, best, one_step
            if not (number := number - 1):
                return
    pytest.fail(f"too few endings of {name} need a plan")


@pytest.mark.parametrize(
    ("position", "card"), [(THROW_IN, "AD"), (UNBLOCK, "AH")], ids=["throw-in", "unblock"]
)
def test_a_play_of_two_steps_is_found_only_by_planning(position, card):
    planned, unplanned = (advice_on(position, plan=plan).of_best for plan in ("on", "off"))
    assert planned.option == card and planned.make > 0.95
    assert unplanned.make < 0.9


@pytest.mark.parametrize("position", SURE_ENDINGS.values(), ids=SURE_ENDINGS)
def test_a_contract_that_is_sure_against_any_defence_is_made(position):
    sure_cards = SureLines.of(question_for(position)).sure_cards()
    planned, unplanned = (advice_on(position, objective="score", plan=plan).of_best for plan in ("on", "off"))
    assert planned.option in sure_cards and planned.make >= 0.98
    assert unplanned.make < 0.95


@pytest.mark.parametrize("position", NEAR_TIES.values(), ids=NEAR_TIES)
def test_a_tie_goes_to_the_card_that_is_sure(position):
    sure_cards = SureLines.of(question_for(position)).sure_cards()
    advice = advice_on(position, 40_000, objective="score")
    assert str(advice.best) in sure_cards
    assert any(str(card) not in sure_cards for card in advice.too_close)
    assert advice.is_safest


@pytest.mark.parametrize("position", UNLIKE_EQUALS.values(), ids=UNLIKE_EQUALS)
def test_equal_cards_are_told_apart_where_known_players_answer_them_differently(position):
    exact = Expectimax(question_for(position)).best("margin")
    advice = advice_on(position, 60_000, opponents="strong")
    assert exact[str(advice.best)].value == max(each.value for each in exact.values())


def test_the_minimax_finds_the_one_sure_card_and_no_other():
    assert SureLines.of(question_for(SURE_ENDINGS["an exit"])).sure_cards() == ["2D"]
    assert not SureLines.of(question_for(SURE_ENDINGS["an exit"] | {"calls": "6,2,2,2"})).is_sure()


@pytest.mark.parametrize("name", GAMES)
def test_plans_reach_the_expectimax_and_never_pass_it_and_without_them_values_are_of_one_step(name):
    stake = load_game(name).rules.scoring.stake
    for position, best, one_step in endings_that_need_a_plan(name, 2):
        planned, unplanned = advice_on(position, 16_000), advice_on(position, plan="off")
        shown = planned.of_best
        assert (
            shown.expected_margin
            > max(each.value for each in best.values()) - 0.04 * stake - 3 * shown.margin_stderr
        )
        for card in planned.distinct:
            figures = planned.statistics[card]
            assert figures.expected_margin <= best[str(card)].value + 4 * figures.margin_stderr + 1e-9
        for card in unplanned.distinct:
            figures = unplanned.statistics[card]
            assert figures.expected_margin == pytest.approx(
                one_step[str(card)].value, abs=4 * figures.margin_stderr + 1e-9
            )


@pytest.mark.parametrize("opponents", ["strong", "mixed"])
def test_a_guess_stays_a_guess_although_each_world_has_a_right_answer(opponents):
    expectimax = Expectimax(question_for(TWO_WAY_GUESS))
    assert (expectimax.best("score")["AS"].value, expectimax.face_up("score")) == (0.5, 1)
    assert advice_on(TWO_WAY_GUESS, opponents=opponents, only="AS").of_best.make == pytest.approx(
        0.5, abs=0.04
    )


def test_under_win_our_later_cards_play_for_the_match():
    exact = Expectimax(question_for(LAST_ROUND)).best("win")["6S"].value
    for_win, for_margin = (
        advice_on(LAST_ROUND, opponents="strong", only="6S", objective=each).of_best
        for each in ("win", "margin")
    )
    assert for_win.win == pytest.approx(exact, abs=0.03)
    assert for_margin.win < exact - 0.1


@pytest.mark.parametrize(
    "position",
    [THROW_IN, {"hand": "Q9753.A4.KQ7.642", "calls": "3,2,3,4", "played": "5H 9H KH AH"}],
    ids=["an ending", "a history"],
)
def test_a_plan_gives_one_answer_on_any_number_of_threads(position):
    alone, together = (advice_on(position, 30_000, threads) for threads in (1, 3))
    assert alone.planned and alone.to_dict() == together.to_dict()
