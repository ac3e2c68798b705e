"""Choosing example deals for an explanation: for each action, a typical deal in which it does better.

The kernel has already played each deal after both actions. Here those are rebuilt as records, to be shown
or saved.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cbsim.advice.why.comparison import Comparison
from cbsim.advice.why.tricks import ByDeal
from cbsim.games.kernel_states import cards_played
from cbsim.kernel.batch import DealBatch, KernelDeal
from cbsim.positions.question import Question
from cbsim.rules.actions import AUCTION_DECISIONS, Action
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import SUIT_SHIFT, WHOLE_SUIT, Hands, without
from cbsim.rules.deal_log import DealLog

if TYPE_CHECKING:
    from cbsim.formats.deals.records import Record

RAREST_EXCEPTION = 0.03  # a deal that favours the second action is shown only if this share of deals do


class Example(NamedTuple):
    favours_first: bool
    share: float  # the share of all deals that favour the same action
    me: int  # the asking seat, which varies from deal to deal if the user gave none
    records: tuple["Record", ...]  # the deal played to its end after each action


def typical_deals(
    question: Question, comparison: Comparison, actions: Sequence[Action], signs: Sequence[ByDeal]
) -> list[Example]:
    """Return, for each action, the deal with the median gain among those that favour it.

    Each of `signs` is positive in the deals that bear out a reason for the first action, and negative in
    those that go against it. Examples show as many of the reasons as they can, the earliest first.
    """
    examples: list[Example] = []
    worlds, finished = comparison.worlds, [results.finished for results in comparison.results]
    for direction in 1, -1:
        favours = (direction * comparison.gains > 0) & (worlds.weights > 0)
        share, candidates = worlds.share(favours), np.flatnonzero(favours[: finished[0].size])
        if not len(candidates) or (examples and share < RAREST_EXCEPTION):
            continue
        for sign in signs:
            showing = candidates[direction * sign[candidates] > 0]
            candidates = showing if len(showing) else candidates
        gains = comparison.gains[candidates]
        index = int(candidates[np.argsort(gains, kind="stable")[len(gains) // 2]])
        records = tuple(
            _record(question, batch, index, action) for batch, action in zip(finished, actions, strict=True)
        )
        examples.append(Example(direction > 0, share, int(finished[0].asking_seats[index]), records))
    return examples


def _record(question: Question, batch: DealBatch, index: int, action: Action) -> "Record":
    from cbsim.formats.deals.records import Record  # it loads msgspec, which plain advice does not need

    deal, me, seating = batch.deal(index), int(batch.asking_seats[index]), question.game.rules.seating
    if play := question.state.play:
        log = _log_from_mid_play(question, play, deal, _hands_in_play(play, batch.hands[index].tolist()))
    else:
        log = _log_from_the_start(question, deal, me, action)
    names = tuple(seating.name_of(seat, me) for seat in seating.seats)
    return Record(question.game, names, log, scores=seating.each(0) if log.state.is_redealt else deal.scores)


def _log_from_mid_play(question: Question, play: CardPlay, deal: KernelDeal, hands: Hands) -> DealLog:
    """Return the log of a deal whose question was about a card. It starts after any auction and exchange."""
    seating = question.game.rules.seating
    codes = deal.played[seating.size * play.earlier_tricks : seating.size * play.rules.hand_size]
    cards = tuple(play.ranking.card[code] for code in codes if code)
    start = replace(
        question.state,
        dealt=hands,
        gave=seating.hands(),
        got=seating.hands(),
        standing=question.position.standing.by_seat(question.position.me),
        # Take even the cards before the question from the kernel's deal, which has its own card for each x.
        play=replace(play, cards=cards[: len(play.cards)]),
    )
    return DealLog(start).after_cards(cards[len(play.cards) :])


def _hands_in_play(play: CardPlay, by_slot: Sequence[Sequence[int]]) -> Hands:
    """Return the hands as they were when the play began, or in an ending when the current trick began.

    `by_slot` has the kernel's form of each hand: a bit mask for each suit.
    """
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


def _log_from_the_start(question: Question, deal: KernelDeal, me: int, action: Action) -> DealLog:
    """Replay the calls that were heard, then the action, and then what the kernel went on to do."""
    game, position, heard = question.game, question.position, question.state.calls
    hands = tuple(map(game.rules.pack.cards_in, deal.hands))
    log, has_acted = DealLog.dealt(game.rules, hands, position.turned, position.standing.by_seat(me)), False
    while (state := log.state).decision and not state.play:
        if state.decision in AUCTION_DECISIONS and len(state.calls) < len(heard):
            log = log.after(heard[len(state.calls)])
        elif state.decision is question.decision and state.to_move == me and not has_acted:
            log, has_acted = log.after(action), True
        else:
            log = log.after(game.kernel.decode(state, deal.moves))
    return log.after_cards(cards_played(deal, log.state))
