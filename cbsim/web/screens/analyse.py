"""Analyse: the table at an address, then advice that sharpens, and then the reasons."""

from dataclasses import replace
from typing import Any

import msgspec

from cbsim.advice.request import Request
from cbsim.advice.search.evaluate import evaluate
from cbsim.advice.search.evaluation import Evaluation
from cbsim.advice.search.other_tables import with_other_tables
from cbsim.advice.why.explain import explain
from cbsim.games.named_policies import read_table
from cbsim.play.deal_account import deal_account
from cbsim.play.followed_deal import Need
from cbsim.play.moves import NAME_EVERY_CARD, cards_with_others, choice_repeats, needs_every_card, next_choice
from cbsim.play.news import not_played_sentence, placing_sentence, score_columns, totals_line
from cbsim.rules.cards import without
from cbsim.web.address import Address, rules_in_words
from cbsim.web.advice_data import advice_data, table_data, why_data
from cbsim.web.analysis import Analysis, analysis_at
from cbsim.web.card_table import card_table
from cbsim.web.fields import reading
from cbsim.web.jobs import Tell
from cbsim.web.limits import check_built_in
from cbsim.web.next_deal import after_deal
from cbsim.web.page_wording import for_the_page, with_labels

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
    analysis = analysis_at(address)
    for field, me, opponents in ("me", address.me, ""), ("opponents", "", address.opponents):
        if me or opponents:
            with reading(field):
                check_built_in(opponents, me)
                read_table(analysis.deal.game, me or None, opponents or None)
    return analysis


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
        tell({"advice": with_labels(advice_data(evaluation)), "progress": 1})
        tell({"why": with_labels(why_data(explain(evaluation, request.settings, request.versus)))})


def _evaluate(request: Request, tell: Tell) -> Evaluation:
    question, settings, _ = request

    def preview(so_far: Evaluation, share: float) -> None:
        tell({"advice": with_labels(advice_data(so_far, is_final=False)), "progress": min(share, 0.95)})

    if question.state.play:
        preview(evaluate(question, replace(settings, playouts=GLANCE_PLAYOUTS)), 0)
    return with_other_tables(evaluate(question, settings, preview=preview), settings)


def _board(analysis: Analysis) -> dict[str, Any]:
    deal, state, standing = analysis.deal, analysis.deal.state, analysis.score.standing
    choice = next_choice(deal)
    is_in_play = bool(choice and state and state.play and deal.need is Need.ACTION)
    return {
        "spelling": _usual_spelling(analysis),
        "hand_sizes": analysis.sizes,
        "is_dealt": deal.need is not Need.HAND,
        "is_exact": analysis.hand.exact,
        "standing": _standing_sentences(analysis),
        "bags": standing.bags_from(deal.me),
        "moves": analysis.moves,
        "untaken": analysis.untaken,
        "refusal": analysis.refusal and for_the_page(analysis.refusal, deal.game.spec.name),
        "notes": [
            *analysis.hand.warnings,
            *deal.notes,
            *([NAME_EVERY_CARD] if needs_every_card(deal) else []),
        ],
        "table": state and _table(analysis),
        "choice": choice and choice._asdict(),
        "choice_repeats": choice_repeats(deal),
        "unplayed": cards_with_others(deal) if is_in_play else None,
        "my_turn": deal.my_turn,
        "ending": _ending(analysis) if deal.need is Need.NOTHING else None,
    }


def _usual_spelling(analysis: Analysis) -> dict[str, str]:
    """Return the keys of the address as the form writes them. It may spell them as any flag can."""
    address, game = analysis.address, analysis.deal.game
    return {
        "game": game.spec.name,
        "rules": rules_in_words(game),
        "hand": str(analysis.hand),
        "moves": " ".join([*analysis.moves, *analysis.untaken]) or address.moves,
        "seat": str(analysis.deal.me + 1),
        **game.rules.public_setup,
        **{name: getattr(address, name).strip().lower() for name in ("objective", "me", "opponents")},
    }


def _standing_sentences(analysis: Analysis) -> list[str]:
    """Say where the match stands before the deal, so that what was carried or assumed can be seen."""
    game, standing, me = analysis.deal.game, analysis.score.standing, analysis.deal.me
    rules, sentences = game.rules, []
    is_shown_by_hand = len(analysis.sizes) > 1 and analysis.deal.hand is not None
    has_round = analysis.address.round or is_shown_by_hand or (analysis.address.scores and standing.rounds)
    if has_round and not rules.match.target:
        sentences.append(f"Round {standing.round}{f' of {standing.rounds}' if standing.rounds else ''}.")
    if any(standing.totals):
        sentences.append(totals_line(rules, standing, me))
    if any(standing.bags) and analysis.deal.state:
        sentences += game.text.announcements(analysis.deal.state, me)
    return sentences


def _ending(analysis: Analysis) -> dict[str, Any]:
    deal, (address, placing) = analysis.deal, after_deal(analysis)
    state = deal.as_scored
    return {
        "result": with_labels(table_data(score_columns(state, deal.me))),
        "account": deal_account(deal.game, state, deal.me) if state.play else [not_played_sentence(state)],
        "record": deal.record.line(),
        "next": msgspec.to_builtins(address),
        "placing": placing and placing_sentence(deal.game.rules, placing),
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
