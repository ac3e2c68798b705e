"""Each screen's main job, on a phone's screen in a real browser."""

import json
import os
import re
import shutil
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

import cbsim
from cbsim.formats.deal_files import DealFile
from cbsim.games.registry import GAMES
from tests.helpers import HAND
from tests.test_stored import STORED
from tests.web.serving import running

PATIENCE_MS = 240_000  # enough for a compile on a busy machine
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
MARKUP = "<img src=x onerror=alert(1)>"
DEAL = f"players: Ann, Bo, Cy, {MARKUP}\ncalls: 3 2 3 8\nhand 4: Q9753.A4.KQ7.642\n5H 9H KH AH\n"

if not (CHROMIUM := shutil.which("chromium") or shutil.which("chromium-browser")):
    cause = "the page is tested in a browser, and there is no chromium on PATH"
    assert not os.environ.get("REQUIRE_BROWSER"), cause
    pytest.skip(cause, allow_module_level=True)
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, server):
    """Whatever a test does, no script may fail, and nothing may be asked of another machine."""
    with browser.new_context(base_url=server, **PHONE) as context:
        page, faults = context.new_page(), []
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
        yield page
        assert faults == []


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def heading(page, name):
    return page.get_by_role("heading", name=name)


def card(page, name):
    return page.locator(f"button[data-card='{name}']")


def tap(control):
    """Tap late enough not to make a double tap with the one before."""
    control.page.wait_for_timeout(300)
    control.tap()


def in_address(page, key):
    return parse_qs(urlsplit(page.url).query).get(key, [""])[0]


def settle(page):
    """Wait for the answer, and check that it fits the phone and that every control has a name."""
    page.wait_for_selector("main:not([data-busy]) section")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
    nameless = r"- (?:button|link|img|combobox|textbox|spinbutton|toolbar)\b(?! \").*"
    assert re.findall(nameless, page.locator("body").aria_snapshot()) == []


def start_match(page, game):
    page.add_init_script("""
        Math.random = () => 0.25;
        localStorage.setItem("cbsim.preferences.1", '{"pace": "instant"}');
    """)
    page.goto("/play")
    page.get_by_label("Game").select_option(game)
    tap(button(page, "Deal"))


def take_a_turn(page):
    """Make the first move on offer, and return False if the deal is over instead."""
    page.wait_for_selector("button:enabled:text-is('Hint'), [aria-label='This deal']")
    if not button(page, "Hint").count():
        return False
    while button(page, "Done").count() and button(page, "Done").is_disabled():
        page.locator(".hand button:enabled[aria-pressed=false]").first.press("Enter")
    page.locator(
        ".options button, button:text-is('Done'), .hand button:enabled:not([aria-pressed])"
    ).first.press("Enter")
    return True


def open_deal(page, content=DEAL):
    page.goto("/review")
    file = {"name": "friday.txt", "mimeType": "text/plain", "buffer": content.encode()}
    page.locator("input[type=file]").set_input_files(file)


def test_a_tapped_hand_gets_the_advice_of_the_command_line(page):
    page.goto("/")
    for each in HAND.split():
        card(page, each).tap()
    settle(page)
    advice = cbsim.advise(HAND, seat=1)
    expect(heading(page, f"Call {advice.best}.")).to_be_visible()
    ranked = page.get_by_role("region", name="The options").get_by_role("rowheader")
    assert ranked.all_inner_texts() == [each.option for each in advice.options[:5]]
    expect(page.get_by_text(f"Tricks after {advice.best}")).to_be_visible()
    expect(page.locator("h3:text-is('Why') + ul li").first).to_be_visible()


def test_moves_are_tapped_and_undone_and_outlast_reload_and_back(page):
    page.goto("/?seat=4")
    page.get_by_label("Or paste a hand").fill("Q9753.A4.KQ7.642")
    page.keyboard.press("Enter")
    for seat, call in enumerate("3234", 1):
        expect(heading(page, "Your call" if seat == 4 else f"Seat {seat}'s call")).to_be_visible()
        tap(page.get_by_role("toolbar").get_by_role("button", name=call))
    expect(heading(page, "Seat 1's lead")).to_be_visible()
    expect(card(page, "AH")).to_have_count(0)
    for seat, each in enumerate(["5H", "9H", "KH"], 1):
        expect(heading(page, f"Seat {seat}'s")).to_be_visible()
        tap(card(page, each))
    page.reload()
    expect(page.locator(".hand button:enabled")).to_have_accessible_name(re.compile("ace of hearts"))
    tap(button(page, "Undo"))
    expect(heading(page, "Seat 3's card")).to_be_visible()
    page.go_back()
    expect(heading(page, "Your card")).to_be_visible()
    assert in_address(page, "moves") == "3 2 3 4 5H 9H KH"


