"""Using the page as a person does, in a browser that Playwright drives."""

import json
import os
import re
import shutil
from contextlib import contextmanager
from urllib.parse import parse_qs, urlsplit

import pytest

PATIENCE_MS = 240_000  # enough for a compile on a busy machine
FEW_DEALS = 128  # for each option, since these tests are about the page and not about how sharp its advice is
PHONE = {"viewport": {"width": 320, "height": 568}, "has_touch": True, "is_mobile": True}
MOST_BUTTONS = 14  # any higher bids are in a list
MARKUP = "<img src=x onerror=alert(1)>"
DEAL = f"players: Ann, Bo, Cy, {MARKUP}\ncalls: 3 2 3 8\nhand 4: Q9753.A4.KQ7.642\n5H 9H KH AH\n"

# Returns whatever is off the side of the screen, spills out of its button, or is split in mid-word.
MISFITS = """() => {
    const faults = [], width = document.documentElement.clientWidth;
    if (document.documentElement.scrollWidth > width) faults.push("the page scrolls sideways");
    const texts = document.createTreeWalker(document.getElementById("page"), NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const text = texts.currentNode, parent = text.parentElement;
        if (parent.closest(".unseen, option, .badge") || !parent.checkVisibility()) continue;
        const holder = parent.closest("button, .button, .player, .panel, .felt")?.getBoundingClientRect();
        for (const { 0: word, index } of text.data.matchAll(/[\\p{L}\\d]+/gu)) {
            const range = new Range();
            range.setStart(text, index);
            range.setEnd(text, index + word.length);
            const { left, right } = range.getBoundingClientRect();
            const lines = new Set([...range.getClientRects()].map(({ top }) => top));
            if (lines.size > 1) faults.push(`${word} is split`);
            if (parent.closest(".scrolls, .histogram ol")) continue;
            if (left < 0 || right > width) faults.push(`${word} is off the screen`);
            if (holder && (left < holder.left || right > holder.right)) faults.push(`${word} spills`);
        }
    }
    return faults;
}"""


def program(*names):
    """Return the path of a program that a test needs. Without one, skip the test, or in CI fail it."""
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    cause = f"the page is tested in real browsers, and there is no {' or '.join(names)} on PATH"
    assert not os.environ.get("REQUIRE_BROWSER"), cause
    pytest.skip(cause)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def heading(page, name):
    return page.get_by_role("heading", name=name)


def card(page, name):
    return page.locator(f"button[data-card='{name}']:enabled")


def visit(page, screen):
    page.get_by_role("navigation").get_by_role("link", name=screen).tap()


def in_address(page, key):
    return parse_qs(urlsplit(page.url).query).get(key, [""])[0]


def type_in(field, text):
    field.fill(text)
    field.press("Enter")


def settle(page):
    """Wait for the answer, and check that it fits the screen and that every control has a name."""
    page.wait_for_selector("main:not([data-busy]) section")
    assert page.evaluate(MISFITS) == []
    nameless = r"- (?:button|link|img|combobox|textbox|spinbutton|toolbar)\b(?! \").*"
    assert re.findall(nameless, page.locator("body").aria_snapshot()) == []


def stored(page, name):
    """Return what the browser keeps under this name, in the newest format that it has."""
    read = "name => localStorage.getItem(`cbsim.${name}.2`) ?? localStorage.getItem(`cbsim.${name}.1`)"
    return json.loads(page.evaluate(read, name))


def store(page, **values):
    """Put things in the browser's storage, in format 1, as if an earlier visit had left them."""
    store_keys(page, {f"cbsim.{name}.1": value for name, value in values.items()})


def store_keys(page, values):
    texts = {key: json.dumps(value) for key, value in values.items()}
    page.evaluate("texts => { Object.assign(localStorage, texts) }", texts)


@contextmanager
def held_back(page, route):
    """Act as a link so slow that no request to this route arrives until the block has ended."""
    held, pattern, is_holding = [], f"**/page/{route}", True
    page.route(pattern, lambda request: held.append(request) if is_holding else request.continue_())
    yield
    is_holding = False
    for request in held:
        request.continue_()


def answer(page, choice, entry):
    """Tap whatever gives this entry to a choice: a button, a bid from the list, a card, or cards and Done."""
    labels = dict(choice["options"])
    pad = page.locator(".pad")
    if entry.isdigit() and list(labels).index(entry) >= MOST_BUTTONS:
        page.get_by_label("Or higher").select_option(entry)
        button(pad, "Bid").tap()
    elif entry in labels:
        place = list(labels).index(entry)
        pad.locator(".options button, .buttons button:not([data-main])").nth(place).tap()
    elif choice["number"] == 1:
        card(page, entry).first.tap()
    else:
        for name in re.findall(r"\w\w", entry):
            cards = card(page, name)
            (cards.and_(page.locator("[aria-pressed=false]")) if choice["from_hand"] else cards).first.tap()
        button(pad, "Done").tap()


def open_file(page, content=DEAL, name="friday.txt"):
    file = {"name": name, "mimeType": "text/plain", "buffer": content.encode()}
    page.locator("input[type=file]").set_input_files(file)


def type_deals(page, text=DEAL):
    page.get_by_label("Or type or paste deals").fill(text)
    button(page, "Review").tap()
