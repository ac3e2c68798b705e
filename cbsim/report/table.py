"""A game in progress, as one seat sees it."""

from collections.abc import Sequence

from cbsim.cards import SEATS, Hand
from cbsim.games.base import Deal
from cbsim.games.view import View
from cbsim.report.text import Page, by_suit


def _who(seat: int, me: int) -> str:
    return "you" if seat == me else f"seat {seat + 1}"


def show_view(page: Page, view: View) -> None:
    me = view.seat - 1
    page.say()
    if view.decision == "card":
        tally = ", ".join(f"{_who(seat, me)} {view.won[seat]}/{call}" for seat, call in enumerate(view.calls))
        page.say(f"Trick {len(view.played) // SEATS + 1}. Won/called: {tally}", "dim")
    page.say(f"Your hand: {by_suit(Hand(view.hand))}", "bold")
    if view.trick:
        by = view.played_by[-len(view.trick) :]
        page.say(
            "On the table: "
            + ", ".join(f"{card} (seat {seat})" for card, seat in zip(view.trick, by, strict=True))
        )


def show_move(page: Page, deal: Deal, me: int) -> None:
    """Announce a call as it is made, and a trick once it is won."""
    play = deal.play
    if not play.cards:
        seat = len(deal.calls) - 1
        page.say(f"{_who(seat, me).capitalize()} {'call' if seat == me else 'calls'} {deal.calls[-1]}.")
    elif not play.trick:
        page.say(f"{' '.join(play.cards[-SEATS:])}: won by {_who(play.to_play, me)}.")


def show_scores(page: Page, deal: Deal, me: int, scores: Sequence[float], totals: Sequence[float]) -> None:
    page.say()
    rows = [
        (
            _who(seat, me),
            deal.calls[seat],
            str(deal.play.won[seat]),
            f"{scores[seat]:+.1f}",
            f"{totals[seat]:.1f}",
        )
        for seat in range(SEATS)
    ]
    page.table(("", "Called", "Won", "Score", "Total"), rows, "lrrrr")
