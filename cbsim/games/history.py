"""What the cards played so far show, and whether they could have been played at all."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cbsim.cards import SEATS, WHOLE_PACK, Card, cards_in, mask_of
from cbsim.errors import InputError, counted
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
        return f"in trick {self.before.trick_number} {'you' if seat == me else f'seat {seat + 1}'} played {self.card}"


def replay(start: Play, cards: Sequence[Card]) -> tuple[Play, list[Denial]]:
    play, denials = start, []
    for card in cards:
        for duty in play.duties():
            if duty.met_by(card):
                break
            denials.append(Denial(play, card, duty))
        play = play.after(card)
    return play, denials


def _denied(denials: Sequence[Denial]) -> Iterator[list[int]]:
    """The cards that each seat cannot hold: at first, and after each denial."""
    denied = [0] * SEATS
    yield denied
    for denial in denials:
        denied[denial.before.to_play] |= denial.duty.cards
        yield denied


def check_history(play: Play, denials: Sequence[Denial], known: Sequence[int], me: int | None) -> tuple[list[int], list[int]]:
    """Refuse a history that no deal allows. Returns, by seat, the cards known to be dealt it, and those denied.

    `known` has each seat's cards other than those that it has played, or with them.
    """
    pinned = [known[seat] | mask_of(play.played_by(seat)) for seat in range(SEATS)]
    for seat, cards in enumerate(pinned):
        for other in range(seat):
            if both := cards_in(cards & pinned[other]):
                raise InputError(f"{both[0]} cannot be both seat {other + 1}'s card and seat {seat + 1}'s.")
    for seat, cards in enumerate(pinned):
        if cards.bit_count() > play.rules.tricks:
            raise InputError(f"seat {seat + 1} would have {counted(cards.bit_count(), 'card')}, not {play.rules.tricks}.")
    for denial in denials:
        if meeting := pinned[denial.before.to_play] & denial.duty.cards:
            held = [card for card in cards_in(meeting) if card not in denial.before.cards]
            if held:
                raise InputError(f"{denial.told(me)} holding {held[0]}, but {denial.duty.wording}.")
    *_, denied = _denied(denials)
    if not can_be_dealt(play.rules.tricks, pinned, denied):
        fits = (can_be_dealt(play.rules.tricks, pinned, so_far) for so_far in _denied(denials))
        fault = denials[list(fits).index(False) - 1]
        unseen = counted((WHOLE_PACK & ~sum(pinned)).bit_count(), "unseen card")
        raise InputError(
            f"{fault.told(me)}, but {fault.duty.wording}, and after the earlier tricks "
            f"no layout of the {unseen} leaves it unable to."
        )
    return pinned, denied