def test_house_rules_and_the_table_change_the_question(page):
    page.goto(f"/?hand={HAND}")
    tap(page.get_by_text("Table, scores and rules"))
    page.get_by_label("The other players").select_option("strong")
    tap(page.get_by_text("House rules"))
    page.get_by_role("spinbutton", name="lowest").fill("6")
    page.keyboard.press("Tab")
    expect(heading(page, "Call 6.")).to_be_visible()
    expect(page.get_by_text("policy strong")).to_be_visible()
    assert in_address(page, "rules") == "standard min-call=6"


def test_a_new_question_cancels_the_old(page):
    page.goto(f"/?hand={HAND}&opponents=strong")
    settle(page)
    page.route("**/page/analyse", lambda route: None, times=1)  # the first answer never comes
    with page.expect_request("**/page/analyse"):
        page.get_by_label("Your seat").select_option("2")
    with page.expect_event("requestfailed", lambda sent: sent.post_data_json["address"]["seat"] == "2"):
        page.get_by_label("Your seat").select_option("3")
    settle(page)
    expect(page.get_by_text("Cannot reach")).to_have_count(0)


def test_a_hand_and_its_call_need_only_the_keyboard(page):
    page.goto("/")
    settle(page)
    while page.evaluate("document.activeElement.dataset.card") != "AS":
        page.keyboard.press("Tab")
    for _ in range(13):
        page.keyboard.press("ArrowRight")
        page.keyboard.press("Enter")
    expect(heading(page, "Your call")).to_be_visible()
    settle(page)
    for key in "ArrowRight", "ArrowRight", "Enter":
        page.keyboard.press(key)
    expect(heading(page, "Seat 2's call")).to_be_visible()
    assert in_address(page, "moves") == "3" and in_address(page, "hand").endswith("3S 2S AH")


def test_a_cold_start_says_so_and_a_lost_server_loses_nothing(page, tmp_path):
    with running(CBSIM_CACHE=str(tmp_path)) as address:
        page.goto(f"{address}/?hand={HAND}&seat=2")
        expect(page.get_by_role("status")).to_contain_text("Compiling")
    page.get_by_label("Or type the moves").fill("3")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Cannot reach cbsim")
    expect(page.get_by_label("Or type the moves")).to_have_value("3")
    with running(port=urlsplit(address).port):
        expect(heading(page, "Your call")).to_be_visible()
        expect(page.get_by_role("alert")).to_have_count(0)
    assert in_address(page, "moves") == "3"


def test_a_bad_address_names_its_fault_as_text(page):
    page.goto(f"/?hand={HAND}&rules={MARKUP.split()[0]}>")
    expect(page.get_by_role("alert")).to_contain_text("<img>")
    expect(page.locator("main img")).to_have_count(0)


def test_a_match_is_played_with_hints_over_a_reload_and_then_reviewed(page):
    start_match(page, "callbreak")
    for _ in range(3):
        take_a_turn(page)
    tap(button(page, "Hint"))
    expect(page.locator(".hand button:enabled[data-best]")).to_have_count(1)
    expect(page.get_by_label("Last trick")).to_be_visible()
    table = page.locator(".felt").aria_snapshot()
    page.reload()
    expect(page.locator(".hand .card")).to_have_count(11)
    assert page.locator(".felt").aria_snapshot() == table
    tap(button(page, "Undo"))
    expect(page.locator(".hand .card")).not_to_have_count(11)
    while take_a_turn(page):
        pass
    expect(page.get_by_role("region", name="Score sheet")).to_contain_text(re.compile(r"\d"))
    tap(button(page, "Review the match"))
    expect(page.get_by_label("Player", exact=True)).to_have_value("you")
    expect(page.get_by_text("Expected score after each choice")).to_be_visible()


@pytest.mark.parametrize("name", [name for name in GAMES if name != "callbreak"])
def test_a_deal_of_every_other_game_is_played_and_opened_in_analyse(page, name):
    start_match(page, name)
    for _ in range(4):
        take_a_turn(page)
    tap(button(page, "Hint"))
    expect(page.locator(".verdict")).to_be_visible()
    cards = page.locator(".hand .card").evaluate_all("cards => cards.map(card => card.dataset.card)")
    tap(page.get_by_role("link", name="Open in Analyse"))
    settle(page)
    expect(page.get_by_role("region", name="Advice")).to_be_visible()
    assert page.locator(".hand .card").evaluate_all("cards => cards.map(card => card.dataset.card)") == cards
    page.go_back()
    while take_a_turn(page):
        pass
    settle(page)
    tap(button(page, "Next deal"))
    expect(page.get_by_text(re.compile(r"^(Deal|Round) 2"))).to_be_visible()


