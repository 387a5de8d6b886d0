"""A file or some pasted text, as sheets of cells. What it holds decides how it is read, and not its name."""

import hashlib
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from nnviz.data.tables.archives import ZIP, holds_arrays, member_names, read_members, unpacked
from nnviz.data.tables.arff import arff_sheet, is_arff
from nnviz.data.tables.decoding import UNICODE, code_page_readings, codec_named, decoded_as, encoding_of, title_of
from nnviz.data.tables.foreign import check_text
from nnviz.data.tables.npz import NPY, arrays_sheet
from nnviz.data.tables.sheet import AFTER, BETWEEN, HEAD, MAX_BYTES, Report, Sheet, check_size, sheet_of, unheard
from nnviz.data.tables.spreadsheets import SIGNATURES, spreadsheet_sheets
from nnviz.data.tables.text import text_sheet
from nnviz.errors import InputError
from nnviz.files import read_bytes

_LINE = re.compile(r"[^\r\n]*(?:\r*\n|\r)|[^\r\n]+")
_NOT_TEXT = "It holds neither text nor a spreadsheet, whatever its name says."
# Python keeps each byte of a file's name that is not UTF-8 as a lone surrogate, which cannot be printed or saved.
_SURROGATES = {code: code - 0xDC00 if 0xDCA0 <= code <= 0xDCFF else 0xFFFD for code in range(0xD800, 0xE000)}


@dataclass(frozen=True, eq=False)
class Workbook:
    """The contents of a table's file, or of pasted text, as one or more sheets of cells."""

    name: str
    sheets: dict[str, Sheet]
    path: Path | None = None
    memo: dict[Any, Any] = field(default_factory=dict, repr=False)  # the latest that was worked out from it
    encoding: str = ""  # the codec that read it, if it was a text file
    digest: str = ""  # the SHA-256 of the file
    member: str = ""  # the file that was read, if it came in a zip
    raw: bytes = field(default=b"", repr=False)  # its text's bytes, if another encoding could read them differently
    refusal: str = ""  # why the guessed encoding gave no table. Its sheet then holds just its first lines.
    readings: dict[str, "Workbook"] = field(default_factory=dict, repr=False)  # by codec

    def read_as(self, encoding: str, report: Report = unheard) -> "Workbook":
        """As `data.encoding` says. A workbook whose bytes were not kept has only the one reading."""
        if encoding.lower() == "auto":
            if self.refusal:
                raise _unusable(self.name, self.refusal)
            return self
        codec = codec_named(encoding)
        if not self.raw:
            if self.encoding == "utf-8" and b"a,1\n".decode(codec, "replace") != "a,1\n":
                raise _unusable(self.name, f"It is not {codec} text. Set data.encoding to auto.")
            return self
        if codec not in self.readings:
            note = f"It is read as {title_of(codec)}, as data.encoding says."
            try:
                sheets = _text_sheets(decoded_as(self.raw, codec), report)
            except InputError as error:
                advice = "" if "data.encoding" in str(error) else f" {note}"
                raise _unusable(self.name, f"{error}{advice}") from None
            sheets = _noted(sheets, self.member, "" if codec in UNICODE else note)
            self.readings[codec] = replace(self, sheets=sheets, memo={}, encoding=codec, refusal="", readings={})
        return self.readings[codec]

    def other_readings(self) -> list[tuple[str, str, str]]:
        """If it is not Unicode: a codec, its title and a line as it reads it, for each usual code page that fits."""
        return code_page_readings(self.raw) if self.raw and self.encoding not in UNICODE else []


