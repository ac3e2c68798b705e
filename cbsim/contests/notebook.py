"""Results as HTML, for a notebook. The sentences and columns are the terminal's."""

from cbsim.contests.arena_figures import ArenaFigures
from cbsim.contests.arena_text import arena_columns, notes_on_arena
from cbsim.contests.ladder_text import ladder_columns, notes_on_ladder, verdict_sentences
from cbsim.contests.ratings import LadderFigures
from cbsim.games.game import Game
from cbsim.present.document import NOTEBOOK_LEVEL, Document, with_notes


def arena_html(game: Game, result: ArenaFigures) -> str:
    document = Document("Arena", NOTEBOOK_LEVEL)
    document.columns(arena_columns(game, result))
    return with_notes(document, result.warnings, notes_on_arena(game, result))


def ladder_html(game: Game, result: LadderFigures) -> str:
    document = Document("Ladder", NOTEBOOK_LEVEL)
    document.text(" ".join(verdict_sentences(result)))
    document.columns(ladder_columns(result))
    return with_notes(document, result.warnings, notes_on_ladder(game, result))
