"""The keys that the page's scripts read until they draw Documents. This file goes when they do."""

from typing import Any

from cbsim.advice.show.verdict import verdict_on_choice
from cbsim.play import results
from cbsim.present.document import Items
from cbsim.web.advice_data import advice_data, table_data, verdict_data, why_data


def advice(evaluation: Any, is_final: bool) -> dict[str, Any]:
    return {"advice": advice_data(evaluation, is_final)}


def why(explanation: Any) -> dict[str, Any]:
    return {"why": why_data(explanation)}


def _result(game: Any, log: Any, me: int) -> dict[str, Any]:
    state = log.as_scored
    return {
        "result": table_data(results._score_columns(state, me)),
        "account": results.deal_account(game, state, me),
    }


def analyse_ending(deal: Any, placing: Any) -> dict[str, Any]:
    sentence = placing and results._placing_sentence(deal.game.rules, placing)
    return _result(deal.game, deal.log, deal.me) | {"placing": sentence}


def play_frame(match: Any) -> dict[str, Any]:
    table = match.score_sheet().blocks[0][1]
    frame = {"sheet": {"headings": table.headings, "rows": table.rows}}
    if not match.log.is_over:
        return frame
    lead = (
        results._placing_sentence(match.game.rules, match.placing) if match.placing else "The deal is over."
    )
    return frame | _result(match.game, match.log, match.my_seat) | {"ending": [lead]}


def marking(marked: Any) -> dict[str, Any]:
    blocks = [block for _, block in marked.document().blocks if isinstance(block, Items)]
    verdict = verdict_data(verdict_on_choice(marked.evaluation, marked.chosen))
    return {"verdict": verdict, "reasons": blocks[0].items if blocks else []} | advice(
        marked.evaluation, True
    )
