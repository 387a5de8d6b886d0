"""Which rows of a sheet are the header and the data, and which are titles, units, totals and footnotes."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from nnviz.arrays import Array, Ints
from nnviz.data.tables.numbers import NO_NUMBER, is_number, marks_shown, read_number, read_numbers
from nnviz.data.tables.sheet import Sheet
from nnviz.errors import InputError

MOST_ABOVE = 60  # rows before the data
_TOTAL = re.compile(
    r"(?:.* )?(?:(?:sub|grand )?total[es]?|totaal|totaux|summe|gesamt|insgesamt)(?: .*)?:?", re.IGNORECASE
)
_AVERAGE = re.compile(r"(?:mean|average|avg|median|moyenne|mittelwert|durchschnitt|promedio)[.:]?", re.IGNORECASE)
_SUMMARY = re.compile(
    rf"{_AVERAGE.pattern}|(?:sum[ms]?a?|somme|Σ|media|m(?:in|ax)(?:imum)?|count|variance|range|s\.?[de]\.?m?|σ|"
    r"st(?:d|andard)?\.? ?(?:dev(?:iation)?|err(?:or)?)?|stabw|écart.type)[.:]?",
    re.IGNORECASE,
)
_SIZE = re.compile(r"\[\d+rowsx\d+columns\]")  # pandas prints it below a table
MOST_SUMMARIES = 10


@dataclass(frozen=True, eq=False)
class Layout:
    names: list[str] | None  # if there is a header
    width: int
    rows: Ints  # of data
    broken: int  # rows of data that are left out because their cells do not line up
    notes: list[str]


def listed(numbers: list[int]) -> str:
    """Rows by their numbers in the file."""
    shown = ", ".join(f"{number}" for number in numbers[:5])
    return f"row{'s' * (len(numbers) > 1)} {shown}" + f" and {len(numbers) - 5:,} more" * (len(numbers) > 5)


class _Shape:
    """What the rows of data are like, going by the later ones of those at hand."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.filled = float(np.median(sheet.filled[sheet.filled > 1])) if (sheet.filled > 1).any() else 1.0
        full = [row for row in sheet.head if self.is_full(row)]
        self.sample = sample = full[len(full) // 3 :][:60] if len(full) > 2 else full[1:] or sheet.head
        self.length = Counter(map(len, sample)).most_common(1)[0][0]
        self.numeric = []
        for column in range(self.length):
            cells = [row[column] for row in sample if column < len(row) and row[column] not in NO_NUMBER]
            if cells and sum(read_number(cell) is not None for cell in cells) >= 0.6 * len(cells):
                self.numeric.append(column)

    def is_full(self, row: list[str]) -> bool:
        return len(row) - row.count("") >= max(2, 0.6 * self.filled)

    def tally(self, row: list[str]) -> tuple[int, int]:
        """How many numbers and how many words it has where the data has numbers."""
        cells = [row[column] for column in self.numeric if column < len(row) and row[column] not in NO_NUMBER]
        numbers = sum(read_number(cell) is not None for cell in cells)
        return numbers, len(cells) - numbers

    def is_remark(self, row: list[str]) -> bool:
        numbers, words = self.tally(row)
        captioned = 0 in self.numeric and re.match(r"[^\W\d]+: ", row[0])  # as in "Source: a survey, 2020"
        return (
            bool((words and not numbers) or captioned) or row[0].startswith(("# ", "% ", "//")) or row[0] in ("#", "%")
        )

    def is_heading(self, row: list[str]) -> bool:
        if (
            not self.is_full(row)
            or row[0].endswith(":")
            or len(row) > self.length + 1 + 99 * (self.sheet.separator != " ")
        ):
            return False
        if not self.numeric:  # a heading is not one of its column's values
            columns = [Counter(each[k] for each in self.sheet.head if k < len(each)) for k in range(len(row))]
            return all(counts[cell] == 1 for counts, cell in zip(columns, row, strict=True))
        numbers, words = self.tally(row)
        return (
            words >= max(numbers, 1) + (numbers > 0 and self._has_a_usual_word(row))
            or self._counts_up(row)
            or self._stands_apart(row)
        )

    def _has_a_usual_word(self, row: list[str]) -> bool:
        others = (k for k in range(len(row)) if k not in self.numeric)
        return any(row[k] == each[k] for k in others for each in self.sample if k < len(each) and each is not row)

    def _stands_apart(self, row: list[str]) -> bool:
        """Columns that are headed by wavelengths or doses, beside a word that is none of its column's few classes."""
        if len(row) != self.length or not 1 < len(self.numeric) < len(row):
            return False
        own = {k: found[0] for k in self.numeric if (found := read_number(row[k]))}
        if len({a < b for a, b in pairwise(own.values())}) != 1:  # headings rise or fall
            return False
        others = [each for each in self.sheet.head + self.sheet.tail if each is not row and len(each) == len(row)]
        columns = list(zip(*others[2:], strict=True))
        words = ((row[k], column) for k, column in enumerate(columns) if k not in self.numeric)
        if len(others) < 10 or any(word in column or len(set(column)) > len(column) / 3 for word, column in words):
            return False
        rests = ((value, [n[0] for cell in columns[k] if (n := read_number(cell))]) for k, value in own.items())
        return sum(min(rest) <= value <= max(rest) for value, rest in rests if rest) < len(own) / 2

    def _counts_up(self, row: list[str]) -> bool:
        """Columns that are headed 0, 1, 2 or by years."""

        def rises(cells: list[str]) -> bool:
            whole = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 6]
            long_enough = len(whole) >= 3 or (len(whole) == 2 and whole[0] > 1900)
            return long_enough and len(whole) >= len(self.numeric) - 1 and all(b == a + 1 for a, b in pairwise(whole))

        return (
            rises(row)
            and not any(rises(each) for each in self.sample if each is not row)
            and (
                len(self.numeric) > 4
                or any(not cell.isdecimal() for each in self.sample for k in self.numeric for cell in each[k : k + 1])
                or not all(map(str.isdecimal, row))
            )
        )


