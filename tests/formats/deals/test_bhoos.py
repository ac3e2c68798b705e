"""The match logs of the Bhoos tournament."""

import json

import pytest

from tests.formats.played import as_bhoos_log, random_record


@pytest.fixture
def keys():
    return json.loads(random_record("callbreak", 2).line())


@pytest.mark.parametrize("dealer", range(4))
def test_a_log_is_read_by_seat_whoever_deals(read_deals, keys, dealer):
    (record,), warnings = read_deals(as_bhoos_log(keys, dealer))
    read = json.loads(record.line())
    assert all(read[key] == keys[key] for key in ("players", "hands", "calls", "played")) and not warnings
    assert str(record.game.rules.house) == "bhoos"


def test_a_log_that_stops_at_a_failed_bot_is_read_that_far(read_deals, keys):
    log = as_bhoos_log(keys, 0)
    log["rounds"][0]["actions"][-1]["cards"][-1] = None
    (record,), _ = read_deals(log)
    assert len(record.played) == 51 and record.scores is None


def test_a_log_whose_last_deal_has_barely_begun_is_read(read_deals, keys):
    log = as_bhoos_log(keys, 0)
    log["rounds"] += [{"dealer": 1, "cards": log["rounds"][0]["cards"]}, {"dealer": 2}]
    records, warnings = read_deals(log)
    assert [each.scores is None for each in records] == [False, True] and "round 3 is left out" in warnings
