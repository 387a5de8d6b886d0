"""Which rows of a sheet are the header and the data, and which are titles, units, totals and footnotes."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

import numpy as np

from nnviz.arrays import Array, Ints
from nnviz.data.tables.numbers import NO_NUMBER, bound_sign, is_number, marks_shown, read_number, read_numbers
from nnviz.data.tables.sheet import HEAD, TAIL, Sheet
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
    """The place of the data in a sheet: the names in its header, and which of its rows are data."""

    names: list[str] | None  # if there is a header
    width: int
    rows: Ints  # of data
    broken: int  # rows of data that are left out because their cells do not line up
    notes: list[str]
    problem: str = ""  # why it cannot be used, though it can be shown


def listed(numbers: list[int]) -> str:
    """Rows by their numbers in the file."""
    shown = ", ".join(f"{number}" for number in numbers[:5])
    return f"row{'s' * (len(numbers) > 1)} {shown}" + f" and {len(numbers) - 5:,} more" * (len(numbers) > 5)


def sheet_part(sheet: Sheet, rows: Ints) -> Sheet:
    """These rows as a sheet of their own, so that what surrounds them has no say in any guess."""
    return replace(
        sheet,
        columns=[sheet.pieces(index, rows) for index in range(len(sheet.columns))],
        ends=[end for end in np.unique(np.searchsorted(rows, sheet.ends)).tolist() if end],
        numbers=sheet.numbers[rows],
        cells=sheet.cells[rows],
        lengths=sheet.lengths[rows],
        filled=sheet.filled[rows],
        head=sheet.rows(rows[:HEAD]),
        tail=sheet.rows(rows[-TAIL:]),
    )


class _Shape:
    """What the rows of data are like, going by the later ones of those at hand."""

    def __init__(self, sheet: Sheet, gaps: frozenset[str]) -> None:
        self.sheet, self.gaps = sheet, gaps
        self.filled = float(np.median(sheet.filled[sheet.filled > 1])) if (sheet.filled > 1).any() else 1.0
        full = [row for row in sheet.head if self.is_full(row)]
        self.sample = sample = full[len(full) // 3 :][:60] if len(full) > 2 else full[1:] or sheet.head
        self.length = Counter(map(len, sample)).most_common(1)[0][0]
        self.numeric = []
        for column in range(self.length):
            cells = [row[column] for row in sample if column < len(row) and self._tells(row[column])]
            if cells and sum(read_number(cell) is not None for cell in cells) >= 0.6 * len(cells):
                self.numeric.append(column)

    def _tells(self, cell: str) -> bool:
        """A gap is neither a number nor a word, and a bound such as 65+ may be data or a heading."""
        return cell not in self.gaps and not bound_sign(cell)

    def is_full(self, row: list[str]) -> bool:
        return len(row) - row.count("") >= max(2, 0.6 * self.filled)

    def tally(self, row: list[str]) -> tuple[int, int]:
        """How many numbers and how many words it has where the data has numbers."""
        cells = [row[column] for column in self.numeric if column < len(row) and self._tells(row[column])]
        numbers = sum(read_number(cell) is not None for cell in cells)
        return numbers, len(cells) - numbers

    def _has_usual_categories(self, row: list[str]) -> bool:
        """Then it is data, though a stray word stands in place of its only number."""
        worded = [k for k in range(self.length) if k not in self.numeric]
        full = [each for each in self.sample if len(each) == len(row) == self.length]
        return bool(worded and full) and all(row[k] and sum(each[k] == row[k] for each in full) > 2 for k in worded)

    def is_remark(self, row: list[str]) -> bool:
        numbers, words = self.tally(row)
        captioned = 0 in self.numeric and re.match(r"[^\W\d]+: ", row[0])  # as in "Source: a survey, 2020"
        is_wordy = words and not numbers and not (words == 1 and self._has_usual_categories(row))
        return bool(is_wordy or captioned) or row[0].startswith(("# ", "% ", "//")) or row[0] in ("#", "%")

    def is_heading(self, row: list[str]) -> bool:
        longest = self.length + (1 if self.sheet.separator == " " else 100)
        if not self.is_full(row) or row[0].endswith(":") or len(row) > longest:
            return False
        if not self.numeric:  # a heading is not one of its column's values
            others = [each for each in self.sheet.head if each is not row]
            return not any(cell == own for each in others for cell, own in zip(each, row, strict=False))
        numbers, words = self.tally(row)
        needed = max(numbers, 1) + (numbers > 0 and self._has_a_usual_word(row))
        return words >= needed or self._counts_up(row) or self._stands_apart(row)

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

        if not rises(row) or any(rises(each) for each in self.sample if each is not row):
            return False
        cells = (cell for each in self.sample for k in self.numeric for cell in each[k : k + 1])
        return len(self.numeric) > 4 or not all(map(str.isdecimal, cells)) or not all(map(str.isdecimal, row))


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
    header = _best_heading(shape, {index: above[index] for index in headings}, sheet.numbers)
    start = header + 1
    while start < min(header + 4, len(above) - 1) and shape.is_remark(above[start]):
        start += 1
    return header, start


def _best_heading(shape: _Shape, headings: dict[int, list[str]], numbers: Ints) -> int:
    """Of these rows, by their indices. A title stands apart or is narrower, and units come after the names."""

    def merit(index: int) -> tuple[int, bool, int]:
        row = headings[index]
        return min(len(row) - row[1:].count(""), shape.length), not row[0].startswith(("#", "%")), -index

    last = max(headings)
    return max((index for index in headings if numbers[last] - numbers[index] == last - index), key=merit)


def _header_before(sheet: Sheet, body: Ints, wanted: bool | None, gaps: frozenset[str]) -> int | None:
    """The header's row, when the user has said where the data begins."""
    if wanted is False:
        return None
    first, shape = int(body[0]), _Shape(sheet_part(sheet, body[:HEAD]), gaps)
    row = shape.sheet.head[0]
    if shape.numeric and shape.is_heading(row) and shape.tally(row) == (0, len(shape.numeric)):
        return first  # It has a word for every column of numbers, so the user has pointed at the names.
    # The names stand just above the data, or else at the top of the file.
    indices = np.union1d(np.arange(min(first, MOST_ABOVE)), np.arange(max(first - MOST_ABOVE, 0), first))
    above = zip(indices.tolist(), sheet.rows(indices), strict=True)
    if headings := {index: each for index, each in above if shape.is_heading(each)}:
        headings = {index: each for index, each in headings.items() if not shape.tally(each)[0]} or headings
        together = takewhile(headings.__contains__, range(max(headings), -1, -1))
        return _best_heading(shape, {index: headings[index] for index in together}, sheet.numbers)
    if wanted or (not first and shape.is_heading(row) and not shape.numeric):
        return max(first - 1, 0)
    return None


