"""Practise, on a small phone. `test_decisions.py` answers the questions that take cards."""

import json

from playwright.sync_api import expect

from tests.helpers import STORED
from tests.web.page.tapping import button, heading, held_back, open_file, settle, store, stored, type_in

# Its first question, a call of which 1 is best, has been answered with 8.
QUIZ = json.loads((STORED / "page-storage-1.json").read_text())["cbsim.quiz.1"]


def start_on(page, source):
    page.get_by_label("Ask me about").select_option(label=source)
    button(page, "Start").tap()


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
