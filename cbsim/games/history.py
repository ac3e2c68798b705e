"""What the cards played so far show, and whether they could have been played at all."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cbsim.cards import SEATS, Card, Hands, without
from cbsim.errors import AgainstTheRules, InputError, counted, listed
from cbsim.games.position import Facts
from cbsim.games.tricks import Duty, Play
from cbsim.games.worlds import Unseen


@dataclass(frozen=True)
class Denial:
    """A duty that a card did not meet, so its seat cannot have held any card that does."""

    before: Play
    card: Card
    duty: Duty

    def told(self, me: int | None) -> str:
        seat = self.before.to_play
        return (
            f"in trick {self.before.trick_number} {'you' if seat == me else f'seat {seat + 1}'} "
            f"played {self.card}"
        )


def replay(start: Play, cards: Sequence[Card]) -> tuple[Play, list[Denial]]:
    play, denials = start, list[Denial]()
    for card in cards:
        if play.over:
            raise InputError(f"the deal ends after {len(play.cards)} cards, but {len(cards)} are given.")
        unmet: list[Denial] = []
        for duty in play.duties():
            if card in duty.cards:
                break
            if (
                unmet
                and unmet[-1].duty.cards <= duty.cards
                and len(duty.cards) <= len(play.ranking.suit) // 2
            ):
                unmet.pop()  # a wider duty in the same suit is the plainer fault
            unmet.append(Denial(play, card, duty))
        denials += unmet
        play = play.after(card)
    return play, denials


def merged(one: Hands, other: Hands) -> Hands:
    """Two accounts of the same hands, which may well speak of the same cards."""
    return tuple((*mine, *without(theirs, mine)) for mine, theirs in zip(one, other, strict=True))


def check_known(facts: Facts, size: int, copies: int) -> None:
    for card, number in Counter(card for cards in (*facts.known, facts.out) for card in cards).items():
        if number > copies:
            places = listed(
                f"with seat {seat + 1}" for seat, cards in enumerate(facts.known) if card in cards
            )
            if card in facts.out:
                raise InputError(
                    f"{card} was turned up or discarded and is out of play, so it cannot be {places}."
                )
            raise InputError(f"{card} cannot be {places} at once{': the pack has too few' * (copies > 1)}.")
    for seat, cards in enumerate(facts.known):
        if len(cards) > size:
            raise InputError(f"seat {seat + 1} is given {counted(len(cards), 'card')}, not {size}.")


def check_history(play: Play, denials: Sequence[Denial], facts: Facts, me: int | None) -> Unseen:
    """Refuse a history that no deal allows, and return what is still open."""
    size, pack = play.rules.tricks, play.ranking.pack
    check_known(facts, size, pack.copies)
    pinned, stray = _pin(play, facts)
    # An illegal card can give a trick to the wrong seat, so look for one before blaming a stray card.
    for denial in denials:
        seat = denial.before.to_play
        if stray is None or len(denial.before.cards) < stray:
            for card in pack.in_order(denial.duty.cards.intersection(pinned[seat])):
                if pinned[seat].count(card) > denial.before.played_by(seat).count(card):
                    raise AgainstTheRules(f"{denial.told(me)} holding {card}, but {denial.duty.wording}.")
    if stray is not None:
        card, seat = play.cards[stray], play.seats[stray]
        owner = next((other for other in range(SEATS) if other != seat and card in pinned[other]), None)
        cause = "it is out of play" if card in facts.out else f"that seat already has {size} others"
        if owner is not None:
            cause = "it is in your hand" if owner == me else f"seat {owner + 1} has it"
        raise InputError(
            f"in trick {stray // play.players + 1} {card} falls to seat {seat + 1}, but {cause}. Give each "
            f"trick in order from its lead."
        )

    def stages() -> Iterator[Unseen]:
        """At first, and after each denial."""
        denied = list(map(frozenset, facts.denied))
        yield Unseen(pack, size, pinned, tuple(denied), facts.out)
        for denial in denials:
            denied[denial.before.to_play] |= denial.duty.cards
            yield Unseen(pack, size, pinned, tuple(denied), facts.out)

    *_, unseen = stages()
    if not unseen.can_be_dealt():
        fits = [stage.can_be_dealt() for stage in stages()].index(False)
        if not fits:
            raise InputError("no layout of the unseen cards fits what the seats have shown.")
        fault = denials[fits - 1]
        raise AgainstTheRules(
            f"{fault.told(me)}, but {fault.duty.wording}, and after the earlier tricks "
            f"no layout of the {counted(unseen.cards.bit_count(), 'unseen card')} leaves it unable to."
        )
    return unseen


def _pin(play: Play, facts: Facts) -> tuple[Hands, int | None]:
    """Each seat's known cards, and the first turn, if any, whose card cannot have been that seat's."""
    pinned, shown = list(map(list, facts.known)), Counter[tuple[int, Card]]()
    placed, stray = Counter(card for cards in (*facts.known, facts.out) for card in cards), None
    for turn, (card, seat) in enumerate(zip(play.cards, play.seats, strict=True)):
        shown[seat, card] += 1
        if shown[seat, card] > pinned[seat].count(card):
            if placed[card] == play.ranking.pack.copies or len(pinned[seat]) == play.rules.tricks:
                stray = turn
                break
            pinned[seat].append(card)
            placed[card] += 1
    return tuple(map(tuple, pinned)), stray
