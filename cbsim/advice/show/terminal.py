"""This goes once nothing uses it."""

from cbsim.advice.search.evaluation import Evaluation
from cbsim.advice.show.documents import hint_document, reasons_document, tricks_document, verdict_document
from cbsim.advice.show.verdict import Verdict
from cbsim.advice.why.explain import Explanation
from cbsim.present.terminal import Terminal


def show_reasons(page: Terminal, explanation: Explanation) -> None:
    page.show(reasons_document(explanation))


def show_hint(page: Terminal, evaluation: Evaluation) -> None:
    page.show(hint_document(evaluation))


def show_verdict(page: Terminal, verdict: Verdict) -> None:
    page.show(verdict_document(verdict))


def show_tricks(page: Terminal, evaluation: Evaluation) -> None:
    page.show(tricks_document(evaluation))