def read_workbook(path: Path, report: Report = unheard) -> Workbook:
    name = path.name.translate(_SURROGATES)
    data = read_bytes(path, MAX_BYTES, f"is over the limit of {MAX_BYTES // 10**6} MB for a table. Save a part of it.")
    workbook = Workbook(name, {}, path.absolute(), digest=hashlib.sha256(data).hexdigest())
    try:
        data, member = unpacked(data, report)
        workbook = replace(workbook, member=member)
        if data.startswith((NPY, *SIGNATURES)):
            return replace(workbook, sheets=_noted(_filled(_binary_sheets(data, report)), member))
        check_size(data.count(b"\n"), 1)
        encoding = encoding_of(data)
        if encoding is None and b"\0" in data:
            raise InputError(_NOT_TEXT)
        if encoding is None:
            return _undecided(replace(workbook, raw=data), _NOT_TEXT)
        # A byte that does not fit is spelled out, so that values which differ only in it stay different.
        text = data.decode(encoding, "backslashreplace")
        is_plain = encoding == "utf-8" and data.isascii() and b"\x1b" not in data
        workbook = replace(workbook, encoding=encoding, raw=b"" if is_plain else data)
        del data
        return _with_text(workbook, text, report)
    except InputError as error:
        raise _unusable(name, str(error)) from None


def pasted_workbook(text: str, report: Report = unheard) -> Workbook:
    try:
        return Workbook("Pasted table", _text_sheets(text, report))
    except InputError as error:
        raise _unusable("the pasted text", str(error)) from None


def _unusable(name: str, reason: str) -> InputError:
    return InputError(f"Cannot use {name} as a table. {reason}")


def _binary_sheets(data: bytes, report: Report) -> dict[str, Sheet]:
    if data.startswith(NPY):
        return {"": arrays_sheet({"array": data}, report)}
    if data.startswith(ZIP) and holds_arrays(names := member_names(data)):
        arrays = zip(names, read_members(data, names, report), strict=True)
        return {"": arrays_sheet({name.removesuffix(".npy"): content for name, content in arrays}, report)}
    return spreadsheet_sheets(data, report)


def _with_text(workbook: Workbook, text: str, report: Report) -> Workbook:
    if workbook.encoding in UNICODE:
        return replace(workbook, sheets=_noted(_text_sheets(text, report), workbook.member))
    check_text(text)  # a web page is one in any encoding, so that refusal need not wait
    note = f"It is not Unicode, and is read as {title_of(workbook.encoding)}. If letters look wrong, set data.encoding."
    try:
        return replace(workbook, sheets=_noted(_text_sheets(text, report), workbook.member, note))
    except InputError as error:
        return _undecided(workbook, str(error))


def _undecided(workbook: Workbook, reason: str) -> Workbook:
    """The right encoding may yet make a table of it, so the refusal waits until `data.encoding` is known."""
    lines = [[ascii(line[:80])[2:-1]] for line in workbook.raw.lstrip()[:1_000_000].splitlines()[:HEAD]]
    sheet = sheet_of(enumerate(lines, 1), ",", len(lines), unheard)
    return replace(workbook, sheets={"": sheet}, refusal=f"{reason} If it is in another encoding, set data.encoding.")


def _noted(sheets: dict[str, Sheet], member: str, on_encoding: str = "") -> dict[str, Sheet]:
    notes = [f"Of the archive, {member[-60:]!r} is read."] if member else []
    if on_encoding:
        notes.append(on_encoding)
    return {title: replace(sheet, notes=(*notes, *sheet.notes)) for title, sheet in sheets.items()}


def _lines(text: str) -> list[str]:
    """With their ends. `splitlines` is far quicker, but it also splits at some characters that a cell may hold."""
    if any(odd in text for odd in ("\r\r", *"\v\f\x1c\x1d\x85\u2028\u2029")):
        return _LINE.findall(text)
    return text.splitlines(keepends=True)


def _text_sheets(text: str, report: Report) -> dict[str, Sheet]:
    text = text.removeprefix("\ufeff").rstrip("\0\x1a").replace(BETWEEN, " ").replace(AFTER, " ")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{_NOT_TEXT} Line {line:,} has a zero byte, which no text has.")
    check_text(text)
    lines = _lines(text)
    return _filled({"": (arff_sheet if is_arff(lines) else text_sheet)(lines, report)})


def _filled(sheets: dict[str, Sheet]) -> dict[str, Sheet]:
    if not any(map(len, sheets.values())):
        raise InputError("It is empty.")
    return {title: sheet for title, sheet in sheets.items() if len(sheet)}
