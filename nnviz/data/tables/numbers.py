"""Numbers as people write them: with either decimal mark, grouped thousands, a currency or a unit."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from unicodedata import normalize

import numpy as np

from nnviz.arrays import Floats
from nnviz.data.tables.sheet import BETWEEN

# These mean "no value" in any column. Others, such as "-" or "none", could be a class, and count only among numbers.
MISSING = frozenset(["", "?", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "n.a.", "NaN", "nan", "NAN", "NULL", "null"])
NO_NUMBER = MISSING | {"-", "--", "–", "—", ".", "None", "none", "Null", "missing", "Missing", "MISSING", "N/a", "Na"}
LARGEST = 1e30
# Instruments and surveys write a gap as one of these.
GAP_CODES = (-99999, -9999.9, -9999, -999.99, -999.9, -999.25, -999, -99.99, -99.9, -99, 999, 999.9, 9999)


_NUMBER = re.compile(
    r"(?P<sign>[-+−–(]?) ?(?P<currency>[$€£¥]?) ?(?P<later>[-−]?)"
    r"(?P<digits>\d[\d.,'’ \xa0\u202f]*?|[.,]\d+)(?P<power>[eE][-+−]?\d{1,3})?"
    r"[ \xa0\u202f]?(?P<unit>[^\W\d_]{1,5}(?:/[^\W\d_]{1,3})?|[$€£¥%°][CF]?|)(?P<close>\)?)(?P<after>-?)"
)
_BOUND = re.compile(r"(?P<sign>[<>]=?|[≤≥]) ?(?P<number>.+)|(?P<least>.+?) ?\+")
_PLAIN = re.compile(r"\d+\.?\d*|\.\d+")
_SPACED = re.compile(r"\d{1,3}(['’ \xa0\u202f]\d{3})+([.,]\d+)?")
_GROUPED = {mark: re.compile(rf"[1-9]\d{{0,2}}(\{mark}\d{{3}})+(\{other}\d+)?") for mark, other in (".,", ",.")}
_EITHER = r"(?<![\d.,])(?<!\d['’ \xa0\u202f])[1-9]\d{0,2}%s\d{3}(?![\d.,]|[eE][-+]?\d)"
TWO_WAYS = {mark: re.compile(_EITHER % re.escape(mark)) for mark in ".,"}
# What only a decimal mark can look like, or only the other mark's groups.
_SHOWS = {
    mark: re.compile(
        rf"\{mark}(?:\d{{1,2}}(?![\d.,])|\d{{4}}|(?<=\d{{4}}.)\d|(?<=\{other}\d{{3}}.)\d|(?<![1-9].)(?<!\d0.)\d)"
        rf"|\{other}\d{{3}}\{other}\d{{3}}"
    )
    for mark, other in (".,", ",.")
}


def read_number(text: str, mark: str = ".") -> tuple[float, str] | None:
    """Its value and its unit. `mark` settles the likes of 1,234."""
    match = _NUMBER.fullmatch(text if text.isascii() else normalize("NFKC", text)) if len(text) < 60 else None
    if not match or (match["sign"] == "(") != bool(match["close"]):
        return None
    digits = match["digits"]
    if _SPACED.fullmatch(digits):
        digits = re.sub(r"[^\d.,]", "", digits)
    else:
        for group, pattern in _GROUPED.items():
            if pattern.fullmatch(digits) and (group != mark or not TWO_WAYS[group].fullmatch(digits)):
                digits = digits.replace(group, "")
                break
    if digits.endswith(",") or not _PLAIN.fullmatch(digits := digits.replace(",", ".")):
        return None
    value = float(digits + (match["power"] or "").replace("−", "-"))
    negative = match["sign"] not in ("", "+") or match["later"] or match["after"]
    return (-value if negative else value, match["currency"] or match["unit"]) if value <= LARGEST else None


def is_number(text: str) -> bool:
    """Bare, or with a sign for its unit. Words after it count only if a whole column has them."""
    return bool((found := read_number(text)) and not found[1][:1].isalpha())


def marks_shown(joined: str) -> set[str]:
    """The decimal marks that a column's own numbers prove."""
    present = [mark for mark in ".," if mark in joined]
    if len(present) == 1 and _SHOWS[present[0]].search(joined):
        return set(present)
    return {mark for mark, pattern in _SHOWS.items() if present and pattern.search(joined)}


