"""Play, on a small phone."""

import json

from playwright.sync_api import expect

from cbsim.games.registry import load_game
from cbsim.play.against_cbsim import MatchInProgress
from tests.helpers import STORED
from tests.web.page.tapping import (
    DEAL,
    button,
    heading,
    held_back,
    in_address,
    settle,
    store,
    stored,
    type_deals,
    type_in,
    visit,
)

# The third trick of a first deal, and the second trick of a second.
MATCH = json.loads((STORED / "page-storage-1.json").read_text())["cbsim.match.1"]
LONGER_MATCH = json.loads((STORED / "page-matches-1.jsonl").read_text().splitlines()[0])["match"]


def resume(page, match=MATCH):
    store(page, match=match, preferences={"pace": "instant"})
    page.goto("/play")
    expect(button(page, "Hint")).to_be_enabled()


def up_to_the_last_card(saved):
    match = MatchInProgress(
        load_game(saved["game"], saved["rules"] or None), saved["opponents"], saved["seed"]
    )
    match.resume(saved["moves"])
    while not (match.my_turn and len(match.view.hand) == 1):
        match.play(match.state.legal_actions()[0]) if match.my_turn else match.play_opponent()
    return saved | {"moves": match.action_ids}


def play_a_card(page):
    page.locator(".hand button:enabled").first.tap()


def cards_held(page):
    return page.locator(".hand .card")


def another_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    return other


def test_a_match_is_dealt_and_played_with_hints_and_undo_over_a_reload(page):
    store(page, preferences={"pace": "instant"})
    page.goto("/play")
    type_in(page.get_by_label("The deals in a match"), "0")
    button(page, "Deal").tap()
    expect(page.get_by_role("alert")).to_contain_text("“The deals in a match” must be from 1")
    type_in(page.get_by_label("The deals in a match"), "2")
    page.evaluate("Math.random = () => 0.25")
    button(page, "Deal").tap()
    button(page, "3").tap()
    play_a_card(page)
    expect(cards_held(page)).to_have_count(12)
    button(page, "Hint").tap()
    expect(page.locator(".hand button:enabled[data-best]")).to_have_count(1)
    table = page.locator(".felt").aria_snapshot()
    page.get_by_role("link", name="Open in Analyse").tap()
    expect(heading(page, "Your ").first).to_be_visible()
    expect(cards_held(page)).to_have_count(12)
    page.go_back()
    page.reload()
    expect(page.get_by_label("Last trick")).to_be_visible()
    assert page.locator(".felt").aria_snapshot() == table
    button(page, "Undo").tap()
    expect(cards_held(page)).to_have_count(13)


def test_an_older_tab_overwrites_no_newer_match_by_a_move_a_late_answer_or_a_new_deal(page):
    resume(page)
    other = another_tab(page)

    def play_on_in_the_other(cards_left):
        play_a_card(other)
        expect(cards_held(other)).to_have_count(cards_left)
        settle(other)
        return stored(other, "match")

    def check(newer, cards_left):
        expect(page.get_by_text("another tab")).to_be_visible()
        expect(cards_held(page)).to_have_count(cards_left)
        assert stored(page, "match") == newer

    play_on_in_the_other(10)
    newer = play_on_in_the_other(9)
    play_a_card(page)
    check(newer, 9)

    with held_back(page, "play"):
        play_a_card(page)
        play_on_in_the_other(8)
        newer = play_on_in_the_other(7)
    check(newer, 7)

    button(page, "New match").tap()
    newer = play_on_in_the_other(6)
    button(page, "Deal").tap()
    check(newer, 0)
    button(page, "Deal").tap()
    expect(cards_held(page)).to_have_count(13)


def test_a_move_that_is_cut_off_is_sent_again_and_made_once(page):
    resume(page)
    page.route("**/page/play", lambda request: request.abort(), times=1)
    play_a_card(page)
    expect(page.get_by_role("alert")).to_contain_text("Cannot reach cbsim")
    expect(button(page, "Hint")).to_be_enabled()
    expect(cards_held(page)).to_have_count(10)


def test_full_storage_is_owned_up_to_and_keeps_what_it_had(page):
    resume(page)
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    play_a_card(page)
    expect(page.get_by_text("a reload would lose")).to_be_visible()
    expect(cards_held(page)).to_have_count(10)
    assert stored(page, "match") == MATCH


def test_review_so_far_asks_before_replacing_typed_deals_and_opens_the_deal_in_hand(page):
    resume(page, up_to_the_last_card(LONGER_MATCH))
    page.locator(".hand button:enabled").press("Enter")
    expect(button(page, "Review so far")).to_be_visible()
    visit(page, "Review")
    type_deals(page)
    expect(page.get_by_label("Player", exact=True)).to_be_visible()
    visit(page, "Play")
    button(page, "Review so far").tap()
    with page.expect_download() as download:
        button(page, "Download them").tap()
    assert download.value.path().read_text() == DEAL
    button(page, "Keep them").tap()
    expect(page.get_by_text("typed.txt: Call Break")).to_be_visible()
    visit(page, "Play")
    button(page, "Review so far").tap()
    button(page, "Replace them").tap()
    expect(page.get_by_label("Player", exact=True)).to_have_value("you")
    assert in_address(page, "deal") == "2"
