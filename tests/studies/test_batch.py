import contextlib
import io
import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cbsim
from cbsim.formats.hands.files import hands_in_text, read_hand_table
from cbsim.formats.table_writers import TABLE_FORMATS
from cbsim.reading.text import LONGEST_LINE
from cbsim.studies.batch.run import BatchRun

FIRST, SECOND = "Q9753.A4.KQ7.642", "♠AKQ2 ♥A54 ♦AK7 ♣642"
CLEAN = f'name,hand,calls\nRené,{FIRST},"3,2"\nb,{SECOND},\n'
QUICK = "--deals", 100, "--me", "basic", "--opponents", "basic"


def answers(rows):
    return [(row["best"], row["expected_score"], row["error"]) for row in rows]


def test_a_row_gets_the_answer_of_advise(batch):
    status, rows, _ = batch(CLEAN)
    advice = cbsim.advise(FIRST, calls=[3, 2], deals=100, me="basic", opponents="basic")
    assert status == 0
    assert list(rows[0]) == [
        "name",
        "hand",
        "calls",
        "best",
        "expected_score",
        "stderr",
        "make",
        "mean_tricks",
        "error",
    ]
    assert (rows[0]["name"], rows[0]["best"]) == ("René", advice.best)
    assert float(rows[0]["expected_score"]) == pytest.approx(advice.options[0].expected_score, abs=1e-5)


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        CLEAN.replace(SECOND, "AKQ2.A54.AK7.642").encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        f"sep=;\nNAME; Hand ;Calls\nRené;{FIRST};3,2\nb;{SECOND}",
        f"hand,seat,calls\n{FIRST},3.00E+00,3 2\n{SECOND}",
        f"name\thand\tcalls\nRené\t{FIRST}\t3 2\nb\t{SECOND}\t\n",
        "My hands, by hand,,\n,,\n" + CLEAN.replace("\n", ",,\n\n,,\n"),
        f'{{"hand": "{FIRST}", "calls": [3, 2]}}\n\n{{"Hand": "{SECOND}", "calls": null}}\n',
        *(
            json.dumps([{"hand": FIRST, "calls": [3, 2]}, {"hand": SECOND}], indent=indent)
            for indent in (None, 1)
        ),
        "\n".join(json.dumps(row, indent=1) for row in ({"hand": FIRST, "calls": "3,2"}, {"hand": SECOND})),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(batch, content):
    assert answers(batch(content)[1]) == answers(batch(CLEAN)[1])


def test_plain_text_and_a_rows_place_does_not_matter(batch):
    rows = batch(f"# mine\n{FIRST}\nAS,KS,QS,2S,AH,5H,4H,AD,KD,7D,6C,4C,2C\n\n" * 20)[1]
    assert answers(rows) == answers(batch(f"{SECOND}\n{FIRST}")[1])[::-1] * 20


def test_a_json_array_of_hands_is_told_from_lines_that_list_cards(batch):
    cards = json.dumps(["AS", "KS", "QS", "2S", "AH", "5H", "4H", "AD", "KD", "7D", "6C", "4C", "2C"])
    clean = answers(batch(f"{SECOND}\n{SECOND}")[1])
    for content in json.dumps([SECOND] * 2), f"{cards}\n{cards}", f"[{cards}, {cards}]":
        assert answers(batch(content)[1]) == clean


def test_a_json_array_may_be_one_line_of_any_length():
    text = json.dumps([{"hand": FIRST, "note": "é" * 100}] * 10_000, ensure_ascii=False)
    rows = list(read_hand_table(io.BytesIO(text.encode())).rows)
    assert len(text) > LONGEST_LINE and len(rows) == 10_000 and rows[-1].place == "item 10000"
    assert all(row.cells == rows[0].cells for row in rows)


