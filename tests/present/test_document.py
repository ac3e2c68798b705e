import html
import re

from hypothesis import given
from hypothesis import strategies as st

from cbsim.present.document import Document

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
    return document.files()["report.html"].partition("<body>")[2].partition("</body>")[0]


@given(st.lists(st.sampled_from(MARKUP), min_size=1, max_size=6).map("".join).filter(str.strip))
def test_any_text_comes_out_as_that_text(text):
    document = Document(text)
    document.text(text)
    document.table([text], [[text]])
    body = body_of(document)
    assert re.findall(r"<(\w+)", body) == ["h1", "p", "table", "thead", "tr", "th", "tbody", "tr", "td"]
    assert list(map(html.unescape, re.findall(r">([^<\n]+)<", body))) == [" ".join(text.split())] * 4


def test_the_page_holds_its_pictures():
    document = Document("Title")
    document.image("results.png", b"png", "A chart")
    assert 'src="data:image/png;base64,cG5n"' in body_of(document)
    assert document.files()["results.png"] == b"png" and "(results.png)" in document.files()["report.md"]
