"""What each column holds: numbers, categories, dates or free text."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from nnviz.arrays import Floats, Ints
from nnviz.data.tables import numbers
from nnviz.data.tables.layout import Layout, listed
from nnviz.data.tables.sheet import BETWEEN, CHUNK, Declared, Report, Sheet, cells_of
from nnviz.data.tables.words import read_words, short_names, shortened, usual_gaps

SAMPLE = 300
FEW_LEVELS = 10  # A column with no more different cells may be a scale with words in it, such as 1, 2, many.
UNDECLARED = Declared()
Kind = Literal["number", "text", "date", "empty"]
MARKS = {"point": ".", "comma": ","}
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DATE = re.compile(
    r"(?:\w+,? )?(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|\d{4}[-/]\d\d|\d\d?/\d{4}|\d\d?:\d\d(?::[\d.]+)?"
    rf"|\d\d?\w{{0,2}}[-./ ]+{_MONTH}(?:[-/, ]+\d{{2,4}})?|{_MONTH}[-/ ]\d{{1,4}}\w{{0,2}}(?:,? \d{{2,4}})?)"
    r"(?:[T, ].{0,22})?",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Column:
    """One column of a table, with its cells read as numbers or as words."""

    name: str
    named: bool  # by the table itself
    position: int  # from 1
    kind: Kind
    values: Floats  # its numbers, or each cell's index in `words`; NaN where there is none
    words: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # that matter if it is used
    doubt: str = ""  # why it cannot be used as things stand
    preview: list[str] = field(default_factory=list)  # its first cells
    heads_rows: bool = False  # it comes first, and alone has no name, as in what pandas and R write
    nominal: bool = False  # the file declares that its numbers are categories
    withheld: bool = False  # a saved file keeps only its name
    gaps: tuple[str, ...] = ()  # the cells that mean a gap in it, besides an empty one
    has_strays: bool = False  # words stand among its numbers, and count as gaps too
    mark: str = "."  # the decimal mark of its numbers
    unit: str = ""
    bounds: dict[float, str] = field(default_factory=dict)  # the numbers that are only ever written as in 3+
    declared: Declared = UNDECLARED

    @cached_property
    def distinct(self) -> Floats:
        return np.unique(self.values[~np.isnan(self.values)])

    @cached_property
    def count(self) -> int:
        return int((~np.isnan(self.values)).sum())

    @cached_property
    def whole(self) -> bool:
        return self.kind == "number" and not (self.distinct % 1).any()

    @property
    def cited(self) -> str:
        return f"column {self.position} ({self.name})" if self.named else self.name

    @cached_property
    def _names(self) -> list[str]:
        return short_names(self.words)

    def text_of(self, value: float) -> str:
        """One of its values in full."""
        if self.words:
            return self.words[int(value)]
        brief = f"{value:.12g}"
        return self.bounds.get(value) or (brief if float(brief) == value else str(float(value)).removesuffix(".0"))

    def name_of(self, value: float) -> str:
        """One of its values, short enough to show."""
        return self._names[int(value)] if self.words else self.text_of(value)


def _sample(pieces: list[str], gaps: frozenset[str]) -> list[str]:
    """Some cells from all along a column, and not its gaps."""
    for some in (pieces[:: max(1, len(pieces) // 8)], pieces):
        cells = [cell for cell in cells_of(some) if cell not in gaps]
        if len(cells) > 20:
            break
    return cells[:: max(1, len(cells) // SAMPLE)]


def _twin_codes(counts: Counter[str]) -> list[str]:
    """Two frequent cells such as 1.1 and 1.10, which are one number but two codes."""
    common = [cell for cell, count in counts.items() if count > max(2, 0.05 * counts.total())]
    codes = [cell for cell in common if re.fullmatch(r"[1-9]\d*\.[1-9]", cell) and f"{cell}0" in common]
    return [codes[0], f"{codes[0]}0"] if codes else []


def _unit_if_numeric(sample: list[str]) -> str | None:
    """A few stray words do not make a column of numbers one of text, but a word that is one of its levels does."""
    counts = Counter(sample)
    if len(counts) > FEW_LEVELS:  # Among amounts, NA can only be a gap, whatever the settings say.
        sample = [cell for cell in sample if cell not in numbers.NO_NUMBER]
        counts = Counter(sample)
    if not sample:
        return None
    unit = numbers.usual_unit(sample[:40])
    amounts = {cell: numbers.read_amount(cell, ".", unit) for cell in counts}
    words = {cell: count for cell, count in counts.items() if amounts[cell] is None}
    share, has_levels = sum(words.values()) / len(sample), len(counts) <= FEW_LEVELS
    if has_levels and max(words.values(), default=0) > max(2, 0.1 * len(sample)):
        return None
    if has_levels and _twin_codes(counts):
        return None
    if has_levels and unit[:1].isalpha() and len(sample) > FEW_LEVELS and words:
        return None
    # As numbers, <5 and 5 would be one level. Bounds alone, as in <=50K and >50K, are the names of ranges.
    read = [amount for amount in amounts.values() if amount is not None]
    bounded = [amounts[cell] for cell in counts if cell not in words and numbers.bound_sign(cell)]
    if has_levels and bounded and (len(bounded) == len(read) or len(set(read)) < len(read)):
        return None
    return unit if share <= 0.2 or (share < 0.5 and len(words) <= 3) else None


def _quoted(cells: Iterable[str]) -> str:
    return ", ".join(repr(shortened(cell)) for cell in cells)


@dataclass(frozen=True)
class _Reader:
    separator: str
    row_numbers: Ints
    decimal: str  # as set
    missing: frozenset[str] | None  # the only gaps, if the settings or the file's format name them
    exact: bool = False  # no two different cells are the same value
    proven: frozenset[str] = frozenset()  # the decimal marks that the table's columns show

    @property
    def number_gaps(self) -> frozenset[str]:
        return numbers.NO_NUMBER if self.missing is None else self.missing

    def survey(self, pieces: list[str], declared: Declared) -> tuple[str | None, set[str]]:
        """The column's unit if it holds numbers, and the decimal marks that those show."""
        sample = _sample(pieces, self.number_gaps)
        if not sample or declared.kind in ("text", "date") or declared.levels:
            return None, set()
        if declared.kind == "category":
            cells = set(cells_of(pieces)) - self.number_gaps
            amounts = {found for cell in cells if (found := numbers.read_number(cell)) and not found[1]}
            return "" if len(amounts) == len(cells) else None, set()
        unit = numbers.usual_unit(sample[:40]) if declared.kind == "number" else _unit_if_numeric(sample)
        return unit, set() if unit is None else numbers.marks_shown(BETWEEN.join(sample))

    def place(self, row: int, cited: str) -> str:
        return f"Row {self.row_numbers[row]}, {cited}"

    def mark(self, pieces: list[str], cited: str) -> tuple[str, list[str], str]:
        """The column's decimal mark, a note if it took the rest of the table to tell, and a doubt if nothing does."""
        joined = BETWEEN.join(pieces)
        own = numbers.marks_shown(joined)
        doubted = [mark for mark in ",." if own != {mark} and mark in joined]
        found = next((match for mark in doubted if (match := numbers.TWO_WAYS[mark].search(joined))), None)
        if not found:
            return "," if own == {","} else ".", [], ""
        row, written = joined.count(BETWEEN, 0, found.start()), found[0][-4]
        cell = joined[joined.rfind(BETWEEN, 0, found.start()) + 1 :].partition(BETWEEN)[0]
        small, large = found[0].replace(",", "."), found[0].replace(written, "")
        wary = self.separator in (";", "")  # where a point may well group thousands
        known = own or self.proven or ({"."} if written == "." and not wary else set())
        if self.decimal in MARKS and len(own) != 1:
            return MARKS[self.decimal], [], ""
        if len(known) != 1:
            fix = "Set the decimal mark, data.decimal, to point or comma."
            return ".", [], f"{self.place(row, cited)}: {cell!r} could mean {small} or {large}. {fix}"
        (mark,) = known
        reading = small if mark == written else large
        note = f"{self.place(row, cited)}: {cell!r} is read as {reading}, with {mark!r} as the decimal mark."
        return mark, [note] * ((mark, written) != (".", ".") or wary), ""

    def column(self, pieces: list[str], name: str, position: int, unit: str | None, declared: Declared) -> Column:
        preview = cells_of(pieces[:2])[:SAMPLE]
        title = name or f"column {position}"
        bare = Column(title, bool(name), position, "empty", np.empty(0), preview=preview, declared=declared)
        if declared.levels:
            return self._coded(bare, pieces)
        return self._text(bare, pieces) if unit is None else self._numeric(bare, pieces, unit)

    def _coded(self, bare: Column, pieces: list[str]) -> Column:
        """The cells hold 0, 1, 2 and so on, for the levels that the file names."""
        codes, levels = numbers.read_numbers(pieces, ".", "").values, list(bare.declared.levels)
        values = np.where(np.isin(codes, np.arange(len(levels))), codes, np.nan)
        return replace(bare, kind="text", values=values, words=levels, gaps=_gap_list(self.number_gaps))

    def _text(self, bare: Column, pieces: list[str]) -> Column:
        cells = cells_of(pieces)
        counts, notes = Counter(cells), []
        gaps = self.missing
        if gaps is None:
            gaps = usual_gaps(counts)
            if kept := sorted(counts.keys() & (numbers.MISSING - gaps)):
                notes.append(
                    f"In {bare.cited}, {_quoted(kept)} is a value like the others. "
                    "If it marks a gap, list it as missing (data.missing)."
                )
        read = read_words(cells, counts, gaps, self.exact)
        if read.merged:
            pairs = ", ".join(f"{_quoted([cell])} as {_quoted([word])}" for cell, word in read.merged[:3])
            notes.append(f"In {bare.cited}, spellings are merged: {pairs}.")
        if read.alike:
            notes.append(
                f"In {bare.cited}, {_quoted(read.alike[0])} differ only in letter case, and count as different values. "
                "If they mean the same, spell them alike."
            )
        if len(counts) <= FEW_LEVELS and (twins := _twin_codes(counts)):
            notes.append(
                f"In {bare.cited}, {_quoted(twins)} count as different values. If they mean the same, write them alike."
            )
        sample = _sample(pieces, gaps | numbers.NO_NUMBER)
        dates = sum(bool(_DATE.fullmatch(cell)) for cell in sample if len(cell) < 50)
        is_dated = bare.declared.kind == "date" or (bare.declared.kind != "category" and dates >= 0.8 * len(sample) > 0)
        kind: Kind = "empty" if not read.words else "date" if is_dated else "text"
        return replace(bare, kind=kind, values=read.values, words=read.words, notes=notes, gaps=_gap_list(gaps))

    def _numeric(self, bare: Column, pieces: list[str], unit: str) -> Column:
        cited = bare.cited
        mark, notes, doubt = self.mark(pieces, cited)
        read = numbers.read_numbers(pieces, mark, unit, self.number_gaps)
        values, wanted = read.values, f"a number in {unit}" if unit else "a number"
        for row, cell in read.strays[:3]:
            notes.append(f"{self.place(row, cited)}: {shortened(cell)!r} is not {wanted}, and counts as missing.")
        if len(read.strays) > 3:
            notes.append(f"The same goes for {len(read.strays) - 3:,} more cells of {cited}.")
        bounds = _only_bounds(read)
        if read.bounds:
            row, cell = read.bounds[0]
            others = f" In all, {len(read.bounds):,} such bounds count as their numbers." if read.bounds[1:] else ""
            notes.append(f"{self.place(row, cited)}: {cell!r} counts as {values[row]:.12g}.{others}")
        numeric = replace(bare, kind="number", values=values, notes=notes, doubt=doubt, has_strays=bool(read.strays))
        numeric = replace(numeric, gaps=_gap_list(self.number_gaps), mark=mark, unit=unit, bounds=bounds)
        return with_coded_gaps(numeric, self.missing, self.row_numbers)


