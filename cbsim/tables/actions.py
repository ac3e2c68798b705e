"""A game's numbered actions, with the look-up tables by which compiled code handles them."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.games.phases import ActionSpace
from cbsim.rules.actions import Action, ActionKind, Decision
from cbsim.rules.cards import SUIT_SHIFT, SUITS, WHOLE_SUIT
from cbsim.rules.rules import Rules
from cbsim.tables.layout import LARGEST_COUNT, LEGAL_ROWS

# The kernel's code for a card is too sparse to index a table. So a code also has a *number* below this: 16
# times its slot, plus the position of its bit.
CODE_NUMBERS = 64


class CardCodes(NamedTuple):
    """Converts between a card's id, its code in the kernel's play, and its place in a table's rows."""

    codes: NDArray[np.int16]  # [trump suit * cards in the pack + id]: the card's code in the play
    cards: NDArray[np.int16]  # [trump suit * CODE_NUMBERS + a code's number]: the card's id
    # [id]: the card's *unit*. Its low bits are what one copy of the card adds to its suit's row of a table
    # (see `layout.py`). Its high bits are the suit's number, as in a code.
    units: NDArray[np.int16]
    units_of_codes: NDArray[np.int16]  # the same, but indexed as `cards` is
    second_copies: int  # as in `Pack`
    usual_trump: int  # the suit in slot 0 until a trump is made


# The columns of `TableActions.effects`: what an action adds to its seat's CALLS row, and what it writes in
# the rows BID, CALLED and TRUMP.
IS_CALL, AMOUNT, CALLED_BIT, TRUMP_BIT = range(4)
TURNED_SUIT = -1  # as a TRUMP_BIT: the trump is whichever suit was turned up


class TableActions(ActionSpace):
    """An `ActionSpace`, with what each action does to a table's rows."""

    def __init__(self, rules: Rules, calls: Iterable[Action]) -> None:
        super().__init__(rules, calls)
        self.legal_rows = math.ceil(len(self.actions) / 16)  # the rows needed for a bit for each action
        assert self.legal_rows <= LEGAL_ROWS
        trump_is_a_call = Decision.TRUMP not in rules.decisions
        # The calls of an auction that are words rather than numbers, such as pass and nil.
        self.words = tuple(
            call
            for call in self.calls
            if call.kind not in (ActionKind.BID, ActionKind.LOOK) and (trump_is_a_call or not call.suit)
        )
        self.effects = np.array(
            [self._effects(each, rules.scoring.point_value) for each in self.actions], np.int16
        )

        pack = rules.pack
        codes = np.array(
            [[rules.ranking(suit).code[card] for card in self.cards] for suit in SUITS], np.int16
        )
        cards = np.zeros((len(SUITS), CODE_NUMBERS), np.int16)
        np.put_along_axis(cards, _code_numbers(codes), np.arange(len(self.cards)), axis=1)
        dealt = np.array([pack.code_of(card) for card in self.cards], np.int16)
        units = (dealt & ~WHOLE_SUIT) | ((dealt & WHOLE_SUIT) >> (pack.copies - 1))
        self.card_codes = CardCodes(
            codes.ravel(),
            cards.ravel(),
            units,
            units[cards.ravel()],
            pack.second_copies,
            SUITS.index(rules.spec.suit_in_slot_0),
        )

    def _effects(self, action: Action, point_value: int) -> tuple[int, ...]:
        called_bit = 1 << self.words.index(action) if action in self.words else 0
        trump_bit = 1 << SUITS.index(action.suit) if action.suit else 0
        return (
            action.kind is ActionKind.BID or action in self.words,
            min(action.amount // point_value, LARGEST_COUNT),
            called_bit,
            TURNED_SUIT if action.kind is ActionKind.ORDER else trump_bit,
        )


def _code_numbers(codes: NDArray[np.int16]) -> NDArray[np.intp]:
    """Return the number of each code, as described at `CODE_NUMBERS`."""
    bit_numbers = np.bitwise_count(((codes & WHOLE_SUIT) - 1) & WHOLE_SUIT)
    return np.asarray(16 * (codes >> SUIT_SHIFT) + bit_numbers, np.intp)
