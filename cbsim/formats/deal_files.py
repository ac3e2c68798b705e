"""Reading a file of played deals, in whichever format it is."""

from pathlib import Path

from cbsim.core.house_rules import RuleChanges, RuleChoice
from cbsim.errors import InputError
from cbsim.formats.json_deals import json_deals
from cbsim.formats.records import Record
from cbsim.formats.shapes import ShapeError
from cbsim.formats.text_files import read_text
from cbsim.formats.typed_deals import typed_deals
from cbsim.formats.written_deals import checked_record
from cbsim.games.game import Game
from cbsim.games.registry import DEFAULT_GAME, find_game, load_game, usual_rules_for
from cbsim.words import counted, quoted

LARGEST_DEAL_FILE = 64 << 20


def read_deal_file(
    path: Path,
    game: str | None = None,
    rules: str | None = None,
    rule: RuleChanges = (),
    only: int | None = None,
    usual_rules: str | None = None,
) -> dict[int, Record]:
    """Return every deal of a file, or `only` one, by its number and checked against the rules.

    `rules` replace those that the file states, and `usual_rules` apply where it states none.
    """
    records: dict[int, Record] = {}

    def choose_game(stated_game: str | None, stated_rules: RuleChoice) -> Game:
        name = stated_game or game or DEFAULT_GAME
        expected = next(iter(records.values())).game.spec.name if records else game
        if expected and find_game(expected) is not find_game(name):
            raise InputError(
                f"this is a deal of {find_game(name).spec.title}, not {find_game(expected).spec.title}."
            )
        return load_game(name, rules or stated_rules or usual_rules_for(name, usual_rules), rule)

    text = read_text(path, LARGEST_DEAL_FILE)
    deals = json_deals(text) if text.lstrip().startswith(("{", "[")) else typed_deals(text)
    number = 0
    for number, deal in enumerate(deals, 1):
        try:
            if only in (None, number):
                records[number] = checked_record(deal.read(choose_game))
        except InputError as error:
            raise InputError(f"{deal.place}: {error}") from None
        except ShapeError as error:
            raise InputError(f"{deal.place} is not a deal that cbsim can read: {_cause(error)}.") from None
    if not records:
        no_such_deal = f", so no number {only}" if only else ""
        raise InputError(f"{path} has {counted(number, 'deal')}{no_such_deal}.")
    return records


def _cause(error: ShapeError) -> str:
    if error.problem == "missing":
        return f"it has no {quoted(error.field)}"
    return f"the field {quoted(error.field)} has the wrong shape" if error.field else "it has the wrong shape"