def _may_be_data(shape: _Shape, row: list[str], header: bool | None) -> bool:
    if header is False:
        return shape.is_full(row)
    is_long_enough = len(row) > 1 and (shape.is_full(row) or len(row) >= shape.length)
    return is_long_enough and not shape.is_remark(row) and not row[0].endswith(":")


def _names(shape: _Shape, index: int, lengths: Ints) -> list[str]:
    sheet, row = shape.sheet, shape.sheet.head[index]
    names = [" ".join(cell.split()) for cell in row] + [""] * (sheet.cells[index] - len(row)) * bool(sheet.separator)
    if names[0] in ("#", "%", "//") and len(names) == shape.length + 1:
        return names[1:]
    names[0] = names[0].lstrip("#%/ ") or names[0]
    usual = int(np.median(lengths))
    if usual > len(names) and not sheet.separator:
        return names + [""] * (usual - len(names))
    if usual != len(names) + 1 or (lengths > usual).any():
        return names
    rows = [row for row in shape.sample if len(row) == usual]
    first = [row[0] for row in rows]
    has_decimals = any("." in cell and is_number(cell) for cell in first)
    if len(set(first)) == len(first) and not has_decimals:
        return ["", *names]  # R heads no row names
    if sheet.separator == "," and _may_have_decimal_commas(rows):
        return names
    return [*names, ""] if has_decimals and not any("." in row[-1] for row in rows) else ["", *names]


def _may_have_decimal_commas(rows: list[list[str]]) -> bool:
    """Whether two columns side by side could be the halves of numbers such as 10,5."""
    if any("." in cell and is_number(cell) for row in rows for cell in row):
        return False
    whole = [all(cell.lstrip("-").isdecimal() for cell in column if cell) for column in zip(*rows, strict=True)]
    return any(map(all, pairwise(whole)))


def _closing_rows(shape: _Shape, first_cells: list[str], start: int) -> int:
    """How many rows at the end are footnotes or summaries."""
    sheet, count = shape.sheet, 0
    for row in reversed(sheet.tail[-min(len(sheet) - start - 1, len(sheet.tail)) :]):
        word = next(cell for cell in row if cell)
        named = _TOTAL.fullmatch(word) or _SUMMARY.fullmatch(word)
        summary = named and sum(word in each for each in sheet.head + sheet.tail) <= 2 and first_cells.count(word) < 2
        is_footnote = len(row) == 1 and not is_number(word) and first_cells.count(word) < 2
        if not (summary or _SIZE.fullmatch("".join(row).replace(" ", "")) or shape.is_remark(row) or is_footnote):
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
    searched = counts if len(counts) < 5000 or 0 in shape.numeric else ()
    wordy = [cell for cell in searched if cell[:1].isalpha() or cell[:1] in "#%/"]
    totals = {cell for cell in wordy if _TOTAL.fullmatch(cell)}
    totals = totals if sum(counts[cell] for cell in totals) <= len(sheet) / 5 else set()
    comments = {cell for cell in wordy if cell.startswith(("# ", "% ", "//")) and counts[cell] < len(sheet) / 5}
    marked = np.zeros(len(sheet), bool)
    if totals or comments:
        marked = np.array([cell in totals or cell in comments for cell in first_cells])
    for row in np.flatnonzero((sheet.filled == 1) & (sheet.lengths == 1)).tolist():
        marked[row] |= shape.filled > 2 and counts[first_cells[row]] < 3 and not is_number(first_cells[row])
    if header is not None and counts[(names := sheet.head[header])[0]] > 1:
        marked |= np.array([pair == (names[0], names[1]) for pair in zip(first_cells, sheet.column(1), strict=True)])
    return marked


