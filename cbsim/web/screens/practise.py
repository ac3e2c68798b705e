"""The Practise screen: setting one exercise, and marking an answer to it.

An exercise is sent as the address of its position. The browser draws it by way of the Analyse screen, so a
fresh deal and an old mistake from Review are asked in the same way.
"""

import msgspec

from cbsim.advice.search.settings import read_settings
from cbsim.errors import InputError
from cbsim.games.registry import load_game
from cbsim.play.following.address import Address, address_of
from cbsim.play.quiz import Exercise, fresh_positions, mark, read_decision
from cbsim.rules.view import view_of
from cbsim.web.jobs import Tell
from cbsim.web.requests import check_built_in
from cbsim.web.screens.analyse import checked_analysis


class Wanted(msgspec.Struct, forbid_unknown_fields=True):
    """The kind of exercise to set."""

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
    game = load_game(wanted.game, wanted.rules or None)
    log = next(fresh_positions(game, settings, read_decision(game, wanted.decision)), None)
    if not log:
        raise InputError("these rules leave no such choice to make. Choose another decision.")
    tell({"address": address_of(log, log.state.to_move, settings)})


def answer(body: Answer, tell: Tell) -> None:
    # Giving the answer as `versus` has it read, and checked to be legal, just as advice would.
    analysis = checked_analysis(msgspec.structs.replace(body.address, versus=body.action))
    request, state = analysis.request(), analysis.deal.state
    if not (request and request.versus and state):
        raise InputError("there is nothing to answer in that position.")
    asked = Exercise(request.question, view_of(state) if body.was_reviewed else None)
    marking = mark(asked, request.versus, request.settings)
    marked = {"chosen": str(marking.chosen), "best": str(marking.evaluation.best), "cost": marking.cost}
    tell(marked | {"document": marking.document(with_options=True)})
