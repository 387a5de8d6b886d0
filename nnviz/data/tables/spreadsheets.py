"""Spreadsheets: XLSX, XLS and ODS."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import reduce
from typing import IO, Any

from nnviz.data.tables.headers import declared_sheet
from nnviz.data.tables.sheet import AFTER, BETWEEN, MAX_CELLS, MAX_COLUMNS, Report, Rows, Sheet, check_size
from nnviz.errors import InputError

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
MAX_UNPACKED = 1_500_000_000
LONGEST_WITH_MERGES = 20_000  # rows: finding them takes a second pass, and nobody lays out more by hand
_EXTENT = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,7})"')
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c (?:[^<>]*? )?r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>(?!\s*</)')
_PAST_Z = re.compile(rb' r="[A-Z][A-Z]')


def _texts(values: list[Any]) -> list[str]:
    """A true number gets a further 0 where it would look like text that reads two ways, such as 1.234."""
    return [
        (text[:-2] if (text := repr(value))[-2:] == ".0" else text + "0" if text[-4:-3] == "." else text)
        if type(value) is float
        else str(value).replace(BETWEEN, " ").replace(AFTER, " ")
        for value in values
    ]


def _rows(cells: Iterable[list[Any]], merged: list[tuple[tuple[int, int], tuple[int, int]]], left: int) -> Rows:
    """A cell that is merged down a column, as a class's name often is, counts for each of its rows."""
    starts: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, last) in merged:
        if column == last:
            starts.setdefault(top, []).append((column - left, bottom))
    spans: list[tuple[int, int, str]] = []
    for number, values in enumerate(cells):
        if not spans and values[0] == "" and values.count("") == len(values):
            continue  # there can be a million such rows above a stray value
        row = _texts(values)
        if spans or number in starts:
            spans += [(place, bottom, row[place]) for place, bottom in starts.get(number, ()) if 0 <= place < len(row)]
            spans = [span for span in spans if number <= span[1]]
            for place, _, text in spans:
                row[place] = text
        yield number + 1, row


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)


def _fits(rows: int, columns: int) -> bool:
    return columns <= MAX_COLUMNS and rows * columns <= MAX_CELLS


def _parts(xml: IO[bytes], report: Report) -> Iterator[bytes]:
    """They overlap, so that each tag is whole in one of them."""
    overlap = b""
    while part := xml.read(1_000_000):
        report(0.0)
        yield overlap + part
        overlap = part[-300:]


def _check_values(xml: IO[bytes], report: Report) -> None:
    """Refuses a sheet by the rows and columns that its values span. A cell that only has a format does not count."""
    rows, columns = set[int](), dict[int, bytes]()
    for part in _parts(xml, report):
        if cells := _FILLED_CELL.findall(part):
            letters, digits = map(set, zip(*cells, strict=True))
            rows |= {min(map(int, digits)), max(map(int, digits))}
            columns |= {_column_number(each): each for each in letters}
            try:
                check_size(max(rows) - min(rows) + 1, max(columns) - min(columns) + 1)
            except InputError as error:
                reach = f"column {columns[max(columns)].decode()} and row {max(rows):,}"
                raise InputError(f"Its values reach {reach}. Delete any stray ones there. {error}") from None


def _check_archive(data: bytes, report: Report) -> None:
    """A sheet is unpacked whole, with room for every cell out to its furthest value, so its size is checked first."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
            raise InputError(f"It unpacks to over {MAX_UNPACKED // 10**6:,} MB. Save a part of it.")
        for name in archive.namelist():
            if not (name.startswith("xl/worksheets/") and name.endswith(".xml")):
                continue
            # Looking at every cell is slow, so it is left for a sheet that could be too large.
            if extent := _EXTENT.search(archive.open(name).read(4096)):
                is_small = _fits(int(extent[2]), _column_number(extent[1]))
            else:
                is_small = not any(map(_PAST_Z.search, _parts(archive.open(name), report)))
            if not is_small:
                _check_values(archive.open(name), report)


def spreadsheet_sheets(data: bytes, report: Report) -> dict[str, Sheet]:
    """The visible sheets that hold anything, by name."""
    import python_calamine as calamine

    sheets: dict[str, Sheet] = {}
    try:
        if data.startswith(SIGNATURES[0]):
            _check_archive(data, report)
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in workbook.sheets_metadata:
            if about.typ != calamine.SheetTypeEnum.WorkSheet or about.visible != calamine.SheetVisibleEnum.Visible:
                continue
            report(0.0)
            found = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
            check_size(found.height + sum(map(len, sheets.values())), found.width)
            merged = []
            if found.height <= LONGEST_WITH_MERGES:
                with suppress(calamine.MergedCellsNotSupported):
                    merged = workbook.get_sheet_by_name(about.name, load_merged_cells=True).merged_cell_ranges
            if found.start:
                sheets[about.name] = declared_sheet(
                    _rows(found.iter_rows(), merged, found.start[1]), "", found.total_height, report
                )
    except calamine.PasswordError:
        raise InputError("It is locked with a password. Save a copy without one.") from None
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError):
        raise InputError("It is damaged, or is an archive or document that is not a spreadsheet.") from None
    return sheets
