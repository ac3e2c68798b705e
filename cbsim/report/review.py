"""A review at the terminal."""

from itertools import groupby

from cbsim.errors import counted
from cbsim.report.text import Page, with_error
from cbsim.studies.review.judge import Review


def show_review(page: Page, review: Review) -> None:
    costly = [verdict for verdict in review.verdicts if verdict.grade]
    if not costly:
        page.say("No decision was clearly costly.", "bold green")
        page.say()
    for deal, verdicts in groupby(costly, key=lambda verdict: verdict.deal):
        calls = " ".join(review.records[deal].deal.calls)
        page.say(f"Deal {deal}" + f": {review.game.first_decision}s {calls}" * bool(calls), "bold")
        rows = [
            (
                f"trick {v.trick}" if v.trick else v.decision,
                v.player,
                " ".join(v.on_the_table),
                v.chosen,
                v.best,
                with_error(v.loss, v.loss_stderr, most=2),
                v.grade or "",
            )
            for v in verdicts
        ]
        page.table(("When", "Player", "After", "Chose", "Better", "Points lost", ""), rows, "lllrrrl")
        page.say()
    accounts = [
        (
            a.name,
            *(
                "unfinished" if points is None else f"{points:+z.1f}"
                for points in (a.result, a.luck, a.decisions)
            ),
            f"{a.judged:,}",
        )
        for a in review.accounts
    ]
    page.table(
        ("Player", review.objective.capitalize(), "Luck", "Decisions", "Choices made"), accounts, "lrrrr"
    )
    page.say()
    game = review.game
    if game.trick_rules.low_wins:
        page.say("Low scores win, but these figures are signed so that more is better.", "dim")
    page.say(
        "Luck is what the player would have had without its clear losses: the cards, and what the "
        "others did.",
        "dim",
    )
    page.say(
        f"{game.title}, rules {game.rules}; {counted(len(review.records), 'deal')}; seed {review.seed}.",
        "dim",
    )
