"""Reading what users hand over, and writing so that a failure leaves no partial file and spoils no earlier one."""

import csv
import io
import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from nnviz.errors import InputError


def read_bytes(path: Path, limit: int, too_large: str) -> bytes:
    """`too_large` finishes the sentence that refuses a longer file."""
    try:
        with path.open("rb") as file:
            data = b"" if (size := path.stat().st_size) > limit else file.read(size + 1 if size else limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if max(size, len(data)) > limit:
        raise InputError(f"{path} {too_large}")
    return data


def file_name(title: str) -> str:
    """A name that any system takes, without its ending."""
    return " ".join(re.sub(r"[^\w .-]", " ", title).split())[:60] or "workspace"


def check_destination(path: Path) -> None:
    """Refuses, before any long work, what could not be written after it."""
    try:
        if not path.parent.is_dir():
            raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
        if path.exists() and not path.is_file():
            raise InputError(f"Cannot write {path}: that is not an ordinary file.")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    if not os.access(path.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise InputError(f"Cannot write {path}: it is read-only, or its folder is.")


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Another file to write, beside it, which takes its name only once it is whole and on the disk."""
    check_destination(path)
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        with suppress(OSError):  # a private file stays private, where there is one and the disk has modes
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    with drafting(path) as draft, draft.open("xb") as file:
        yield file


def write_bytes(path: Path, data: bytes) -> None:
    with writing(path) as file:
        file.write(data)


def _cell(value: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe. A missing number is empty."""
    if isinstance(value, str) and value.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r", "\n")):
        return "'" + value
    return "" if value != value else value


def write_csv(path: Path, rows: Iterable[Sequence[Any]]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    # Excel reads UTF-8 only after a byte-order mark, which other programs would rather not have.
    write_bytes(path, (whole := text.getvalue()).encode("ascii" if whole.isascii() else "utf-8-sig", "replace"))
