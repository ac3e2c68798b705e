"""Asking the user for the next thing that a followed deal needs.

The terminal asks with a line of text, and checks whatever is typed. The page offers buttons and cards, so it
must know beforehand which moves are possible.
"""

import functools
from collections.abc import Callable, Iterable

from cbsim.errors import InputError
from cbsim.play.choice import Choice, Option, choice_in
from cbsim.play.commentary import whose_turn
from cbsim.play.following.deal import FollowedDeal, Need
from cbsim.play.following.entries import EXCHANGED, NO_MELD, NOT_NOTED
from cbsim.rules.actions import AUCTION_DECISIONS, EXCHANGE_DECISIONS, Action
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import Card, without
from cbsim.words import counted


def next_prompt(deal: FollowedDeal, advised: Action | None) -> str:
    """Return the terminal's prompt. On our turn, `advised` is the action that Enter alone will take."""
    state = deal.state
    if deal.need is Need.HAND:
        return "Your hand, or ... to weigh a blind bid first" if deal.may_stay_face_down else "Your hand"
    if state is None:
        return "The card turned up"
    if deal.need is Need.RECEIVED:
        return "The cards that came to you"
    if deal.need is Need.MELD:
        whose = deal.game.rules.seating.possessive_of(len(deal.melds), deal.me).capitalize()
        return f"{whose} meld: its cards, none, or Enter to skip"
    if deal.need is Need.LEADER:
        assert state.play
        after_me = deal.game.rules.seating.after(deal.me)
        return f"Which seat leads {state.play.required_lead} (the one after you is {after_me + 1})"
    if not deal.my_turn:
        return whose_turn(state, deal.me)
    assert state.decision
    return f"Your {state.decision.noun}" + (f" (Enter for {advised})" if advised else "")


def next_choice(deal: FollowedDeal) -> Choice | None:
    """Return the moves for the page to offer, or None if the deal is over or is waiting for the hand."""
    state, rules = deal.state, deal.game.rules
    if deal.need in (Need.HAND, Need.NOTHING) or deal.needs_every_card:
        return None
    if state is None:
        return Choice("Which card is turned up?", cards=_accepted_by(deal.after_turned, rules.pack.bit))
    skip = [Option(EXCHANGED, "Already exchanged")] if deal.can_skip_exchange else []
    if deal.need is Need.RECEIVED:
        number = deal.number_to_receive
        return Choice(f"Which {counted(number, 'card')} came to you?", skip, _not_mine(deal), number)
    if deal.need is Need.MELD:
        options = [Option(NO_MELD, "No meld"), Option(NOT_NOTED, "Not noted")]
        name = rules.seating.name_of(len(deal.melds), deal.me)
        return Choice(f"What did {name} meld?", options, _not_mine(deal), number=None)
    if deal.need is Need.LEADER:
        assert state.play
        _, *others = rules.seating.starting_with(deal.me)
        options = [Option(str(seat + 1), f"Seat {seat + 1}") for seat in others]
        return Choice(f"Who leads {state.play.required_lead}?", options)
    if state.play and not deal.my_turn:
        return Choice(whose_turn(state, deal.me), cards=_possible_cards(deal, state.play))
    choice = choice_in(deal.game, state, deal.me, rules.reported_actions(state))
    return choice._replace(options=skip) if state.decision in EXCHANGE_DECISIONS else choice


def choice_repeats(deal: FollowedDeal) -> bool:
    """Return whether the next move is one of a run of the same kind: calls, melds or cards.

    If it is, the page keeps offering that kind of move while it waits for the server, so no tap has to wait.
    """
    state = deal.state
    if state is None or deal.need is not Need.ACTION:
        return deal.need is Need.MELD
    return bool(state.play) or state.decision in AUCTION_DECISIONS


def cards_with_others(deal: FollowedDeal) -> tuple[Card, ...]:
    """Return the cards that other seats may still hold. A card that was noted only as an x is among them."""
    assert deal.state and deal.state.play
    seats = deal.state.play.seats
    played = [card for card, seat in zip(deal.written, seats, strict=True) if seat != deal.me]
    return without(_not_mine(deal), played)


def _not_mine(deal: FollowedDeal) -> tuple[Card, ...]:
    assert deal.state
    return without(deal.game.rules.pack.cards, deal.state.hand(deal.me))


def _possible_cards(deal: FollowedDeal, play: CardPlay) -> list[Card]:
    """Return the cards that the seat to play, which is not ours, could play now."""
    suit, cards = play.ranking.suit, dict.fromkeys(cards_with_others(deal))
    if deal.written == play.cards:
        return _accepted_by(functools.partial(deal.after_card, suggests_rules=False), cards)
    # Once the play has an x, refusing a card means trying everything that the x could be, which can take
    # seconds. So rule out only the suits that the seat has failed to follow. The card that the user then taps
    # still gets the full check.
    leads, its_cards = play.cards[:: play.trick_size], play.played_by(play.to_play)
    voids = {suit[lead] for lead, card in zip(leads, its_cards, strict=False) if suit[card] != suit[lead]}
    return [card for card in cards if suit[card] not in voids]


def _accepted_by(enter: Callable[[Card], object], cards: Iterable[Card]) -> list[Card]:
    def is_accepted(card: Card) -> bool:
        try:
            enter(card)
        except InputError:
            return False
        return True

    return list(filter(is_accepted, cards))
