"""What users stored from the page with an earlier release still opens. The samples are never edited."""

import json

import msgspec
import pytest

import cbsim
from cbsim.play.following.address import Address
from cbsim.play.following.analysis import analysis_at
from cbsim.web.screens import analyse, play, practise
from cbsim.web.spelling import for_the_page
from tests.helpers import HAND, STORED

MATCHES = [json.loads(line) for line in (STORED / "page-matches-1.jsonl").read_text().splitlines()]
STORAGE = json.loads((STORED / "page-storage-1.json").read_text())


def first_event(screen, body_type, **body):
    events = []
    screen(msgspec.convert(body, body_type), events.append)
    return for_the_page(events[0], None)


@pytest.mark.parametrize("stored", MATCHES, ids=lambda stored: stored["match"]["game"])
def test_a_match_and_an_address_of_format_1_open_on_the_same_cards(stored):
    frame = first_event(play.play, play.Body, match=stored["match"])["frame"]
    board = first_event(analyse.analyse, analyse.Body, address=stored["address"], advise=False)["board"]
    (sheet,) = frame["sheet"]
    assert sheet["rows"] == stored["sheet"]
    assert frame["table"]["hand"] == board["table"]["hand"] == stored["hand"] and board["my_turn"]
    assert frame["address"] == stored["address"]


def test_an_exercise_of_format_1_is_marked_as_it_was(monkeypatch):
    monkeypatch.setattr("cbsim.play.quiz.QUIZ_PLAYOUTS", 20_000)
    (stored,) = STORAGE["cbsim.quiz.1"]["exercises"]
    before = stored["marking"]
    now = first_event(practise.answer, practise.Answer, address=stored["address"], action=before["chosen"])
    assert (now["chosen"], now["best"]) == (before["chosen"], before["advice"]["best"])
    assert now["cost"] == pytest.approx(before["cost"], abs=0.2)


@pytest.mark.parametrize("field", ["me", "opponents"])
def test_an_address_that_names_strong_1_keeps_its_deal_and_names_the_replacement(field):
    address = Address(hand=HAND, seat="2", moves="3", **{field: "strong-1"})
    assert analysis_at(address).deal.my_turn
    with pytest.raises(cbsim.InputError, match="Use strong in its place") as refusal:
        analyse.checked_analysis(address)
    assert refusal.value.field == field