def layout_of(
    sheet: Sheet,
    has_header: bool | None,
    first_row: int | None = None,
    last_row: int | None = None,
    missing: frozenset[str] | None = None,
) -> Layout:
    """The first and the last row of data are given by their numbers in the file. What is None is guessed."""
    if sheet.lengths.max() < 2:
        raise InputError("It has only one column, but a table needs a label and at least one feature.")
    if len(sheet) < 2 and not any(map(is_number, sheet.head[0])):
        raise InputError("It has a header but no rows of data, so there is nothing to learn from.")
    if len(sheet) < 2:
        raise InputError("It has only one row, so there is nothing to learn from.")
    gaps = NO_NUMBER | (missing or frozenset())
    if first_row is None and last_row is None and not sheet.declared:
        return _guessed(_Shape(sheet, gaps), has_header, starts_known=False, ends_known=False)
    rows = np.flatnonzero((sheet.numbers >= (first_row or 0)) & (sheet.numbers <= (last_row or sheet.numbers[-1])))
    if sheet.declared:
        rows = rows[rows > 0]
    if first_row is None and last_row is None:
        return _declared(sheet, rows)
    if len(rows) < 2:
        raise InputError(
            f"Its rows are numbered {sheet.numbers[0]} to {sheet.numbers[-1]}, and fewer than two of them lie between "
            "the first row (data.first_row) and the last row (data.last_row)."
        )
    if sheet.declared:
        layout = _declared(sheet, rows)
    else:
        if first_row is not None:
            header = _header_before(sheet, rows, has_header, gaps)
            has_header, rows = header is not None, rows if header is None else np.union1d([header], rows)
        shape = _Shape(sheet_part(sheet, rows), gaps)
        layout = _guessed(shape, has_header, starts_known=first_row is not None, ends_known=last_row is not None)
        layout = replace(layout, rows=rows[layout.rows])
    first, last = sheet.numbers[layout.rows[[0, -1]]]
    return replace(layout, notes=[f"Only rows {first} to {last} are read.", *layout.notes])


def _declared(sheet: Sheet, rows: Ints) -> Layout:
    names = [" ".join(name.split()) for name in sheet.head[0]]
    names += [""] * (len(sheet.declared) - len(names))
    return _lined_up(sheet, Layout(names, len(names), rows, 0, []))


def _guessed(shape: _Shape, has_header: bool | None, starts_known: bool, ends_known: bool) -> Layout:
    """If the start is known, the sheet begins with its header or its data. If the end is, it ends with its data."""
    sheet = shape.sheet
    first_cells = sheet.column(0)
    header, start = ((0, 1) if has_header else (None, 0)) if starts_known else _find_header(shape, has_header)
    kept = ~_interruptions(shape, first_cells, header)
    if starts_known:
        kept[start] = True
    if ends_known:
        kept[-1] = True
    else:
        kept[len(sheet) - _closing_rows(shape, first_cells, start) :] = False
    kept[:start] = False
    rows = np.flatnonzero(kept)
    if not len(rows):
        raise InputError("It has no rows of data.")
    if not ends_known and _adds_up(shape, rows):
        kept[rows[-1]], rows = False, rows[:-1]
    left_out = [int(sheet.numbers[row]) for row in np.flatnonzero(~kept).tolist() if row != header]
    notes = [f"Left out as titles, units, totals or remarks: {listed(left_out)}."] * bool(left_out)
    lengths = sheet.lengths[rows]
    names = None if header is None else _names(shape, header, lengths)
    if names and header is not None and sheet.separator and len(names) > sheet.cells[header]:
        end = "last" if names[0] else "first"
        notes.append(f"The header has one name too few, so the {end} column is taken to be the one without.")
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
        hint = "Text with the separator in it needs quotes"
        if sheet.separator == ",":
            hint = "A decimal comma, or text with a comma in it, needs quotes"
        problem = (
            f"{told}, and {broken.sum():,} rows in all do not fit. {hint}, and an empty cell its separator. "
            "If they are not data, set the first row (data.first_row) or the last row (data.last_row)."
        )
        return Layout(layout.names, width, rows, 0, notes, problem)
    notes = [*notes, f"{told}. Skipped for that: {listed(sheet.numbers[rows[broken]].tolist())}."]
    return Layout(layout.names, width, rows[~broken], int(broken.sum()), notes)
