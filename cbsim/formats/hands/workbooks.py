"""Reading the cells of .xlsx, .ods and .xls workbooks, for `sheets`.

Sheets are read row by row where the format allows. A library that loads a whole sheet as a grid can run out
of memory on a single cell far from the others. That is why calamine, which opens all three formats, is used
only for .xls and for an .xlsx that openpyxl refuses. It also cannot find the merged cells of an .ods.
"""

import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, time
from typing import IO, Any, BinaryIO, NamedTuple
from xml.etree.ElementTree import Element, iterparse

from cbsim.formats.hands.rows import UnsavedFormula
from cbsim.formats.table_writers import COLUMNS_IN_A_SHEET, LONGEST_SHEET_CELL, ROWS_IN_A_SHEET

Cells = dict[int, object]  # a row's cells that are not empty, by column from 0
_Rows = Iterator[tuple[int, Cells]]  # each row with its number, from 1
# The cells that are merged downwards: `merges[first_row][column]` is the last row of one.
_Merges = Mapping[int, Mapping[int, int]]

_TABLE, _OFFICE, _TEXT, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office", "text", "style")
)


class Sheet(NamedTuple):
    name: str
    hidden: bool
    rows: _Rows  # a cell that is merged downwards is in each of its rows


def sheets_in(stream: BinaryIO) -> list[Sheet]:
    """Return a workbook's sheets. A damaged file raises whatever its library does, now or in the rows."""
    if zipfile.is_zipfile(stream):
        archive = zipfile.ZipFile(stream)
        if "content.xml" in archive.namelist():
            return _ods_sheets(archive)
        if "xl/workbook.xml" in archive.namelist() and (sheets := _xlsx_sheets(stream, archive)):
            return sheets
    stream.seek(0)
    return _calamine_sheets(stream)


def _with_merged_cells(rows: _Rows, merges: _Merges) -> _Rows:
    """Copy the value of each merged cell, which a file stores only once, into all the rows that it covers."""
    carried: dict[int, tuple[object, int]] = {}  # by column: the value, and its last row
    for number, cells in rows:
        carried = {column: kept for column, kept in carried.items() if number <= kept[1]}
        carried |= {column: (cells.get(column, ""), last) for column, last in merges.get(number, {}).items()}
        yield number, cells | {column: value for column, (value, _) in carried.items()}


def _xlsx_sheets(stream: BinaryIO, archive: zipfile.ZipFile) -> list[Sheet]:
    """Return the sheets of an .xlsx, or none if openpyxl refuses it, as it does for a nonstandard style."""
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns of styles and extensions it skips
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    except (KeyError, OSError, TypeError, ValueError):
        return []
    return [
        Sheet(sheet.title, sheet.sheet_state != "visible", _xlsx_rows(sheet, archive))
        for sheet in book.worksheets
    ]


def _xlsx_rows(sheet: Any, archive: zipfile.ZipFile) -> _Rows:
    with archive.open(sheet._worksheet_path) as xml:
        merges, formulas = _merges_and_unsaved_formulas(xml)
    sheet.reset_dimensions()  # some programs write a wrong size, which would hide rows
    rows = (
        (number, {column: _xlsx_value(cell) for column, cell in enumerate(row) if cell is not None})
        for number, row in enumerate(sheet.iter_rows(max_row=ROWS_IN_A_SHEET, values_only=True), 1)
        if row
    )
    yield from _with_merged_cells(
        ((number, cells | formulas.get(number, {})) for number, cells in rows), merges
    )


def _xlsx_value(cell: object) -> object:
    from openpyxl.utils.escape import unescape

    return unescape(cell) if isinstance(cell, str) else _without_midnight(cell)


def _without_midnight(cell: object) -> object:
    """Return a date as a date. A workbook stores one as the midnight at which it begins."""
    return cell.date() if isinstance(cell, datetime) and cell.time() == time() else cell


def _merges_and_unsaved_formulas(xml: IO[bytes]) -> tuple[_Merges, dict[int, Cells]]:
    """Find a sheet's merged cells and, by row, its formulas with no value. openpyxl streams neither."""
    from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

    merges: dict[int, dict[int, int]] = defaultdict(dict)
    formulas: dict[int, Cells] = defaultdict(dict)
    for _, element in iterparse(xml):
        if element.tag.endswith("}mergeCell"):
            left, top, _, bottom = range_boundaries(element.attrib["ref"])
            merges[top][left - 1] = bottom
        elif element.tag.endswith("}row"):
            for cell in element.iterfind("{*}c[@r]"):
                formula, value = cell.findtext("{*}f"), cell.findtext("{*}v")
                # A formula that gives empty text is saved as an empty value of the type str.
                if formula is not None and not value and not (value == "" and cell.get("t") == "str"):
                    row, column = coordinate_to_tuple(cell.attrib["r"])
                    formulas[row][column - 1] = UnsavedFormula(f"={formula}")
            element.clear()
    return merges, formulas


