"""A match in progress, at the terminal."""

from cbsim.games.game import Game
from cbsim.games.scoresheet import Placing
from cbsim.play.news import cut_short_sentences, deal_heading, placing_sentence, who
from cbsim.present.terminal import Page
from cbsim.present.wording import by_suit
from cbsim.rules.actions import Decision
from cbsim.rules.auction import past_tense
from cbsim.rules.cards import DEALER, SUIT_NAMES, Hand
from cbsim.rules.rules import Rules
from cbsim.rules.state import State
from cbsim.rules.view import View


def show_new_deal(page: Page, game: Game, state: State, me: int) -> None:
    page.say()
    page.say(deal_heading(game.rules, state.standing.round, state.standing.rounds, me), "bold")
    if state.turned:
        page.say(f"The dealer, seat {DEALER + 1}, turns up {state.turned}.")
    for line in game.text.announcements(state, me):
        page.say(line)


def show_view(page: Page, game: Game, view: View) -> None:
    page.say()
    if view.decision == Decision.CARD:
        page.say(_trick_line(game.rules, view), "dim")
    if view.decision == Decision.BLIND and view.options:
        page.say("Your cards are still face down, and you are far enough behind to bid blind.", "bold")
    elif view.options:
        page.say(f"Your hand: {by_suit(Hand(view.hand, pack=game.spec.pack))}", "bold")
    if view.trick:
        cards = zip(view.trick, view.played_by[-len(view.trick) :], strict=True)
        page.say("On the table: " + ", ".join(f"{card} (seat {seat})" for card, seat in cards))


def _trick_line(rules: Rules, view: View) -> str:
    spec = rules.spec
    if spec.bids_tricks:
        heading = f"Won/{past_tense(spec.first_decision)}"
        counts = [f"{won}/{call}" for won, call in zip(view.won, view.calls, strict=True)]
    elif any(view.points):
        heading, counts = "Points", list(map(str, view.points))
    else:
        heading, counts = "Won", list(map(str, view.won))
    by_seat = ", ".join(f"{who(seat, view.seat - 1)} {count}" for seat, count in enumerate(counts))
    trump_varies = spec.turned_from is not None or Decision.TRUMP in spec.decisions
    trumps = f"; {SUIT_NAMES[view.trump]} are trumps" if view.trump else "; no trumps"
    return f"Trick {sum(view.won) + 1}{trumps * trump_varies}. {heading}: {by_seat}"


def show_placing(page: Page, rules: Rules, placing: Placing) -> None:
    for sentence in cut_short_sentences(rules, placing):
        page.say(sentence)
    page.say(placing_sentence(rules, placing), "bold")
