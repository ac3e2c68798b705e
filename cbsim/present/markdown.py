"""Rendering a `Document` as Markdown, and from that as HTML for a report or a notebook.

All text is escaped, so nothing that a user wrote can become markup.
"""

import base64
import html
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import assert_never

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

SHEET = "sheet"  # the name of the part that ends a report, and that prints on a page of its own
_NOTEBOOK_TITLE_LEVEL = 3  # below the headings that people write in their own cells
_STYLE = (
    "body{font:16px/1.5 system-ui,sans-serif;max-width:62rem;margin:2rem auto;padding:0 1rem;color:#222}"
    "img{max-width:100%}table{border-collapse:collapse;display:block;overflow-x:auto;margin:1rem 0}"
    "td,th{padding:.3rem .8rem;border-bottom:1px solid #ddd;text-align:left;"
    "font-variant-numeric:tabular-nums}"
    "@media print{body{font-size:11pt}table{display:table}tr,img{break-inside:avoid}"
    ".sheet{font-size:14pt}.sheet h2{break-before:page}}"
)
_PAGE = """<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{title}</title><style>{style}</style></head>
<body>
{body}</body></html>
"""


def report_files(document: Document) -> dict[str, bytes | str]:
    """Return a report's files by name: its images, report.md, and a report.html that embeds the images."""
    main, sheet = Document(document.title), Document()
    for part, block in document.blocks:
        (sheet if part == SHEET else main).blocks.append((part, block))
    body = _html(main, 1) + (
        f'<section class="sheet">\n{_html(sheet, 1)}</section>\n' if sheet.blocks else ""
    )
    page = _PAGE.format(title=html.escape(document.title), style=_STYLE, body=body)
    return {**_images(document), "report.md": _markdown(document, 1), "report.html": page}


def notebook_html(document: Document) -> str:
    """Return the HTML for a result's `_repr_html_`."""
    return _html(document, _NOTEBOOK_TITLE_LEVEL)


def _html(document: Document, title_level: int) -> str:
    from markdown_it import MarkdownIt  # slow to import, and most commands make no HTML

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    body: str = parser.render(_markdown(document, title_level))
    for name, png in _images(document).items():
        body = body.replace(f'src="{name}"', f'src="data:image/png;base64,{base64.b64encode(png).decode()}"')
    return body


def _images(document: Document) -> dict[str, bytes]:
    images = {}
    for _, block in document.blocks:
        if isinstance(block, Image):
            images[block.name] = block.png
        elif isinstance(block, Details):
            images |= _images(block.document)
    return images


def _markdown(document: Document, title_level: int) -> str:
    title = [_heading(document.title, title_level)] if document.title else []
    body = [text for _, block in document.blocks for text in _paragraphs(block, title_level)]
    return "\n\n".join([*title, *body]) + "\n"


def _paragraphs(block: Block, title_level: int) -> Iterator[str]:
    """Yield a block's Markdown, in the pieces that blank lines separate."""
    match block:
        case Heading():
            yield _heading(block.text, title_level + block.level)
        case Paragraph():
            yield from map(_escaped, filter(str.strip, " ".join(block.sentences).split("\n\n")))
        case Items():
            yield "\n".join(f"- {_escaped(item)}" for item in block.items)
        case Table():
            yield _table(block.headings, block.rows)
        case Bars():
            yield _escaped(block.title)
            yield _table(list(block.chances), [list(map(percent, block.chances.values()))])
        case Image():
            yield f"![{_escaped(block.description)}]({block.name})"
        case Command():
            fence = "`" * (block.text.count("`") + 3)
            yield f"{fence}\n{block.text}\n{fence}"
        case Details():
            yield _heading(block.title, title_level + 2)
            for _, inner in block.document.blocks:
                yield from _paragraphs(inner, title_level + 2)
        case Warnings():
            yield from (_escaped(f"Warning: {warning}") for warning in block.warnings)
        case Gap():
            pass
        case _:
            assert_never(block)


def _heading(text: str, level: int) -> str:
    return f"{'#' * min(level, 6)} {_escaped(text)}"


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [map(_escaped, headings), ["---"] * len(headings), *(map(_escaped, row) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _escaped(text: str) -> str:
    """Return text on one line, with nothing in it that Markdown would read as markup."""
    text = html.escape(" ".join(text.split()), quote=False)
    text = re.sub(r"([\\`*_\[\]|#~$])", r"\\\1", text)
    # At the start of a line, these would begin a list or a rule.
    text = re.sub(r"^([-+](?= |$|-)|=)", r"\\\1", text)
    return re.sub(r"^(\d+)([.)](?= |$))", r"\1\\\2", text)
