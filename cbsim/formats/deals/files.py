"""Reading a file of played deals: recognising its format, choosing its game, and checking each deal."""

from collections.abc import Iterable, Iterator
from functools import partial
from io import BytesIO
from itertools import dropwhile
from pathlib import Path
from typing import BinaryIO

from cbsim.errors import InputError, NotReviewable, Remedy, Setting, UnknownName
from cbsim.formats.deals.bhoos import bhoos_deals, is_bhoos_log
from cbsim.formats.deals.checking import checked_record
from cbsim.formats.deals.egn import egn_deals, is_egn
from cbsim.formats.deals.pbn import pbn_deals
from cbsim.formats.deals.records import Record, read_record
from cbsim.formats.deals.typed import typed_deals
from cbsim.formats.deals.written import DealInFile
from cbsim.formats.hands.text_tables import find_header
from cbsim.games.game import Game, GameDefinition
from cbsim.games.registry import GAMES, NO_USUAL_GAME, UsualGame, find_game, game_key, load_game
from cbsim.phrases import phrase
from cbsim.plumbing.files import open_input
from cbsim.plumbing.parallel import cancellable
from cbsim.reading.json_values import CutShort, json_values
from cbsim.reading.kinds import is_pbn, not_read, refuse_unread_text
from cbsim.reading.lines import NumberedLines, is_skipped, previewed, without_opening_comments
from cbsim.reading.notes import Notes
from cbsim.reading.shapes import ShapeError
from cbsim.reading.text import text_of, with_sample
from cbsim.rules.house_rules import RuleChanges, RuleChoice
from cbsim.rules.numbers import read_count
from cbsim.words import counted, listed, quoted

_FORMATS_READ = (
    "Deals can be cbsim's records, PBN, Euchre Game Notation as JSON, a Bhoos log, or typed as plain text."
)
_FILE_OF_HANDS = "a file of hands", "For advice on them, run cbsim batch."
MOST_LEFT_OUT = 10_000  # if this many deals in a row cannot be judged, it must be the wrong file


