"""A plan's steps: that they are found, that they read well, and that they are true."""

import pickle
import random
import re

import pytest

import cbsim
from cbsim.advice.request import read_request
from cbsim.advice.search import plan_steps
from cbsim.advice.search.evaluation import evaluate
from cbsim.advice.search.plan_conditions import Conditions
from cbsim.advice.search.plan_departures import Step, holdings_after
from cbsim.advice.search.plan_outcomes import MeasuredStep, Outcome
from cbsim.advice.search.plan_steps import PlanSteps
from cbsim.advice.search.playouts import PlayoutRunner
from cbsim.advice.search.settings import Settings
from cbsim.advice.show.documents import advice_document, draft_document, hint_document
from cbsim.advice.show.plan import Wording, steps_after, whole_plan
from cbsim.games.registry import GAMES, load_game
from cbsim.plans.steps import OCCASION, Occasion, Recorder
from cbsim.plumbing.parallel import Block
from cbsim.positions.question import question_of
from cbsim.present.page import page_data
from cbsim.rules.actions import play_card
from cbsim.rules.view import position_of, view_of
from tests.advice.plan_reader import Turn, gains_after, read
from tests.advice.planned_positions import ENDPLAY, THROW_IN, UNBLOCK
from tests.helpers import HAND, played_deals, turns_of

RUN_OF_WINNERS = {
    "hand": "KS JS 7H AD 6C",
    "game": "ohhell",
    "rule": "hands=13",
    "seat": 1,
    "calls": "1,3,4,4",
    "won": "1,2,3,2",
    "unseen": "QD 3D AC KC QC AH 8D 4D JC 3C TH 9H 6H 3H 7D",
    "known": ["2:QD 3D AC KC QC", "3:AH 8D 4D JC 3C"],
}
# Two more tricks after AD would bring the tenth bag.
TENTH_BAG = {
    "hand": "AS QS AD 2C",
    "game": "spades",
    "seat": 1,
    "calls": "3,3,3,3",
    "won": "3,3,2,1",
    "unseen": "KS JS 9H 8H 7H 6H 5H 4H 3D 4D 5D AC",
    "known": "2:KS JS AC 3D",
    "scores": "us=448,them=300",
}
CLUB_SET_UP = {
    "hand": ".AJ7..T9",
    "seat": 4,
    "calls": "5,2,2,1",
    "played": "9S AS 3S 5S 2C QC 4C 5C KS 7S 2S 8S 7D 3D JD 2D QS 6D 2H TS JS 7C 4H 4D 6S 8D 6H 5D "
    "AD 9D KD 5H QD TD TH",
}
PARTNERS_NIL = {
    "hand": "AH 2H KD 2D 4C",
    "game": "spades",
    "rules": "nil",
    "seat": 1,
    "calls": "3,nil,3,4",
    "won": "3,0,3,2",
    "unseen": "KH 9H 8H 5H 3H 9D 8D 7D 5D 3D AC KC 2C 3C 9C",
    "known": "2:KH 3H 3D 2C 3C",
}
# Strangers nearly always bare the king of spades. One that throws a club must be thrown in with the other.
STRIP_SQUEEZE = {
    "hand": "AS QS AH AD 2C",
    "game": "whist",
    "rule": "trump=none",
    "seat": 1,
    "won": "3,5",
    "unseen": "KS JS 2D AC KC 6H 5H 4H 3H 2H 7D 6D 5D 4D 3D",
    "known": "2:KS JS 2D AC KC",
}
# After AC, a heart beats seat 3's call and wins the match, while a diamond beats seat 2's for more margin.
CHOICE_OF_VICTIM = {
    "hand": "2H 2D AC",
    "seat": 1,
    "calls": "3,5,2,2",
    "won": "2,4,1,3",
    "unseen": "AH KH 2C AD KD 3C 6C 5C 4C",
    "known": ["2:AH KH 2C", "3:AD KD 3C"],
}
FIRST_TRICK = {"hand": "J983.AK653.72.AK", "seat": 3, "calls": "1,2,3,4", "played": "9D AD"}
ASK_AGAIN = "depends on the cards that fall, so ask again at each turn."


