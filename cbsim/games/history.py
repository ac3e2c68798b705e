"""What the cards played so far show, and whether they could have been played at all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from cbsim.cards import BIT, SEATS, WHOLE_PACK, Card, cards_in, mask_of
from cbsim.errors import AgainstTheRules, InputError, counted
from cbsim.games.tricks import Duty, Play
from cbsim.games.worlds import can_be_dealt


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
        unmet = {}  # of two duties in one suit the later is the wider, and it replaces the first
        for duty in play.duties():
            if duty.met_by(card):
                break
            unmet[duty.suits] = Denial(play, card, duty)
        denials += unmet.values()
        play = play.after(card)
    return play, denials


def _denied(denials: Sequence[Denial]) -> Iterator[list[int]]:
    """The cards that each seat cannot hold: at first, and after each denial."""
    denied = [0] * SEATS
    yield denied
    for denial in denials:
        denied[denial.before.to_play] |= denial.duty.cards
        yield denied


def check_history(
    play: Play, denials: Sequence[Denial], known: Sequence[int], me: int | None
) -> tuple[list[int], list[int]]:
    """Refuse a history that no deal allows. Returns each seat's known cards, and those denied it."""
    size, pinned, stray = play.rules.tricks, list(known), None
    for one, other in combinations(range(SEATS), 2):
        if both := cards_in(known[one] & known[other]):
            raise InputError(f"{both[0]} cannot be both seat {one + 1}'s card and seat {other + 1}'s.")
    for seat, cards in enumerate(known):
        if cards.bit_count() > size:
            raise InputError(f"seat {seat + 1} is given {counted(cards.bit_count(), 'card')}, not {size}.")
    for turn, (card, seat) in enumerate(zip(play.cards, play.seats, strict=True)):
        if not BIT[card] & pinned[seat] and (BIT[card] & sum(known) or pinned[seat].bit_count() == size):
            stray = turn
            break
        pinned[seat] |= BIT[card]
    # An illegal card can give a trick to the wrong seat, so look for one before blaming a stray card.
    for denial in denials:
        meeting = pinned[denial.before.to_play] & denial.duty.cards
        if meeting and (stray is None or len(denial.before.cards) < stray):
            for card in cards_in(meeting & ~mask_of(denial.before.cards)):
                raise AgainstTheRules(f"{denial.told(me)} holding {card}, but {denial.duty.wording}.")
    if stray is not None:
        card, seat = play.cards[stray], play.seats[stray]
        owner = next((other for other in range(SEATS) if known[other] & BIT[card]), None)
        cause = (
            f"that seat already has {size} others"
            if owner is None
            else "it is in your hand"
            if owner == me
            else f"seat {owner + 1} has it"
        )
        raise InputError(
            f"in trick {stray // SEATS + 1} {card} falls to seat {seat + 1}, but {cause}. Give each "
            f"trick in order from its lead."
        )
    *_, denied = _denied(denials)
    if not can_be_dealt(play.rules.tricks, pinned, denied):
        fits = (can_be_dealt(play.rules.tricks, pinned, so_far) for so_far in _denied(denials))
        fault = denials[list(fits).index(False) - 1]
        unseen = counted((WHOLE_PACK & ~sum(pinned)).bit_count(), "unseen card")
        raise AgainstTheRules(
            f"{fault.told(me)}, but {fault.duty.wording}, and after the earlier tricks "
            f"no layout of the {unseen} leaves it unable to."
        )
    return pinned, denied
