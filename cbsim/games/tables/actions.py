"""The actions that a table's seats choose among, numbered from 0, and their cards as the kernel has them."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.games.tables.layout import LARGEST_COUNT, LEGAL_ROWS
from cbsim.rules.actions import Action, ActionKind, Decision, names_of, play_card
from cbsim.rules.cards import SUIT_SHIFT, SUITS, WHOLE_SUIT
from cbsim.rules.rules import Rules

CODE_NUMBERS = 64  # a code's number is 16 times its slot, plus the number of its bit


class CardCodes(NamedTuple):
    """A pack's cards by their ids, for compiled code."""

    codes: NDArray[np.int16]  # [trump suit * cards + card]: its code in the play
    cards: NDArray[np.int16]  # [trump suit * CODE_NUMBERS + a code's number]: its card
    units: NDArray[np.int16]  # [card]: its suit, as in a code, and the lowest bit of its field
    second_copies: int


# The columns of `ActionSpace.effects`: what an action adds to its seat's CALLS, and writes in the other rows.
IS_CALL, AMOUNT, CALLED_BIT, TRUMP_BIT = range(4)
TURNED_SUIT = -1  # as a TRUMP_BIT


class ActionSpace:
    """The pack's cards, each of which is played or given by its id, and then every other action."""

    def __init__(self, rules: Rules, calls: Iterable[Action]) -> None:
        pack = rules.spec.pack
        self.cards = tuple(pack.bit)
        self.calls = tuple(dict.fromkeys(calls))
        self.actions = (*map(play_card, self.cards), *self.calls)
        self.names = names_of(self.actions)
        self.legal_rows = math.ceil(len(self.actions) / 16)
        assert self.legal_rows <= LEGAL_ROWS
        self.id_of = {action: number for number, action in enumerate(self.actions)}
        self.id_named = {name: number for number, name in enumerate(self.names)}
        # The calls of an auction that are not numbers.
        trump_is_a_call = Decision.TRUMP not in rules.decisions
        self.words = tuple(
            call
            for call in self.calls
            if call.kind not in (ActionKind.BID, ActionKind.LOOK) and (trump_is_a_call or not call.suit)
        )
        self.effects = np.array(
            [self._effects(each, rules.scoring.point_value) for each in self.actions], np.int16
        )

        codes = np.array(
            [[rules.ranking(suit).code[card] for card in self.cards] for suit in SUITS], np.int16
        )
        cards = np.zeros((len(SUITS), CODE_NUMBERS), np.int16)
        np.put_along_axis(cards, code_numbers(codes), np.arange(len(self.cards)), axis=1)
        dealt = np.array([pack.code_of(card) for card in self.cards], np.int16)
        units = (dealt & ~WHOLE_SUIT) | ((dealt & WHOLE_SUIT) >> (pack.copies - 1))
        self.card_codes = CardCodes(codes.ravel(), cards.ravel(), units, pack.second_copies)

    def _effects(self, action: Action, point_value: int) -> tuple[int, ...]:
        called_bit = 1 << self.words.index(action) if action in self.words else 0
        trump_bit = 1 << SUITS.index(action.suit) if action.suit else 0
        return (
            action.kind is ActionKind.BID or action in self.words,
            min(action.amount // point_value, LARGEST_COUNT),
            called_bit,
            TURNED_SUIT if action.kind is ActionKind.ORDER else trump_bit,
        )

    def ids(self, actions: Iterable[Action | None]) -> NDArray[np.int16]:
        """Return the id of each action, with -1 for one that these rules never allow."""
        return np.array([-1 if each is None else self.id_of.get(each, -1) for each in actions], np.int16)


def code_numbers(codes: NDArray[np.int16]) -> NDArray[np.intp]:
    bit_numbers = np.bitwise_count(((codes & WHOLE_SUIT) - 1) & WHOLE_SUIT)
    return np.asarray(16 * (codes >> SUIT_SHIFT) + bit_numbers, np.intp)
