"""Who probably holds each card that the asking seat has not seen."""

from collections import Counter

import numpy as np

from cbsim.advice.worlds.likelihood import Floats
from cbsim.positions.question import Question
from cbsim.rules.cards import SEATS, SUIT_SHIFT, WHOLE_SUIT, Card


def holders_of(question: Question, shares: Floats) -> dict[Card, list[float]]:
    """Return each unseen card's chance of being in each seat's hand now, from the shares of `count_holders`.

    Where both copies of a card are unseen, the chances are for either one.
    """
    pack, state, me = question.game.spec.pack, question.state, question.position.me
    play, mine = state.play, question.position.hand.cards
    gone = list(map(question.known_to_be_gone, range(SEATS)))
    holders = {}
    for card, unseen in Counter(question.hidden_cards).items():
        code = play.ranking.code[card] if play else pack.code_of(card)
        bit = (code & WHOLE_SUIT).bit_length()
        copies = np.roll(shares[:, code >> SUIT_SHIFT, bit - pack.copies : bit].sum(axis=1), me).tolist()
        copies[me] -= mine.count(card)
        holders[card] = [
            max(round((held - gone[seat].count(card)) / unseen, 12), 0.0) for seat, held in enumerate(copies)
        ]
    return holders
