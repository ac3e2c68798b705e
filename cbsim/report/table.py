"""A game in progress, as one seat sees it."""

from collections.abc import Sequence

from cbsim.cards import SEATS, SUIT_NAMES, Hand
from cbsim.errors import plural
from cbsim.games.base import Game
from cbsim.games.deal import AUCTION, Deal
from cbsim.games.view import View
from cbsim.report.text import Page, by_suit


def _who(seat: int, me: int) -> str:
    return "you" if seat == me else f"seat {seat + 1}"


def show_deal(page: Page, game: Game, deal: Deal, me: int) -> None:
    standing, rounds = deal.standing, deal.standing.rounds
    partner = f", and seat {(me ^ 2) + 1} is your partner" * game.trick_rules.partners
    page.say()
    page.say(
        f"Deal {standing.round}{f' of {rounds}' if rounds else ''}. You are seat {me + 1}{partner}.", "bold"
    )
    if deal.turned:
        page.say(f"The dealer, seat {SEATS}, turns up {deal.turned}.")
    if game.direction:
        page.say("There is no pass." if game.direction == "none" else f"The pass goes {game.direction}.")
    if game.carries_bags:
        page.say(f"Bags: your side has {standing.bags[me]}, and theirs {standing.bags[me ^ 1]}.")


def show_view(page: Page, game: Game, view: View) -> None:
    me = view.seat - 1
    page.say()
    if view.decision == "card":
        heading, counts = "Won", [str(won) for won in view.won]
        if game.trick_calls:
            heading += "/called" if game.first_decision == "call" else "/bid"
            counts = [f"{won}/{call}" for won, call in zip(view.won, view.calls, strict=True)]
        elif any(view.points):
            heading, counts = "Points", list(map(str, view.points))
        tally = ", ".join(f"{_who(seat, me)} {count}" for seat, count in enumerate(counts))
        varies = view.trump and {"turned", "trump"} & {*game.flags}
        trumps = f"; {SUIT_NAMES[view.trump or '']} are trumps" if varies else ""
        page.say(f"Trick {sum(view.won) + 1}{trumps}. {heading}: {tally}", "dim")
    page.say(f"Your hand: {by_suit(Hand(view.hand, pack=game.pack))}", "bold")
    if view.trick:
        cards = zip(view.trick, view.played_by[-len(view.trick) :], strict=True)
        page.say("On the table: " + ", ".join(f"{card} (seat {seat})" for card, seat in cards))


def show_move(page: Page, game: Game, before: Deal, deal: Deal, me: int) -> None:
    """Announce what everyone hears, what comes to this seat, and a trick once it is won."""
    if before.decision in (*AUCTION, "trump"):
        option = deal.calls[-1] if before.decision in AUCTION else deal.trump or ""
        verb, gap, rest = game.wording(before.decision, option).partition(" ")
        page.say(
            f"{_who(before.to_move, me).capitalize()} "
            f"{verb if before.to_move == me else plural(verb)}{gap}{rest}."
        )
    if deal.got[me] and not before.got[me]:
        page.say(f"You get {' '.join(deal.got[me])}.")
    if deal.play and not before.play:
        if contract := game.contract(deal):
            page.say(f"{SUIT_NAMES[deal.trump or ''].capitalize()} are trumps, {contract}.")
        for seat, meld in enumerate(game.meld(deal) or ()):
            page.say(f"Meld for {_who(seat, me)}: {' '.join(meld or ()) or 'none'}.")
    elif deal.play and not deal.play.trick:
        page.say(f"{' '.join(deal.play.cards[-deal.play.players :])}: won by {_who(deal.play.to_play, me)}.")
    elif not deal.decision:
        page.say("The deal is thrown in.")


def show_scores(page: Page, game: Game, deal: Deal, me: int, scores: Sequence[int]) -> None:
    digits, totals = (
        int(game.unit > 1),
        [sum(pair) for pair in zip(deal.standing.totals, scores, strict=True)],
    )
    columns = {
        "": [_who(seat, me) for seat in range(SEATS)],
        **({"Called" if game.first_decision == "call" else "Bid": deal.calls} if game.trick_calls else {}),
        **({"Won": list(map(str, deal.play.won))} if deal.play else {}),
        "Side's score" if game.trick_rules.partners else "Score": [
            f"{score / game.unit:+.{digits}f}" for score in scores
        ],
        "Total": [f"{total / game.unit:.{digits}f}" for total in totals],
    }
    page.say()
    page.table(list(columns), zip(*columns.values(), strict=True), "l".ljust(len(columns), "r"))