def usual_unit(cells: list[str]) -> str:
    units = Counter(found[1] for cell in cells if (found := read_number(cell)))
    return units.most_common(1)[0][0] if units else ""


def fits(found: tuple[float, str] | None, unit: str) -> bool:
    """A bare number fits any unit but per cent, where 0.5 could be a half or a two-hundredth."""
    return bool(found and (found[1] == unit or (not found[1] and (unit != "%" or not found[0]))))


def bound_sign(text: str) -> str:
    """The sign that makes a number a bound, as in <0.01 and 3+."""
    match = _BOUND.fullmatch(text) if text.startswith(("<", ">", "≤", "≥")) or text.endswith("+") else None
    if not match or not read_number(match["number"] or match["least"]):
        return ""
    return match["sign"] or "+"


def without_bound(text: str) -> str:
    sign = bound_sign(text)
    return text.removeprefix(sign).removesuffix(sign).strip()


def read_amount(text: str, mark: str, unit: str) -> float | None:
    """A cell of a column of numbers in this unit. A bound counts as its number."""
    found = read_number(text, mark) or read_number(without_bound(text), mark)
    return found[0] if found and fits(found, unit) else None


def gap_numbers(gaps: Iterable[str], mark: str) -> list[float]:
    """The gaps that are numbers, since -999 also stands for -999.0."""
    return [found[0] for gap in gaps if (found := read_number(gap, mark)) and not found[1]]


def far_codes(values: Floats) -> list[float]:
    """The usual codes for a gap that these values hold, far from all the others."""
    extremes = values[(values <= -99) | (values >= 999)]
    present = [code for code in GAP_CODES if (extremes == code).any()] if len(extremes) else []
    if not present:
        return []
    rest = values[~np.isin(values, present) & ~np.isnan(values)]
    if not len(rest) or rest.min() == rest.max():
        return []
    low, high = rest.min(), rest.max()
    return [code for code in present if (code <= 3 * low if code < 0 else code >= 3 * max(high, -low))]


def may_be_real(code: float, values: Floats) -> bool:
    """Amounts have long tails, so 999 is a gap only if it is ten times all others, and is not the usual value."""
    if code < 0:
        return False
    rest = values[~np.isin(values, GAP_CODES) & ~np.isnan(values)]
    return bool(code < 10 * rest.max() or np.count_nonzero(values == code) > len(rest))


@dataclass(frozen=True, eq=False)
class Numbers:
    """A column's cells read as numbers, with the cells that were not plain numbers."""

    values: Floats  # NaN where there is none
    strays: list[tuple[int, str]]  # the cells that are neither numbers nor gaps
    bounds: list[tuple[int, str]]  # the cells such as <0.01 and 3+


def read_numbers(pieces: list[str], mark: str, unit: str, gaps: frozenset[str] = NO_NUMBER) -> Numbers:
    parts, strays, bounds, done = [], [], [], 0
    for piece in pieces:
        if unit or (values := _read_plain(piece, mark, gaps)) is None:
            cells = piece.split(BETWEEN)
            found = {cell: None if cell in gaps else read_amount(cell, mark, unit) for cell in set(cells)}
            values = np.array([found[cell] for cell in cells], float)
            strays += [(done + n, cell) for n, cell in enumerate(cells) if found[cell] is None and cell not in gaps]
            if any(sign in piece for sign in "<>≤≥+"):
                bounded = {cell for cell, value in found.items() if value is not None and bound_sign(cell)}
                bounds += [(done + n, cell) for n, cell in enumerate(cells) if cell in bounded]
        parts.append(values)
        done += len(values)
    return Numbers(np.concatenate(parts) if parts else np.empty(0), strays, bounds)


def _read_plain(piece: str, mark: str, gaps: frozenset[str]) -> Floats | None:
    """The quick way, for cells that are all bare numbers or blanks."""
    if "_" in piece or (mark == "," and "." in piece):
        return None
    cells = (piece.replace(",", ".") if mark == "," else piece).split(BETWEEN)
    for _ in range(2):  # as they are, and then with the blanks spelled out
        with suppress(ValueError):
            values = np.fromiter(map(float, cells), float, len(cells))
            return None if (np.abs(values) > LARGEST).any() else values
        cells = ["nan" if cell in gaps else cell for cell in cells]
    return None