def test_pbn_gives_every_shown_hand_its_seat(batch):
    pbn = (
        f'% PBN\n[Board "7"]\n[Dealer "E"]\n[Deal "W:{FIRST} - AKJ2.K5.A32.AKQJ -"]\n\n[Deal '
        f'"N:{FIRST} - - -"]\n[Board "8"]\n'
    )
    status, rows, _ = batch(pbn)
    advice = cbsim.advise(FIRST, seat=2, deals=100, me="basic", opponents="basic")
    assert status == 0 and [row["error"] for row in rows] == [""] * 3
    assert rows[0]["best"] == advice.best and int(rows[1]["best"]) > int(advice.best)
    assert float(rows[0]["expected_score"]) == pytest.approx(advice.options[0].expected_score, abs=1e-5)
    assert [(row["board"], row["direction"], row["seat"]) for row in rows] == [
        ("7", "W", "2"),
        ("7", "E", "4"),
        ("8", "N", ""),
    ]


def test_bad_rows_get_their_line_and_cause_and_the_rest_are_answered(batch):
    status, rows, err = batch(f'hand,seat\nAH,1\n"{FIRST},1\n{FIRST},1,2\n\n{FIRST},9\n{FIRST},2\n')
    causes = [
        "line 2: the hand has 1 card",
        "line 3: a quotation",
        "line 4: it has 3 cells",
        "line 6: a seat is",
    ]
    assert status == 2 and "4 rows could not be answered" in err
    assert all(row["error"].startswith(cause) for row, cause in zip(rows, causes, strict=False))
    assert rows[4]["best"] and not rows[4]["error"]


def test_chosen_calls_are_costed(batch):
    _, rows, err = batch(
        f"hand,chosen\n{FIRST},6\n{FIRST},4.0\n{FIRST},3.00E+00\n{FIRST},\n", "--deals", 2000
    )
    high, right, low = (float(row["loss"]) for row in rows[:3])
    assert high > low > right == 0 and rows[3]["loss"] == ""
    assert (
        f"3 chosen calls cost {high + low:.1f} points" in err
        and "calling too high" in err
        and "spades: 5 or more" in err
    )


def test_copied_text_stays_text_and_no_column_is_lost(batch):
    _, rows, _ = batch(f"hand,=note,best,seat,scores\n{FIRST},=1+1,-3.5,1,-3 2 1 0\n", "--all-options")
    assert (rows[0]["'=note"], rows[0]["input_best"], rows[0]["scores"]) == ("'=1+1", "-3.5", "'-3 2 1 0")
    assert sorted(row["option"] for row in rows) == list("12345678")


def test_every_format_holds_the_same_table(batch, tmp_path):
    for name in ("csv", "jsonl", "parquet"):
        assert batch(CLEAN, "--out", tmp_path / f"out.{name}")[0] == 0
    table = cbsim.batch(tmp_path / "in", deals=100, me="basic", opponents="basic")
    lines = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    for written in (
        pd.read_csv(tmp_path / "out.csv"),
        pd.DataFrame(lines),
        pd.read_parquet(tmp_path / "out.parquet"),
    ):
        assert list(written.columns) == list(table.columns)
        assert written.expected_score.tolist() == pytest.approx(table.expected_score.tolist(), abs=1e-5)
    assert "already exists" in batch(CLEAN, "--out", tmp_path / "out.csv")[2]


def test_a_dataframe_may_be_the_input():
    table = cbsim.batch(pd.DataFrame({"hand": [FIRST, FIRST], "seat": [1, None]}, index=[7, 9]), deals=100)
    assert table.error.isna().all() and table.expected_score.nunique() == 2 and list(table.index) == [7, 9]


def test_a_pandas_index_survives():
    frame = pd.DataFrame({"hand": [FIRST, "5432.432.432.432", SECOND]}).sort_values("hand")
    settings = {"deals": 100, "me": "basic", "opponents": "basic"}
    frame["best"] = cbsim.batch(frame["hand"], **settings)["best"]
    assert list(frame.index) == [1, 0, 2] and frame["best"].nunique() == 3
    assert list(frame["best"]) == [cbsim.advise(hand, **settings).best for hand in frame["hand"]]
    options = cbsim.batch(frame[["hand"]], all_options=True, **settings)
    assert list(options.index) == [1] * 8 + [0] * 8 + [2] * 8
    assert list(cbsim.batch([FIRST], all_options=True, **settings).index) == [0] * 8


