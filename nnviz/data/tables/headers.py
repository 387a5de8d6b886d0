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
_SEARCHED = 12  # rows
_FLAGS = {"class", "c", "meta", "m", "ignore", "i", "weight", "w"}
_SPACE = re.compile(r"(?<!\\) +")  # a backslash keeps a space inside a word
# In Orange's header of one row, a small letter is a flag and a capital is a type, as in cD#species.
_PREFIXED = re.compile(r"([cmiw][CNDST]?|[CNDST][cmiw]?)#(\w.*)")


@dataclass(frozen=True)
class _Header:
    first: int  # where it begins and where the data does, among the rows that are not empty
    stop: int
    names: list[str]
    declared: list[Declared]
    notes: list[str]


def declared_sheet(rows: Rows, separator: str, expected: int, report: Report) -> Sheet:
    """Like `sheet_of`, with what the first rows declare if they are such a header."""
    numbered = list(islice(((number, row) for number, row in rows if "".join(row).strip()), _SEARCHED))
    numbers, top = [number for number, _ in numbered], [[cell.strip() for cell in row] for _, row in numbered]
    header = (_three_rows(top, numbers, separator) or _prefixes(top[0]) or _counts(top)) if len(top) > 1 else None
    if not header:
        return sheet_of(chain(numbered, rows), separator, expected, report)
    data: Rows = chain(numbered[header.stop :], rows)
    if header.stop > 1:
        data = _orange_rows(data, len(header.names))
    if header.first:
        header.notes.append(f"What is above the header in row {numbers[header.first]:,} is left out.")
    sheet = sheet_of(chain([(numbers[header.first], header.names)], data), separator, expected, report)
    declared = [_with_known_codes(each, sheet, index) for index, each in enumerate(header.declared)]
    declared += [Declared()] * (len(sheet.columns) - len(declared))
    return replace(sheet, declared=tuple(declared[: len(sheet.columns)]), notes=tuple(header.notes))


def _orange_rows(rows: Rows, width: int) -> Rows:
    """Orange also writes a gap as ~, and lets a row end early."""
    for number, row in rows:
        cells = ["?" if cell == "~" else cell for cell in row] if "~" in row else row
        yield number, cells + [""] * (width - len(cells))


def _flags(cell: str) -> set[str] | None:
    """The first letter of each flag in a cell, or None if it holds something else. Remarks have the form key=value."""
    words = set(_SPACE.split(cell)) - {""}
    return {word[0] for word in words & _FLAGS} if words <= _FLAGS or "=" in cell else None


def _are_types(row: list[str]) -> bool:
    """A list of a category's values stands for its type."""
    return all(not cell or cell in _TYPES or " " in cell for cell in row)


def _is_orange(types: list[str], flags: list[str], is_at_top: bool, separator: str) -> bool:
    """Data can look like these rows too, as single letters or as units above an empty row, so it takes a clear sign."""
    if "class" in flags and 2 * sum(cell in _TYPES for cell in types) > len(types):
        return True
    if not _are_types(types) or None in map(_flags, flags):
        return False
    if any(len(word) > 1 and word in _FLAGS for cell in flags for word in _SPACE.split(cell)):
        return True
    spells_a_type = any(len(cell) > 1 and cell in _TYPES for cell in types)
    has_unflagged = len(flags) < len(types) or not all(flags)
    return is_at_top and (spells_a_type or (separator == "\t" and has_unflagged and ("c" in types or "d" in types)))


def _three_rows(top: list[list[str]], numbers: list[int], separator: str) -> _Header | None:
    """Names, then types, and then flags. Either of those may be an empty row, and a title may come first."""
    lacks_types = separator == "\t" and numbers[1] == numbers[0] + 2 and len(top[1]) <= len(top[0])
    if lacks_types and _is_orange([], top[1], False, separator):
        return _orange(0, 2, top[0], [], [_flags(cell) or set() for cell in top[1]])
    for first, (names, types, third) in enumerate(zip(top, top[1:], top[2:], strict=False)):
        if len(names) - names.count("") < 2:
            continue
        kinds: list[Kind] = [_TYPES.get(cell, "category" if " " in cell else "") for cell in types]
        if _is_orange(types, third, not first, separator):
            return _orange(first, first + 3, names, kinds, [_flags(cell) or set() for cell in third])
        if numbers[first + 2] == numbers[first + 1] + 2 and _is_orange(types, [], not first, separator):
            return _orange(first, first + 2, names, kinds, [])
    return None


def _prefixes(row: list[str]) -> _Header | None:
    matches = [_PREFIXED.fullmatch(cell) for cell in row]
    prefixes = [match[1] if match else "" for match in matches]
    if len("".join(prefixes)) < 2 and not "".join(prefixes).islower():  # a lone C# is more likely a language or a note
        return None
    names = [match[2] if match else cell for match, cell in zip(matches, row, strict=True)]
    kinds: list[Kind] = [_TYPES.get(prefix.strip("cmiw").lower(), "") for prefix in prefixes]
    return _orange(0, 1, names, kinds, [set(prefix.strip("CNDST")) for prefix in prefixes])


def _orange(first: int, stop: int, names: list[str], kinds: list[Kind], flags: list[set[str]]) -> _Header:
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
    return _Header(first, stop, names, declared, notes[:5])


def _counts(top: list[list[str]]) -> _Header | None:
    """How many rows there are, how many features or classes, and the names of the classes, whose codes end the rows."""
    cells, rows = [cell for cell in top[0] if cell], top[1:]
    counts, levels = cells[:2], cells[2:]
    if len(levels) < 2 or not all(map(str.isdecimal, counts)) or any(map(is_number, levels)):
        return None
    features, codes = len(rows[0]) - 1, set(map(str, range(len(levels))))
    while features and not rows[0][features]:
        features -= 1
    if counts[1] not in (str(features), str(len(levels))) or rows[0][features] not in codes:
        return None
    names = [*(f"feature {number}" for number in range(1, features + 1)), "class"]
    declared = [*[Declared()] * features, Declared("category", "label", tuple(levels))]
    return _Header(0, 1, names, declared, ["Its first line gives its size and the names of its classes."])


def _with_known_codes(declared: Declared, sheet: Sheet, index: int) -> Declared:
    """If a column holds a code that has no name, the names cannot be trusted."""
    codes = {"", "?", "NA", *map(str, range(len(declared.levels)))}
    if declared.levels and not codes.issuperset(sheet.column(index)[1:]):
        return replace(declared, levels=())
    return declared
