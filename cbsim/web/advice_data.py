"""Advice as plain data for the page to draw. The sentences and columns are the terminal's."""

from collections.abc import Mapping, Sequence
from typing import Any

from cbsim.advice.search.evaluation import Evaluation
from cbsim.advice.show.documents import _assumptions
from cbsim.advice.show.example_deals import _hands, _side_by_side
from cbsim.advice.show.histogram import histograms_of, tricks_by_suit
from cbsim.advice.show.options import distinct_options, option_columns, other_table_columns
from cbsim.advice.show.verdict import Verdict, verdict_of
from cbsim.advice.why.explain import Explanation
from cbsim.advice.why.reasons import flip_sentences, holder_columns, reasons_of
from cbsim.present.wording import percent
from cbsim.web.page_wording import without_flags


def table_data(columns: Mapping[str, Sequence[str]]) -> dict[str, Any] | None:
    return {"headings": list(columns), "rows": list(zip(*columns.values(), strict=True))} if columns else None


def verdict_data(verdict: Verdict) -> dict[str, Any]:
    evidence = [each._asdict() | {"text": without_flags(each.text)} for each in verdict.evidence]
    return {"lead": verdict.lead._asdict(), "evidence": evidence}


def advice_data(evaluation: Evaluation, is_final: bool = True) -> dict[str, Any]:
    options = distinct_options(evaluation).values()
    has_tables = evaluation.tables and len(options) > 1
    lead, evidence = verdict_of(evaluation)
    # That the table does not matter is said beside those tables, which on the page are far below.
    reassurance = [each for each in evidence if each.part == "tables"]
    return {
        "verdict": verdict_data(Verdict(lead, [each for each in evidence if each not in reassurance])),
        "reassurance": [each.text for each in reassurance],
        "best": str(evaluation.best),
        "options": [{"name": each.option, "loss": each.loss} for each in options],
        "columns": table_data(_with_loss_second(option_columns(evaluation, distinct_options(evaluation)))),
        "other_tables": table_data(other_table_columns(evaluation) if has_tables else {}),
        "histograms": [
            {
                "title": each.heading(evaluation.best),
                "bars": [
                    {"label": label, "chance": chance, "text": percent(chance)}
                    for label, chance in each.bars().items()
                ],
            }
            for each in histograms_of(evaluation)
        ],
        "by_suit": tricks_by_suit(evaluation),
        "assumed": list(map(without_flags, evaluation.question.assumed)),
        "warnings": evaluation.warnings if is_final else [],
        "method": f"{_assumptions(evaluation)} {evaluation.playouts:,} playouts. ± is one standard error.",
    }


def _with_loss_second(columns: Mapping[str, Sequence[str]]) -> dict[str, Sequence[str]]:
    """Return the columns with the loss second, since a phone shows only the first few."""
    first, *others = columns
    return {name: columns[name] for name in (first, *sorted(others, key=lambda name: "Loss" not in name))}


def why_data(explanation: Explanation) -> dict[str, Any]:
    return {
        "versus": None if explanation.versus is None else str(explanation.versus),
        "reasons": reasons_of(explanation),
        "holders": table_data(holder_columns(explanation)),
        "flips": flip_sentences(explanation),
        "examples": [
            {
                "title": "A typical deal",
                "hands": _hands(explanation, example),
                "story": table_data(_side_by_side(explanation, example)),
            }
            for example in explanation.examples
        ],
    }
