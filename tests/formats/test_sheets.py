import contextlib
import datetime
import io
import zipfile

import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from cbsim import InputError
from cbsim.formats.hand_files import read_hand_table
from cbsim.formats.table_writers import table_writer

HAND = "Q9753.A4.KQ7.642"


def workbook(finish=lambda sheet: None, corner=(0, 0), **sheets):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True, "default_date_format": "d/m"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            finish(sheet)
            for number, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    if cell is not None:
                        sheet.write(corner[0] + number, corner[1] + column, cell)
    return data.getvalue()


def cells_in(data):
    return [row.cells for row in read_hand_table(io.BytesIO(data)).rows]


def test_a_workbook_gives_the_answers_of_the_same_table_in_text(batch):
    rows = [
        ["Friday"],
        [],
        ["Name", "Hand", "Seat", "Calls"],
        ["राम", HAND, 3, "3,2"],
        [],
        ["Bo", HAND, 2, 4],
        ["Cy", "AH"],
    ]
    status, answered, _ = batch(workbook(corner=(2, 1), Hands=rows))
    clean = batch(f'Name,Hand,Seat,Calls\nराम,{HAND},3,"3,2"\nBo,{HAND},2,4\n')[1]
    assert (
        status == 2
        and answered[:2] == clean
        and answered[2]["error"].startswith("row 9: the hand has 1 card")
    )


def test_every_sheet_is_read_or_warned_of(batch):
    sheets = {
        "Legend": [["hand", "13 cards"]],
        "Mon": [["hand", "seat"], [HAND, 9]],
        "Empty": [],
        "Notes": [["AS"]],
    }
    _, rows, err = batch(workbook(**sheets, Tue=[["Seat", "Hand"], [1, HAND]]))
    assert [list(row.items())[:3] for row in rows] == [
        [("sheet", day), ("hand", HAND), ("seat", seat)] for day, seat in (("Mon", "9"), ("Tue", "1"))
    ]
    assert rows[0]["error"].startswith("sheet 'Mon', row 2") and rows[1]["best"]
    assert err.count("Warning") == 2 and "'Legend'" in err and "'Notes'" in err


def test_a_sheet_with_no_header_is_a_list_of_hands(batch):
    _, rows, _ = batch(workbook(Hands=[[HAND], ["AH", "KH", "..."], [3, "AK2.K95.J32.AK5"]]))
    assert rows[0]["best"] and rows[1]["best"] and "a number beside its cards" in rows[2]["error"]


def test_a_cell_that_holds_an_error_is_warned_of(batch):
    data = workbook(
        lambda sheet: sheet.write_formula("B2", "=NA()", None, "#N/A"), Hands=[["hand", "game"], [HAND]]
    )
    assert "the cell B2 holds an error" in batch(data)[2]


@pytest.mark.parametrize("corner", [(0, 0), (2, 1)])
def test_a_merged_cell_counts_for_every_row_of_it(corner):
    rows = [["hand", "game"], [HAND, "spades"], [HAND], [HAND]]
    top, left = corner
    data = workbook(
        lambda sheet: sheet.merge_range(top + 1, left + 1, top + 2, left + 1, ""), corner, Hands=rows
    )
    assert [cells["game"] for cells in cells_in(data)] == ["spades", "spades", ""]


def test_a_round_that_has_become_a_date_is_named(batch):
    day = datetime.date(2026, 4, 5)
    _, rows, _ = batch(workbook(Hands=[["hand", "round", "when"], [HAND, day, day], [HAND, "4/5", day]]))
    assert "turned the round into a date" in rows[0]["error"] and (rows[1]["error"], rows[1]["when"]) == (
        "",
        "2026-04-05",
    )


def test_a_cell_far_from_the_rest_is_refused_before_memory_runs_out():
    data = workbook(lambda sheet: sheet.write(1_048_575, 16_383, "stray"), Hands=[["hand"], [HAND]])
    with pytest.raises(InputError, match="Cell limit"):
        cells_in(data)


def written(kind, rows):
    file = io.BytesIO()
    with table_writer(kind, file, dict.fromkeys(rows[0], str)) as write:
        for row in rows:
            write(row)
    return file.getvalue()


def test_text_in_a_workbook_stays_text():
    texts = [
        "=1+1",
        "+cmd",
        "{=A1}",
        "007",
        "http://127.0.0.1/",
        "a\x07b",
        "कलब्रेक ♠",
        "<b>&amp;",
        "<r><t>x</t></r>",
    ]
    data = written("xlsx", [{"hand": text} for text in [*texts, 10**17]])
    assert [cells["hand"].strip() for cells in cells_in(data)] == [*texts, str(10**17)]
    sheet = zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml")
    assert b"<f" not in sheet and b"hyperlink" not in sheet


def test_rows_past_a_sheets_limit_go_on_to_the_next_and_read_back(monkeypatch):
    monkeypatch.setattr("cbsim.formats.table_writers.ROWS_IN_A_SHEET", 3)
    cells = cells_in(written("xlsx", [{"hand": HAND, "n": number} for number in range(5)]))
    assert [(row["sheet"][-1], row["n"]) for row in cells] == [
        ("1", 0),
        ("1", 1),
        ("2", 2),
        ("2", 3),
        ("3", 4),
    ]


def test_parquet_keeps_its_types(batch, tmp_path):
    frame = pd.DataFrame({"hand": [HAND], "calls": [[3, 2]], "when": [pd.Timestamp("2026-04-05")]})
    assert (
        batch(frame.to_parquet())[1][0]["expected_score"]
        == batch(f"hand,calls\n{HAND},3 2")[1][0]["expected_score"]
    )
    assert batch(frame.to_parquet(), "--json")[0] == 0


SOUND = workbook(Hands=[["hand", "seat"], [HAND, 1]]), written("parquet", [{"hand": HAND}])
damage = st.lists(
    st.tuples(st.integers(0, 10_000), st.integers(0, 8), st.binary(max_size=4)), min_size=1, max_size=3
)


def damaged(data, changes):
    for place, length, new in changes:
        data = data[: place % len(data)] + new + data[place % len(data) + length :]
    return data


@settings(max_examples=200)
@given(st.sampled_from(SOUND), damage)
def test_a_damaged_file_gives_rows_or_a_named_error(data, changes):
    with contextlib.suppress(InputError):
        assert all(isinstance(cells, dict) for cells in cells_in(damaged(data, changes)))


@settings(max_examples=200)
@given(st.sampled_from(["xl/worksheets/sheet1.xml", "xl/workbook.xml", "xl/sharedStrings.xml"]), damage)
def test_a_workbook_with_a_damaged_part_gives_rows_or_a_named_error(part, changes):
    data = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(SOUND[0])) as sound, zipfile.ZipFile(data, "w") as archive:
        for name in sound.namelist():
            archive.writestr(name, damaged(sound.read(name), changes) if name == part else sound.read(name))
    with contextlib.suppress(InputError):
        assert all(isinstance(cells, dict) for cells in cells_in(data.getvalue()))