def evaluated(position, **keywords):
    return read_request(**position, **{"deals": 1000, "threads": 1} | keywords).evaluate()


@pytest.mark.parametrize(
    ("position", "plan"),
    [
        (THROW_IN, "Cash AD, then lead 2C."),
        (UNBLOCK, "Cash AH, then lead 2C."),
    ],
)
def test_a_verdict_gives_the_plan_straight_after_the_card(position, plan):
    evaluation = evaluated(position)
    for document in advice_document(evaluation), hint_document(evaluation):
        verdict = [block["text"] for block in page_data(document) if block["part"] == "verdict"]
        assert verdict[:2] == [f"Play {evaluation.best}.", f"Plan: {plan}"]


def test_a_longer_line_begins_with_its_main_step_and_its_sentences_alone_make_the_call():
    evaluation = evaluated(ENDPLAY, deals=8000)
    assert whole_plan(evaluation, evaluation.best)[0] == "If spades are led, win with 7S."
    gains = gains_after(evaluation, evaluation.best, 1024)
    assert gains.sentences > 0.99 * gains.plan > 9


def test_a_run_of_winners_is_told_card_by_card():
    evaluation = evaluated(RUN_OF_WINNERS, deals=20_000)
    plan = whole_plan(evaluation, play_card("KS")), steps_after(evaluation, play_card("KS"))
    assert plan in [
        ([f"Cash KS, {winners}, then lead 6C."], [f"Next cash {winners}, then lead 6C."])
        for winners in ("JS and AD", "AD and JS")  # either order makes the bid
    ]


def test_a_lead_that_later_steps_need_is_told_and_so_is_the_condition_that_saves_a_bag():
    evaluation = evaluated(TENTH_BAG, deals=8000)
    assert whole_plan(evaluation, play_card("AD")) == [
        "Cash AD, then lead 2C.",
        "When spades are led, duck with QS if it is already beaten.",
        "Otherwise win with AS.",
    ]


def test_the_steps_of_a_sure_line_cover_a_defence_that_is_seldom_found():
    evaluation = evaluated(STRIP_SQUEEZE, deals=None)
    assert whole_plan(evaluation, evaluation.best)[1:] == ["After that, if KC has fallen, lead 2C."]


def test_a_plan_for_the_match_does_not_say_which_card_is_best_for_points():
    for_match = cbsim.advise(**CHOICE_OF_VICTIM, scores="10,0,12,0", round="5/5", deals=1000)
    assert for_match.best == cbsim.advise(**CHOICE_OF_VICTIM, deals=1000).best == "AC"
    assert "That gives up some margin" in for_match._repr_html_()
    assert "for points alone" not in for_match._repr_html_()


def test_a_card_that_is_right_in_two_cases_is_told_once():
    plan = whole_plan(evaluated(CLUB_SET_UP, deals=None), play_card("9C"))
    assert plan[0] == "If you cannot follow suit and JC or KC is on the table, discard 7H."
    assert "7H" not in " ".join(plan[1:])


def test_a_plan_that_no_few_steps_describe_says_only_that():
    plan = whole_plan(evaluated(PARTNERS_NIL, deals=None), play_card("4C"))
    assert plan == [f"The best way to go on {ASK_AGAIN}"]


@pytest.mark.parametrize("seed", range(3))
def test_one_idea_is_not_given_a_condition_that_fits_by_chance(seed):
    evaluation = evaluated(FIRST_TRICK, opponents="casual", deals=20_000, seed=seed)
    plan = [sentence.replace("usually ", "") for sentence in whole_plan(evaluation, play_card("7D"))]
    assert [sentence for sentence in plan if "AH" in sentence] == ["As soon as you win a trick, lead AH."]


