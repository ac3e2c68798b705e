"""Hands in workbooks and Parquet files."""

import codecs
import datetime
import io
import random
import zipfile

import pandas as pd
import pytest
import xlsxwriter

from cbsim import InputError
from cbsim.formats.hands.files import read_hand_table
from cbsim.formats.table_writers import table_writer
from cbsim.plumbing.saving import OutputFile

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


def with_part_changed(sound, part, change):
    data = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(sound)) as old, zipfile.ZipFile(data, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == part else old.read(name))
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


@pytest.mark.parametrize(
    ("saved", "cause"), [("#N/A", "the spreadsheet error #N/A"), ("", "a formula with no saved value")]
)
def test_a_formula_without_its_value_spoils_its_row_only_in_a_column_that_is_read(batch, saved, cause):
    def formulas(sheet):
        for cell in "B2", "C3", "A4":
            sheet.write_formula(cell, "=D1", None, saved)
        sheet.write_formula("B5", "=1+1", None, 2)

    _, rows, _ = batch(workbook(formulas, Hands=[["hand", "seat", "note"], [HAND], [HAND], [], [HAND]]))
    assert f"row 2: its seat is {cause}" in rows[0]["error"] and f"its hand is {cause}" in rows[2]["error"]
    assert rows[1]["best"] and rows[1]["note"] == (saved or "'=D1")
    assert rows[3]["best"] and rows[3]["seat"] == "2"


def test_a_spreadsheets_error_in_a_csv_is_no_comment_and_no_blank(batch):
    _, rows, _ = batch(f"hand,game\n#REF!,\n{HAND},#N/A\n")
    assert "its hand is the spreadsheet error #REF!" in rows[0]["error"] and "its game is" in rows[1]["error"]


def test_a_formula_that_gives_empty_text_is_a_blank():
    data = workbook(
        lambda sheet: sheet.write_formula("B2", "=D1", None, "x"), Hands=[["hand", "seat"], [HAND]]
    )
    data = with_part_changed(data, "xl/worksheets/sheet1.xml", lambda xml: xml.replace(b"<v>x<", b"<v><"))
    (row,) = read_hand_table(io.BytesIO(data)).rows
    assert (row.cells["seat"], row.error) == ("", None)


def test_a_workbook_with_a_style_that_breaks_the_standard_is_still_read():
    data = workbook(Hands=[["hand", "seat"], [HAND, 2]])
    odd = with_part_changed(
        data, "xl/styles.xml", lambda xml: xml.replace(b'family val="2"', b'family val="99"')
    )
    assert odd != data and cells_in(odd) == [{"hand": HAND, "seat": 2}]


def test_a_hidden_sheet_is_left_out_with_a_note(batch):
    data = workbook(
        lambda sheet: sheet.hide() if sheet.name == "Old" else None,
        New=[["hand"], [HAND]],
        Old=[["hand"], [HAND]],
    )
    _, rows, err = batch(data)
    assert len(rows) == 1 and "the sheet 'Old' is hidden" in err


def ods(**sheets):
    """Return an OpenDocument workbook. Each sheet is the XML of its rows, and one named Old is hidden."""
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text", "style")
    )
    style = '<style:style style:name="Old"><style:table-properties table:display="false"/></style:style>'
    tables = "".join(
        f'<table:table table:name="{name}" table:style-name="{name}">{rows}</table:table>'
        for name, rows in sheets.items()
    )
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("content.xml", f"<office:document {spaces}>{style}{tables}</office:document>")
    return data.getvalue()


def ods_row(*cells, repeats=1):
    """Each cell is its text, or its text and its attributes."""
    pairs = (cell if isinstance(cell, tuple) else (cell, "") for cell in cells)
    xml = "".join(
        f"<table:table-cell {keys}>{text and f'<text:p>{text}</text:p>'}</table:table-cell>"
        for text, keys in pairs
    )
    return f'<table:table-row table:number-rows-repeated="{repeats}">{xml}</table:table-row>'


