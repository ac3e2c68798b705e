from cbsim.advice.request import evaluate_request
from cbsim.advice.show.verdict import Sentence, verdict_of, verdict_on_choice
from cbsim.rules.actions import bid_of
from tests.helpers import HAND


def test_a_verdict_leads_with_the_decision():
    verdict = verdict_of(evaluate_request(HAND, deals=5000))
    assert verdict.lead == Sentence("Call 4.")
    assert [sentence.text[:10] for sentence in verdict.evidence] == ["It is made", "The others"]


def test_a_gamble_for_the_match_is_a_caution():
    verdict = verdict_of(evaluate_request(HAND, calls="2,2,2", scores="12.5,8,7,10", deals=4000))
    (caution,) = (sentence.text for sentence in verdict.evidence if sentence.is_caution)
    assert verdict.lead.text == "Call 5." and "changes the advice" in caution


def test_a_persons_choice_is_right_or_costed():
    evaluation = evaluate_request(HAND, deals=5000)
    right, wrong = (verdict_on_choice(evaluation, bid_of(call)).lead for call in (4, 8))
    assert right.text.startswith("Right: 4 is best") and not right.is_caution
    assert wrong.text.startswith("4 is best. Your call, 8, costs ") and wrong.is_caution


def test_a_tie_is_said_to_go_to_the_cheaper_card_only_when_it_does():
    position = {"seat": 1, "calls": "2,3,3,3", "rules": "app", "only": "9S,2S", "deals": 300}
    said = {}
    for seed in range(12):
        evaluation = evaluate_request("J92.AK4.875.9642", seed=seed, **position)
        said |= {
            str(evaluation.best): each.text
            for each in verdict_of(evaluation).evidence
            if "close" in each.text
        }
    assert said["9S"].endswith("9S is narrowly ahead.") and said["2S"].endswith("goes to the cheaper card.")
