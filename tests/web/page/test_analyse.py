"""Analyse, on a small phone."""

import re
from urllib.parse import urlencode

from playwright.sync_api import expect

import cbsim
from cbsim.advice.search.settings import Settings
from cbsim.games.registry import load_game
from cbsim.play.following.address import address_of
from tests.helpers import HAND
from tests.players.tables import BOLD_TABLE, deal_at_table
from tests.web.page.tapping import (
    FEW_DEALS,
    MARKUP,
    button,
    card,
    heading,
    held_back,
    in_address,
    settle,
    type_in,
    visit,
)

EUCHRE_MOVES = "TC pass pass pass order JC KC AC JS 9D JD AD TC KH TH QH JH AH TD QD 9H KS KD AS 9C"


def open_settings(page):
    page.get_by_text("Table, scores and rules").tap()


def totals(page, legend="Scores so far"):
    return page.get_by_role("group", name=legend).get_by_role("textbox")


def values(fields):
    return [field.input_value() for field in fields.all()]


def test_a_hand_and_its_call_need_only_the_keyboard_and_get_the_advice_of_the_command_line(page):
    page.goto("/")
    settle(page)
    while page.evaluate("document.activeElement.dataset.card") != "AS":
        page.keyboard.press("Tab")
    for key in ["ArrowRight", "ArrowRight", "ArrowRight", "Enter"] * 13:
        page.keyboard.press(key)
    expect(heading(page, "Your call")).to_be_visible()
    settle(page)
    advice = cbsim.advise(in_address(page, "hand"), seat=1, deals=FEW_DEALS)
    expect(heading(page, f"Call {advice.best}.")).to_be_visible()
    ranked = page.get_by_role("region", name="The options").get_by_role("rowheader")
    assert ranked.all_inner_texts() == [each.option for each in advice.options[:5]]
    expect(page.locator("[data-part=why] li").first).to_be_visible()
    for key in "ArrowRight", "ArrowRight", "Enter":
        page.keyboard.press(key)
    expect(heading(page, "Seat 2's call")).to_be_visible()
    assert in_address(page, "moves") == "3"


def test_moves_outlast_reload_and_back_and_a_double_tap_is_one_move_but_two_undos(page):
    page.goto(f"/?hand={HAND}&seat=4&moves=3 2 3 4 5H")
    card(page, "9H").tap()
    page.reload()
    button(page, "Undo").tap()
    expect(heading(page, "Seat 2's card")).to_be_visible()
    page.go_back()
    expect(heading(page, "Seat 3's card")).to_be_visible()
    double_click = """async (button) => {
        window.isHurried = true;
        button.scrollIntoView({ block: "center" });
        const { x, y } = button.getBoundingClientRect();
        const at = { bubbles: true, clientX: x + 9, clientY: y + 9 };
        const [first, second] = [1, 2].map((detail) => new MouseEvent("click", { ...at, detail }));
        button.dispatchEvent(first);
        do await new Promise(requestAnimationFrame); while (document.querySelector("[data-busy]"));
        button.dispatchEvent(second);
    }"""
    for moves in "3 2 3 4", "3 2":
        button(page, "Undo").evaluate(double_click)
        assert in_address(page, "moves") == moves
    page.goto(f"/?hand={HAND}&seat=4&moves=3")
    button(page, "2").evaluate(double_click)
    assert in_address(page, "moves") == "3 2"


def test_quick_taps_on_a_slow_link_are_all_kept_in_order(page):
    page.goto(f"/?hand={HAND}&seat=3&moves=3 2 3 4")
    expect(heading(page, "Seat 1's lead")).to_be_visible()
    page.evaluate("window.isHurried = true")
    with held_back(page, "analyse"):
        for name in "5H", "6H", "AH", "2H":  # the third is from the hand
            card(page, name).tap()
            expect(card(page, name)).to_have_count(0)
        expect(page.locator(".pad h2")).to_have_text("Sending 4 moves…")
    expect(heading(page, "Your lead")).to_be_visible()
    assert in_address(page, "moves") == "3 2 3 4 5H 6H AH 2H"


