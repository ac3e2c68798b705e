"""What the screens share: storage, the theme, the history, and fitting any screen."""

import json
import re

import pytest
from playwright.sync_api import expect

from cbsim.present.document import Document
from cbsim.web.page_server import PAGE
from cbsim.web.spelling import for_the_page
from tests.helpers import HAND, STORED
from tests.web.page.tapping import (
    MARKUP,
    MISFITS,
    button,
    heading,
    in_address,
    store,
    type_deals,
    type_in,
    visit,
)

KEPT = {
    key.split(".")[1]: value
    for key, value in json.loads((STORED / "page-storage-1.json").read_text()).items()
}
# The width, the height and the size of text: a small phone, one with large text, on its side, and a desktop.
SCREENS = [(320, 568, 100), (320, 568, 150), (390, 844, 200), (568, 320, 100), (1280, 800, 100)]


def check_every_size(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    for width, height, text in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("size => document.documentElement.style.fontSize = size", f"{text}%")
        assert not (faults := page.evaluate(MISFITS)), (
            f"{faults} at {width} by {height}, with text at {text}%"
        )


def test_what_a_browser_kept_in_format_1_opens_and_fits_every_screen(page):
    store(page, **KEPT)
    page.goto("/play")
    expect(page.locator(".hand .card")).to_have_count(11)
    expect(page.get_by_label("Pace")).to_have_value("instant")
    check_every_size(page)
    visit(page, "Review")
    expect(page.get_by_label("Player", exact=True)).to_have_value("Zoë")
    expect(page.locator(".graph")).to_be_visible()
    check_every_size(page)
    visit(page, "Practise")
    expect(heading(page, "Your call, 8, costs")).to_be_visible()
    expect(page.get_by_role("region", name="The options")).to_be_visible()
    check_every_size(page)


def test_a_stored_file_and_quiz_that_name_the_removed_strong_1_open_with_strong(page):
    quiz = json.loads(json.dumps(KEPT["quiz"]).replace('"seat": "3"', '"seat": "3", "opponents": "strong-1"'))
    store(page, quiz=quiz, file=KEPT["file"] | {"opponents": "strong-1"})
    page.goto("/review")
    expect(page.locator(".graph")).to_be_visible()
    expect(page.get_by_label("The other players")).to_have_value("strong")
    visit(page, "Practise")
    expect(heading(page, "Your call, 8, costs")).to_be_visible()
    expect(page.get_by_role("link", name="Open in Analyse")).to_have_attribute(
        "href", re.compile("opponents=strong&")
    )


def test_a_part_or_a_column_that_the_page_has_never_heard_of_is_drawn(page):
    def add_to_the_advice(route):
        events = list(map(json.loads, route.fetch().text().splitlines()))
        for event in events:
            if "document" in event:
                event["document"] += for_the_page(extra, None)
        route.fulfill(body="".join(json.dumps(event) + "\n" for event in events))

    extra = Document()
    with extra.part("something new"):
        extra.say(MARKUP)
        extra.columns({"Lead": ["QS"], "Luck": ["12 ± 1%"]}, caption="Luck")
        extra.command("cbsim advise AS")
    page.route("**/page/analyse", add_to_the_advice)
    page.goto(f"/?hand={HAND}&opponents=strong")
    expect(page.get_by_text(MARKUP)).to_be_visible()
    expect(page.get_by_role("region", name="Luck").get_by_role("img", name="queen of spades")).to_be_visible()
    expect(page.locator("code")).to_have_text("cbsim advise AS")


@pytest.mark.parametrize(
    ("address", "route", "act"),
    [
        (f"/?hand={HAND}&rules=app", "analyse", lambda page: None),
        ("/play", "play", lambda page: button(page, "Deal").tap()),
        ("/review", "deals", type_deals),
        ("/practise", "exercise", lambda page: button(page, "Start").tap()),
    ],
    ids=["Analyse", "Play", "Review", "Practise"],
)
def test_a_refusal_is_shown_even_if_it_blames_rules_that_the_form_has_no_fault_in(page, address, route, act):
    refusal = {"error": "some cause.", "field": "rules.max-call"}
    page.route(f"**/page/{route}", lambda request: request.fulfill(status=400, json=refusal))
    page.goto(address)
    act(page)
    expect(page.get_by_role("alert")).to_have_text("Some cause.")


def test_the_longest_options_fit_every_screen_and_are_named_in_words(page):
    page.goto(f"/?game=spades&rules=app&scores=us=200,them=100&hand={HAND}&moves=3")
    expect(button(page, "Blind nil")).to_be_visible()
    check_every_size(page)
    type_in(page.get_by_label("Or type the moves"), "blind-nil 3 3 AH")
    expect(heading(page, "Seat 2's card")).to_be_visible()
    check_every_size(page)
    page.goto(
        "/?game=euchre&hand=JH JD AH KH AS&moves=9C pass pass pass pass pass pass&seat=2&opponents=strong"
    )
    expect(heading(page, "Seat 3's")).to_be_visible()
    check_every_size(page)
    page.goto("/?game=euchre&hand=JH JD AH KH AS&moves=9H&opponents=strong")
    expect(page.get_by_role("rowheader", name="Order it up, alone").first).to_be_visible()
    expect(page.locator("[data-part=reasons]")).to_be_visible()
    assert "-alone" not in page.locator("main").text_content()
    check_every_size(page)


def test_the_theme_follows_the_device_until_it_is_switched(page):
    def is_dark():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(re.findall(r"\d+", colour)[0]) < 128

    page.emulate_media(color_scheme="dark")
    page.goto("/")
    assert is_dark()
    button(page, "Switch to the light theme").tap()
    page.reload()
    expect(button(page, "Switch to the dark theme")).to_be_visible()
    assert not is_dark()


def test_the_page_works_while_the_browser_refuses_to_write_its_history(page):
    page.goto(f"/?hand={HAND}&seat=4&moves=3")
    page.evaluate(
        "() => { history.pushState = history.replaceState = () => { throw new Error('too often') } }"
    )
    button(page, "2").tap()
    visit(page, "Play")
    expect(heading(page, "A new match")).to_be_visible()
    visit(page, "Analyse")
    expect(heading(page, "Seat 3's call")).to_be_visible()
    page.evaluate("delete history.pushState, delete history.replaceState")
    expect(page).to_have_url(re.compile(r"moves=3\+2"))
    page.go_back()
    assert in_address(page, "moves") == "3"


def test_the_styles_use_nothing_that_an_old_safari_lacks():
    styles = "".join(path.read_text() for path in sorted(PAGE.glob("styles/*.css")))
    too_new = r"light-dark\(|color-mix\(|\(width [<>]|content: .* /|\n  [^\s@][^\n]*\{\n"
    outside_media = re.sub(r"(?s)\n@(media|keyframes)[^\n]*\n.*?\n\}", "", styles)
    assert re.findall(too_new, outside_media) == [] == re.findall(too_new.rpartition("|")[0], styles)
    assert styles.count("-webkit-user-select") == styles.count(" user-select") > 0
