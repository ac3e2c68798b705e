"""Deal records that released versions wrote still open, whole."""

import json

import pytest

from cbsim.formats.deals.files import DealFile
from tests.helpers import STORED


@pytest.mark.parametrize("path", sorted(STORED.glob("records-1*.jsonl")), ids=lambda path: path.stem)
def test_records_of_format_1(path):
    records = dict(DealFile(path))
    for record, stored in zip(records.values(), map(json.loads, path.read_text().splitlines()), strict=True):
        written = json.loads(record.line())
        assert written.pop("rules").items() >= stored.pop("rules").items()  # it may name rules added since
        assert written == stored
