"""This goes once nothing uses it."""

from collections.abc import Sequence

from cbsim.reviews.findings import Findings, PlayerSummary
from cbsim.words import counted, listed


def summary_columns(findings: Findings) -> dict[str, list[str]]:
    summaries = findings.summaries

    def points(amounts: Sequence[float | None]) -> list[str]:
        return ["unfinished" if amount is None else f"{amount:+z.1f}" for amount in amounts]

    return {
        "Player": [summary.name for summary in summaries],
        findings.objective.capitalize(): points([summary.result for summary in summaries]),
        "Par": points([summary.par for summary in summaries]),
        "Luck": points([summary.luck for summary in summaries]),
        "Decisions": points([summary.decisions for summary in summaries]),
        "Choices made": [f"{summary.judged:,}" for summary in summaries],
    }


def notes_on_summary(findings: Findings) -> list[str]:
    notes = [
        "Par is what so many average deals bring with no mistakes. Luck is how far the cards, and what the "
        "others did, went above it."
    ]
    if findings.game.rules.trick_rules.low_wins:
        notes.append("Low scores win, but these figures are signed so that more is better.")
    return [*notes, f"{findings.game}; {counted(len(findings.deals), 'deal')}; seed {findings.seed}."]


def loss_sentences(summary: PlayerSummary) -> list[str]:
    if not (interval := summary.loss_per_deal_interval):
        return []
    digits = 2 if interval[1] < 5 else 1
    levels = listed(f"{level} {loss:.{digits}f}" for level, loss in summary.levels.items())
    return [
        f"{summary.loss_per_deal:.{digits}f} points lost a deal "
        f"(95% interval {interval[0]:.{digits}f} to {interval[1]:.{digits}f}).",
        f"In the same positions, each level loses: {levels}.",
    ]


def kind_columns(summary: PlayerSummary) -> dict[str, list[str]]:
    return {
        "Kind of mistake": [each.kind.capitalize() for each in summary.mistakes],
        "Times": [f"{each.times:,}" for each in summary.mistakes],
        "Points lost": [f"{each.loss:.1f}" for each in summary.mistakes],
    }
