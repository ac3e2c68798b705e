"""What a person may choose now, for a screen that offers just those things."""

from collections.abc import Sequence
from typing import NamedTuple

from cbsim.games.game import Game
from cbsim.present.wording import suit_symbol
from cbsim.rules.actions import Action, ActionKind, Decision
from cbsim.rules.cards import Card, without
from cbsim.rules.state import State
from cbsim.words import counted, sentence_case


class Option(NamedTuple):
    entry: str  # as it would be typed
    label: str


class Choice(NamedTuple):
    """The answer is one of the options, or else some of the cards."""

    prompt: str
    options: Sequence[Option] = ()
    cards: Sequence[Card] = ()  # one that may be picked twice is here twice
    number: int | None = 1  # of cards to pick; None for any
    from_hand: bool = False


def label_of(game: Game, decision: Decision, action: Action) -> str:
    """Return an action as briefly as a button can say it, such as "4" or "Order it up"."""
    if action.cards or action.kind in (ActionKind.BID, ActionKind.NIL, ActionKind.BLIND_NIL):
        return sentence_case(str(action).replace("-", " "))
    if action.kind is ActionKind.NAME:
        return suit_symbol(action.suit) + (" alone" if action.alone else "")
    return sentence_case(game.text.instruction(decision, action))


def turn_in_words(state: State, me: int) -> str:
    """Return whose turn it is and for what, such as "Seat 2's lead"."""
    whose = "Your" if state.to_move == me else f"Seat {state.to_move + 1}'s"
    if state.play and not state.play.trick:
        return f"{whose} lead"
    assert state.decision
    return f"{whose} {state.decision.noun}"


def choice_in(game: Game, state: State, me: int, is_told: bool = False) -> Choice:
    """Return the legal actions of the seat to move. If they are cards, that seat's hand must be known.

    If the deal `is_told`, they are those that a user may report.
    """
    decision = state.decision
    legal = game.rules.reporting.reported_actions(state) if is_told else state.legal_actions()
    prompt = turn_in_words(state, me)
    assert decision
    number = len(legal[0].cards)
    if not number:
        return Choice(prompt, [Option(str(action), label_of(game, decision, action)) for action in legal])
    held = state.held(state.to_move)
    barred = without(held, [card for action in legal for card in action.cards] * game.spec.pack.copies)
    if decision is not Decision.CARD:
        prompt = f"Pick {counted(number, 'card')} to {decision}"
    return Choice(prompt, cards=without(held, barred), number=number, from_hand=True)
