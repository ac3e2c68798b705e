"""A review at the terminal."""

from itertools import groupby

from cbsim.experiments.review import Judgement, PlayerSummary, Review
from cbsim.report.terminal import Page
from cbsim.report.wording import with_error
from cbsim.words import counted


def show_review(page: Page, review: Review) -> None:
    game = review.game
    costly = [judgement for judgement in review.judgements if judgement.grade]
    if not costly:
        page.say("No decision was clearly costly.", "bold green")
        page.say()
    for deal, judgements in groupby(costly, key=lambda judgement: judgement.deal):
        calls = review.deals[deal].calls
        page.say(f"Deal {deal}: {game.spec.first_decision}s {calls}" if calls else f"Deal {deal}", "bold")
        header = "When", "Player", "After", "Chose", "Better", "Points lost", ""
        page.table(header, map(_judgement_row, judgements), "lllrrrl")
        page.say()
    header_of_summaries = "Player", review.objective.capitalize(), "Luck", "Decisions", "Choices made"
    page.table(header_of_summaries, map(_summary_row, review.summaries), "lrrrr")
    page.say()
    if game.rules.trick_rules.low_wins:
        page.say("Low scores win, but these figures are signed so that more is better.", "dim")
    page.say(
        "Luck is what the player would have had without its clear losses: "
        "the cards, and what the others did.",
        "dim",
    )
    page.say(f"{game}; {counted(len(review.deals), 'deal')}; seed {review.seed}.", "dim")


def _judgement_row(judgement: Judgement) -> tuple[str, ...]:
    return (
        f"trick {judgement.trick}" if judgement.trick else judgement.decision,
        judgement.player,
        " ".join(judgement.on_the_table),
        judgement.chosen,
        judgement.best,
        with_error(judgement.loss, judgement.loss_stderr, most=2),
        judgement.grade or "",
    )


def _summary_row(summary: PlayerSummary) -> tuple[str, ...]:
    amounts = summary.result, summary.luck, summary.decisions
    points = ["unfinished" if amount is None else f"{amount:+z.1f}" for amount in amounts]
    return summary.name, *points, f"{summary.judged:,}"