def _find_header(shape: _Shape, wanted: bool | None) -> tuple[int | None, int]:
    """Its row, and the first row of data."""
    sheet, above = shape.sheet, shape.sheet.head[:MOST_ABOVE]
    full = [index for index, row in enumerate(above) if shape.is_full(row)] or [0]
    data = [index for index in full if len(above[index]) >= shape.length and not shape.is_remark(above[index])]
    data = [index for index in data if not shape.is_heading(above[index]) and not above[index][0].endswith(":")]
    # One such row can be a line of details above the header, but two together are the data.
    sure = next((first for first, second in pairwise(data) if second == first + 1), data[0] if data else len(above) - 1)
    headings = [index for index in full if index < sure and shape.is_heading(above[index])]
    if wanted is False or not (headings or wanted):
        start = next((index for index in range(len(above)) if _may_be_data(shape, above[index], wanted)), 0)
        return None, start
    if not headings:
        return full[0], full[0] + 1
    # A title stands apart or is narrower. Units come after the names.
    joined = [index for index in headings if sheet.numbers[headings[-1]] - sheet.numbers[index] == headings[-1] - index]
    header = max(
        joined,
        key=lambda index: (
            min(sheet.filled[index] + (not above[index][0]), shape.length),
            not above[index][0].startswith(("#", "%")),
            -index,
        ),
    )
    start = header + 1
    while start < min(header + 4, len(above) - 1) and shape.is_remark(above[start]):
        start += 1
    return header, start


def _may_be_data(shape: _Shape, row: list[str], header: bool | None) -> bool:
    if header is False:
        return shape.is_full(row)
    return (
        len(row) > 1
        and not shape.is_remark(row)
        and not row[0].endswith(":")
        and (shape.is_full(row) or len(row) >= shape.length)
    )


def _names(shape: _Shape, index: int, lengths: Ints) -> list[str]:
    sheet, row = shape.sheet, shape.sheet.head[index]
    names = [" ".join(cell.split()) for cell in row] + [""] * (sheet.cells[index] - len(row)) * bool(sheet.separator)
    if names[0] in ("#", "%", "//") and len(names) == shape.length + 1:
        return names[1:]
    names[0] = names[0].lstrip("#%/ ") or names[0]
    usual = int(np.median(lengths))
    if usual > len(names) and not sheet.separator:
        return names + [""] * (usual - len(names))
    first = [each[0] for each in shape.sample]
    counts_rows = len(set(first)) == len(first) and not any("." in cell for cell in first) and (lengths <= usual).all()
    return ["", *names] if usual == len(names) + 1 and counts_rows else names  # R heads no row names


def _closing_rows(shape: _Shape, first_cells: list[str], start: int) -> int:
    """How many rows at the end are footnotes or summaries."""
    sheet, count = shape.sheet, 0
    for row in reversed(sheet.tail[-min(len(sheet) - start - 1, len(sheet.tail)) :]):
        word = next(cell for cell in row if cell)
        named = _TOTAL.fullmatch(word) or _SUMMARY.fullmatch(word)
        summary = named and sum(word in each for each in sheet.head + sheet.tail) <= 2 and first_cells.count(word) < 2
        if not (
            summary
            or _SIZE.fullmatch("".join(row).replace(" ", ""))
            or shape.is_remark(row)
            or (len(row) == 1 and not is_number(word) and first_cells.count(word) < 2)
        ):
            break
        count += 1
    # Whatever follows an average is more statistics, though by names that are not known here.
    last = first_cells[max(len(sheet) - MOST_SUMMARIES, start + 3) :]
    for place, cell in enumerate(last):
        if _AVERAGE.fullmatch(cell) and all(first_cells.count(each) == 1 and each for each in last[place:]):
            return max(count, len(last) - place)
    return count if len(sheet) - start > 1 else 0


