"""Advice as HTML, for a notebook."""

from cbsim.advice.search.evaluation import Evaluation
from cbsim.advice.show.histogram import tricks_by_suit
from cbsim.advice.show.options import option_columns
from cbsim.advice.show.position import known_facts, position_line
from cbsim.advice.show.verdict import method_line, verdict_of
from cbsim.advice.why.explain import Explanation
from cbsim.advice.why.reasons import holder_columns, reasons_of
from cbsim.advice.why.summary import flip_sentences
from cbsim.present.document import NOTEBOOK_LEVEL, Document, with_notes


def advice_html(evaluation: Evaluation, explanation: Explanation | None) -> str:
    verdict = verdict_of(evaluation)
    document = Document(verdict.lead.text, NOTEBOOK_LEVEL)
    for line in position_line(evaluation.question), *known_facts(evaluation.question):
        document.text(line)
    document.text(" ".join(sentence.text for sentence in verdict.evidence))
    document.columns(option_columns(evaluation))
    document.text(tricks_by_suit(evaluation))
    if explanation:
        document.heading("Why", NOTEBOOK_LEVEL + 1)
        document.items([*reasons_of(explanation), *flip_sentences(explanation)])
        if holders := holder_columns(explanation):
            document.columns(holders)
    return with_notes(document, evaluation.warnings, [method_line(evaluation)])