def with_coded_gaps(column: Column, missing: frozenset[str] | None, row_numbers: Ints) -> Column:
    """A column of numbers without those that stand for a gap: the `missing` ones, or else codes such as -999."""
    values, gaps, notes = column.values, set(column.gaps), list(column.notes)
    for code in numbers.far_codes(values) if missing is None else numbers.gap_numbers(missing, column.mark):
        coded = values == code
        if missing is None and numbers.may_be_real(code, column.values):
            notes.append(
                f"In {column.cited}, {code:g} is far from all other values, but counts as a number. "
                "If it marks a gap, list it as missing (data.missing)."
            )
            continue
        values = np.where(coded, np.nan, values)
        if missing is None:
            gaps.add(f"{code:g}")
            notes.append(
                f"In {column.cited}, {code:g} is far from all other values, and counts as missing in "
                f"{listed(row_numbers[coded].tolist())}. To keep it, list the missing values (data.missing)."
            )
    return replace(column, values=values, gaps=_gap_list(gaps), notes=notes)


def _only_bounds(read: numbers.Numbers) -> dict[float, str]:
    """The numbers that never stand bare, each as it is written."""
    if not read.bounds:
        return {}
    bare = set(np.delete(read.values, [row for row, _ in read.bounds]).tolist())
    return {float(read.values[row]): cell for row, cell in read.bounds if read.values[row] not in bare}


