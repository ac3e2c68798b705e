"""The limits that stop a reader which is finding no hands or deals."""

import itertools

import pytest

from cbsim import InputError
from cbsim.formats.hands.files import hands_in_text
from cbsim.reading import lines

HAND = "Q9753.A4.KQ7.642"
PBN = f'[Dealer "W"]\n[Deal "N:{HAND} - - -"]\n[Auction "N"] 3 3 3 3\n\n'
TYPED = f"calls: 3 3 3 3\nhand 1: {HAND}\n---\n"


@pytest.fixture
def low_limits(monkeypatch):
    monkeypatch.setattr(lines, "MOST_BLANK_LINES", 5000)
    monkeypatch.setattr(lines, "MOST_IDLE_LINES", 1500)


@pytest.mark.parametrize("blank", ["\n", " \t\n", ",,,\n", ";;\n"])
def test_an_endless_file_of_blank_lines_is_refused_from_its_start(blank):
    counter = itertools.count()
    with pytest.raises(InputError, match="begins with too many blank lines"):
        hands_in_text(blank for _ in counter)
    assert next(counter) == lines.PREVIEW_LINES


@pytest.mark.parametrize(
    ("start", "filler"),
    [
        *itertools.product(
            [f"{HAND}\n", f"hand,seat\n{HAND},1\n", f'{{"hand": "{HAND}"}}\n'], ["\n", ",,\n", "# note\n"]
        ),
        (f"hand,seat\n{HAND},1\n", "hand,seat\n"),
        (f'[{{"hand": "{HAND}"}}\n', ",\n"),
        *((PBN, filler) for filler in ["\n", "% note\n", "{ note }\n", '[Event "Friday"]\n', "[ " * 999]),
    ],
    ids=range(16),
)
def test_a_file_of_hands_that_goes_on_with_nothing_is_stopped(low_limits, monkeypatch, start, filler):
    monkeypatch.setattr(lines, "MOST_IDLE_CHARACTERS", 30_000)
    with pytest.raises(InputError, match=r"blank lines in a row|without a hand or a deal"):
        list(hands_in_text(itertools.chain(start.splitlines(True), itertools.repeat(filler))).rows)


@pytest.mark.parametrize(
    ("start", "filler"),
    [(TYPED, "\n"), (TYPED, "---\n"), (TYPED, "# note\n"), (TYPED, "rules: app\n"), (PBN, "; note\n")],
    ids=range(5),
)
def test_a_file_of_deals_that_goes_on_with_nothing_is_stopped(low_limits, read_deals, start, filler):
    with pytest.raises(InputError, match=r"blank lines in a row|without a hand or a deal"):
        read_deals(start + filler * 6000, "callbreak")


def test_a_file_of_deals_that_are_all_left_out_is_stopped(read_deals, monkeypatch):
    monkeypatch.setattr("cbsim.formats.deals.files.MOST_LEFT_OUT", 3)
    empty = '[Deal ""]\n\n'
    assert len(read_deals((empty * 2 + PBN) * 2)[0]) == 2
    with pytest.raises(InputError, match="3 deals in a row cannot be judged, up to the deal at line 5"):
        read_deals(empty * 9 + PBN)


def test_the_empty_rows_that_a_spreadsheet_exports_are_passed_over(low_limits):
    text = ["hand,seat\n", f"{HAND},1\n", *[",\n"] * 4000, f"{HAND},2\n", *[",\n"] * 4000]
    assert [row.place for row in hands_in_text(text).rows] == ["line 2", "line 4003"]


def test_comments_count_only_since_the_last_deal(low_limits, read_deals):
    assert len(read_deals(("# note\n" * 900 + TYPED) * 3)[0]) == 3
