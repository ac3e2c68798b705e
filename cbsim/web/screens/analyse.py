"""Analyse: the table at an address, then advice that sharpens, and then the reasons."""

from dataclasses import replace
from typing import Any

import msgspec

from cbsim.api.address import Address
from cbsim.api.advise import Request
from cbsim.api.analysis import Analysis, analysis_at
from cbsim.api.followed_deal import Need
from cbsim.api.moves import NAME_EVERY_CARD, needs_every_card, next_choice
from cbsim.api.next_deal import after_deal
from cbsim.core.cards import without
from cbsim.explanation.explain import explain
from cbsim.report.advice_data import advice_data, table_data, why_data
from cbsim.report.card_table import card_table
from cbsim.report.news import placing_sentence, score_columns
from cbsim.report.page_wording import without_flags
from cbsim.search.evaluate import evaluate
from cbsim.search.evaluation import Evaluation
from cbsim.search.other_tables import with_other_tables
from cbsim.web.jobs import Tell
from cbsim.web.limits import check_built_in

# Reading the play needs large blocks, so there the search's own first answer is slow. A search this small
# goes before it.
GLANCE_PLAYOUTS = 16_384
KEPT_ANSWERS = 16

_answers: dict[Address, Evaluation] = {}  # the latest, so that undo and Back are answered at once


class Body(msgspec.Struct, forbid_unknown_fields=True):
    address: Address
    typed: str = ""  # a line of moves, to come after the address's
    advise: bool = True


def checked_analysis(address: Address) -> Analysis:
    check_built_in(address.opponents, address.me)
    return analysis_at(address)


def analyse(body: Body, tell: Tell) -> None:
    analysis = checked_analysis(body.address)
    if body.typed:
        analysis = analysis.after(body.typed)
    tell({"board": _board(analysis)})
    if body.advise and (request := analysis.request()):
        key = msgspec.structs.replace(body.address, moves=" ".join(analysis.moves), versus="")
        evaluation = _answers.get(key)
        if not evaluation or (request.versus and request.versus not in evaluation.statistics):
            evaluation = _answers[key] = _evaluate(request, tell)
            for old in list(_answers)[:-KEPT_ANSWERS]:
                _answers.pop(old, None)
        tell({"advice": advice_data(evaluation), "progress": 1})
        tell({"why": why_data(explain(evaluation, request.settings, request.versus))})


def _evaluate(request: Request, tell: Tell) -> Evaluation:
    question, settings, _ = request

    def preview(so_far: Evaluation, share: float) -> None:
        tell({"advice": advice_data(so_far, is_final=False), "progress": min(share, 0.95)})

    if question.state.play:
        preview(evaluate(question, replace(settings, playouts=GLANCE_PLAYOUTS)), 0)
    return with_other_tables(evaluate(question, settings, preview=preview), settings)


def _board(analysis: Analysis) -> dict[str, Any]:
    deal, state = analysis.deal, analysis.deal.state
    choice = next_choice(deal)
    return {
        "game": deal.game.spec.name,
        "hand": str(analysis.hand),
        "is_dealt": deal.need is not Need.HAND,
        "is_exact": analysis.hand.exact,
        "moves": analysis.moves,
        "refusal": analysis.refusal and without_flags(analysis.refusal),
        "notes": [
            *analysis.hand.warnings,
            *deal.notes,
            *([NAME_EVERY_CARD] if needs_every_card(deal) else []),
        ],
        "table": state and _table(analysis),
        "choice": choice and choice._asdict(),
        "my_turn": deal.my_turn,
        "ending": _ending(analysis) if deal.need is Need.NOTHING else None,
    }


def _ending(analysis: Analysis) -> dict[str, Any]:
    deal, then = analysis.deal, after_deal(analysis)
    return {
        "result": table_data(score_columns(deal.with_every_hand, deal.me)),
        "record": deal.record.line(),
        "next": msgspec.to_builtins(then) if isinstance(then, Address) else None,
        "placing": None if isinstance(then, Address) else placing_sentence(deal.game.rules, then),
    }


def _table(analysis: Analysis) -> dict[str, Any]:
    deal = analysis.deal
    assert deal.state
    table = card_table(deal.game, deal.state, deal.me, written=deal.written, melds=deal.melds)
    if deal.my_pass:
        table["hand"] = without(table["hand"], deal.my_pass.cards)
    return table | ({} if deal.need is Need.ACTION else {"to_move": None})


def warm_up() -> None:
    """Load or compile what most first questions need, while the user is still tapping in a hand."""
    request = analysis_at(Address(hand="Q9753.A4.KQ7.642")).request()
    assert request
    evaluate(request.question, replace(request.settings, deals=32))
