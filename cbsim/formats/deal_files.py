"""Reading a file of played deals as a stream, in whichever format it is."""

from collections.abc import Iterator
from io import BytesIO
from itertools import dropwhile
from pathlib import Path
from typing import BinaryIO

from cbsim.errors import InputError, NotReviewable, UnknownName
from cbsim.formats.checking import checked_record
from cbsim.formats.csv_hands import find_header, is_skipped, without_opening_comments
from cbsim.formats.file_kinds import hands_and_not_deals, is_pbn, refuse_unread_text
from cbsim.formats.json_deals import json_deals
from cbsim.formats.json_values import CutShort
from cbsim.formats.lines import NumberedLines, previewed
from cbsim.formats.notes import Notes
from cbsim.formats.pbn_deals import pbn_deals
from cbsim.formats.records import Record
from cbsim.formats.shapes import ShapeError
from cbsim.formats.text_files import text_of, with_sample
from cbsim.formats.typed_deals import typed_deals
from cbsim.formats.written_deals import DealInFile
from cbsim.games.game import Game, GameDefinition
from cbsim.games.registry import GAMES, NO_USUAL_GAME, UsualGame, find_game, game_key, load_game
from cbsim.plumbing.files import open_input
from cbsim.plumbing.parallel import cancellable
from cbsim.rules.house_rules import RuleChanges, RuleChoice
from cbsim.words import counted, listed, quoted

WAY_OUT = (
    "Deals can be cbsim's records, PBN, Euchre Game Notation as JSON, a Bhoos log, or typed as plain text."
)
MOST_LEFT_OUT = 10_000  # in a row, after which the file is taken for the wrong one


class DealFile:
    """A file of played deals. Iterating gives each with its number, once checked, and gathers `notes`.

    `rules` replace those that the file states, and `usual` applies where it states none. With `only`,
    just the deal of that number is read. A file that was uploaded has its `content` given,
    and its path is only a name.
    """

    def __init__(
        self,
        path: Path,
        game: str | None = None,
        rules: RuleChoice = None,
        rule: RuleChanges = (),
        only: int | None = None,
        usual: UsualGame = NO_USUAL_GAME,
        content: bytes | None = None,
    ) -> None:
        self.path = path
        self.game = game  # once a deal has been read, that deal's
        self.notes = Notes("deals")
        self._rules, self._rule, self._usual = rules, rule, usual
        self._only, self._content = only, content
        self._should_state_its_game = False

    def __iter__(self) -> Iterator[tuple[int, Record]]:
        number, found, left_out = 0, 0, None  # `found` is the number of the last deal that was read
        with open_input(self.path) if self._content is None else BytesIO(self._content) as file:
            try:
                for number, deal in enumerate(cancellable(self._deals_in(file)), 1):
                    if self._only not in (None, number):
                        continue
                    try:
                        record = self._record_of(deal)
                    except NotReviewable as cause:
                        left_out = left_out or f"{deal.place}: {cause}"
                        self.notes.add(f"{deal.place} is left out: {cause}", kind=str(cause))
                        if number - found >= MOST_LEFT_OUT and not self._only:
                            raise InputError(
                                f"{MOST_LEFT_OUT:,} deals in a row cannot be judged, "
                                f"up to {deal.place}: {cause}"
                            ) from None
                    else:
                        found, self.game = number, record.game.spec.name
                        yield number, record
                    if self._only:
                        break
            except CutShort:
                if not found:
                    raise
                self.notes.add(f"the file is cut short after {counted(number, 'deal')}, which are whole.")
            except ShapeError as error:
                raise InputError(
                    f"this is not a file of deals that cbsim can read: {_cause(error)}."
                ) from None
        if not found:
            no_such_deal = f", so no number {self._only}" if self._only else ""
            raise InputError(left_out or f"{self.path} has {counted(number, 'deal')}{no_such_deal}.")

    def _deals_in(self, file: BinaryIO) -> Iterator[DealInFile]:
        preview, pieces = previewed(text_of(with_sample(file), WAY_OUT, self.notes.add))
        pieces = cancellable(pieces)
        lines = NumberedLines(pieces)
        refuse_unread_text(preview, WAY_OUT)
        if is_pbn(preview):
            self._should_state_its_game = True
            return lines.finding(pbn_deals(lines))
        if "".join(dropwhile(is_skipped, preview)).lstrip().startswith(("{", "[")):
            return json_deals(without_opening_comments(preview, pieces))
        if find_header(preview[:5]):
            raise hands_and_not_deals()
        return lines.finding(typed_deals(lines))

    def _record_of(self, deal: DealInFile) -> Record:
        try:
            return checked_record(deal.read(self._choose_game), lambda note: self.notes.add(note, deal.place))
        except NotReviewable:
            raise
        except InputError as error:
            raise InputError(f"{deal.place}: {error}") from None
        except ShapeError as error:
            raise InputError(f"{deal.place} is not a deal that cbsim can read: {_cause(error)}.") from None

    def _choose_game(self, stated_game: str | None, stated_rules: RuleChoice) -> Game:
        name = stated_game or self.game or self._usual.game
        title = _game_named(name).spec.title
        if self.game and find_game(self.game) is not find_game(name):
            raise NotReviewable(
                f"this is a deal of {title}, not {find_game(self.game).spec.title}. "
                f"To judge the deals of {title}, give --game {game_key(name)}."
            )
        if self._should_state_its_game and not (stated_game or self.game):
            self.notes.add(
                f"the file does not say what game it is, so it is read as {title}. For another, add --game."
            )
        return load_game(name, self._rules or stated_rules or self._usual.rules_for(name), self._rule)


def _game_named(name: str) -> GameDefinition:
    """Return the game that a deal states. One that cbsim does not play leaves out only that deal."""
    try:
        return find_game(name)
    except UnknownName as error:
        if error.has_near_miss and not any(game in game_key(name)[1:] for game in GAMES):  # a slip in typing
            raise
        raise NotReviewable(
            f"it is {quoted(name)}, which cbsim does not play. It plays {listed(GAMES)}."
        ) from None


def _cause(error: ShapeError) -> str:
    if error.problem == "missing":
        return f"it has no {quoted(error.field)}"
    return f"the field {quoted(error.field)} has the wrong shape" if error.field else "it has the wrong shape"