def test_a_file_is_stepped_through_opened_in_analyse_and_downloaded(page, tmp_path):
    open_deal(page)
    expect(page.locator(".graph [data-grade=blunder]")).to_have_count(1)
    settle(page)
    expect(page.get_by_label("Player", exact=True)).to_have_value(MARKUP)
    expect(page.locator("main img")).to_have_count(0)
    tap(button(page, "Next mistake"))
    expect(page.locator(".caption")).to_have_attribute("data-grade", "blunder")
    page.keyboard.press("ArrowRight")
    page.reload()
    tap(button(page, "Step back"))
    with page.expect_download() as download:
        tap(button(page, "Download the record"))
    (tmp_path / "typed.txt").write_text(DEAL)
    assert download.value.path().read_text() == dict(DealFile(tmp_path / "typed.txt"))[1].line()
    tap(page.get_by_role("link", name="Open in Analyse"))
    expect(heading(page, "Your call")).to_be_visible()
    assert in_address(page, "moves") == "3 2 3"


def test_a_file_is_listed_once_even_if_its_table_is_changed(page):
    asked = []
    page.on("request", lambda sent: asked.append(urlsplit(sent.url).path))
    open_deal(page)
    tap(page.get_by_text("Who was at the table"))
    with page.expect_request(lambda sent: (sent.post_data_json or {}).get("opponents") == "strong"):
        page.get_by_label("The other players").select_option("strong")
    expect(page.locator(".graph")).to_be_visible()
    assert asked.count("/page/deals") == 1


def test_a_bad_file_names_its_fault_and_keeps_the_good_one(page):
    open_deal(page)
    tap(button(page, "Open another"))
    page.get_by_label("Or type or paste deals").fill(DEAL + "AH")
    tap(button(page, "Review"))
    expect(page.get_by_role("alert")).to_contain_text("AH")
    expect(page.get_by_label("Or type or paste deals")).to_have_value(DEAL + "AH")
    tap(button(page, "Back to the review"))
    expect(page.locator(".graph")).to_be_visible()


def test_a_fresh_hand_is_asked_and_marked_and_the_score_outlasts_a_reload(page):
    page.add_init_script("Math.random = () => 0.25")
    page.goto("/practise")
    tap(button(page, "Start"))
    tap(button(page, "8"))
    expect(page.get_by_text("You found 0 of 1")).to_be_visible()
    settle(page)
    tap(button(page, "Next hand"))
    page.reload()
    expect(heading(page, "Hand 2 of 10")).to_be_visible()
    tap(button(page, "New quiz"))
    tap(page.get_by_text("House rules"))
    page.get_by_label("The lowest call").fill("99")
    tap(button(page, "Start"))
    expect(page.get_by_role("alert")).to_contain_text("99")
    tap(button(page, "Back to the quiz"))
    expect(page.get_by_text("You found 0 of 1")).to_be_visible()


def test_ones_own_mistake_is_asked_again(page):
    open_deal(page)
    tap(page.get_by_role("link", name="Practise these mistakes"))
    tap(button(page, cbsim.advise(HAND, calls="3,2,3").best))
    tap(button(page, "Finish"))
    expect(heading(page, "You found 1 of 1")).to_be_visible()


def test_a_double_tap_is_one_move_but_two_undos(page):
    page.goto(f"/?hand={HAND}&seat=4&moves=3 2 3 4 5H 9H")
    double_click = """async (button) => {
        const { x, y } = button.getBoundingClientRect();
        const [first, second] = [1, 2].map((detail) => new MouseEvent("click", { bubbles: true, detail }));
        button.dispatchEvent(first);
        do await new Promise(requestAnimationFrame); while (document.querySelector("[data-busy]"));
        document.elementFromPoint(x + 9, y + 9).dispatchEvent(second);
    }"""
    button(page, "Undo").evaluate(double_click)
    expect(heading(page, "Seat 1's lead")).to_be_visible()
    page.wait_for_timeout(300)
    card(page, "AS").evaluate(double_click)
    assert in_address(page, "moves") == "3 2 3 4 AS"


