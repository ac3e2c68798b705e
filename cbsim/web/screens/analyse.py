"""The Analyse screen: the table at an address, then advice that grows more exact, and then the reasons."""

from dataclasses import replace
from typing import Any

import msgspec

from cbsim.advice.request import Request
from cbsim.advice.search.evaluation import Evaluation, evaluate
from cbsim.advice.search.other_tables import with_other_tables
from cbsim.advice.show.documents import advice_document, why_document
from cbsim.advice.show.reasons import summary_document
from cbsim.advice.why.explain import Explanation, explain
from cbsim.errors import reading
from cbsim.games.named_policies import fewest_names, read_table
from cbsim.play.card_table import card_table
from cbsim.play.following.address import Address
from cbsim.play.following.analysis import Analysis, analysis_at
from cbsim.play.following.deal import FollowedDeal, Need
from cbsim.play.following.prompts import cards_with_others, choice_repeats, next_choice
from cbsim.play.results import ending_document
from cbsim.rules.cards import without
from cbsim.web.jobs import Event, Tell
from cbsim.web.requests import check_built_in

KEPT_EVALUATIONS = 16

_evaluations: dict[Address, Evaluation] = {}  # the latest few, so that undo and Back are answered at once


class Body(msgspec.Struct, forbid_unknown_fields=True):
    address: Address
    typed: str = ""  # a line of moves, which come after the address's own
    advise: bool = True  # False asks for the board alone


def checked_analysis(address: Address) -> Analysis:
    """Return the deal at an address, or refuse an address that names any but a built-in player."""
    analysis = analysis_at(address)
    for field, me, opponents in ("me", address.me, ""), ("opponents", "", address.opponents):
        if me or opponents:
            with reading(field):
                check_built_in(opponents, me)
                read_table(analysis.deal.game, me or None, opponents or None)
    return analysis


def analyse(body: Body, tell: Tell) -> None:
    """Tell the board, and then, if there is a decision to advise on, the advice and the reasons for it."""
    analysis = checked_analysis(body.address)
    if body.typed:
        analysis = analysis.after(body.typed)
    tell({"board": _board(analysis)})
    if body.advise and (request := analysis.request()):
        key = msgspec.structs.replace(body.address, moves=" ".join(analysis.moves), versus="")
        evaluation = _evaluations.get(key)
        if not evaluation or (request.versus and request.versus not in evaluation.statistics):
            evaluation = _evaluations[key] = _evaluate(request, tell)
            for old in list(_evaluations)[:-KEPT_EVALUATIONS]:
                _evaluations.pop(old, None)
        tell(advice_event(evaluation) | {"progress": 1})
        explanation = explain(evaluation, request.settings, request.versus, with_examples=True)
        tell(why_event(explanation))
        tell({"explanation": why_document(explanation)})  # the rest, which can take a second longer


def advice_event(evaluation: Evaluation, is_final: bool = True) -> Event:
    """Return advice, for this screen or a hint. "best" is the entry of the button or card to highlight."""
    return {"document": advice_document(evaluation, is_final=is_final), "best": str(evaluation.best)}


def why_event(explanation: Explanation) -> Event:
    """Return the idea and its proof. "versus" is the option that the best is compared with."""
    versus = None if explanation.versus is None else str(explanation.versus)
    return {"explanation": summary_document(explanation), "versus": versus}


def _evaluate(request: Request, tell: Tell) -> Evaluation:
    """Run the search, and tell each draft of the advice as it goes."""
    question, settings, _ = request

    def preview(so_far: Evaluation, share_done: float) -> None:
        # The bar stops short of full, since the comparison with other kinds of opponent is still to come.
        tell(advice_event(so_far, is_final=False) | {"progress": min(share_done, 0.95)})

    return with_other_tables(evaluate(question, settings, preview=preview), settings)


def _board(analysis: Analysis) -> dict[str, Any]:
    """Return the *board*: all that the screen shows apart from the advice, and what can be tapped next."""
    deal, choice = analysis.deal, next_choice(analysis.deal)
    wants_card = bool(choice and deal.state and deal.state.play and deal.need is Need.ACTION)
    return {
        "spelling": analysis.usual_spelling(),
        "hand_sizes": analysis.hand_sizes,
        "is_dealt": deal.need is not Need.HAND,
        "is_exact": analysis.hand.exact,
        "standing": analysis.standing_sentences(),
        "learnt": analysis.learnt,
        "bags": analysis.scoreboard.standing().bags_from(deal.me),
        "moves": analysis.moves,
        "untaken": analysis.untaken,
        "refusal": analysis.refusal,
        "notes": analysis.notes(),
        "table": _table(deal),
        "choice": choice and choice._asdict(),
        "choice_repeats": choice_repeats(deal),
        "unplayed": cards_with_others(deal) if wants_card else None,  # offered while taps are queued
        "my_turn": deal.my_turn,
        "ending": _ending(analysis) if deal.need is Need.NOTHING else None,
    }


def _table(deal: FollowedDeal) -> dict[str, Any] | None:
    if deal.log is None:
        return None
    table = card_table(deal.game, deal.log, deal.me, written=deal.written, melds=deal.melds)
    if deal.my_pass:  # which the log does not have yet
        table["hand"] = without(table["hand"], deal.my_pass.cards)
    return table | ({} if deal.need is Need.ACTION else {"to_move": None})


def _ending(analysis: Analysis) -> dict[str, Any]:
    deal, (address, placing) = analysis.deal, analysis.next_deal()
    assert deal.log
    return {
        "document": ending_document(deal.game, deal.log, deal.me, placing),
        "record": deal.record.line(),
        # A review of the deal must assume the same players, or it could fault the advice that was given.
        "opponents": ",".join(fewest_names(analysis.opponents))
        if analysis.learnt
        else analysis.address.opponents,
        "next": msgspec.to_builtins(address),
        "is_match_over": placing is not None,
    }


def warm_up() -> None:
    """Load or compile what most first questions need, while the user is still tapping in a hand."""
    request = analysis_at(Address(hand="Q9753.A4.KQ7.642")).request()
    assert request
    evaluate(request.question, replace(request.settings, deals=32))