def test_a_lead_depends_only_on_its_own_suit_the_trumps_or_a_call():
    question = read_request(HAND, calls="3,2,3,4").question
    conditions = Conditions(question, holdings_after(question, "AH")).for_step(Occasion.LEAD, "7D")
    assert [each.words for each in conditions if not re.search(r"diamond|\b.D\b", each.words)] == [
        "some spades are still out",
        "you have won at least 3 tricks",
        "seat 2 has won at least 2 tricks",
        "seat 3 has won at least 3 tricks",
        "seat 4 has won at least 4 tricks",
    ]


def test_each_option_has_the_steps_that_follow_it():
    advice = cbsim.advise(**THROW_IN, deals=1000)
    plans = {"AD": ["Then lead 2C."], "2C": [], "AS": [], "QS": []}
    assert {option.option: option.plan for option in advice.options} == plans
    assert {option["option"]: option["plan"] for option in advice.to_dict()["options"]} == plans
    assert dict(zip(advice.table["option"], advice.table["plan"], strict=True)) == plans
    assert "Cash AD, then lead 2C." in advice._repr_html_() and advice.to_dict()["planned"]


def test_there_are_no_steps_with_the_plan_off_or_for_a_call():
    for advice in cbsim.advise(**THROW_IN, deals=200, plan="off"), cbsim.advise(HAND, deals=200):
        assert not advice.to_dict()["planned"] and not any(option.plan for option in advice.options)
        assert "Plan" not in advice._repr_html_()


def test_steps_are_found_only_for_what_is_shown_and_only_once(monkeypatch):
    searched, run = [], plan_steps._Search.draft
    monkeypatch.setattr(plan_steps._Search, "draft", lambda search: searched.append(search) or run(search))
    advice = cbsim.advise(**THROW_IN, deals=200)
    draft_document(evaluated(THROW_IN, deals=200), 0.5)
    cbsim.batch([THROW_IN], deals=200)
    assert advice.best == "AD" and advice.tables and not searched
    assert advice._repr_html_() and advice._repr_html_() and len(searched) == 1


def test_pickled_advice_keeps_its_plans():
    advice = pickle.loads(pickle.dumps(cbsim.advise(**THROW_IN, deals=200)))
    assert advice.options[0].plan == ["Then lead 2C."]


def test_under_win_there_are_steps_for_the_match_and_for_margin_once_it_is_settled():
    for scores in "0,1,0,0", "50,0,0,0":
        evaluation = evaluated(THROW_IN, scores=scores)
        assert whole_plan(evaluation, evaluation.best) == ["Cash AD, then lead 2C."]


def test_the_reasons_the_examples_and_the_other_tables_go_by_the_plan():
    advice = cbsim.advise(**THROW_IN, deals=1000, why=True)
    assert any("made 100% of the time" in reason for reason in advice.why["reasons"])
    assert advice.why["examples"][0]["scores"][0] == 4
    assert [round(table["make"]) for table in advice.tables] == [1, 1, 0]
    assert "you play casually and leave the plan" in advice._repr_html_()


def test_a_plan_is_not_doubted_because_it_fails_when_it_is_left():
    advice = cbsim.advise(**THROW_IN)
    assert advice.tables[2]["differs"] and "The table matters" not in advice._repr_html_()


def questions_in(name, cards_left, seed):
    """Yield a choice of a card from each of some deals, with so many cards in hand."""
    game = load_game(name)
    batch = played_deals(game, ["good"] * 4, 32, seed)
    for lane in range(batch.size):
        states = [
            state
            for state, _ in turns_of(game, batch, lane)[:-1]
            if state.play and len(state.held(state.to_move)) == cards_left and len(state.legal_actions()) > 1
        ]
        if states:
            yield question_of(game, position_of(game.rules, view_of(random.Random(lane).choice(states))))


