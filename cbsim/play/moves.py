"""List and apply the calls and cards that a user can enter next. In an address, each move is one word."""

import functools
from collections.abc import Callable, Iterable, Sequence

from cbsim.errors import InputError
from cbsim.play.choice import Choice, Option, choice_in, turn_in_words
from cbsim.play.followed_deal import FollowedDeal, Need
from cbsim.play.followed_lines import read_entries
from cbsim.rules.actions import AUCTION_DECISIONS, EXCHANGE_DECISIONS
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import SEATS, Card, without
from cbsim.words import counted

EXCHANGED = "exchanged"  # the hand is as it was after our own pass or discard, which is not told
NO_MELD, NOT_NOTED = "none", "skip"
NAME_EVERY_CARD = "to go further, name every card of your hand: x and ... serve only for a call."


@functools.lru_cache(maxsize=4096)  # each new move of a deal is told with all those before it
def after_line(deal: FollowedDeal, line: str) -> tuple[FollowedDeal, tuple[str, ...]]:
    """Return the deal after a move, or a typed line of them, and those moves in their usual spelling."""
    if needs_every_card(deal):
        raise InputError(NAME_EVERY_CARD)
    if line == EXCHANGED and deal.can_skip_exchange:
        return deal.after_skipping_exchange(), (EXCHANGED,)
    moves = []
    for said, after in read_entries("" if line == NOT_NOTED and deal.need is Need.MELD else line, deal):
        moves.append(_move_between(deal, said, after))
        deal = after
    return deal, tuple(moves)


def _move_between(before: FollowedDeal, said: str, after: FollowedDeal) -> str:
    state = after.state
    assert state
    if before.need is Need.TURNED:
        return str(state.turned)
    if before.need is Need.LEADER:
        return str(state.to_move + 1)
    if before.need is Need.RECEIVED:
        return "".join(state.got[after.me])
    if before.need is Need.MELD:
        return meld_as_move(after.melds[len(before.melds)])
    return said.replace(" ", "")


def meld_as_move(meld: Sequence[Card] | None) -> str:
    return NOT_NOTED if meld is None else "".join(meld) or NO_MELD


def needs_every_card(deal: FollowedDeal) -> bool:
    """Return whether the deal has gone as far as it can with an x or a ... in the hand."""
    state = deal.state
    if state is None or deal.hand is None or deal.hand.exact:
        return False
    return bool(state.play) or state.decision in EXCHANGE_DECISIONS


def next_choice(deal: FollowedDeal) -> Choice | None:
    """Return the moves that can come next, if any can."""
    state, pack = deal.state, deal.game.spec.pack
    if deal.need in (Need.HAND, Need.NOTHING) or needs_every_card(deal):
        return None
    if state is None:
        return Choice("Which card is turned up?", cards=_accepted(deal.after_turned, pack.bit))
    not_mine = _not_mine(deal)
    skip = [Option(EXCHANGED, "Already exchanged")] if deal.can_skip_exchange else []
    if deal.need is Need.RECEIVED:
        number = len(deal.game.kernel.steps_of(state))
        return Choice(f"Which {counted(number, 'card')} came to you?", skip, not_mine, number)
    if deal.need is Need.MELD:
        options = [Option(NO_MELD, "No meld"), Option(NOT_NOTED, "Not noted")]
        return Choice(f"What did seat {len(deal.melds) + 1} meld?", options, not_mine, None)
    if deal.need is Need.LEADER:
        assert state.play
        seats = [(deal.me + turn) % SEATS + 1 for turn in range(1, SEATS)]
        card = state.play.required_lead
        return Choice(f"Who leads {card}?", [Option(str(seat), f"Seat {seat}") for seat in seats])
    if state.play and not deal.my_turn:
        return Choice(turn_in_words(state, deal.me), cards=_possible_cards(deal, state.play))
    choice = choice_in(deal.game, state, deal.me, is_told=True)
    return choice._replace(options=skip) if state.decision in EXCHANGE_DECISIONS else choice


def choice_repeats(deal: FollowedDeal) -> bool:
    """Return whether the move after the next is likely to be of the same kind: a call, a meld or a card.

    The page then goes on taking such moves while it waits for the server.
    """
    state = deal.state
    if state is None or deal.need is not Need.ACTION:
        return deal.need is Need.MELD
    return bool(state.play) or state.decision in AUCTION_DECISIONS


def cards_with_others(deal: FollowedDeal) -> tuple[Card, ...]:
    """Return the cards that are not ours, and that no seat has been seen to play."""
    assert deal.state and deal.state.play
    seats = deal.state.play.seats
    by_others = [card for card, seat in zip(deal.written, seats, strict=True) if seat != deal.me]
    return without(_not_mine(deal), by_others)


def _not_mine(deal: FollowedDeal) -> tuple[Card, ...]:
    assert deal.state
    pack = deal.game.spec.pack
    return without(pack.cards_in(pack.whole), deal.state.hand(deal.me))


def _possible_cards(deal: FollowedDeal, play: CardPlay) -> list[Card]:
    """Return the cards that another seat could play now."""
    suit, cards = play.ranking.suit, dict.fromkeys(cards_with_others(deal))
    if deal.written == play.cards:
        return _accepted(functools.partial(deal.after_card, suggests_rules=False), cards)
    # After an x, to refuse a card takes a search of its readings, which can last seconds. So only what holds
    # under every reading is used here, and the card that is tapped gets the full check.
    leads = play.cards[:: play.trick_size]
    its_cards = play.played_by(play.to_play)
    voids = {suit[lead] for lead, card in zip(leads, its_cards, strict=False) if suit[card] != suit[lead]}
    return [card for card in cards if suit[card] not in voids]


def _accepted(take: Callable[[Card], object], cards: Iterable[Card]) -> list[Card]:
    def is_accepted(card: Card) -> bool:
        try:
            take(card)
        except InputError:
            return False
        return True

    return list(filter(is_accepted, cards))
