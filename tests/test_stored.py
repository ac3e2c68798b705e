"""Files written by earlier versions still open. Add to `stored`, and never rewrite what is there."""

import json
from pathlib import Path

import msgspec
import pytest

from cbsim.formats.deal_files import DealFile
from cbsim.web.address import Address
from cbsim.web.screens import analyse, play

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("path", sorted(STORED.glob("records-1*.jsonl")), ids=lambda path: path.stem)
def test_records_of_format_1(path):
    records = dict(DealFile(path))
    for record, stored in zip(records.values(), map(json.loads, path.read_text().splitlines()), strict=True):
        written = json.loads(record.line())
        assert written.pop("rules").items() >= stored.pop("rules").items()  # it may name rules added since
        assert written == stored


@pytest.mark.parametrize("line", (STORED / "page-matches-1.jsonl").read_text().splitlines(), ids=range(7))
def test_the_pages_matches_and_addresses_of_format_1_open_on_the_same_cards(line):
    stored, told = json.loads(line), []
    play.play(msgspec.convert({"match": stored["match"]}, play.Body), told.append)
    analyse.analyse(analyse.Body(Address(**stored["address"]), advise=False), told.append)
    frame, board = told[0]["frame"], told[1]["board"]
    assert list(map(list, frame["sheet"]["rows"])) == stored["sheet"]
    assert frame["table"]["hand"] == board["table"]["hand"] == stored["hand"] and board["my_turn"]