def _gap_list(gaps: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(filter(None, gaps)))


def gaps_set(missing: str | Iterable[object]) -> frozenset[str] | None:
    """The cells that `data.missing` names, or None if they are to be guessed. An empty cell is always a gap."""
    cells = [missing] if isinstance(missing, str) else [str(cell).strip() for cell in missing]
    return None if [cell.lower() for cell in cells] == ["auto"] else frozenset(["", *cells])


def _unique_names(names: list[str]) -> list[str]:
    seen, unique = Counter[str](), []
    for name in map(shortened, names):
        seen[name.casefold()] += 1
        unique.append(f"{name} ({seen[name.casefold()]})" if name and seen[name.casefold()] > 1 else name)
    return unique


def columns_of(
    sheet: Sheet, layout: Layout, decimal: str, report: Report, missing: frozenset[str] | None = None
) -> list[Column]:
    """A column with neither a name nor a value does not count. `missing` overrides what the format says of gaps."""
    if missing is None and sheet.missing is not None:
        missing = sheet.missing | {""}
    reader = _Reader(sheet.separator, sheet.numbers[layout.rows], decimal, missing, sheet.missing is not None)
    names, declared = _unique_names(layout.names or [""] * layout.width), dict(enumerate(sheet.declared))
    units, proven = dict[int, str | None](), set[str]()
    for index in range(layout.width):
        report(0.2 * index / layout.width)
        pieces = sheet.pieces(index, layout.rows)
        if names[index] or any(piece.strip(BETWEEN) for piece in pieces):
            units[index], marks = reader.survey(pieces, declared.get(index, UNDECLARED))
            proven |= marks
    reader, columns = replace(reader, proven=frozenset(proven)), []
    for position, (index, unit) in enumerate(units.items(), 1):
        report(0.2 + 0.8 * position / len(units))
        own = declared.get(index, UNDECLARED)
        column = reader.column(sheet.pieces(index, layout.rows), names[index], position, unit, own)
        heads_rows = not index and not names[0] and all(names[other] for other in units if other)
        columns.append(replace(column, heads_rows=heads_rows, nominal=index in sheet.nominal or own.kind == "category"))
    return columns


def column_from_cells(name: str, position: int, cells: list[str], missing: str | Iterable[object] = "auto") -> Column:
    """Read as a column of a file with commas is. `missing` is as in `data.missing`, and the rows count from 1."""
    cells = [cell.replace(BETWEEN, " ").strip() for cell in cells]
    pieces = [BETWEEN.join(cells[start : start + CHUNK]) for start in range(0, len(cells), CHUNK)]
    reader = _Reader(",", np.arange(1, len(cells) + 1), "auto", gaps_set(missing))
    unit, marks = reader.survey(pieces, UNDECLARED)
    return replace(reader, proven=frozenset(marks)).column(pieces, name, position, unit, UNDECLARED)
