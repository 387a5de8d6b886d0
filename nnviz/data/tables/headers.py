"""First rows that declare what the columns hold: those of Orange, and scikit-learn's line of counts."""

import re
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest

from nnviz.data.tables.numbers import is_number
from nnviz.data.tables.sheet import Declared, Kind, Report, Rows, Sheet, sheet_of

_TYPES: dict[str, Kind] = {
    **dict.fromkeys(("c", "continuous", "n", "numeric"), "number"),
    **dict.fromkeys(("d", "discrete", "categorical"), "category"),
    **dict.fromkeys(("s", "string", "text", "basket"), "text"),
    **dict.fromkeys(("t", "time"), "date"),
}
_FLAGS = {"class", "c", "meta", "m", "ignore", "i", "weight", "w"}
_SPACE = re.compile(r"(?<!\\) +")  # a backslash keeps a space inside a word
# In Orange's header of one row, a small letter is a flag and a capital is a type, as in cD#species.
_PREFIXED = re.compile(r"([cmiw][CNDST]?|[CNDST][cmiw]?)#(\w.*)")


@dataclass(frozen=True)
class _Header:
    height: int  # in rows
    names: list[str]
    declared: list[Declared]
    notes: list[str]


def declared_sheet(rows: Rows, separator: str, expected: int, report: Report) -> Sheet:
    """Like `sheet_of`, with what the first rows declare if they are such a header."""
    first = list(islice(rows, 20))
    while first and not "".join(first[0][1]).strip():
        del first[0]
    top = [[cell.strip() for cell in row] for _, row in first]
    header = (_three_rows(top, separator) or _prefixes(top[0]) or _counts(top)) if len(top) > 1 else None
    if not header:
        return sheet_of(chain(first, rows), separator, expected, report)
    data: Rows = chain(first[header.height :], rows)
    if header.height == 3:
        data = _orange_rows(data, len(header.names))
    sheet = sheet_of(chain([(first[0][0], header.names)], data), separator, expected, report)
    declared = [_with_known_codes(each, sheet, index) for index, each in enumerate(header.declared)]
    declared += [Declared()] * (len(sheet.columns) - len(declared))
    return replace(sheet, declared=tuple(declared[: len(sheet.columns)]), notes=tuple(header.notes))


def _orange_rows(rows: Rows, width: int) -> Rows:
    """Orange also writes a gap as ~, and lets a row end early."""
    for number, row in rows:
        cells = ["?" if cell == "~" else cell for cell in row] if "~" in row else row
        yield number, cells + [""] * (width - len(cells))


def _three_rows(top: list[list[str]], separator: str) -> _Header | None:
    """Names, then types or lists of values, and then flags."""
    if len(top) < 3:
        return None
    names, types, flags = top[:3]
    words = [[word for word in _SPACE.split(cell) if word] for cell in flags]
    if not all(not cell or cell in _TYPES or " " in cell for cell in types):
        return None
    if not all("=" in cell or _FLAGS.issuperset(its_words) for cell, its_words in zip(flags, words, strict=True)):
        return None
    # Data can look like this too: rows of single letters, or a row of units above an empty one.
    is_spelled_out = any(len(word) > 1 and (word in _FLAGS or word in _TYPES) for word in chain(types, *words))
    has_unflagged = len(flags) < len(names) or not all(flags)
    if not is_spelled_out and not (separator == "\t" and has_unflagged and {"c", "d"} & set(types)):
        return None
    kinds: list[Kind] = [_TYPES.get(cell, "category" if cell else "") for cell in types]
    return _orange(3, names, kinds, [{word[0] for word in cell if word in _FLAGS} for cell in words])


def _prefixes(row: list[str]) -> _Header | None:
    matches = [_PREFIXED.fullmatch(cell) for cell in row]
    prefixes = [match[1] if match else "" for match in matches]
    if len("".join(prefixes)) < 2 and not "".join(prefixes).islower():  # a lone C# is more likely a language or a note
        return None
    names = [match[2] if match else cell for match, cell in zip(matches, row, strict=True)]
    kinds: list[Kind] = [_TYPES.get(prefix.strip("cmiw").lower(), "") for prefix in prefixes]
    return _orange(1, names, kinds, [set(prefix.strip("CNDST")) for prefix in prefixes])


def _orange(height: int, names: list[str], kinds: list[Kind], flags: list[set[str]]) -> _Header:
    """Each flag is given by its first letter."""
    declared, notes = list[Declared](), list[str]()
    for name, kind, letters in islice(zip_longest(names, kinds, flags), len(names)):
        letters, has_label = letters or set(), any(each.role == "label" for each in declared)
        if letters == {"c"} and not has_label:
            declared.append(Declared(kind or "", "label"))
            continue
        declared.append(Declared(kind or "", "ignored" if letters else ""))
        if "w" in letters:
            notes.append(f"The weights in {name[:60]!r} are not used: every row counts the same.")
        elif letters == {"c"}:
            notes.append(f"{name[:60]!r} is marked as a class too. Set data.label to predict it instead.")
    return _Header(height, names, declared, notes[:5])


def _counts(top: list[list[str]]) -> _Header | None:
    """How many rows there are, how many features or classes, and the names of the classes, whose codes end the rows."""
    cells, rows = [cell for cell in top[0] if cell], [row for row in top[1:] if any(row)]
    counts, levels = cells[:2], cells[2:]
    if len(levels) < 2 or not rows or not all(map(str.isdecimal, counts)) or any(map(is_number, levels)):
        return None
    features, codes = len(rows[0]) - 1, set(map(str, range(len(levels))))
    while features and not rows[0][features]:
        features -= 1
    if counts[1] not in (str(features), str(len(levels))) or rows[0][features] not in codes:
        return None
    names = [*(f"feature {number}" for number in range(1, features + 1)), "class"]
    declared = [*[Declared()] * features, Declared("category", "label", tuple(levels))]
    return _Header(1, names, declared, ["Its first line gives its size and the names of its classes."])


def _with_known_codes(declared: Declared, sheet: Sheet, index: int) -> Declared:
    """If a column holds a code that has no name, the names cannot be trusted."""
    codes = {"", "?", "NA", *map(str, range(len(declared.levels)))}
    if declared.levels and not codes.issuperset(sheet.column(index)[1:]):
        return replace(declared, levels=())
    return declared