def _adds_up(shape: _Shape, rows: Ints) -> bool:
    """Whether the last row is the sum of the others, though it does not say so."""
    sheet, agreeing = shape.sheet, []
    if len(rows) < 5 or len(sheet) - rows[-1] > len(sheet.tail):
        return False
    last = sheet.tail[rows[-1] - len(sheet)]
    for column in [k for k in shape.numeric if k < len(last) and is_number(last[k])][-3:]:
        pieces = sheet.pieces(column, rows)
        values = read_numbers(pieces, "," if marks_shown(f"{pieces[0]} {pieces[-1]}") == {","} else ".", "").values
        agreeing.append(
            np.count_nonzero(values[:-1]) > 3 and abs(np.nansum(values[:-1]) - values[-1]) < 1e-3 * abs(values[-1])
        )
        if not agreeing[-1]:
            return False
    return bool(agreeing)


def _interruptions(shape: _Shape, first_cells: list[str], header: int | None) -> Array:
    """Marks the header when it is repeated, subtotals, and comments or titles between the rows."""
    sheet, counts = shape.sheet, Counter(first_cells)
    wordy = (
        [cell for cell in counts if cell[:1].isalpha() or cell[:1] in "#%/"]
        if len(counts) < 5000 or 0 in shape.numeric
        else []
    )
    totals = {cell for cell in wordy if _TOTAL.fullmatch(cell)}
    totals = totals if sum(counts[cell] for cell in totals) <= len(sheet) / 5 else set()
    comments = {cell for cell in wordy if cell.startswith(("# ", "% ", "//")) and counts[cell] < len(sheet) / 5}
    marked = (
        np.array([cell in totals or cell in comments for cell in first_cells])
        if totals or comments
        else np.zeros(len(sheet), bool)
    )
    for row in np.flatnonzero((sheet.filled == 1) & (sheet.lengths == 1)).tolist():
        marked[row] |= shape.filled > 2 and counts[first_cells[row]] < 3 and not is_number(first_cells[row])
    if header is not None and counts[(names := sheet.head[header])[0]] > 1:
        marked |= np.array([pair == (names[0], names[1]) for pair in zip(first_cells, sheet.column(1), strict=True)])
    return marked


def layout_of(sheet: Sheet, has_header: bool | None) -> Layout:
    if sheet.lengths.max() < 2:
        raise InputError("It has only one column, but a table needs a label and at least one feature.")
    if len(sheet) < 2:
        raise InputError("It has only one row, so there is nothing to learn from.")
    shape, first_cells = _Shape(sheet), sheet.column(0)
    header, start = _find_header(shape, has_header)
    kept = ~_interruptions(shape, first_cells, header)
    kept[:start] = kept[len(sheet) - _closing_rows(shape, first_cells, start) :] = False
    rows = np.flatnonzero(kept)
    if not len(rows):
        raise InputError("It has no rows of data.")
    if _adds_up(shape, rows):
        kept[rows[-1]], rows = False, rows[:-1]
    left_out = [
        number
        for row, number in zip(np.flatnonzero(~kept).tolist(), sheet.numbers[~kept].tolist(), strict=True)
        if row != header
    ]
    notes = [f"Left out as titles, units, totals or remarks: {listed(left_out)}."] * bool(left_out)
    lengths = sheet.lengths[rows]
    names = None if header is None else _names(shape, header, lengths)
    width = len(names) if names else int(np.quantile(lengths, 0.8, method="lower"))
    return _lined_up(sheet, Layout(names, width, rows, 0, notes))


def _lined_up(sheet: Sheet, layout: Layout) -> Layout:
    """Without the rows whose cells cannot be told to their columns. In a spreadsheet all can."""
    rows, width = layout.rows, layout.width
    if not sheet.separator:
        return layout
    cells, notes = sheet.cells[rows], layout.notes
    broken = (sheet.lengths[rows] > width) | ((cells < width) & (sheet.separator == " "))
    if (short := (cells < min(width, np.median(cells))) & ~broken).any():
        notes = [*notes, f"Cells are missing at the end of {listed(sheet.numbers[rows[short]].tolist())}."]
    if not broken.any():
        return Layout(layout.names, width, rows, 0, notes)
    first = rows[broken][0]
    told = f"Row {sheet.numbers[first]} has {sheet.lengths[first]} cells, but the table has {width} columns"
    if broken.mean() > 0.1:
        hint = (
            "A decimal comma, or text with a comma in it, needs quotes"
            if sheet.separator == ","
            else "Text with the separator in it needs quotes"
        )
        raise InputError(
            f"{told}, and {broken.sum():,} rows in all do not fit. {hint}, and an empty cell its separator."
        )
    notes = [*notes, f"{told}. Skipped for that: {listed(sheet.numbers[rows[broken]].tolist())}."]
    return Layout(layout.names, width, rows[~broken], int(broken.sum()), notes)
