"""A turn's legal actions as buttons and cards to tap, for the page's Play, Analyse and Practise screens."""

from collections.abc import Sequence
from typing import NamedTuple

from cbsim.games.game import Game
from cbsim.play.commentary import whose_turn
from cbsim.present.wording import suit_symbol
from cbsim.rules.actions import Action, ActionKind, Decision
from cbsim.rules.cards import Card
from cbsim.rules.rules import State
from cbsim.words import counted, sentence_case


class Option(NamedTuple):
    """One button."""

    entry: str  # what the page sends back when it is tapped
    label: str


class Choice(NamedTuple):
    """A question for the user, who answers by tapping one of the options or by picking some of the cards."""

    prompt: str
    options: Sequence[Option] = ()
    cards: Sequence[Card] = ()  # a card is listed twice if both of its copies may be picked
    number: int | None = 1  # how many cards to pick, or None for any number
    from_hand: bool = False  # the cards are picked from the user's hand, and not from a grid of the pack


def label_of(game: Game, decision: Decision, action: Action) -> str:
    """Return the label of an action's button, such as "4" or "Order it up"."""
    if action.cards or action.kind in (ActionKind.BID, ActionKind.NIL, ActionKind.BLIND_NIL):
        return sentence_case(str(action).replace("-", " "))
    if action.kind is ActionKind.NAME:
        return suit_symbol(action.suit) + (" alone" if action.alone else "")
    return sentence_case(game.text.instruction(decision, action))


def choice_in(game: Game, state: State, me: int, actions: Sequence[Action] | None = None) -> Choice:
    """Offer the seat to move these actions, or by default its legal ones.

    If the actions are cards, the state must have that seat's hand.
    """
    decision, actions = state.decision, actions or state.legal_actions()
    assert decision
    prompt, number = whose_turn(state, me), len(actions[0].cards)
    if not number:
        return Choice(prompt, [Option(str(action), label_of(game, decision, action)) for action in actions])
    if decision is not Decision.CARD:
        prompt = f"Pick {counted(number, 'card')} to {decision}"
    usable = {card for action in actions for card in action.cards}
    cards = tuple(card for card in state.held(state.to_move) if card in usable)
    return Choice(prompt, cards=cards, number=number, from_hand=True)
