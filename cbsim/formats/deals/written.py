"""`WrittenDeal`: a played deal as its file gives it, which is what every format's reader produces."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cbsim.errors import NotReviewable
from cbsim.formats.notation.position import read_part
from cbsim.games.game import Game
from cbsim.rules.cards import Card, Hands, Melds
from cbsim.rules.house_rules import RuleChoice
from cbsim.rules.match import Standing
from cbsim.rules.numbers import read_count
from cbsim.rules.position import PUBLIC_PARTS
from cbsim.rules.seating import Seating
from cbsim.words import counted, listed, quoted

# A reader calls this with the game and the house rules that its file states, or None for either. It gets the
# game to read the deal by, which takes the user's flags and usual game into account.
GameChooser = Callable[[str | None, RuleChoice], Game]

_MOST_RULES_NAMED = 10  # in one warning


@dataclass(frozen=True)
class WrittenDeal:
    """One deal as a file gives it, which may be incomplete or against the rules.

    Players, hands and passes are listed by seat, starting on the dealer's left. Any that is unknown is empty.
    """

    game: Game
    players: tuple[str, ...]
    hands: Hands
    calls: tuple[str, ...]
    played: tuple[Card, ...]
    gave: Hands  # the cards that each seat passed, returned or discarded
    standing: Standing | None = None  # the score of the match before this deal
    public_parts: Mapping[str, Any] = field(default_factory=dict)  # such as the turned card or the trump
    leader: int | None = None  # the seat that led to the first trick, if the file says
    # Some formats list a trick's cards by seat, so that the order of play has to be worked out. These are
    # such tricks, with None for a card that is missing. `played` then has the same cards, in any order.
    tricks_by_seat: Sequence[Sequence[Card | None]] = ()
    other_rules: Sequence[str] = ()  # the file's names for any of its house rules that cbsim lacks
    swapped: tuple[int, ...] = ()  # the seats that swapped cards with the stock, as some Euchre tables allow
    meld: Melds = ()  # in Pinochle, the cards that each seat showed, or None where they were not noted
    scores: tuple[int, ...] | None = None  # as the file states them, to be compared with the play's
    notes: Sequence[str] = ()  # the reader's warnings about this deal


class DealInFile(NamedTuple):
    """A deal that has been found but not yet read, so that it can be skipped, or refused on its own."""

    place: str  # for messages, such as "line 3"
    read: Callable[[GameChooser], WrittenDeal]


def read_public_parts(game: Game, keys: Mapping[str, Any]) -> dict[str, Any]:
    """Read those of a deal's keys that the whole table knows, such as `turned`, `trump` and `direction`."""
    return {name: read_part(game, name, keys[name]) for name in PUBLIC_PARTS if keys.get(name)}


def chairs_by_seat(dealer: object, seating: Seating) -> tuple[int, ...]:
    """Return the chair of the player in each seat, given the dealer's chair as a file writes it.

    Some formats number the players by chair, from 0, and a player keeps that number for the whole match.
    cbsim's seats start on the dealer's left, so they move round the chairs from deal to deal.
    """
    return seating.starting_with(seating.after(read_count(dealer, "the dealer", 0, seating.size - 1)))


def wrong_number_of_players(number: int, seating: Seating, evidence: str = "") -> NotReviewable:
    """Return the error for a deal with this many players.

    `evidence` opens the message, and says how we can tell, as in "it has a hand 5, so ".
    """
    return NotReviewable(
        f"{evidence}it is a deal for {counted(number, 'player')}, and cbsim plays with {seating.size}."
    )


def note_on_other_rules(names: Sequence[str]) -> str:
    noun = "rules" if len(names) > 1 else "rule"
    return f"cbsim plays without the file's {noun} {listed(map(quoted, names[:_MOST_RULES_NAMED]))}."
