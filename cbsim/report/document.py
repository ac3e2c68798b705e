"""A report as Markdown and as self-contained HTML. All text is escaped, whoever wrote it."""

import base64
import html
import re
from collections.abc import Sequence

STYLE = (
    "body{font:16px/1.5 system-ui,sans-serif;max-width:62rem;margin:2rem auto;padding:0 1rem;color:#222}"
    "img{max-width:100%}table{border-collapse:collapse;display:block;overflow-x:auto;margin:1rem 0}"
    "td,th{padding:.3rem .8rem;border-bottom:1px solid #ddd;text-align:left;"
    "font-variant-numeric:tabular-nums}"
)


def _markdown(text: str) -> str:
    escaped = re.sub(r"([\\`*_\[\]|#~$])", r"\\\1", html.escape(" ".join(text.split()), quote=False))
    return re.sub(r"^([-+](?= )|=)", r"\\\1", escaped)


class Document:
    def __init__(self, title: str) -> None:
        self._title, self._markdown, self._html = title, list[str](), list[str]()
        self._images: dict[str, bytes] = {}
        self.heading(title, 1)

    def heading(self, text: str, level: int = 2) -> None:
        self._markdown.append(f"{'#' * level} {_markdown(text)}")
        self._html.append(f"<h{level}>{html.escape(text)}</h{level}>")

    def text(self, text: str) -> None:
        for paragraph in filter(str.strip, text.split("\n\n")):
            self._markdown.append(_markdown(paragraph))
            self._html.append(f"<p>{html.escape(paragraph)}</p>")

    def table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        lines = [map(_markdown, header), ["---"] * len(header), *(map(_markdown, row) for row in rows)]
        self._markdown.append("\n".join(f"| {' | '.join(line)} |" for line in lines))
        tagged = [("th", header), *(("td", row) for row in rows)]
        body = ("".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in row) for tag, row in tagged)
        self._html.append("<table>" + "\n".join(f"<tr>{row}</tr>" for row in body) + "</table>")

    def image(self, name: str, png: bytes, description: str) -> None:
        self._images[name] = png
        self._markdown.append(f"![{_markdown(description)}]({name})")
        source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
        self._html.append(f'<img alt="{html.escape(description)}" src="{source}">')

    def files(self) -> dict[str, bytes | str]:
        head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        head += f"<title>{html.escape(self._title)}</title>"
        page = [
            "<!doctype html>",
            '<html lang="en">',
            f"<head>{head}<style>{STYLE}</style></head>",
            "<body>",
            *self._html,
            "</body></html>\n",
        ]
        return {
            **self._images,
            "report.md": "\n\n".join(self._markdown) + "\n",
            "report.html": "\n".join(page),
        }