def test_an_open_document_workbook_reads_as_an_excel_one_does():
    rows = [
        ods_row("hand", "game", "seat"),
        ods_row(
            HAND,
            ("spades", 'table:number-rows-spanned="2"'),
            ("2.00", 'office:value-type="float" office:value="2"'),
        ),
        ods_row("AH<text:s/>...", "", "", repeats=2),
        ods_row(HAND, "", ("", 'table:formula="of:=1+1"')),
        ods_row(HAND, "", ("4/5", 'office:value-type="date" office:date-value="2026-04-05"')),
        ods_row("", repeats=1_000_000),
        ods_row(("", 'table:number-columns-repeated="1000"'), "stray"),
    ]
    table = read_hand_table(io.BytesIO(ods(Old=rows[0] + rows[1], New="".join(rows))))
    read = list(table.rows)
    assert [list(row.cells.values()) for row in read] == [
        [HAND, "spades", 2],
        ["AH ...", "spades", ""],
        ["AH ...", "", ""],
        [HAND, "", "=1+1"],
        [HAND, "", datetime.date(2026, 4, 5)],
    ]
    assert "no saved value" in read[3].error
    hidden, stray = table.notes.warnings
    assert "'Old' is hidden" in hidden and "row 1000007: 'stray'" in stray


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


def test_a_cell_far_from_the_rest_is_left_out_with_a_note(batch):
    """A sheet of this extent has 17 billion cells, so it could not be held whole."""
    data = workbook(lambda sheet: sheet.write(1_048_575, 16_383, "stray"), Hands=[["hand"], [HAND, "aside"]])
    status, rows, err = batch(data)
    assert (status, rows) == batch(HAND)[:2]
    assert "row 2: 'aside' is under no heading, so it is left out. (2 rows" in err


@pytest.mark.parametrize(("name", "mark"), [("Bo", b""), ("राम", codecs.BOM_UTF8)])
def test_a_csv_file_beyond_ascii_is_marked_for_excel(tmp_path, name, mark):
    with OutputFile(tmp_path / "out.csv").saving() as file, table_writer("csv", file, {"name": str}) as write:
        for each in "Al", name, name:
            write({"name": each})
    assert (tmp_path / "out.csv").read_bytes() == mark + f"name\nAl\n{name}\n{name}\n".encode()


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


@pytest.mark.parametrize("kind", ["csv", "jsonl", "xlsx", "parquet"])
def test_every_format_keeps_a_column_of_whole_numbers(kind):
    file = io.BytesIO()
    with table_writer(kind, file, {"hand": str, "n": int, "mean": float}) as write:
        write({"hand": HAND, "n": 1234567, "mean": 3})
    (cells,) = cells_in(file.getvalue())
    assert (float(cells["n"]), float(cells["mean"])) == (1234567, 3)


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


def damaged(data, choices):
    place = choices.randrange(len(data))
    return data[:place] + choices.randbytes(choices.randint(0, 4)) + data[place + choices.randint(0, 8) :]


def cells_or_none(data):
    try:
        return cells_in(data)
    except InputError:
        return None


def test_a_damaged_workbook_is_refused_unless_its_cells_are_untouched():
    """A zip archive has checksums, so damage to a part that is read cannot go unseen."""
    choices = random.Random(1)
    results = [cells_or_none(damaged(SOUND[0], choices)) for _ in range(60)]
    assert None in results and {str(cells) for cells in results if cells is not None} == {
        str(cells_in(SOUND[0]))
    }


def test_a_damaged_parquet_file_gives_rows_or_a_named_error():
    choices = random.Random(1)
    results = [cells_or_none(damaged(SOUND[1], choices)) for _ in range(150)]
    assert None in results and cells_in(SOUND[1]) in results


@pytest.mark.parametrize("part", ["xl/worksheets/sheet1.xml", "xl/workbook.xml", "xl/sharedStrings.xml"])
def test_a_workbook_with_damaged_xml_gives_rows_or_a_named_error(part):
    choices = random.Random(1)
    files = [with_part_changed(SOUND[0], part, lambda xml: damaged(xml, choices)) for _ in range(30)]
    results = list(map(cells_or_none, files))
    assert None in results and cells_in(SOUND[0]) in results