def test_python_rows_are_never_dropped_or_misread():
    assert cbsim.batch([{"hand": FIRST, "seat": 9}], deals=1).error[0].startswith("line 1: a seat is")
    with pytest.raises(cbsim.InputError, match="two columns are named 'seat'"):
        cbsim.batch(pd.DataFrame([[FIRST, 1, 2]], columns=["hand", "seat", "Seat"]))
    with pytest.raises(cbsim.InputError, match="DataFrame"):
        cbsim.batch({"hand": [FIRST]})


@pytest.mark.parametrize("kind", TABLE_FORMATS)
def test_what_it_writes_it_reads_back(batch, tmp_path, kind):
    rows = [
        {"hand": FIRST, "name": "राम", "seat": 1, "scores": "-3 2 1 0", "known": {"3": "AS"}},
        {"hand": SECOND.split(), "name": "=1+1", "calls": [3, 2], "rules": {"beat": "never"}},
    ]
    assert batch(json.dumps(rows), "--out", tmp_path / f"out.{kind}")[0] == 0
    status, again, err = batch((tmp_path / f"out.{kind}").read_bytes())
    assert status == 0 and "Warning" not in err
    assert answers(again) == answers(batch(json.dumps(rows))[1])
    assert [row["name"] for row in again] == ["राम", "'=1+1"]


def test_a_csv_with_accents_opens_in_excel_and_reads_back(batch, tmp_path):
    plain = batch(CLEAN)[1]
    batch(CLEAN, "--out", tmp_path / "out.csv")
    saved = (tmp_path / "out.csv").read_bytes()
    assert saved.startswith(b"\xef\xbb\xbfname,hand") and next(iter(plain[0])) == "name"
    assert batch(saved)[1][0]["name"] == "René"


def test_it_answers_before_it_has_read_the_whole_input():
    lines = iter([FIRST] * 100_000)
    assert next(BatchRun(hands_in_text(lines), False, 2, None, deals=100).rows())[0]["best"]
    assert len(list(lines)) > 98_000


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("cards,seat\nfoo,1\n", "no column named hand"),
        ("hand,Hand\n", "two columns"),
        ("[]", "the array is empty"),
        ('[{"hand": "AH ..."}, {"hand": ', "cut short"),
        ('{"hand": {"0": "AH ..."}}', 'orient="records"'),
        ('{"format": 1, "hands": [], "played": ""}', "run cbsim review"),
        (b"PK\x03\x04", "a zip archive"),
        (b"PK\x03\x04 xl/workbook.xml", "this workbook cannot be read"),
        (b"PK\x03\x04 Index/Document.iwa", "Apple Numbers"),
        (b"\x1f\x8b\x08", "a gzip archive"),
        (b"PAR1", "this Parquet table cannot be read"),
        ("pn|a,b,c,d|st||md|3SAKQH2|", "a bridge record in LIN"),
        ('[Event "Open"]\n[White "Bo"]\n1. e4', "a chess game in PGN"),
        ("{\\rtf1\\ansi AH 4H", "a rich text document"),
        ("<!DOCTYPE html>", "HTML"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(batch, content, cause):
    status, rows, err = batch(content)
    assert (status, rows) == (2, []) and cause in err


PIECES = [
    b"hand",
    b",",
    b";",
    b'"',
    b"\n",
    b"\r",
    b"\0",
    b"\xff\xfe",
    b"{",
    b'{"hand": [1]}',
    b'[Deal "N:',
    b'"]',
    b"AH ...",
    b"seat",
    b"#",
    b"[",
    b"]",
    b"}",
    b'[Auction "E"] 3 ',
    b'[Dealer "#"]',
    b"N:AKQ2.543.876.T92 - - -",
    b"PK\x03\x04xl/",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=12))
def test_any_file_gives_rows_or_a_named_error(pieces):
    with contextlib.suppress(cbsim.InputError):
        source = read_hand_table(io.BytesIO(b"".join(pieces)))
        assert all(
            row.get("best") or row["error"] for (row,) in BatchRun(source, False, 1, None, deals=1).rows()
        )


def test_warnings_are_passed_on_and_calls_overrule_the_default_seat(batch):
    status, _, err = batch(f"hand,calls,round\n{FIRST},8 8 8,1\n{FIRST},8 8 7,2\n", "--seat", 1)
    assert status == 0 and "line 2: calls of 8, 8 and 8 are unlikely" in err and "2 rows are like this" in err
