"""Weka's ARFF: attributes declared in a header, then rows of values, or in braces just the values that are not 0.

Commas and white space both separate values, `%` begins a comment, and a number in braces after a row is its weight.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain

from nnviz.data.tables.sheet import Declared, Kind, Report, Rows, Sheet, check_size, sheet_of
from nnviz.errors import InputError

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
# A quotation mark that is never closed takes the rest of its line with it.
_TOKEN = re.compile(rf"""{_QUOTED}|[^\s,{{}}%'"][^\s,{{}}%]*|[{{}}]|[%'"].*""")
_TOKEN_OR_COMMA = re.compile(rf"{_TOKEN.pattern}|,")
_CLOSED = re.compile(_QUOTED)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_KINDS: dict[str, Kind] = {
    "numeric": "number",
    "real": "number",
    "integer": "number",
    "{": "category",
    "string": "text",
    "date": "date",
}
_GAP = ""  # what an unquoted ? becomes, since a quoted one is a value like any other


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: Kind
    zero: str  # its value in a sparse row that does not mention it
    values: frozenset[str] = frozenset()  # that a category may have


def is_arff(lines: list[str]) -> bool:
    first = next((line for line in map(str.strip, lines[:5000]) if line and not line.startswith("%")), "")
    return first.lower().startswith(("@relation", "@attribute"))


def _tokens(line: str, pattern: re.Pattern[str] = _TOKEN) -> list[str]:
    tokens: list[str] = pattern.findall(line)
    return tokens[:-1] if tokens and tokens[-1].startswith("%") else tokens


def _value(token: str) -> str:
    if not token.startswith(("'", '"')):
        return _GAP if token == "?" else token
    if "\\" not in token:
        return token[1:-1]
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])


def _attribute(tokens: list[str], line: str, number: int) -> _Attribute:
    """From what follows `@attribute`."""
    if len(tokens) < 2:
        raise InputError(f"Row {number:,} should give an attribute's name and its type, such as numeric.")
    name, type_ = _value(tokens[0]), tokens[1].lower().partition("[")[0]  # KEEL adds a range, as in real[0, 1]
    if type_ == "relational":
        raise InputError(
            f"Its attribute {name[:60]!r} is relational: each row holds a table of its own. "
            "Flatten it in Weka with the filter MultiInstanceToPropositional, and save that."
        )
    kind = _KINDS.get(type_, "")
    if kind == "category" and len(tokens) > 2:
        values = [*map(_value, tokens[2:]), *_between_commas(line.partition("{")[2].rpartition("}")[0])]
        return _Attribute(name, kind, values[0], frozenset(map(str.strip, values)))
    return _Attribute(name, kind, _GAP if kind == "text" else "0")


def _header(lines: Iterator[tuple[int, str]]) -> tuple[int, list[_Attribute], list[str]]:
    """The number of the `@data` line, the attributes, and those that KEEL's variant of the format names as outputs."""
    attributes, outputs = list[_Attribute](), list[str]()
    for number, line in lines:
        keyword, *rest = _tokens(line) or [""]
        if keyword.lower() == "@attribute":
            attributes.append(_attribute(rest, line, number))
            check_size(1, len(attributes))
        elif keyword.lower() in ("@output", "@outputs"):
            outputs = list(map(_value, rest))
        elif keyword.lower() == "@data":
            if not attributes:
                raise InputError("It begins like an ARFF file, but has no @attribute lines.")
            return number, attributes, outputs
    raise InputError("It begins like an ARFF file, but has no @data line.")


