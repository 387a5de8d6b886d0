"""A table that is compressed, or that is the only one in a zip."""

import importlib
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO

from nnviz.data.tables.foreign import check_bytes, check_members
from nnviz.data.tables.sheet import MAX_BYTES, Report, listed
from nnviz.errors import InputError

ZIP = (b"PK\x03\x04", b"PK\x05\x06")
# Each module is imported when it is needed, because Python can be built without bz2 and lzma.
_COMPRESSED = {rb"\x1f\x8b": "gzip", rb"BZh[1-9]1AY&SY": "bz2", rb"\xfd7zXZ\0": "lzma"}
_MOST_LAYERS = 3  # as in a zip of a compressed table
_TABLES = {".csv", ".tsv", ".tab", ".data", ".dat", ".test", ".arff", ".xlsx", ".xlsm", ".xls", ".ods", ".npz", ".npy"}
_PACKED = {".gz", ".bz2", ".xz", ".zip"}
# What comes with a table and is none: a description, a licence, or what a file manager leaves behind.
_COMPANION = re.compile(
    r"__macosx/|(?:^|/)(?:\.[^/]*|index|thumbs\.db|desktop\.ini|(?:read[-_ ]?me|licen[cs]e|citation)[^/]*)$"
    r"|[-_.](?:names|info|description)(?:\.txt)?$|\.(?:md|pdf|docx?|rtf|html?)$",
    re.IGNORECASE,
)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (NotImplementedError, ImportError):
        raise InputError("It is packed in a way that nnviz cannot undo. Unpack it, and open the table in it.") from None
    except Exception:  # each kind of compression has errors of its own
        raise InputError("It is a damaged or incomplete archive. Download or save it again.") from None


def _read(stream: IO[bytes], report: Report) -> bytes:
    """In parts, because a small file can unpack to any size, whatever it says of itself."""
    whole = io.BytesIO()
    while whole.tell() <= MAX_BYTES:
        report(0.0)
        with _refusing_damage():
            if not whole.write(stream.read(4_000_000)):
                return whole.getvalue()
    raise _too_large()


def _too_large() -> InputError:
    return InputError(f"It unpacks to over the limit of {MAX_BYTES // 10**6} MB for a table. Save a part of it.")


def member_names(data: bytes) -> list[str]:
    """The files in a zip."""
    with _refusing_damage(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        return [name for name in archive.namelist() if not name.endswith("/")]


def read_members(data: bytes, names: list[str], report: Report) -> list[bytes]:
    """Of the names that `member_names` gave."""
    contents = []
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = list(map(archive.getinfo, names))
        if sum(member.file_size for member in members) > MAX_BYTES:
            raise _too_large()
        for member in members:
            if member.flag_bits & 1:
                raise InputError("It is locked with a password. Unpack it, and open the table in it.")
            with _refusing_damage():
                stream = archive.open(member)
            contents.append(_read(stream, report))
    return contents


def holds_arrays(names: list[str]) -> bool:
    """Whether these are the files of an .npz."""
    return bool(names) and all(name.endswith(".npy") for name in names)


def _is_spreadsheet(names: list[str]) -> bool:
    return "content.xml" in names or any(name.lower().startswith(("xl/", "xl\\")) for name in names)


def _only_table(names: list[str]) -> str:
    files = [name for name in names if not _COMPANION.search(name)]
    suffixes = {name: PurePosixPath(name).suffix.lower() for name in files}
    # Beside a file that is plainly a table, a .txt is taken for its description.
    tables = [name for name in files if suffixes[name] in _TABLES | _PACKED]
    tables = tables or [name for name in files if suffixes[name] in (".txt", "")]
    if len(tables) > 1:
        raise InputError(f"It holds {len(tables):,} tables: {listed(tables)}. Unpack it, and open one of them.")
    if not tables and len(files) != 1:
        found = f"It holds no table, but {listed(files or names)}." if names else "It is an empty archive."
        raise InputError(f"{found} Save the data as CSV.")
    return (tables or files)[0]


def unpacked(data: bytes, report: Report) -> tuple[bytes, str]:
    """What is inside any compression, and its name if it was in a zip. Other formats are refused by name."""
    member = ""
    for _ in range(_MOST_LAYERS + 1):
        check_bytes(data)
        if module := next((module for start, module in _COMPRESSED.items() if re.match(start, data)), None):
            with _refusing_damage():
                stream = importlib.import_module(module).open(io.BytesIO(data))
            data = _read(stream, report)
            continue
        if not data.startswith(ZIP):
            return data, member
        names = member_names(data)
        if _is_spreadsheet(names) or holds_arrays(names):
            return data, member
        check_members(names)
        member = _only_table(names)
        (data,) = read_members(data, [member], report)
    raise InputError("It is an archive within archives. Unpack it, and open the table in it.")
