"""Rendering a `Document` as JSON, for the web page's scripts to draw.

The result is a list of blocks. Each has a `kind`, and the name of the `part` that it belongs to, by which a
screen can pick it out. Every text is a finished plain string, which the page inserts as text and not as HTML.
"""

from collections.abc import Iterator, Sequence
from typing import Any, assert_never

from cbsim.present.document import (
    Bars,
    Block,
    Command,
    Details,
    Document,
    Gap,
    Heading,
    Image,
    Items,
    Paragraph,
    Table,
    Warnings,
)
from cbsim.present.phrases import Reword, with_labels
from cbsim.present.wording import percent


def page_data(document: Document, reword: Reword) -> list[dict[str, Any]]:
    """Return a document's blocks. `reword` is applied to every plain string and `Message`."""
    return [{"part": part, **data} for part, block in document.blocks for data in _data(block, reword)]


def _data(block: Block, reword: Reword) -> Iterator[dict[str, Any]]:
    def text(words: str) -> str:
        return with_labels(words, reword)

    match block:
        case Heading():
            yield {"kind": "heading", "text": text(block.text), "tone": block.tone, "level": block.level}
        case Paragraph():
            for sentence in block.sentences:
                yield {"kind": "sentence", "text": text(sentence), "tone": block.tone}
        case Items():
            yield {"kind": "items", "items": list(map(text, block.items))}
        case Table():
            headings, *rows = (
                list(map(text, _in_page_order(block, row))) for row in (block.headings, *block.rows)
            )
            table = {"kind": "table", "caption": text(block.caption), "headings": headings, "rows": rows}
            if ranking := block.ranking:
                table |= {"options": list(ranking.options), "losses": list(ranking.losses)}
            yield table
        case Bars():
            bars = [
                {"label": label, "chance": chance, "text": percent(chance)}
                for label, chance in block.chances.items()
            ]
            yield {"kind": "bars", "title": text(block.title), "bars": bars}
        case Image():
            yield {"kind": "sentence", "text": text(block.description), "tone": "note"}
        case Command():
            yield {"kind": "command", "text": block.text}
        case Details():
            blocks = page_data(block.document, reword)
            yield {"kind": "details", "title": text(block.title), "blocks": blocks}
        case Warnings():
            yield {"kind": "warnings", "items": list(map(text, block.warnings))}
        case Gap():
            pass
        case _:
            assert_never(block)


def _in_page_order(table: Table, row: Sequence[str]) -> list[str]:
    cells = list(row)
    if table.ranking:
        cells.insert(1, cells.pop(table.ranking.loss_column))
    return cells
