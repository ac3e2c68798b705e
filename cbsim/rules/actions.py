"""Decisions, and the actions that answer them.

The rules work with `Action` objects. Users, bots and files see only an action's name, `str(action)`, such as
"3", "QS" or "order-alone". The user docs and the JSON call that name an **option**.
"""

import functools
from collections.abc import Iterable, Sequence
from enum import Enum, StrEnum
from itertools import combinations, pairwise
from typing import NamedTuple

from cbsim.errors import InputError
from cbsim.rules.cards import FULL_PACK, SUIT_NAMES, SUITS, Card
from cbsim.words import listed, quoted


class Decision(StrEnum):
    """What a seat has to choose. The values are public: views and JSON show them."""

    BLIND = "blind"  # whether to bid before looking at the hand
    CALL = "call"
    BID = "bid"
    TRUMP = "trump"
    PASS = "pass"  # which cards to pass
    DISCARD = "discard"
    RETURN = "return"  # which cards to pass back
    CARD = "card"

    @property
    def noun(self) -> str:
        """What a player is asked for, as in "your call"."""
        return {Decision.TRUMP: "trump suit", Decision.BLIND: "choice"}.get(self, self.value)


AUCTION_DECISIONS = (Decision.CALL, Decision.BID)
EXCHANGE_DECISIONS = (Decision.PASS, Decision.DISCARD, Decision.RETURN)


class ActionKind(Enum):
    """What an action does. Each value is the lowest `Action.id` of that kind, so it must never change."""

    PLAY = 0  # a card to a trick
    PASS = 52  # in an auction
    NIL = 53
    ORDER = 54  # the turned card's suit as trump
    NAME = 56  # a suit as trump
    BLIND_NIL = 64
    LOOK = 65  # at the hand, and so give up a blind bid
    DEFEND = 66  # alone
    CONCEDE = 68  # a contract, without playing it
    BID = 128  # a number of tricks or points
    GIVE = 4096  # cards, face down, to another seat or to the stock


_CARD_NUMBERS = {card: number for number, card in enumerate(FULL_PACK.bit)}


class Action(NamedTuple):
    """One choice of one seat. Only the fields that its kind needs are set."""

    kind: ActionKind
    cards: tuple[Card, ...] = ()  # legal actions list them in the pack's order
    amount: int = 0
    suit: str = ""
    alone: bool = False  # in Euchre, to play without one's partner

    def __str__(self) -> str:
        if self.cards or self.kind is ActionKind.GIVE:
            return " ".join(self.cards)
        if self.kind is ActionKind.BID:
            return str(self.amount)
        name = self.suit or self.kind.name.lower().replace("_", "-")
        return f"{name}-alone" if self.alone else name

    @property
    def card(self) -> Card:
        return self.cards[0]

    @property
    def id(self) -> int:
        """A number that identifies this action in every game and release. Saved matches store it."""
        if self.kind is ActionKind.PLAY:
            offset = _CARD_NUMBERS[self.card]
        elif self.kind is ActionKind.GIVE:
            # Read the cards as the digits of a number in base 52. The digits run from 1, since a digit of 0
            # would give a pass the same number with that card as without it.
            digits = sorted(_CARD_NUMBERS[card] + 1 for card in self.cards)
            offset = sum(digit * len(_CARD_NUMBERS) ** power for power, digit in enumerate(digits))
        elif self.kind is ActionKind.NAME:
            offset = 2 * SUITS.index(self.suit) + self.alone
        else:
            offset = self.amount + self.alone
        return self.kind.value + offset


PASS = Action(ActionKind.PASS)
NIL = Action(ActionKind.NIL)
BLIND_NIL = Action(ActionKind.BLIND_NIL)
NILS = NIL, BLIND_NIL
LOOK = Action(ActionKind.LOOK)
DEFEND_ALONE = Action(ActionKind.DEFEND, alone=True)
CONCEDE = Action(ActionKind.CONCEDE)
HIDDEN_EXCHANGE = Action(ActionKind.GIVE)  # a seat gave cards away, and it is not known which


@functools.cache
def play_card(card: Card) -> Action:
    return Action(ActionKind.PLAY, (card,))


@functools.cache
def bid_of(amount: int) -> Action:
    return Action(ActionKind.BID, amount=amount)


def name_trump(suit: str, alone: bool = False) -> Action:
    if suit not in SUIT_NAMES:
        raise InputError(f"a suit must be named as trump, and not {suit}.")
    return Action(ActionKind.NAME, suit=suit, alone=alone)


def give_cards(cards: Iterable[Card]) -> Action:
    return Action(ActionKind.GIVE, tuple(cards))


def ways_to_give(held: Sequence[Card], number: int) -> tuple[Action, ...]:
    """Return every different way to give away `number` of these cards."""
    return tuple(map(give_cards, dict.fromkeys(combinations(held, number))))


def names_of(actions: Iterable[Action]) -> tuple[str, ...]:
    return tuple(map(str, actions))


def action_named(name: str, actions: Iterable[Action]) -> Action | None:
    """Return the one of these actions that has this name, if any has."""
    return next((action for action in actions if str(action) == name), None)


def describe_choices(actions: Sequence[Action], last: str = "and") -> str:
    """List actions for a message. A run of bids becomes "1 to 13", and passes of cards get one example."""
    amounts = [action.amount for action in actions if action.kind is ActionKind.BID]
    gaps = {higher - lower for lower, higher in pairwise(amounts)}
    if len(amounts) > 3 and len(gaps) == 1:
        others = [action for action in actions if action.kind is not ActionKind.BID]
        in_steps = "" if gaps == {1} else f" in steps of {gaps.pop()}"
        return listed([*others, f"{amounts[0]} to {amounts[-1]}{in_steps}"], last)
    if len(actions[0].cards) > 1:
        return f"any {len(actions[0].cards)} cards of the hand, such as {actions[0]}"
    return listed(actions, last)


def not_legal(written: object, decision: Decision, legal: Sequence[Action]) -> str:
    """Return the message for a choice that is not among the legal actions."""
    return f"{quoted(written)} is not a legal {decision.noun} here. Choose {describe_choices(legal, 'or')}."