@pytest.mark.parametrize("name", GAMES)
def test_the_kernel_tests_each_condition_as_its_words_say(name):
    question, checked = next(questions_in(name, 5, seed=2)), set()
    play, card = question.state.play, question.actions[0].card
    holdings, finished = holdings_after(question, card), []
    conditions = Conditions(question, holdings)
    runner = PlayoutRunner(question, Settings(opponents="random", in_full=False))
    batch = runner.sampler.worlds(Block(0, 32)).batch
    recorder = Recorder(play, batch)
    index = question.index_of(question.actions[0])
    runner.play_out([index], batch, Block(0, 32), finished.append, recorder.obeying([]))
    notes = recorder.notes()
    for lane, codes in enumerate(
        finished[0].played[:8, len(play.codes) : 4 * play.rules.hand_size - 4].tolist()
    ):
        at = Turn(question)
        for code in filter(None, codes):
            if at.play.to_play == at.me and (turn := at.play.trick_number - play.trick_number - 1) >= 0:
                facts = notes[:, turn, lane].tolist()
                for ours, condition in (
                    (cards[0], each)
                    for cards in holdings
                    for each in conditions.for_step(Occasion(facts[OCCASION]), cards[0])
                ):
                    passes = bool(facts[condition.test.fact] & condition.test.bits) == condition.test.wanted
                    for words, is_true in (condition.words, passes), (condition.opposite, not passes):
                        (order,) = read([f"If {words.format(card=ours)}, play {ours}."])
                        ((holds, groups, wanted),) = order.conditions
                        assert (holds(at, ours, *groups) == wanted) == is_true, (words, at.play.cards)
                        checked.add((holds, is_true))
            at.see(play.ranking.card[code])
    assert len(checked) > 20


@pytest.mark.parametrize("name", ["whist", "spades"])
def test_a_seat_that_knows_only_the_sentences_gets_most_of_the_gain(name):
    gains = []
    for question in questions_in(name, 5, seed=4):
        evaluation = evaluate(question, Settings(deals=4096, in_full=False))
        for action in evaluation.distinct:
            if (plan := evaluation.steps.after(action)) and plan.steps and len(gains) < 8:
                gains.append(gains_after(evaluation, action, 1024))
        if len(gains) == 8:
            break
    assert len(gains) == 8
    assert sum(each.sentences for each in gains) > 0.7 * sum(each.plan for each in gains) > 0


