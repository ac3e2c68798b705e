"""A report in Markdown, and the self-contained HTML that it renders to. All text is escaped."""

import base64
import html
import re
from collections.abc import Mapping, Sequence

from markdown_it import MarkdownIt

NOTEBOOK_LEVEL = 3  # of a title in a notebook
_STYLE = (
    "body{font:16px/1.5 system-ui,sans-serif;max-width:62rem;margin:2rem auto;padding:0 1rem;color:#222}"
    "img{max-width:100%}table{border-collapse:collapse;display:block;overflow-x:auto;margin:1rem 0}"
    "td,th{padding:.3rem .8rem;border-bottom:1px solid #ddd;text-align:left;"
    "font-variant-numeric:tabular-nums}"
)
_PAGE = """<!doctype html>
<html lang="en">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{title}</title><style>{style}</style></head>
<body>
{body}</body></html>
"""


def _escaped(text: str) -> str:
    """Return text on one line, with nothing in it that Markdown would read as markup."""
    text = html.escape(" ".join(text.split()), quote=False)
    text = re.sub(r"([\\`*_\[\]|#~$])", r"\\\1", text)
    # At the start of a line, these would begin a list or a rule.
    text = re.sub(r"^([-+](?= |$|-)|=)", r"\\\1", text)
    return re.sub(r"^(\d+)([.)](?= |$))", r"\1\\\2", text)


class Document:
    def __init__(self, title: str, level: int = 1) -> None:
        self._title = title
        self._blocks: list[str] = []
        self._images: dict[str, bytes] = {}
        self.heading(title, level)

    def heading(self, text: str, level: int = 2) -> None:
        self._blocks.append(f"{'#' * level} {_escaped(text)}")

    def text(self, text: str) -> None:
        self._blocks += [_escaped(paragraph) for paragraph in text.split("\n\n") if paragraph.strip()]

    def table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        lines = [map(_escaped, header), ["---"] * len(header), *(map(_escaped, row) for row in rows)]
        self._blocks.append("\n".join(f"| {' | '.join(cells)} |" for cells in lines))

    def columns(self, columns: Mapping[str, Sequence[str]]) -> None:
        self.table(list(columns), list(zip(*columns.values(), strict=True)))

    def items(self, items: Sequence[str]) -> None:
        self._blocks.append("\n".join(f"- {_escaped(item)}" for item in items))

    def code(self, line: str) -> None:
        fence = "`" * (line.count("`") + 3)
        self._blocks.append(f"{fence}\n{line}\n{fence}")

    def image(self, name: str, png: bytes, description: str) -> None:
        self._images[name] = png
        self._blocks.append(f"![{_escaped(description)}]({name})")

    def _markdown(self) -> str:
        return "\n\n".join(self._blocks) + "\n"

    def html(self) -> str:
        """Return the HTML of the body alone."""
        body: str = MarkdownIt("commonmark", {"html": False}).enable("table").render(self._markdown())
        for name, png in self._images.items():
            body = body.replace(
                f'src="{name}"', f'src="data:image/png;base64,{base64.b64encode(png).decode()}"'
            )
        return body

    def files(self) -> dict[str, bytes | str]:
        page = _PAGE.format(title=html.escape(self._title), style=_STYLE, body=self.html())
        return {**self._images, "report.md": self._markdown(), "report.html": page}


def with_notes(document: Document, warnings: list[str], notes: list[str]) -> str:
    for warning in warnings:
        document.text(f"Warning: {warning}")
    document.text(" ".join(notes))
    return document.html()
