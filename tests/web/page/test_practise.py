"""Practise, on a small phone. `test_decisions.py` answers the questions that take cards."""

import json
import re

from playwright.sync_api import expect

from tests.helpers import STORED
from tests.web.page.tapping import (
    button,
    heading,
    held_back,
    open_file,
    settle,
    store,
    store_keys,
    stored,
    type_in,
)

# Its first question, a call of which 1 is best, has been answered with 8.
QUIZ = json.loads((STORED / "page-storage-1.json").read_text())["cbsim.quiz.1"]
FORMAT_2 = json.loads((STORED / "page-storage-2.json").read_text())


def start_on(page, source):
    page.get_by_label("Ask me about").select_option(label=source)
    button(page, "Start").tap()


def check_feedback(page, sentences, rows, bars):
    """Check that the screen has each of these sentences, every cell of the table, and each bar's chance."""
    button(page, f"Show all {len(rows)}").tap()
    for sentence in sentences:  # in which a suit is drawn, and so is not among the text
        expect(page.locator(".panel")).to_contain_text(re.sub("[♠♥♦♣]", "", sentence))
    assert page.locator(".ranking tbody tr > *").all_text_contents() == [cell for row in rows for cell in row]
    assert page.locator(".histogram .chance").all_text_contents() == [bar["text"] for bar in bars]


def test_a_quiz_of_format_1_shows_the_very_feedback_that_it_stored_and_goes_on_in_format_2(page):
    store(page, quiz=QUIZ)
    marking = QUIZ["exercises"][0]["marking"]
    verdict, advice = marking["verdict"], marking["advice"]
    (histogram,) = advice["histograms"]
    sentences = [each["text"] for each in (verdict["lead"], *verdict["evidence"])]
    sentences += [*marking["reasons"], histogram["title"], advice["by_suit"]]
    page.goto("/practise")
    check_feedback(page, sentences, advice["columns"]["rows"], histogram["bars"])
    button(page, "Next hand").tap()
    expect(heading(page, "Hand 2 of 10")).to_be_visible()
    page.reload()
    expect(heading(page, "Hand 2 of 10")).to_be_visible()
    expect(page.get_by_text("You found 0 of 1, and lost 8.35 points.")).to_be_visible()
    assert json.loads(page.evaluate("localStorage['cbsim.quiz.1']")) == QUIZ


def test_a_quiz_of_format_2_and_the_questions_missed_before_it_open_whole(page):
    store_keys(page, FORMAT_2 | {"cbsim.quiz.1": QUIZ})
    blocks = FORMAT_2["cbsim.quiz.2"]["exercises"][0]["marking"]["document"]
    table, chart = (next(block for block in blocks if block["kind"] == kind) for kind in ("table", "bars"))
    sentences = [text for block in blocks for text in block.get("items", [block.get("text", "")])]
    page.goto("/practise")
    check_feedback(page, [*sentences, chart["title"]], table["rows"], chart["bars"])
    button(page, "New quiz").tap()
    page.get_by_label("Ask me about").select_option(label="My own mistakes")
    expect(page.get_by_text("have not yet got right: 2.")).to_be_visible()


def test_a_missed_question_comes_back_until_it_is_got_right(page):
    store(page, quiz=QUIZ)
    page.goto("/practise")
    button(page, "New quiz").tap()
    page.get_by_text("House rules").tap()
    type_in(page.get_by_label("The lowest call"), "99")
    button(page, "Start").tap()
    expect(page.get_by_role("alert")).to_contain_text("99")
    button(page, "Back to the quiz").tap()
    expect(page.get_by_text("You found 0 of 1")).to_be_visible()
    button(page, "New quiz").tap()
    start_on(page, "Fresh hands")
    expect(heading(page, "Your call")).to_be_visible()
    page.reload()
    button(page, "New quiz").tap()
    start_on(page, "My own mistakes")
    button(page, "8").tap()
    button(page, "Finish").tap()
    button(page, "Try the missed ones again").tap()
    with held_back(page, "answer"):
        button(page, "1").tap()
        expect(page.get_by_role("toolbar")).to_have_count(0)
    button(page, "Finish").tap()
    expect(heading(page, "You found 1 of 1")).to_be_visible()
    button(page, "Another quiz").tap()
    page.get_by_label("Ask me about").select_option(label="My own mistakes")
    expect(button(page, "Start")).to_be_disabled()


def test_a_mistake_that_review_found_is_asked_again(page):
    page.goto("/review")
    open_file(page)
    expect(page.locator(".graph")).to_be_visible()
    settle(page)
    page.get_by_role("link", name="Practise these mistakes").tap()
    button(page, "8").tap()
    expect(heading(page, "Your call, 8, costs")).to_be_visible()
    settle(page)


def test_an_older_tab_overwrites_no_newer_quiz(page):
    unanswered = {"address": QUIZ["exercises"][0]["address"]}
    store(page, quiz=QUIZ | {"exercises": [unanswered] * 2, "length": 2})
    page.goto("/practise")
    other = page.context.new_page()
    other.goto("/practise")
    button(other, "1").tap()
    button(other, "Next hand").tap()
    newer = stored(other, "quiz")
    button(page, "8").tap()
    expect(page.get_by_text("another tab")).to_be_visible()
    expect(heading(page, "Hand 2 of 2")).to_be_visible()
    assert stored(page, "quiz") == newer
    button(page, "New quiz").tap()
    button(other, "1").tap()
    expect(button(other, "Finish")).to_be_visible()
    button(page, "Start").tap()
    expect(page.get_by_text("another tab")).to_be_visible()
    assert stored(page, "quiz")["exercises"][1]["marking"]["chosen"] == "1"
