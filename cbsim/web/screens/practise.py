"""Practise: an exercise is an address, so a fresh hand and an old mistake are asked in the same way."""

import msgspec

from cbsim.advice.search.settings import read_settings
from cbsim.advice.show.verdict import verdict_on_choice
from cbsim.advice.why.reasons import main_reasons
from cbsim.errors import InputError
from cbsim.play.quiz import Quiz
from cbsim.rules.view import view_of
from cbsim.web.address import Address, address_of
from cbsim.web.advice_data import advice_data, verdict_data
from cbsim.web.fields import game_in_form
from cbsim.web.jobs import Tell
from cbsim.web.limits import check_built_in
from cbsim.web.page_wording import with_labels
from cbsim.web.screens.analyse import checked_analysis


class Wanted(msgspec.Struct, forbid_unknown_fields=True):
    game: str
    seed: int
    rules: str = ""
    decision: str = ""
    opponents: str = ""


class Answer(msgspec.Struct, forbid_unknown_fields=True):
    address: Address
    action: str
    was_reviewed: bool = False  # the exercise is a mistake that Review found


def exercise(wanted: Wanted, tell: Tell) -> None:
    check_built_in(wanted.opponents)
    settings = read_settings(opponents=wanted.opponents or None, seed=wanted.seed)
    quiz = Quiz(game_in_form(wanted.game, wanted.rules), settings, wanted.decision or None)
    found = next(quiz.exercises(), None)
    if not found:
        raise InputError("these rules leave no such choice to make. Choose another decision.")
    tell({"address": msgspec.to_builtins(address_of(found.view, settings))})


def answer(body: Answer, tell: Tell) -> None:
    analysis = checked_analysis(msgspec.structs.replace(body.address, versus=body.action))
    request, state = analysis.request(), analysis.deal.state
    if not (request and request.versus and state):
        raise InputError("there is nothing to answer in that position.")
    question, settings, action = request.question, request.settings, request.versus
    quiz = Quiz(question.game, settings)
    evaluation = quiz.answer(question, action, view_of(state) if body.was_reviewed else None)
    verdict = verdict_data(verdict_on_choice(evaluation, action))
    reasons = [] if evaluation.is_sound(action) else main_reasons(quiz.why(evaluation, action))
    tell(
        {
            "chosen": str(action),
            "verdict": with_labels(verdict),
            "cost": quiz.points_lost,
            "reasons": with_labels(reasons),
            "advice": with_labels(advice_data(evaluation)),
        }
    )
