"""What an answer says, and where on the page it says it."""

import pytest

from cbsim.advice.request import read_request
from cbsim.advice.search.other_tables import with_other_tables
from cbsim.advice.show.documents import advice_document, hint_document, why_document
from cbsim.advice.show.hand_chart import hand_chart
from cbsim.advice.show.options import other_table_columns
from cbsim.advice.show.position import position_document
from cbsim.advice.show.verdict import verdict_of, verdict_on_choice
from cbsim.advice.why.explain import explain
from cbsim.present.page import page_data
from cbsim.rules.actions import bid_of
from cbsim.web.spelling import for_the_page
from tests.helpers import HAND


def evaluated(hand, **keywords):
    return read_request(hand, **keywords).evaluate()


def texts_in(blocks):
    return " ".join(str(value) for block in blocks for key, value in block.items() if key != "options")


def sentences(document):
    """Return the tone of each heading and sentence, by its text."""
    return {block["text"]: block["tone"] for block in page_data(document)}


def test_a_verdict_leads_with_the_decision():
    said = sentences(verdict_of(evaluated(HAND, deals=5000)))
    assert [text[:10] for text in said] == ["Call 4.", "It is made", "The others"]
    assert list(said.values()) == ["good", "plain", "plain"]


def test_a_gamble_for_the_match_is_a_caution():
    said = sentences(verdict_of(evaluated(HAND, calls="2,2,2", scores="12.5,8,7,10", deals=4000)))
    (caution,) = (text for text, tone in said.items() if tone == "caution")
    assert "Call 5." in said and "changes the advice" in caution


def test_a_persons_choice_is_right_or_costed():
    evaluation = evaluated(HAND, deals=5000)
    right, wrong = (page_data(verdict_on_choice(evaluation, bid_of(call)))[0] for call in (4, 8))
    assert right["text"].startswith("Right: 4 is best") and right["tone"] == "good"
    assert wrong["text"].startswith("4 is best. Your call, 8, costs ") and wrong["tone"] == "caution"


def test_a_tie_is_said_to_go_to_the_cheaper_card_only_when_it_does():
    position = {"seat": 1, "calls": "2,3,3,3", "rules": "app", "only": "9S,2S", "deals": 300}
    said = {}
    for seed in range(12):
        evaluation = evaluated("J92.AK4.875.9642", seed=seed, **position)
        said |= {str(evaluation.best): text for text in sentences(verdict_of(evaluation)) if "close" in text}
    assert said["9S"].endswith("9S is narrowly ahead.") and said["2S"].endswith("goes to the cheaper card.")


def test_the_page_gets_each_part_of_the_answer_and_a_draft_has_no_warnings():
    request = read_request(HAND, deals=50)
    evaluation = with_other_tables(request.evaluate(), request.settings)
    final, draft = (
        for_the_page(advice_document(evaluation, is_final=is_final), None) for is_final in (True, False)
    )
    parts = {"position", "verdict", "tables", "options", "distribution", "caveats", "method"}
    assert {block["part"] for block in final} == parts
    assert "fewer than 100 deals" in texts_in(final) and "fewer than 100 deals" not in texts_in(draft)
    (table,) = (block for block in final if block["part"] == "options")
    assert table["headings"][:2] == ["Call", "Loss"] and table["options"][0] == str(evaluation.best)


def test_another_table_names_the_advised_card_unless_it_loses_something_there():
    ending = {"won": "3,6", "unseen": "2.KQ43.AKQJ.A43", "known": ["3:KH QH AC 2S", "2:AD KD 3H 3C"]}
    request = read_request("AH 2C 3D 4D", game="whist", rule="trump=none", seat=1, deals=4000, **ending)
    evaluation = with_other_tables(request.evaluate(), request.settings)
    columns = other_table_columns(evaluation)
    assert columns["Best"] == ["AH", "AH", "2C"] and columns["Loss of AH"][:2] == ["best", "best"]
    assert [table.loss > 0 for table in evaluation.tables] == [False, False, True]


@pytest.mark.parametrize(
    ("scores", "clause"),
    [
        ("10,12,3,3", "The match was lost in every playout"),
        ("30,12,3,3", "The match was won in every playout"),
    ],
)
def test_where_no_card_changes_the_chance_of_winning_losses_are_of_margin(scores, clause):
    ending = {"calls": "4,3,2,2", "won": "1,3,3,2", "unseen": "KJ.T9876543.2.A", "known": "2:KS JS AC 2D"}
    request = read_request("AS QS AD 2C", seat=1, scores=scores, round="5/5", deals=2000, **ending)
    evaluation = request.evaluate()
    blocks = for_the_page(advice_document(evaluation), None)
    (table,) = (block for block in blocks if "options" in block)
    margins = [row.expected_margin for row in evaluation.statistics.values()]
    losses = pytest.approx([margins[0] - margin for margin in margins], abs=0.05)
    assert clause in texts_in(blocks) and table["headings"][1] == "Loss of margin"
    assert table["losses"] == losses and "8.033 ± 0.000" in texts_in([table])
    assert [bar.get_width() for bar in hand_chart(evaluation).axes[0].patches] == losses
    why = texts_in(for_the_page(why_document(explain(evaluation, request.settings)), None))
    assert "points of margin" in why and "too close" not in why


def test_a_chance_that_is_level_but_not_certain_is_stated():
    ending = {"calls": "1,3,2,2", "won": "1,4,3,3", "unseen": "AKQJT9...", "scores": "12,9.8,0,0"}
    evaluation = evaluated("2H 2C", seat=1, round="5/5", deals=200, **ending)
    assert "whichever you choose" in texts_in(for_the_page(verdict_of(evaluation), None))


def test_a_hint_has_the_best_four_options_and_none_of_the_games_own_events():
    evaluation = evaluated(
        "JH JD AS KC 9C", game="euchre", turned="9D", calls="pass,pass,pass,pass", deals=200
    )
    hint, whole = (
        next(block for block in for_the_page(build(evaluation), None) if "options" in block)
        for build in (hint_document, advice_document)
    )
    assert hint["options"] == whole["options"][:4] and len(whole["options"]) > 4
    assert set(whole["headings"]) - set(hint["headings"]) == set(evaluation.game.text.event_headings)


@pytest.mark.parametrize(
    ("hand", "position", "typed", "label"),
    [
        ("JH JD AH KH 9C", {"game": "euchre", "turned": "9H"}, "order-alone", "order it up, alone"),
        ("...", {"game": "spades", "rules": "app", "scores": "us=0,them=200"}, "blind-nil", "blind nil"),
    ],
)
def test_the_page_spells_an_option_as_its_button_does(hand, position, typed, label, no_flips):
    request = read_request(hand, versus=typed, deals=200, **position)
    evaluation = with_other_tables(request.evaluate(), request.settings)
    document = advice_document(evaluation)
    document.extend(why_document(explain(evaluation, request.settings, request.versus)))
    shown = texts_in(for_the_page(document, position["game"])).lower()
    assert label in shown and typed not in shown


def test_an_ending_is_repeated_back_with_the_others_cards_before_our_own():
    auction = {
        "game": "euchre",
        "seat": 4,
        "calls": "pass,pass,pass,order",
        "turned": "9S",
        "discarded": "KD",
    }
    question = read_request(
        "KS KC", won="1,1,0,1", unseen="9H TH QC JC AC 9D", known="2:AC", **auction
    ).question
    blocks = for_the_page(position_document(question), None)
    assert [block["text"] for block in blocks[1:4]] == [
        "Partner has AC",
        "Unseen: ♠- ♥T9 ♦9 ♣AQJ",
        "You discarded KD",
    ]
