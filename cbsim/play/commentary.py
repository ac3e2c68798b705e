"""What a player is told during a deal: its heading, the table before their turn, and each piece of news.

Playing against cbsim and following a real game both use these, at the terminal and on the page. `me` is the
player's seat, and names the rest. What is said when a deal ends is in `results.py`.
"""

from collections.abc import Sequence

from cbsim.games.game import Game
from cbsim.present.document import Document
from cbsim.present.wording import by_suit, in_points
from cbsim.rules.actions import HIDDEN_EXCHANGE, Action, Decision, name_trump
from cbsim.rules.auction import past_tense
from cbsim.rules.cards import SUIT_NAMES, Card, Hand
from cbsim.rules.match import Standing
from cbsim.rules.rules import Rules, State
from cbsim.rules.view import View
from cbsim.words import plural


def deal_heading(rules: Rules, standing: Standing, me: int) -> str:
    """Return a line such as "Deal 2 of 5. You are seat 4."."""
    seating = rules.seating
    of_rounds = f" of {standing.rounds}" if standing.rounds else ""
    partner = f", and seat {seating.across(me) + 1} is your partner" if seating.partners else ""
    return f"Deal {standing.round}{of_rounds}. You are seat {me + 1}{partner}."


def totals_line(rules: Rules, standing: Standing, me: int) -> str:
    totals = [in_points(rules, total) for total in standing.totals]
    if rules.seating.partners:
        return f"Totals: your side {totals[me]}, theirs {totals[rules.seating.after(me)]}."
    by_seat = (f"{rules.seating.name_of(seat, me)} {total}" for seat, total in enumerate(totals))
    return f"Totals: {', '.join(by_seat)}."


def whose_turn(state: State, me: int) -> str:
    """Return who is to move and what they must do, such as "Seat 2's lead" or "Your call"."""
    whose = state.rules.seating.possessive_of(state.to_move, me).capitalize()
    if state.play and not state.play.trick:
        return f"{whose} lead"
    assert state.decision
    return f"{whose} {state.decision.noun}"


def action_sentence(game: Game, state: State, action: Action, me: int | None) -> str:
    """Say what the seat to move does, as in "Seat 2 calls 3." or "You pass."."""
    assert state.decision
    verb, space, rest = game.text.instruction(state.decision, action).partition(" ")
    verb = verb if state.to_move == me else plural(verb)  # which adds the -s or -es of the third person
    rest = "unseen" if action == HIDDEN_EXCHANGE else rest
    return f"{game.rules.seating.name_of(state.to_move, me).capitalize()} {verb}{space}{rest}."


def news_of_action(
    game: Game, before: State, after: State, me: int, written: Sequence[Card] = ()
) -> list[str]:
    """Return what a seat learns from one action.

    That is any call, the cards passed to it, the trumps and the meld as play begins, and who wins a trick.
    A card that does not end a trick is no news, since it can be seen on the table. In a followed deal,
    `written` has the cards as they were typed, so that an x is not shown as the card that stands in for it.
    """
    news = []
    if len(after.calls) > len(before.calls):
        news.append(action_sentence(game, before, after.calls[-1], me))
    elif before.decision is Decision.TRUMP and after.trump:
        news.append(action_sentence(game, before, name_trump(after.trump), me))
    if after.got[me] and not before.got[me]:
        news.append(f"You get {' '.join(after.got[me])}.")
    if after.play and not before.play:
        if after.trump and (contract := game.text.contract(after, me)):
            news.append(f"{SUIT_NAMES[after.trump].capitalize()} are trumps, {contract}.")
        for seat, meld in enumerate(game.rules.meld(after) or ()):
            if meld is not None:
                news.append(f"Meld for {game.rules.seating.name_of(seat, me)}: {' '.join(meld) or 'none'}.")
    elif after.play and after.play.cards and not after.play.trick:
        trick = " ".join((written or after.play.cards)[-after.play.trick_size :])
        news.append(f"{trick}: won by {game.rules.seating.name_of(after.play.to_play, me)}.")
    return news


def reminder_of_cards_received(state: State, me: int) -> str | None:
    """Name the cards that were passed to a seat, until the first trick is over."""
    is_recent = not (state.play and state.play.trick_number > 1)
    return f"You got {' '.join(state.got[me])}." if state.got[me] and is_recent else None


def table_document(game: Game, view: View, written: Sequence[Card] = ()) -> Document:
    """Lay out the table for the terminal: the tricks won, this trick, and on the seat's turn its hand.

    `written` is as for `news_of_action`.
    """
    document = Document()
    document.gap()
    if view.decision == Decision.CARD:
        document.say(_tricks_line(game.rules, view), tone="note")
    if view.decision == Decision.BLIND and view.options:
        blind = "Your cards are still face down, and you are far enough behind to bid blind."
        document.say(blind, tone="strong")
    elif view.options:
        document.say(f"Your hand: {by_suit(Hand(view.hand, pack=game.rules.pack))}", tone="strong")
    if view.trick:
        cards = zip(
            (written or view.played)[-len(view.trick) :], view.played_by[-len(view.trick) :], strict=True
        )
        name_of = game.rules.seating.name_of
        told = (f"{card} ({name_of(seat - 1, view.seat - 1)})" for card, seat in cards)
        document.say(f"On the table: {', '.join(told)}")
    return document


def _tricks_line(rules: Rules, view: View) -> str:
    """Return a line such as "Trick 3. Won/called: you 1/4, seat 2 1/3, ..."."""
    spec = rules.spec
    if spec.bids_tricks:
        heading = f"Won/{past_tense(spec.first_decision)}"
        counts = [f"{won}/{call}" for won, call in zip(view.won, view.calls, strict=True)]
    elif any(view.points):
        heading, counts = "Points", list(map(str, view.points))
    else:
        heading, counts = "Won", list(map(str, view.won))
    by_seat = ", ".join(
        f"{rules.seating.name_of(seat, view.seat - 1)} {count}" for seat, count in enumerate(counts)
    )
    trumps = ""
    if "turned" in spec.parts or Decision.TRUMP in spec.decisions:  # otherwise they are always the same
        trumps = f"; {SUIT_NAMES[view.trump]} are trumps" if view.trump else "; no trumps"
    return f"Trick {sum(view.won) + 1}{trumps}. {heading}: {by_seat}"
