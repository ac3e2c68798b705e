"""Letting advice average over every card that each played x could be.

`naming_small_cards.py` first names one card for each x, so that the play can be checked. This module marks
those cards as unknown again. Worlds start with the named cards, and the sampler's swaps (Metropolis moves)
then reach all the other possibilities, as `kernel/small_cards.py` describes.
"""

from dataclasses import replace
from itertools import chain, product

from cbsim.errors import InputError
from cbsim.kernel.small_cards import small_cards_in
from cbsim.positions.consistency import constraints_with_hand
from cbsim.positions.history import CheckedPlay
from cbsim.positions.replay import Replay
from cbsim.positions.unseen import UnseenCards
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import SMALL, Card, merge_hands, suit_of, without
from cbsim.rules.played_cards import Denial, replay_cards

AVERAGED = "The answer is an average over every small card that each x could be."


def with_small_cards_unknown(replay: Replay, checked: CheckedPlay, written: tuple[Card, ...]) -> CheckedPlay:
    """Return a checked play in which the cards that were `written` as x are unknown again.

    Its `play` still names one card for each x. Its position, unseen cards and plan allow for every card that
    the x could be.
    """
    position, play = checked.position, checked.play
    # The card that must open the play is known, even if it was written as an x.
    is_unknown = [
        text.startswith(SMALL) and not (turn == 0 and play.required_lead) for turn, text in enumerate(written)
    ]
    if not any(is_unknown):
        return checked
    told = tuple(SMALL + suit_of(card) if x else card for card, x in zip(play.cards, is_unknown, strict=True))

    def named_by(seat: int, since: int = 0) -> tuple[Card, ...]:
        """Return the cards other than x's that a seat played, from this turn on."""
        turns = range(since, len(told))
        return tuple(told[turn] for turn in turns if play.seats[turn] == seat and not is_unknown[turn])

    def still_held(seat: int) -> tuple[Card, ...]:
        is_me = seat == position.me
        return position.hand.cards if is_me else without(position.known[seat], play.played_by(seat))

    # For each x's turn, the named cards that its seat still had then, and which the x therefore cannot be.
    reserved = {
        turn: (*named_by(seat, since=turn), *still_held(seat))
        for turn, seat in enumerate(play.seats)
        if is_unknown[turn]
    }
    small_cards, preferences = small_cards_in(play, reserved)
    hand = replace(position.hand, cards=(*position.hand.cards, *named_by(position.me)))
    played_small = {(play.seats[turn], suit_of(told[turn])) for turn in reserved}
    for seat, suit in played_small:
        if suit in position.void[seat]:
            raise InputError(
                f"seat {seat + 1} is given as void after playing x{suit}, so name that card.", "void"
            )
    constraints = constraints_with_hand(
        replay.game, replace(position, void=play.seating.each("")), replay.state, hand
    )
    denied = _cards_denied(replay, play, told, position.me)
    for seat, suits in enumerate(position.void):
        denied[seat].update(*map(play.ranking.of_suit.__getitem__, suits))
    # A seat that has since run out of a suit still began with the small card that it played as an x.
    for seat, suit in played_small:
        denied[seat] -= _small_cards_of(play, suit)
    unseen = UnseenCards(
        play.ranking.pack,
        play.hand_size,
        merge_hands(constraints.known, tuple(map(named_by, play.seating.seats))),
        tuple(map(frozenset.union, constraints.denied_by_seat, denied)),
        constraints.out,
        tuple(sorted(played_small)),
    )
    _check_own_choices(play, told, position.hand.cards, unseen)
    plan = checked.plan._replace(
        known_rows={**checked.plan.known_rows, **preferences}, small_cards=small_cards
    )
    return checked._replace(
        position=replace(position, played=told), unseen=unseen, plan=plan, method_notes=[AVERAGED]
    )


def _small_cards_of(play: CardPlay, suit: str) -> set[Card]:
    return {rank + suit for rank in play.ranking.pack.small_ranks}


def _cards_denied(replay: Replay, play: CardPlay, told: tuple[Card, ...], me: int) -> list[set[Card]]:
    """Return the cards that each seat cannot hold now, whatever the x's were.

    Our own seat is denied every card, since all that it holds is already known.
    """
    assert replay.state.play
    ranking = play.ranking

    def is_certain(denial: Denial) -> bool:
        """Failing to follow suit always proves a void. Failing to beat an x depends on its rank."""
        cards, turn = denial.obligation.cards, len(denial.before.cards)
        is_of_whole_suits = all(ranking.of_suit[ranking.suit[card]] <= cards for card in cards)
        trick = told[turn - len(denial.before.trick) : turn + 1]
        return is_of_whole_suits or not any(card.startswith(SMALL) for card in trick)

    denied = [set(ranking.code) if seat == me else set() for seat in play.seating.seats]
    for denial in filter(is_certain, replay_cards(replay.state.play, play.cards)[1]):
        denied[denial.seat] |= denial.obligation.cards
    return denied


def _check_own_choices(
    play: CardPlay, told: tuple[Card, ...], held: tuple[Card, ...], unseen: UnseenCards
) -> None:
    """Refuse an x that is still on the table, if which cards we may play depends on its rank."""
    start, pack = len(told) - len(play.trick), play.ranking.pack
    free = pack.cards_in(unseen.mask)

    def readings(turn: int) -> set[Card]:
        if not told[turn].startswith(SMALL):
            return {told[turn]}
        cards = chain(free, without(unseen.pinned[play.seats[turn]], told))
        return _small_cards_of(play, suit_of(told[turn])).intersection(cards)

    tricks = product(*map(readings, range(start, len(told))))
    if len({replace(play, cards=(*play.cards[:start], *trick)).legal(held) for trick in tricks}) > 1:
        raise InputError(
            "which cards you may play depends on the x in this trick, so name that card.", "played"
        )