class DealFile:
    """A file of played deals, read as a stream. Iterating yields each deal's number and checked record.

    A deal that cbsim cannot judge is left out, with a warning in `notes`. Any other fault raises an error.

    `rules` replace the house rules that the file states, and `rule` changes single ones. `usual` is the
    user's usual game, which applies where the file states none. With `only`, just the deal of that number is
    read. For an uploaded file, give its `content`; `path` is then only its name.
    """

    def __init__(
        self,
        path: Path,
        game: str | None = None,
        rules: RuleChoice = None,
        rule: RuleChanges = (),
        only: int | str | None = None,
        usual: UsualGame = NO_USUAL_GAME,
        content: bytes | None = None,
    ) -> None:
        self.path = path
        self.game = game  # once a deal has been read, this is its game, and the rest must match
        self.notes = Notes("deals")
        self._rules, self._rule, self._usual = rules, rule, usual
        self._only = None if only is None else read_count(only, "the record", 1, 10**9)
        self._content = content
        self._is_pbn = False

    def __iter__(self) -> Iterator[tuple[int, Record]]:
        number = found = 0  # `found` is the number of the last deal that was yielded
        first_left_out: InputError | None = None
        with open_input(self.path) if self._content is None else BytesIO(self._content) as file:
            try:
                for number, deal in enumerate(cancellable(self._deals_in(file)), 1):
                    if self._only not in (None, number):
                        continue
                    try:
                        record = self._record_of(deal)
                    except NotReviewable as cause:
                        first_left_out = first_left_out or cause.at(deal.place)
                        self.notes.add(phrase("{} is left out: {}", deal.place, cause), kind=str(cause))
                        if number - found >= MOST_LEFT_OUT and not self._only:
                            so_far = f"{MOST_LEFT_OUT:,} deals in a row cannot be judged, up to {deal.place}"
                            raise cause.at(so_far) from None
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
            raise first_left_out or InputError(f"{self.path} has {counted(number, 'deal')}{no_such_deal}.")

    def _deals_in(self, file: BinaryIO) -> Iterator[DealInFile]:
        """Recognise the format from the first lines, and start its reader."""
        preview, pieces = previewed(text_of(with_sample(file), _FORMATS_READ, self.notes.add))
        pieces = cancellable(pieces)
        lines = NumberedLines(pieces)
        refuse_unread_text(preview, _FORMATS_READ)
        if is_pbn(preview):
            self._is_pbn = True
            return lines.as_progress(pbn_deals(lines))
        if "".join(dropwhile(is_skipped, preview)).lstrip().startswith(("{", "[")):
            return _json_deals(without_opening_comments(preview, pieces))
        if find_header(preview[:5]):
            raise not_read(*_FILE_OF_HANDS)
        return lines.as_progress(typed_deals(lines))

    def _record_of(self, deal: DealInFile) -> Record:
        try:
            return checked_record(deal.read(self._choose_game), lambda note: self.notes.add(note, deal.place))
        except NotReviewable:
            raise
        except InputError as error:
            raise error.at(deal.place) from None
        except ShapeError as error:
            raise InputError(f"{deal.place} is not a deal that cbsim can read: {_cause(error)}.") from None

    def _choose_game(self, stated_game: str | None, stated_rules: RuleChoice) -> Game:
        """Return the game to read a deal by. This is the `GameChooser` that every reader is given."""
        name = stated_game or self.game or self._usual.game
        title = _game_named(name).spec.title
        if self.game and find_game(self.game) is not find_game(name):
            raise NotReviewable(
                f"this is a deal of {title}, not {find_game(self.game).spec.title}.",
                remedy=Remedy(f"To judge the deals of {title}, give {{}}.", Setting("game", game_key(name))),
            )
        if self._is_pbn and not (stated_game or self.game):
            guess = f"the file does not say what game it is, so it is read as {title}."
            self.notes.add(phrase("{} {}", guess, Remedy("For another, add {}.", Setting("game"))))
        try:
            return load_game(name, self._rules or stated_rules or self._usual.rules_for(name), self._rule)
        except InputError as error:
            if self._rules or self._rule or not stated_rules:
                raise
            # The file's rules are at fault, not the user's settings, so the new error names no field. `str`
            # makes the cause plain text, so that the page cannot swap the file's names for its own labels.
            raise InputError(str(error.cause), remedy=error.remedy) from None


def states_another_game(path: Path, content: bytes, game: str, rules: str | None) -> bool:
    """Return whether any deal of an uploaded file states another game or other rules than these.

    The page asks this so that a file can overrule what was chosen in the form before it was opened.
    """
    chosen = load_game(game, rules)
    usual = UsualGame(game, rules, rules_serve_any_game=False)
    return any(
        record.game.spec is not chosen.spec
        or (rules and record.game.rules.house.values != chosen.rules.house.values)
        for _, record in DealFile(path, usual=usual, content=content)
    )


def _json_deals(pieces: Iterable[str]) -> Iterator[DealInFile]:
    """Yield the deals of any number of JSON values. The keys of each value show which format it is in."""
    for place, value in json_values(pieces):
        keys = value if isinstance(value, dict) else {}
        if is_egn(keys):
            yield from egn_deals(keys)
        elif is_bhoos_log(keys):
            yield from bhoos_deals(keys)
        elif "hand" in keys and "hands" not in keys:
            raise not_read(*_FILE_OF_HANDS)
        else:
            yield DealInFile(place, partial(read_record, value))


def _game_named(name: str) -> GameDefinition:
    """Return the game that a deal states.

    A misspelt name is an error in the file. A game that cbsim does not play only has its deal left out.
    """
    try:
        return find_game(name)
    except UnknownName as error:
        is_variant = any(game in game_key(name)[1:] for game in GAMES)  # such as "bid whist"
        if error.has_near_miss and not is_variant:
            raise
        raise NotReviewable(
            f"it is {quoted(name)}, which cbsim does not play. It plays {listed(GAMES)}."
        ) from None


def _cause(error: ShapeError) -> str:
    if error.problem == "missing":
        return f"it has no {quoted(error.field)}"
    culprit = f"the field {quoted(error.field)}" if error.field else "it"
    return f"{culprit} holds the wrong type of value"
