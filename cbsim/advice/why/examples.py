"""Typical deals, each played out after both of two actions."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from cbsim.advice.why.comparison import Comparison
from cbsim.advice.why.outcomes import ByDeal
from cbsim.formats.records import YOU, Record
from cbsim.games.kernel_states import cards_played
from cbsim.kernel.batch import DealBatch, KernelDeal
from cbsim.positions.question import Question
from cbsim.rules.actions import AUCTION_DECISIONS, Action
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import NO_CARDS, SEATS, SUIT_SHIFT, WHOLE_SUIT, ZEROS, Hands, without
from cbsim.rules.state import State, new_state

RAREST_EXCEPTION = 0.03  # a deal that favours the second action is shown only if so many do


class Example(NamedTuple):
    favours_first: bool
    share: float  # of all deals, those that favour the same action
    me: int
    records: tuple[Record, ...]  # after each action. Their states have the whole play.


def typical_deals(
    question: Question, comparison: Comparison, actions: Sequence[Action], signs: Sequence[ByDeal]
) -> list[Example]:
    """Return a deal that favours each action, by the usual amount for such deals.

    Each of `signs` is positive in the deals that bear out a reason for the first action, and negative in
    those that go against it. Examples show as many of the reasons as they can, the earliest first.
    """
    examples: list[Example] = []
    kept = comparison.finished[0].size
    for direction in 1, -1:
        favours = (direction * comparison.gains > 0) & (comparison.weights > 0)
        share, candidates = comparison.share(favours), np.flatnonzero(favours[:kept])
        if not len(candidates) or (examples and share < RAREST_EXCEPTION):
            continue
        for sign in signs:
            showing = candidates[direction * sign[candidates] > 0]
            candidates = showing if len(showing) else candidates
        gains = comparison.gains[candidates]
        index = int(candidates[np.argsort(gains, kind="stable")[len(gains) // 2]])
        records = tuple(
            _record(question, batch, index, action)
            for batch, action in zip(comparison.finished, actions, strict=True)
        )
        examples.append(
            Example(direction > 0, share, int(comparison.finished[0].asking_seats[index]), records)
        )
    return examples


def _record(question: Question, batch: DealBatch, index: int, action: Action) -> Record:
    deal, me = batch.deal(index), int(batch.asking_seats[index])
    if play := question.state.play:
        hands = _hands_in_play(play, batch.hands[index].tolist())
        codes = deal.played[SEATS * play.earlier_tricks : SEATS * play.rules.hand_size]
        cards = tuple(play.ranking.card[code] for code in codes if code)
        # This deal has its own card for any x.
        play, cards = replace(play, cards=cards[: len(play.cards)]), cards[len(play.cards) :]
        state = replace(question.state, dealt=hands, gave=NO_CARDS, got=NO_CARDS, play=play)
    else:
        state = _state_at_opening_lead(question, deal, me, action)
        cards = cards_played(deal, state)
    state = replace(
        state,
        standing=question.position.standing.by_seat(me),
        play=state.play and reduce(CardPlay.after, cards, state.play),
    )
    scores = ZEROS if state.is_redealt else deal.scores
    names = tuple(YOU if seat == me else f"seat {seat + 1}" for seat in range(SEATS))
    return Record(question.game, names, state, state.play.cards if state.play else (), scores)


def _hands_in_play(play: CardPlay, by_slot: Sequence[Sequence[int]]) -> Hands:
    """Return the hands as they were when the play began, or in an ending when this trick did."""
    pack, code = play.ranking.pack, play.ranking.code
    live = without(pack.cards_in(pack.whole), play.gone)
    return tuple(
        tuple(
            card
            for card in dict.fromkeys(live)
            for copy in range(pack.copies)
            if slots[code[card] >> SUIT_SHIFT] & ((code[card] & WHOLE_SUIT) >> copy)
        )
        for slots in by_slot
    )


def _state_at_opening_lead(question: Question, deal: KernelDeal, me: int, action: Action) -> State:
    """Replay the calls that were heard, then the action, and then what the kernel went on to do."""
    game, heard = question.game, question.state.calls
    hands = tuple(map(game.spec.pack.cards_in, deal.hands))
    position, has_acted = question.position, False
    state = new_state(game.rules, hands, position.turned, position.standing.by_seat(me))
    while state.decision and not state.play:
        if state.decision in AUCTION_DECISIONS and len(state.calls) < len(heard):
            state = state.apply(heard[len(state.calls)])
        elif state.decision is question.decision and state.to_move == me and not has_acted:
            state, has_acted = state.apply(action), True
        else:
            state = state.apply(game.kernel.decode(state, deal.moves))
    return state
