"""Rendering a `Document` as JSON, for the web page's scripts to draw.

The result is a list of blocks. Each has a `kind`, and the name of the `part` that it belongs to, by which a
screen can pick it out. A `Phrase` is left as it is, for `web/spelling.py` to put into the page's words. The
page inserts every text as text, and never as HTML.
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
from cbsim.present.wording import percent


def page_data(document: Document) -> list[dict[str, Any]]:
    """Return a document's blocks as dicts, ready to be sent as JSON."""
    return [{"part": part, **data} for part, block in document.blocks for data in _data(block)]


def _data(block: Block) -> Iterator[dict[str, Any]]:
    match block:
        case Heading():
            yield {"kind": "heading", "text": block.text, "tone": block.tone, "level": block.level}
        case Paragraph():
            for sentence in block.sentences:
                yield {"kind": "sentence", "text": sentence, "tone": block.tone}
        case Items():
            yield {"kind": "items", "items": list(block.items)}
        case Table():
            headings, *rows = (_in_page_order(block, row) for row in (block.headings, *block.rows))
            table = {"kind": "table", "caption": block.caption, "headings": headings, "rows": rows}
            ranking = block.ranking
            yield {**table, "options": ranking.options, "losses": ranking.losses} if ranking else table
        case Bars():
            bars = [
                {"label": label, "chance": chance, "text": percent(chance)}
                for label, chance in block.chances.items()
            ]
            yield {"kind": "bars", "title": block.title, "bars": bars}
        case Image():
            yield {"kind": "sentence", "text": block.description, "tone": "note"}
        case Command():
            yield {"kind": "command", "text": block.text}
        case Details():
            blocks = page_data(block.document)
            yield {"kind": "details", "title": block.title, "blocks": blocks}
        case Warnings():
            yield {"kind": "warnings", "items": list(block.warnings)}
        case Gap():
            pass
        case _:
            assert_never(block)


def _in_page_order(table: Table, row: Sequence[str]) -> list[str]:
    cells = list(row)
    if table.ranking:
        cells.insert(1, cells.pop(table.ranking.loss_column))
    return cells