def test_no_tap_goes_to_the_wrong_seat_after_a_queued_one_is_refused(page):
    page.goto(f"/?hand={HAND}&seat=4&moves=3 2 3 4")
    expect(heading(page, "Seat 1's lead")).to_be_visible()
    with held_back(page, "analyse"):
        for name in "5H", "AH", "KH":
            card(page, name).tap()
    expect(page.get_by_role("alert")).to_contain_text("AH KH were not taken")
    expect(page.locator("button.card")).to_have_count(0)
    button(page, "Go on from here").tap()
    expect(heading(page, "Seat 2's card")).to_be_visible()


def test_no_tap_overtakes_a_typed_line(page):
    page.goto(f"/?hand={HAND}&seat=4&moves=3 2 3 4")
    field = page.get_by_label("Or type the moves")
    expect(field).to_be_visible()
    with held_back(page, "analyse"):
        type_in(field, "5h")
        expect(page.locator("button.card")).to_have_count(0)
        field.press_sequentially(" 9")
    expect(heading(page, "Seat 2's card")).to_be_visible()
    expect(field).to_have_value("9")


def test_a_compile_is_announced_and_taps_made_while_the_server_is_away_are_kept(page):
    page.goto(f"/?game=spades&hand={HAND}&seat=4&moves=3&opponents=strong")
    expect(heading(page, "Partner's bid")).to_be_visible()
    # The next answer says that it is compiling, and stays open until the test cuts it off.
    page.evaluate("""() => {
        const send = fetch;
        const start = (stream) => {
            stream.enqueue(new TextEncoder().encode('{"compiling": true}\\n'));
            window.cutOff = () => stream.close();
        };
        fetch = async () => (fetch = send) && new Response(new ReadableStream({ start }));
    }""")
    page.route("**/page/analyse", lambda request: request.abort())
    button(page, "2").tap()
    expect(page.get_by_role("status")).to_contain_text("Compiling")
    page.evaluate("cutOff()")
    expect(page.get_by_role("alert")).to_contain_text("Cannot reach cbsim")
    button(page, "3").tap()
    assert in_address(page, "moves") == "3 2 3"
    page.unroute("**/page/analyse")
    expect(heading(page, "Your bid")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_link_that_names_the_removed_strong_1_opens_with_strong_and_says_so(page):
    page.goto(f"/?hand={HAND}&me=strong-1&opponents=Strong-1,strong,strong-1")
    expect(page.get_by_text("strong replaces it")).to_be_visible()
    expect(page.get_by_role("region", name="Advice")).to_contain_text("policy strong;")


def test_an_option_is_compared_with_the_best_when_it_is_tapped(page):
    page.goto(f"/?hand={HAND}&opponents=strong")
    button(page, "Show all 8").tap()
    page.get_by_role("button", name="Compare 8 with").tap()
    expect(page.locator("[data-part=reasons]")).to_contain_text("8 is made")
    assert in_address(page, "versus") == "8"


def test_a_new_question_cancels_the_old_and_an_unfinished_entry_outlasts_the_answer(page):
    page.goto("/?seat=1")
    open_settings(page)
    with held_back(page, "analyse"):
        with page.expect_request("**/page/analyse"):
            page.get_by_label("Your seat").select_option("2")
        with page.expect_event("requestfailed", lambda sent: sent.post_data_json["address"]["seat"] == "2"):
            page.get_by_label("Your seat").select_option("3")
        totals(page).first.press_sequentially("12")
    settle(page)
    expect(totals(page).first).to_have_value("12")
    expect(page.get_by_text("Cannot reach")).to_have_count(0)


def test_a_refused_rule_is_one_error_beside_its_field_in_the_forms_words(page, asked):
    page.goto("/?hand=Q9753.A4.KQ7.642&rules=standard+max-call=14")
    settle(page)
    field = page.get_by_label("The highest call")
    expect(page.get_by_role("alert")).to_have_text("“The highest call” must be from 1 to 13, not 14.")
    expect(page.locator(".field:has(+ [role=alert]) input")).to_have_value("14")
    expect(field).to_be_in_viewport()
    assert sorted(asked) == ["analyse", "game", "games"]
    type_in(field, "13")
    expect(button(page, "13")).to_be_visible()


def test_any_bad_key_of_an_address_is_named_as_text_and_can_be_put_right(page):
    page.goto(f"/?hand={HAND}&moves=3&rules={MARKUP.split()[0]}>&round=9/5&direction=left")
    expect(page.get_by_role("alert")).to_contain_text("<img>")
    expect(page.locator("main img")).to_have_count(0)
    button(page, "Use the usual rules").tap()
    expect(page.locator(".field:has(+ [role=alert]) input")).to_have_value("9/5")
    expect(page.get_by_role("toolbar")).to_have_count(0)
    type_in(page.get_by_label("Round"), "")
    expect(heading(page, "Seat 2's call")).to_be_visible()


def test_scores_by_seat_are_shown_and_a_negative_one_can_be_typed_on_a_phone(page):
    page.goto("/?seat=dealer&scores=4,0,2,3")
    open_settings(page)
    expect(totals(page).first).to_have_value("3")
    assert values(totals(page)) == ["3", "4", "", "2"]
    # The keypads that phones show for a number may lack a minus sign. The whole keyboard has one.
    assert (
        totals(page).evaluate_all("all => all.map(each => [each.type, each.inputMode])") == [["text"] * 2] * 4
    )
    totals(page).nth(2).tap()
    page.keyboard.type("−2,1\n")
    settle(page)
    assert in_address(page, "scores") == "me=3,next=4,across=-2.1,prev=2"
    expect(page.get_by_role("alert")).to_have_count(0)


def test_house_rules_change_the_form_and_any_value_can_be_typed(page):
    page.goto("/?game=hearts&direction=across")
    open_settings(page)
    page.get_by_text("House rules").tap()
    page.get_by_label("Where the cards go, deal by deal").select_option("another")
    type_in(page.get_by_label("A list of left"), "right, none")
    expect(page.get_by_label("Passing").locator("option")).to_have_text(["Right", "None"])
    page.get_by_label("The jack of diamonds").select_option("on")
    page.get_by_label("The other players").select_option("strong")
    settle(page)
    assert [in_address(page, key) for key in ("rules", "direction", "opponents")] == [
        "standard jack=on passes=right,none",
        "",
        "strong",
    ]


def test_editing_keeps_each_x_and_the_moves_but_a_cleared_hand_starts_a_fresh_deal(page):
    page.goto("/?game=Call+Break&hand=Qxxxx.Ax.KQx.xxx&seat=4&moves=3")
    button(page, "Edit the hand").tap()
    card(page, "AH").tap()
    card(page, "KH").tap()
    card(page, "9S").tap()  # which one of the x's stands for
    button(page, "Done").tap()
    expect(heading(page, "Seat 2's call")).to_be_visible()
    assert sorted(in_address(page, "hand").split()) == sorted(
        ["QS", "9S", "xS", "xS", "xS", "KH", "xH", "KD", "QD", "xD", "xC", "xC", "xC"]
    )
    page.get_by_label("Or type the moves").fill("left over")
    button(page, "Edit the hand").tap()
    button(page, "Clear").tap()
    type_in(page.get_by_label("Or paste a hand"), HAND)
    expect(heading(page, "Seat 1's call")).to_be_visible()
    expect(page.get_by_label("Or type the moves")).to_have_value("")


def test_typed_text_outlasts_a_visit_to_another_screen_but_not_a_new_hand(page):
    page.goto(f"/?hand={HAND}&seat=4&moves=3")
    type_in(page.get_by_label("Or type the moves"), "99")
    expect(page.get_by_role("alert")).to_contain_text("99")
    visit(page, "Play")
    visit(page, "Analyse")
    expect(page.get_by_label("Or type the moves")).to_have_value("99")
    button(page, "New hand").tap()
    button(page, "Deal me one").tap()
    expect(page.get_by_label("Or type the moves")).to_have_value("")


def test_a_round_of_oh_hell_says_how_many_cards_it_has_and_deals_that_many(page):
    page.goto("/?game=ohhell&round=2/23&seat=4")
    expect(heading(page, "Tap your 11 cards")).to_be_visible()
    button(page, "Deal me one").tap()
    expect(heading(page, "Which card is turned up?")).to_be_visible()
    expect(page.locator(".hand .card")).to_have_count(11)
    expect(page.get_by_label("Or type the moves")).to_have_attribute(
        "placeholder", re.compile(r"Such as .[SHDC]$")
    )


def test_nothing_moves_while_a_hand_is_tapped_in_and_a_round_is_asked_for_only_afterwards(page):
    page.goto("/?game=ohhell&scores=74,74,74,74")
    settle(page)
    top = "card => card.getBoundingClientRect().top + scrollY"
    place = card(page, "2C").evaluate(top)
    for name in "AS", "KS":
        card(page, name).tap()
        assert card(page, "2C").evaluate(top) == place
        settle(page)
        assert card(page, "2C").evaluate(top) == place
    button(page, "Done").tap()
    expect(page.get_by_role("alert")).to_contain_text("round 11 or round 13. Say which")
    type_in(page.get_by_label("Round"), "13")
    expect(page.get_by_text("Round 13 of 23.")).to_be_visible()


def test_the_end_of_a_match_offers_a_new_one(page):
    page.goto(f"/?game=euchre&hand=TH KD TD 9D JC&scores=us=3,them=9&moves={EUCHRE_MOVES}")
    expect(heading(page, "Your side loses.")).to_be_visible()
    button(page, "New match").tap()
    expect(heading(page, "Tap your cards")).to_be_visible()
    assert [in_address(page, key) for key in ("game", "seat", "scores")] == ["euchre", "4", ""]


def test_a_blind_nil_is_weighed_with_no_card_tapped_and_the_hand_is_added_afterwards(page):
    page.goto("/?game=spades&rules=app&scores=us=100,them=200&opponents=strong")
    button(page, "Bid blind").tap()
    expect(page.get_by_role("region", name="Advice")).to_contain_text("Look at the cards")
    page.get_by_role("toolbar").get_by_role("button", name="Blind nil").tap()
    button(page, "Edit the hand").tap()
    type_in(page.get_by_label("Or paste a hand"), HAND)
    expect(heading(page, "Seat 2's bid")).to_be_visible()
    assert in_address(page, "moves") == "blind-nil"


def test_an_error_that_quotes_a_long_word_fits_a_phone(page):
    page.goto(f"/?hand={HAND}&seat={'W' * 80}")
    expect(page.get_by_text("A seat is 1, 2, 3, 4 or dealer")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_what_is_learnt_goes_with_the_address_to_the_next_deal_and_its_review_until_it_is_forgotten(page):
    def open_deal(me, **keys):
        deal = address_of(deal_at_table(load_game(), BOLD_TABLE, me, 0), me, Settings())
        page.goto("/?" + urlencode({"hand": deal.hand, "seat": deal.seat, "moves": deal.moves} | keys))

    open_deal(0)
    button(page, "Next deal").tap()
    line = page.get_by_text("Learnt from 1 deal:")
    expect(line).to_contain_text("seat 3 calls cautiously")
    learnt = in_address(page, "learnt")
    type_in(page.get_by_label("Or paste a hand"), HAND)
    expect(page.get_by_text("strong against mixed as learnt")).to_be_visible()
    button(page, "Forget what was learnt").tap()
    expect(page.get_by_text("strong against mixed;")).to_be_visible()
    assert line.count() == 0 and "learnt" not in page.url

    open_deal(3, learnt=learnt[:-9])
    expect(page.get_by_text("has been cut short or changed")).to_have_text(
        "What was learnt of a player has been cut short or changed, so it cannot be used."
    )
    button(page, "Forget what was learnt").tap()
    expect(button(page, "Next deal")).to_be_visible()

    open_deal(3, learnt=learnt)
    button(page, "Review this deal").tap()
    expect(page.locator("option", has_text="mixed as learnt")).to_have_count(3)


def test_the_chairs_go_round_in_the_games_direction_and_each_player_has_one_name(page):
    for game, right in ("callbreak", "Seat 3"), ("spades", "Seat 1"):
        page.goto(f"/?game={game}&hand={HAND}&seat=2&opponents=good,good,casual")
        expect(page.locator(".player[data-chair=right] b")).to_have_text(right)
        open_settings(page)
        for name in page.locator(".player:not([data-chair=bottom]) b").all_inner_texts():
            expect(page.get_by_role("combobox", name=name)).to_be_visible()
    expect(page.locator(".player[data-chair=top] b")).to_have_text("Partner")


def test_the_idea_is_under_the_advice_and_the_cards_still_out_are_a_tap_away(page):
    page.goto("/?game=spades&rules=nil&hand=A85.K73.QJ62.A94&seat=3&moves=nil+3+3+4+8H+4H")
    expect(page.locator("[data-part=why]")).to_contain_text("Cover partner's nil.")
    page.get_by_text("Cards still out").tap()
    expect(page.locator(".cards-out dd").nth(1)).to_have_text("A Q J 10 9 6 5 2")
    settle(page)
