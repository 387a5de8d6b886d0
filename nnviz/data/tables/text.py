"""Text with separators or aligned columns. Each way of splitting it is tried on a sample, and the most regular wins."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise

from nnviz.data.tables.headers import declared_sheet
from nnviz.data.tables.numbers import is_number
from nnviz.data.tables.sheet import Report, Rows, Sheet, check_size
from nnviz.errors import InputError

Splitter = Callable[[Iterable[str]], Rows]

SAMPLE, LONGEST_LINE = 120, 100_000
_WORD = re.compile(r""""([^"]*)"(?!\S)|'([^']*)'(?!\S)|(\S+)""")
_GAP = re.compile(r"\s*\t\s*| {2,}")
_RULE = re.compile(r"[\s|+:]*[-=_─]{3,}[-=_─\s|+:]*")
# A cell that looks like several: the line was split in the wrong places.
_UNSPLIT = re.compile(r"^[-+]?[\d.,]+(?:\s*[;|\t]|\s+[-+]?[\d.,]+(?:\s|$))|[;|\t]\s*[-+]?[\d.,]+$|\d,[-+]?[\d.]+,")


def _separated(separator: str, lines: Iterable[str]) -> Rows:
    reader, last = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    try:
        for row in reader:
            if reader.line_num - last > 50:
                raise csv.Error
            last = reader.line_num
            yield last, row
    except csv.Error:
        raise InputError(f'Row {last + 1:,} opens a quotation mark (") that is never closed.') from None


def _words(lines: Iterable[str]) -> Rows:
    for number, line in enumerate(lines, 1):
        yield number, list(map("".join, _WORD.findall(line))) if '"' in line or "'" in line else line.split()


def _gapped(lines: Iterable[str]) -> Rows:
    return enumerate(([cell.strip('"') for cell in _GAP.split(line.strip())] for line in lines), 1)


def _cut(edges: list[int], lines: Iterable[str]) -> Rows:
    places = [slice(start, stop) for start, stop in zip(edges, [*edges[1:], None], strict=True)]
    return enumerate(([line[place].strip().strip('"') for place in places] for line in lines), 1)


def _edges(lines: list[str]) -> list[int]:
    """Where columns begin that have a space before them in every line. The lines at the ends may be remarks."""
    body = lines[min(5, len(lines) // 3) : len(lines) - min(3, len(lines) // 5)]
    if any("\t" in line or len(line) > 2000 for line in body):
        return [0]
    used = {place for line in body for place, character in enumerate(line) if not character.isspace()}
    starts = [place for place in sorted(used) if place - 1 not in used]
    # A heading can stick out to the left of its column, and a number further down can be longer.
    edges = [0]
    for before, start in pairwise(starts):
        gap = [place for place in range(before, start) if place not in used]
        edges.append(min(gap, key=lambda place: sum(bool(line[place : place + 1].strip()) for line in lines)))
    return edges


def _regularity(splitter: Splitter, lines: list[str]) -> tuple[float, int]:
    """The share of the lines that split into the usual number of clean cells, and that number."""
    # Line by line, so that one unclosed quotation mark does not hide the separator.
    rows = [[cell.strip() for cell in row] for line in lines for _, row in splitter([line])]
    ((width, _),) = Counter(len(row) for row in rows if len(row) > 1).most_common(1) or [(0, 0)]
    clean = [
        row for row in rows if len(row) == width and not any(_UNSPLIT.search(c) and not is_number(c) for c in row[:40])
    ]
    # Cells that only look unsplit, as a date can, still beat lines that do not split at all.
    return (0.7 * len(clean) + 0.3 * sum(len(row) == width for row in rows)) / len(rows), width


def _heads_all(splitter: Splitter, width: int, lines: list[str]) -> bool:
    """Whether the first line is names that white space cannot split, and every line has as many cells."""
    if len(lines[0].split()) > 1:
        return False
    rows = [row for line in lines for _, row in splitter([line])]
    return all(len(row) == width for row in rows) and all(name[:1].isalpha() for name in rows[0])


def _compacted(rows: Rows, width: int) -> Rows:
    """Tabs are often doubled to line columns up."""
    for number, row in rows:
        yield number, [cell for cell in row if cell] if len(row) > width == len(row) - row.count("") else row


def text_sheet(lines: list[str], report: Report) -> Sheet:
    """`lines` keep their ends."""
    if any(map(_RULE.fullmatch, lines[:40])):
        lines = ["" if _RULE.fullmatch(line) else line for line in lines]
    first = [line for line in lines[: 20 * SAMPLE] if line.strip()][:SAMPLE]
    sample = [line for line in first if not line.startswith(("#", "%", "//", "sep="))] or first
    if not sample:
        raise InputError("It is empty.")
    if max(map(len, sample)) > LONGEST_LINE:
        raise InputError(f"Its lines have over {LONGEST_LINE:,} characters, so it is not a table of rows.")
    splitters: list[tuple[str, Splitter]] = [(mark, partial(_separated, mark)) for mark in ";\t|,"]
    splitters += [(" ", _words), (" ", _gapped), (" ", partial(_cut, _edges(sample)))]
    scores = [_regularity(splitter, sample) for _, splitter in splitters]
    # A separator is believed before white space, which also falls between the words of a title.
    merits = [
        score + 0.15 * (mark != " ") * (score > 0) for (mark, _), (score, _) in zip(splitters, scores, strict=True)
    ]
    # A header such as label,pixels settles it, even if the cells below have spaces in them.
    for index, ((mark, splitter), (_, width)) in enumerate(zip(splitters, scores, strict=True)):
        if mark != " " and _heads_all(splitter, width, sample):
            merits[index] += 1
    best = merits.index(max(merits))
    (separator, splitter), width = splitters[best], scores[best][1]
    if not width:
        raise InputError("It has only one column, but a table needs a label and at least one feature.")
    check_size(len(lines), width)
    rows = _compacted(splitter(lines), width) if separator == "\t" else splitter(lines)
    return declared_sheet(rows, separator, len(lines), report)