def test_the_next_deal_moves_the_seat_on_and_carries_the_score(page):
    moves = "TC pass pass pass order JC KC AC JS 9D JD AD TC KH TH QH JH AH TD QD 9H KS KD AS 9C"
    page.goto(f"/?game=euchre&hand=TH KD TD 9D JC&scores=us=3,them=5&moves={moves}")
    tap(button(page, "Next deal"))
    expect(heading(page, "Tap your cards")).to_be_visible()
    assert (in_address(page, "seat"), in_address(page, "scores")) == ("4", "us=3,them=6")


def test_a_hand_in_any_spelling_can_be_edited(page):
    page.goto("/?game=Hearts&hand=Q9753.A4.KQ7.642")
    tap(button(page, "Edit the hand"))
    expect(page.get_by_label("Game", exact=True)).to_have_value("hearts")
    tap(card(page, "QS"))
    expect(heading(page, "12 of 13")).to_be_visible()


def test_no_move_is_offered_while_a_setting_is_refused(page):
    page.goto(f"/?hand={HAND}&moves=3")
    tap(page.get_by_text("Table, scores and rules"))
    page.get_by_label("Round").fill("9/5")
    page.keyboard.press("Tab")
    expect(page.get_by_role("alert")).to_be_visible()
    expect(page.get_by_role("toolbar")).to_have_count(0)


def test_a_tab_that_was_left_behind_does_not_roll_the_match_back(page):
    start_match(page, "callbreak")
    take_a_turn(page)
    expect(button(page, "Undo")).to_be_enabled()
    other = page.context.new_page()
    other.goto("/play")
    for _ in range(2):
        take_a_turn(other)
    expect(other.locator(".hand .card")).to_have_count(11)
    take_a_turn(page)
    expect(page.get_by_text("another tab")).to_be_visible()
    expect(page.locator(".hand .card")).to_have_count(11)


def test_the_table_can_be_changed_while_a_file_is_added_up(page):
    open_deal(page, "---\n".join([DEAL] * 2))
    expect(page.locator(".graph")).to_be_visible()
    page.route("**/page/mistakes", lambda route: None, times=1)
    with page.expect_request("**/page/mistakes"):
        tap(button(page, "Add up every deal"))
    tap(page.get_by_text("Who was at the table"))
    page.get_by_label("The other players").select_option("strong")
    tap(button(page, "Add up every deal"))
    expect(page.get_by_role("button", name="Deal 2. Blunder")).to_be_visible()


def test_what_a_browser_kept_in_format_1_opens(page):
    page.goto("/")
    page.evaluate(
        "kept => { for (const key in kept) localStorage.setItem(key, JSON.stringify(kept[key])) }",
        json.loads((STORED / "page-storage-1.json").read_text()),
    )
    page.goto("/play")
    expect(page.locator(".hand .card")).to_have_count(11)
    expect(page.get_by_label("Pace")).to_have_value("instant")
    page.goto("/review")
    expect(page.get_by_label("Player", exact=True)).to_have_value("Zoë")
    page.goto("/practise")
    expect(heading(page, "Your call, 8, costs")).to_be_visible()
    expect(page.get_by_role("region", name="The options")).to_be_visible()


def test_the_theme_follows_the_device_until_it_is_switched(page):
    def is_dark():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(re.findall(r"\d+", colour)[0]) < 128

    page.emulate_media(color_scheme="dark")
    page.goto("/")
    assert is_dark()
    tap(button(page, "Switch to the light theme"))
    page.reload()
    expect(button(page, "Switch to the dark theme")).to_be_visible()
    assert not is_dark()


def test_house_rules_change_the_form_and_any_value_can_be_typed(page):
    page.goto(f"/?game=hearts&hand={HAND}&direction=across")
    page.get_by_text("Table, scores and rules").click()
    page.get_by_text("House rules").click()
    page.get_by_label("Where the cards go, deal by deal").select_option("another")
    page.get_by_label("A list of left").fill("right, none")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Passing").locator("option")).to_have_text(["Right", "None"])
    page.get_by_label("The jack of diamonds").select_option("on")
    expect(page.get_by_role("columnheader", name="Jack")).to_be_visible()
    assert parse_qs(urlsplit(page.url).query)["rules"] == ["standard jack=on passes=right,none"]


def test_a_blind_nil_is_weighed_with_no_card_tapped(page):
    page.goto("/?game=spades&rules=app&scores=us=100,them=200")
    button(page, "Bid blind").click()
    expect(page.get_by_role("region", name="Advice")).to_contain_text("Look at the cards")
    expect(button(page, "Blind nil")).to_be_visible()
