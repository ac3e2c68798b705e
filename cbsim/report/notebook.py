"""Results as HTML, for a notebook. The sentences and columns are the terminal's."""

from cbsim.experiments.arena_result import ArenaFigures
from cbsim.experiments.ratings import LadderFigures
from cbsim.experiments.review import Findings
from cbsim.explanation.explain import Explanation
from cbsim.games.game import Game
from cbsim.report.arena import arena_columns, notes_on_arena
from cbsim.report.document import Document
from cbsim.report.histogram import tricks_by_suit
from cbsim.report.ladder import ladder_columns, notes_on_ladder, verdict_sentences
from cbsim.report.mistakes import (
    kind_columns,
    loss_sentences,
    mistake_heading,
    notes_on_summary,
    summary_columns,
)
from cbsim.report.options import option_columns
from cbsim.report.position import known_facts, position_line
from cbsim.report.reasons import holder_columns, reasons_of
from cbsim.report.verdict import method_line, verdict_of
from cbsim.report.why import flip_sentences
from cbsim.search.evaluation import Evaluation
from cbsim.words import counted

MOST_MISTAKES = 10  # the costliest, so that a long review does not fill the notebook
_TITLE_LEVEL = 3


def advice_html(evaluation: Evaluation, explanation: Explanation | None) -> str:
    verdict = verdict_of(evaluation)
    document = Document(verdict.lead.text, _TITLE_LEVEL)
    for line in position_line(evaluation.question), *known_facts(evaluation.question):
        document.text(line)
    document.text(" ".join(sentence.text for sentence in verdict.evidence))
    document.columns(option_columns(evaluation))
    document.text(tricks_by_suit(evaluation))
    if explanation:
        document.heading("Why", _TITLE_LEVEL + 1)
        document.items([*reasons_of(explanation), *flip_sentences(explanation)])
        if holders := holder_columns(explanation):
            document.columns(holders)
    return _with_notes(document, evaluation.warnings, [method_line(evaluation)])


def review_html(findings: Findings) -> str:
    document = Document(f"Review of {counted(len(findings.deals), 'deal')}", _TITLE_LEVEL)
    document.columns(summary_columns(findings))
    for summary in findings.summaries:
        if summary.deals > 1 and summary.mistakes:
            document.heading(summary.name, _TITLE_LEVEL + 1)
            document.text(" ".join(loss_sentences(summary)))
            document.columns(kind_columns(summary))
    costly = [each for each in findings.costliest_first if each.lesson]
    for judgement in costly[:MOST_MISTAKES]:
        assert judgement.lesson
        document.heading(f"Deal {judgement.deal}. {mistake_heading(judgement)}", _TITLE_LEVEL + 2)
        document.text(judgement.lesson.position)
        document.items(judgement.lesson.reasons)
        document.code(judgement.lesson.command)
    if len(costly) > MOST_MISTAKES:
        document.text(f"These are the costliest {MOST_MISTAKES} of {len(costly):,}. All are in .mistakes.")
    return _with_notes(document, findings.warnings, notes_on_summary(findings))


def arena_html(game: Game, result: ArenaFigures) -> str:
    document = Document("Arena", _TITLE_LEVEL)
    document.columns(arena_columns(game, result))
    return _with_notes(document, result.warnings, notes_on_arena(game, result))


def ladder_html(game: Game, result: LadderFigures) -> str:
    document = Document("Ladder", _TITLE_LEVEL)
    document.text(" ".join(verdict_sentences(result)))
    document.columns(ladder_columns(result))
    return _with_notes(document, result.warnings, notes_on_ladder(game, result))


def _with_notes(document: Document, warnings: list[str], notes: list[str]) -> str:
    for warning in warnings:
        document.text(f"Warning: {warning}")
    document.text(" ".join(notes))
    return document.html()
