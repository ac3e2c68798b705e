"""A review at the terminal."""

from itertools import groupby

from cbsim.present.terminal import Page
from cbsim.reviews.findings import Findings, Judgement
from cbsim.reviews.mistakes import (
    kind_columns,
    loss_sentences,
    mistake_heading,
    notes_on_summary,
    reviewed_deal_heading,
    summary_columns,
)
from cbsim.words import counted

_GRADE_STYLES = {"blunder": "bold red", "mistake": "bold yellow", "inaccuracy": "yellow"}


def show_review(page: Page, findings: Findings) -> None:
    if not findings.judgements:
        page.say("Nothing was judged.")
        return
    costly = [judgement for judgement in findings.judgements if judgement.grade]
    if not costly:
        page.say("No decision was clearly costly.", "bold green")
        page.say()
    for deal, judgements in groupby(costly, key=lambda judgement: judgement.deal):
        page.say(reviewed_deal_heading(findings, deal), "bold")
        page.say()
        for judgement in judgements:
            _show_mistake(page, judgement)
    for summary in findings.summaries:
        if summary.deals > 1 and (summary.mistakes or loss_sentences(summary)):
            page.say(f"{summary.name}, over {counted(summary.deals, 'deal')}", "bold")
            for sentence in loss_sentences(summary):
                page.say(sentence)
            if summary.mistakes:
                page.columns(kind_columns(summary), labelled=True)
            page.say()
    page.columns(summary_columns(findings), labelled=True)
    page.say()
    for note in notes_on_summary(findings):
        page.say(note, "dim")


def _show_mistake(page: Page, judgement: Judgement) -> None:
    assert judgement.lesson and judgement.grade
    page.say(mistake_heading(judgement), _GRADE_STYLES[judgement.grade])
    page.say(judgement.lesson.position)
    for reason in judgement.lesson.reasons:
        page.item(reason)
    page.command(judgement.lesson.command)
    page.say()
