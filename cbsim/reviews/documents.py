"""A review in words and tables.

`review_document` is the whole review, for the terminal and the notebook. The page shows each mistake at its
place in the deal, so it takes `totals_document` and the sentences on single choices.
"""

from collections.abc import Iterable, Sequence
from itertools import groupby

from cbsim.advice.show.plan import plan_line
from cbsim.phrases import option, phrase
from cbsim.present.document import Document, Tone
from cbsim.present.wording import with_error
from cbsim.reviews.findings import Findings, Judgement, Lesson, PlayerSummary
from cbsim.rules.actions import Decision
from cbsim.words import counted, listed

_TONES: dict[str, Tone] = {"blunder": "bad", "mistake": "caution", "inaccuracy": "plain"}


def review_document(findings: Findings, most_mistakes: int | None = None) -> Document:
    """Return the mistakes in the order of play, and then the totals. `most_mistakes` keeps the costliest."""
    document = Document(f"Review of {counted(len(findings.deals), 'deal')}")
    mistakes = [each for each in findings.costliest_first if each.grade]
    shown = sorted(mistakes[:most_mistakes], key=lambda each: (each.deal, each.turn))
    if not findings.judgements:
        document.say("Nothing was judged.")
    elif not mistakes:
        document.heading("No decision was clearly costly.", tone="good")
        document.gap()
    for deal, of_deal in groupby(shown, key=lambda each: each.deal):
        calls, noun = findings.deals[deal].calls, findings.game.spec.first_decision
        document.heading(f"Deal {deal}: {noun}s {calls}" if calls else f"Deal {deal}")
        document.gap()
        for judgement in of_deal:
            _add_mistake(document, judgement)
    if len(shown) < len(mistakes):
        document.say(f"These are the costliest {len(shown)} of {len(mistakes):,}. review.mistakes has all.")
    document.extend(totals_document(findings))
    return document


def _add_mistake(document: Document, judgement: Judgement) -> None:
    assert judgement.lesson and judgement.grade
    document.heading(mistake_heading(judgement), level=2, tone=_TONES[judgement.grade])
    document.say(judgement.lesson.position)
    document.items(reasons_and_plan(judgement.lesson))
    document.command(judgement.lesson.command)
    document.gap()


def reasons_and_plan(lesson: Lesson) -> list[str]:
    """Return why the best option is better, and then how to go on after it, if that needs saying."""
    return [*lesson.reasons, *filter(None, [plan_line(lesson.plan)])]


def mistake_heading(judgement: Judgement, is_named: bool = True) -> str:
    """Return a sentence such as "Blunder by Asha, trick 3: KH loses 1.2 ± 0.1 to 4H."."""
    assert judgement.grade
    by = f" by {judgement.player}" if is_named else ""
    when = f"trick {judgement.trick}" if judgement.trick else f"the {Decision(judgement.decision).noun}"
    opening = f"{judgement.grade.capitalize()}{by}, {when}"
    return phrase(
        "{}: {} loses {} to {}.", opening, option(judgement.chosen), _loss(judgement), option(judgement.best)
    )


def remark_on(judgement: Judgement) -> str:
    """Return a short verdict on a choice, good or bad, which the page shows as it steps through a deal."""
    if judgement.clear:
        return phrase("{} is better, by {}.", option(judgement.best), _loss(judgement))
    if judgement.chosen == judgement.best:
        return "The best choice."
    return phrase("About as good as {}.", option(judgement.best))


def _loss(judgement: Judgement) -> str:
    return with_error(judgement.loss, judgement.loss_stderr, most=2)


def totals_document(findings: Findings) -> Document:
    """Return what the mistakes add up to.

    Its parts are "players", "totals", "notes" and "warnings". The first has the usual losses and the kinds of
    mistake of each player who played several deals.
    """
    document = Document()
    with document.part("players"):
        for summary in findings.summaries:
            _add_player(document, summary)
    if findings.summaries:
        with document.part("totals"):
            caption = "Totals of all deals" if len(findings.deals) > 1 else "Totals of this deal"
            document.columns(_total_columns(findings), caption=caption)
            document.gap()
        with document.part("notes"):
            document.say(*_notes(findings), tone="note")
    with document.part("warnings"):
        document.warn(findings.warnings)
    return document


def _add_player(document: Document, summary: PlayerSummary) -> None:
    sentences = _loss_sentences(summary)
    if summary.deals < 2 or not (summary.mistakes or sentences):
        return
    document.heading(f"{summary.name}, over {counted(summary.deals, 'deal')}")
    document.say(*sentences)
    if summary.mistakes:
        rows = [[each.kind.capitalize(), f"{each.times:,}", f"{each.loss:.1f}"] for each in summary.mistakes]
        document.table(["Kind of mistake", "Times", "Points lost"], rows, caption="Kinds of mistake")
    document.gap()


def _loss_sentences(summary: PlayerSummary) -> list[str]:
    if not (interval := summary.loss_per_deal_interval):
        return []
    digits = 2 if interval[1] < 5 else 1
    levels = listed(f"{level} {loss:.{digits}f}" for level, loss in summary.levels.items())
    return [
        f"{summary.loss_per_deal:.{digits}f} points lost a deal "
        f"(95% interval {interval[0]:.{digits}f} to {interval[1]:.{digits}f}).",
        f"In the same positions, each level loses: {levels}.",
    ]


def _total_columns(findings: Findings) -> dict[str, Sequence[str]]:
    summaries = findings.summaries

    def points(amounts: Iterable[float | None]) -> list[str]:
        return ["unfinished" if amount is None else f"{amount:+z.1f}" for amount in amounts]

    return {
        "Player": [summary.name for summary in summaries],
        findings.objective.capitalize(): points(summary.result for summary in summaries),
        "Par": points(summary.par for summary in summaries),
        "Luck": points(summary.luck for summary in summaries),
        "Decisions": points(summary.decisions for summary in summaries),
        "Choices made": [f"{summary.judged:,}" for summary in summaries],
    }


def _notes(findings: Findings) -> list[str]:
    notes = [
        "Par is the score that a faultless player would average over this many deals. Luck is what the "
        "cards and the other players' choices added to par, or took from it."
    ]
    if findings.game.rules.trick_rules.low_wins:
        notes.append("Low scores win, but these figures are signed so that more is better.")
    return [*notes, how_reviewed(findings)]


def how_reviewed(findings: Findings) -> str:
    """Return the footnote that names the game, its rules, the opponents assumed and the seed."""
    deals = counted(len(findings.deals), "deal")
    return f"{findings.game}; {deals}; judged against {findings.opponents}; seed {findings.seed}."