WINS, LOSES, DUCKS, HEADS = (
    Outcome(1, 1, 1, 0),
    Outcome(0, 0, 0, 0),
    Outcome(0, 0, 0, 1),
    Outcome(0.5, 0, 1, 0),
)
LEAD, FOLLOW, VOID = Occasion


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ([("KD QD", LEAD, WINS), ("2C", LEAD, LOSES)], "Cash AH, KD and QD, then lead 2C."),
        ([("KD", LEAD, WINS), ("QD", LEAD, WINS)], "Cash AH, KD and QD."),
        (
            [("KD", LEAD, WINS), ("QS", LEAD, WINS, "KS has fallen")],
            "Cash AH, then KD. After that, if KS has fallen, cash QS.",
        ),
        ([("2C", LEAD, LOSES), ("7D", LEAD, LOSES)], "Cash AH, then lead 2C, and at your next lead play 7D."),
        ([("QS", LEAD, WINS, "KS has fallen")], "If you are on lead and KS has fallen, cash QS."),
        (
            [("QS", LEAD, WINS, "KS has fallen"), ("2C", LEAD, LOSES)],
            "When you are on lead, cash QS if KS has fallen. Otherwise lead 2C.",
        ),
        (
            [("QS", LEAD, LOSES, "KS has fallen", "AS is still out")],
            "When you are on lead, lead QS if KS has fallen and AS is still out.",
        ),
        (
            [("QS", FOLLOW, HEADS, "{card} beats the cards played")],
            "If spades are led and QS beats the cards played, play it.",
        ),
        (
            [("3S", VOID, LOSES, "{card} is already beaten"), ("2C", VOID, LOSES, "you play last")],
            "When you cannot follow suit, underruff with 3S if it is already beaten. "
            "Otherwise, if you play last, discard 2C.",
        ),
        ([("KD QD", FOLLOW, HEADS)], "Whenever diamonds are led, play QD or KD."),
        ([("7D", FOLLOW, DUCKS, "seat 2 leads")], "If seat 2 leads diamonds, duck with 7D."),
        (
            [("QS", FOLLOW, WINS), ("3S", FOLLOW, HEADS)],
            "If spades are led, win with QS, and the next time play 3S.",
        ),
        (
            [("3S", VOID, HEADS, "clubs are led")],
            "If clubs are led and you have none, ruff with 3S.",
        ),
        (
            [("4H", VOID, LOSES), ("2C", VOID, LOSES)],
            "If you cannot follow suit, discard 4H, then 2C.",
        ),
        (
            [("KD QD", VOID, LOSES, "you play last")],
            "Whenever you cannot follow suit and you play last, discard QD or KD.",
        ),
    ],
)
def test_steps_are_told_with_a_players_verbs(steps, words):
    question = read_request(HAND, calls="3,2,3,4").question
    conditions = Conditions(question, holdings_after(question, "AH"))

    def measured(cards, occasion, outcome, *clauses):
        cards = tuple(cards.split())
        known = [
            each for plain in conditions.for_step(occasion, cards[0]) for each in (plain, plain.negated())
        ]
        chosen = tuple(next(each for each in known if each.words == clause) for clause in clauses)
        return MeasuredStep(Step(cards, occasion, chosen, repeats=len(cards) > 1), outcome)

    plan = PlanSteps(measured("AH", LEAD, WINS), [measured(*step) for step in steps], False)
    assert " ".join(Wording(question, plan, play_card("AH")).sentences_from_the_option()) == words
    orders = read(Wording(question, plan, play_card("AH")).sentences())
    assert sorted(order.card for order in orders) == sorted(" ".join(step[0] for step in steps).split())


def test_after_an_equivalent_card_the_steps_name_the_one_that_is_kept():
    question = read_request(HAND, calls="3,2,3,4").question
    option, step = (MeasuredStep(Step((card,), LEAD), WINS) for card in ("KD", "QD"))
    told = [Wording(question, PlanSteps(option, [step], False), play_card(card)) for card in ("KD", "QD")]
    assert [each.sentences_from_the_option() for each in told] == [
        ["Cash KD, then QD."],
        ["Cash QD, then KD."],
    ]


def test_two_copies_of_a_card_are_told_apart():
    question = next(each for each in questions_in("pinochle", 12, seed=1) if not each.state.play.trick)
    held = question.position.hand.cards
    first, second = [card for card in dict.fromkeys(held) if held.count(card) == 2][:2]
    option, again = (MeasuredStep(Step((first,), LEAD), WINS),) * 2
    pair = MeasuredStep(Step((second, second), LEAD, repeats=True), LOSES)
    wording = Wording(question, PlanSteps(option, [again, pair], False), play_card(first))
    assert wording.sentences() == [f"Next cash the other {first}, then lead both copies of {second}."]


def test_a_plan_says_where_it_has_exceptions_or_is_only_partly_told():
    question = read_request(HAND, calls="3,2,3,4").question
    option = MeasuredStep(Step(("4H",), LEAD), LOSES)
    step = MeasuredStep(Step(("2C",), LEAD), LOSES, has_exceptions=True)
    assert Wording(question, PlanSteps(option, [step], True), play_card("4H")).sentences() == [
        "As soon as you win a trick, usually lead 2C.",
        f"The rest {ASK_AGAIN}",
    ]