def _ods_sheets(archive: zipfile.ZipFile) -> list[Sheet]:
    """Return the sheets of an .ods. We read its XML, since libraries hold a whole sheet in memory."""
    hidden_styles = set()
    sheets: list[Sheet] = []
    for element in _ods_parts(archive):
        if element.tag == f"{_STYLE}style" and element.find(f"*[@{_TABLE}display='false']") is not None:
            hidden_styles.add(element.get(f"{_STYLE}name"))
        elif element.tag == f"{_TABLE}table":
            merges: dict[int, dict[int, int]] = defaultdict(dict)
            rows = _with_merged_cells(_ods_rows(archive, len(sheets), merges), merges)
            hidden = element.get(f"{_TABLE}style-name") in hidden_styles
            sheets.append(Sheet(element.get(f"{_TABLE}name", ""), hidden, rows))
    return sheets


def _ods_parts(archive: zipfile.ZipFile) -> Iterator[Element]:
    """Yield each style, row and sheet as it ends, so a sheet comes after its rows."""
    with archive.open("content.xml") as xml:
        for _, element in iterparse(xml):
            if element.tag in (f"{_STYLE}style", f"{_TABLE}table-row", f"{_TABLE}table"):
                yield element
                element.clear()


def _ods_rows(archive: zipfile.ZipFile, sheet: int, merges: dict[int, dict[int, int]]) -> _Rows:
    """Yield the rows of the sheet with this index, and add its merged cells to `merges` on the way."""
    index, number = 0, 1
    for element in _ods_parts(archive):
        index += element.tag == f"{_TABLE}table"
        if index != sheet or element.tag != f"{_TABLE}table-row":
            continue
        cells: Cells = {}
        column = 0
        for cell in element:
            after = min(column + _count(cell, "columns-repeated"), COLUMNS_IN_A_SHEET)
            if (value := _ods_value(cell)) != "":
                cells |= dict.fromkeys(range(column, after), value)
            if (height := _count(cell, "rows-spanned")) > 1:
                merges[number][column] = number + height - 1
            column = after
        after = min(number + _count(element, "rows-repeated"), ROWS_IN_A_SHEET + 1)
        if cells:
            yield from ((repeat, cells) for repeat in range(number, after))
        number = after


def _count(element: Element, what: str) -> int:
    """Return an attribute such as number-rows-repeated, by which an .ods stores equal rows or cells once."""
    return max(int(element.get(f"{_TABLE}number-{what}", 1)), 1)


def _ods_value(cell: Element) -> object:
    kind, formula = cell.get(f"{_OFFICE}value-type"), cell.get(f"{_TABLE}formula")
    paragraphs = cell.findall(f"{_TEXT}p")
    # A run of spaces is stored as an element with a count.
    for space in (each for paragraph in paragraphs for each in paragraph.iter(f"{_TEXT}s")):
        space.text = " " * min(int(space.get(f"{_TEXT}c", 1)), LONGEST_SHEET_CELL)
    text = "\n".join("".join(paragraph.itertext()) for paragraph in paragraphs)
    if kind in ("float", "percentage", "currency") and not text.startswith("#"):  # # marks an error
        return float(cell.attrib[f"{_OFFICE}value"])
    if kind == "date":
        return _without_midnight(datetime.fromisoformat(cell.attrib[f"{_OFFICE}date-value"]))
    if formula and not (kind or paragraphs):
        return UnsavedFormula(formula.removeprefix("of:"))
    return text or cell.get(f"{_OFFICE}string-value", "")


def _calamine_sheets(stream: BinaryIO) -> list[Sheet]:
    """Return the sheets of an .xls, or of an unusual .xlsx. Each is held whole while it is read."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(stream)
    return [
        Sheet(sheet.name, sheet.visible != SheetVisibleEnum.Visible, _calamine_rows(book, sheet.name))
        for sheet in book.sheets_metadata
    ]


def _calamine_rows(book: Any, name: str) -> _Rows:
    from python_calamine import CellError

    sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    if not sheet.start:
        return
    merges: dict[int, dict[int, int]] = defaultdict(dict)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        merges[top + 1][left] = bottom + 1

    def cells_of(row: Iterable[object]) -> Cells:
        cells = enumerate(row, sheet.start[1])
        return {at: cell.value if isinstance(cell, CellError) else cell for at, cell in cells if cell != ""}

    yield from _with_merged_cells(enumerate(map(cells_of, sheet.iter_rows(preserve_errors=True)), 1), merges)
