"""A review as HTML, for a notebook."""

from cbsim.present.document import NOTEBOOK_LEVEL, Document, with_notes
from cbsim.reviews.findings import Findings
from cbsim.reviews.mistakes import (
    kind_columns,
    loss_sentences,
    mistake_heading,
    notes_on_summary,
    summary_columns,
)
from cbsim.words import counted

MOST_MISTAKES = 10  # the costliest, so that a long review does not fill the notebook


def review_html(findings: Findings) -> str:
    document = Document(f"Review of {counted(len(findings.deals), 'deal')}", NOTEBOOK_LEVEL)
    document.columns(summary_columns(findings))
    for summary in findings.summaries:
        if summary.deals > 1 and summary.mistakes:
            document.heading(summary.name, NOTEBOOK_LEVEL + 1)
            document.text(" ".join(loss_sentences(summary)))
            document.columns(kind_columns(summary))
    costly = [each for each in findings.costliest_first if each.lesson]
    for judgement in costly[:MOST_MISTAKES]:
        assert judgement.lesson
        document.heading(f"Deal {judgement.deal}. {mistake_heading(judgement)}", NOTEBOOK_LEVEL + 2)
        document.text(judgement.lesson.position)
        document.items(judgement.lesson.reasons)
        document.code(judgement.lesson.command)
    if len(costly) > MOST_MISTAKES:
        document.text(f"These are the costliest {MOST_MISTAKES} of {len(costly):,}. All are in .mistakes.")
    return with_notes(document, findings.warnings, notes_on_summary(findings))