@dataclass
class _Data:
    """Reads the rows, and keeps what the notes have to say about them."""

    zeros: list[str]
    weighted: bool = False
    blank: int = 0
    misfits: list[tuple[int, int]] = field(default_factory=list)  # each one's number, and how many values it has

    def rows(self, lines: Iterator[tuple[int, str]]) -> Rows:
        width = len(self.zeros)
        for number, line in lines:
            # Most rows are bare values between commas, which are far quicker to split than to scan.
            if "'" in line or '"' in line or "%" in line or "{" in line or len(row := line.split(",")) != width:
                row = self._scanned(line, number)
            elif "?" in line:
                row = [_GAP if "?" in cell and cell.strip() == "?" else cell for cell in row]
            if len(row) == width:
                yield number, row
            elif row:
                self.misfits.append((number, len(row)))
            if row and not row[0] and not any(row):
                self.blank += 1

    def _scanned(self, line: str, number: int) -> list[str]:
        tokens = _tokens(line)
        if tokens and tokens[-1].startswith(("'", '"')) and not _CLOSED.fullmatch(tokens[-1]):
            raise InputError(f"Row {number:,} opens a quotation mark ({tokens[-1][0]}) that is never closed.")
        if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
            self.weighted = True
            del tokens[-3:]
        if tokens[:1] == ["{"]:
            return self._sparse(tokens, number)
        if tokens and len(tokens) != len(self.zeros) and len(cells := _between_commas(line)) == len(self.zeros):
            return cells
        return list(map(_value, tokens))

    def _sparse(self, tokens: list[str], number: int) -> list[str]:
        if tokens[-1] != "}" or len(tokens) % 2:
            raise InputError(f"Row {number:,} should have pairs of an attribute's number and a value in its braces.")
        row = self.zeros.copy()
        for index, value in zip(tokens[1:-1:2], tokens[2:-1:2], strict=True):
            if not index.isdecimal() or len(index) > 6 or int(index) >= len(row):
                raise InputError(
                    f"Row {number:,} has {index[:30]!r} in place of an attribute's number, from 0 to {len(row) - 1}."
                )
            row[int(index)] = _value(value)
        return row


def _between_commas(line: str) -> list[str]:
    """Files that are written by hand often leave out the quotation marks around a value with a space in it."""
    cells: list[list[str]] = [[]]
    for token in _tokens(line, _TOKEN_OR_COMMA):
        if token == ",":
            cells.append([])
        else:
            cells[-1].append(_value(token))
    return list(map(" ".join, cells))


def _check_values(sheet: Sheet, attributes: list[_Attribute]) -> None:
    for index, attribute in enumerate(attributes):
        cells = sheet.column(index)[1:] if attribute.values else []
        if undeclared := set(cells) - attribute.values - {_GAP}:
            row = next(row for row, cell in enumerate(cells) if cell in undeclared)
            raise InputError(
                f"Row {sheet.numbers[row + 1]:,} has {cells[row][:60]!r} for {attribute.name[:60]!r}, which is not "
                "among its declared values. Correct it, or add it to the @attribute line."
            )


def arff_sheet(lines: list[str], report: Report) -> Sheet:
    numbered = enumerate(map(str.strip, lines), 1)
    start, attributes, outputs = _header(numbered)
    check_size(len(lines) - start, len(attributes))
    data, names = _Data([each.zero for each in attributes]), [each.name or "?" for each in attributes]
    sheet = sheet_of(chain([(start, names)], data.rows(numbered)), ",", len(lines), report)
    notes = ["Its rows have weights, which are not used: every row counts the same."] if data.weighted else []
    if data.blank:
        notes.append(f"Rows of nothing but gaps are skipped: {data.blank:,} in all.")
    if data.misfits:
        number, count = data.misfits[0]
        misfit = f"Row {number:,} has {count:,} values, but {len(names):,} attributes are declared."
        if len(data.misfits) > max(1, len(sheet) // 10) or len(sheet) == 1:
            raise InputError(f"{misfit} Give each row one value for each, with ? for a gap.")
        notes.append(f"{misfit} Such rows are skipped: {len(data.misfits):,} in all.")
    if len(sheet) == 1:
        raise InputError("It has no rows after its @data line.")
    _check_values(sheet, attributes)
    declared = tuple(Declared(each.kind, "label" if outputs == [each.name] else "") for each in attributes)
    return replace(sheet, declared=declared, missing=frozenset([_GAP]), notes=tuple(notes))
