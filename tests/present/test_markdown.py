import html
import re

from hypothesis import given
from hypothesis import strategies as st

from cbsim.present.document import Document
from cbsim.present.markdown import notebook_html, report_files

MARKUP = [
    "<script>",
    "*",
    "_",
    "`",
    "[a](b)",
    "![",
    "|",
    "#",
    "&amp;",
    "\\",
    "- ",
    "1. ",
    "> ",
    "---",
    "~~",
    "a",
    " ",
]


def body_of(document):
    return report_files(document)["report.html"].partition("<body>")[2].partition("</body>")[0]


@given(st.lists(st.sampled_from(MARKUP), min_size=1, max_size=6).map("".join).filter(str.strip))
def test_any_text_comes_out_as_that_text(text):
    document = Document(text)
    document.say(text)
    document.table([text], [[text]])
    document.details(text).items([text])
    body = body_of(document)
    assert re.findall(r"<(\w+)", body) == [
        "h1",
        "p",
        "table",
        "thead",
        "tr",
        "th",
        "tbody",
        "tr",
        "td",
        "h3",
        "ul",
        "li",
    ]
    assert list(map(html.unescape, re.findall(r">([^<\n]+)<", body))) == [" ".join(text.split())] * 6


def test_the_page_holds_its_pictures():
    document = Document("Title")
    document.image("results.png", b"png", "A chart")
    assert 'src="data:image/png;base64,cG5n"' in body_of(document)
    assert (
        report_files(document)["results.png"] == b"png"
        and "(results.png)" in report_files(document)["report.md"]
    )


def test_a_command_cannot_close_its_own_block():
    document = Document()
    document.command("a\n```\n<b>")
    assert notebook_html(document) == "<pre><code>a\n```\n&lt;b&gt;\n</code></pre>\n"


def test_a_notebook_has_smaller_headings_and_shows_bars_and_warnings():
    document = Document("Title")
    document.heading("Part")
    document.bars("Tricks", {"3": 0.25})
    document.warn(["few deals."])
    shown = notebook_html(document)
    assert shown.startswith("<h3>Title</h3>\n<h4>Part</h4>")
    assert "<td>25%</td>" in shown and "<p>Warning: few deals.</p>" in shown
