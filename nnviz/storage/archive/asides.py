"""Work that nnviz keeps aside for the user: unsaved workspaces, lesson drafts, and files that were saved over.

A window locks the files that it is writing. The lock is the system's own, so it ends with the window's process,
whatever is left in its file.
"""

import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import accumulate
from pathlib import Path
from time import time

import msgspec

from nnviz.errors import InputError
from nnviz.files import drafting, file_name, write_bytes
from nnviz.private import log_path, make_private, own_folder, preferences_path
from nnviz.storage.archive.schema import SUFFIX

DRAFT = ".toml"
MOST_KEPT, MOST_BYTES = 20, 2 * 10**9  # of unsaved workspaces, and as many again of the quiet ones


class Origin(msgspec.Struct, frozen=True):
    """The facts about a recovery file besides its contents. They are kept in a small file next to it."""

    path: bytes | None = None  # of the workspace file that it is a later state of
    stamp: int | None = None  # when that file had last been written
    quiet: bool = False  # the user has saved what they meant to, so the next start does not offer it
    title: str = ""
    earlier: int = 0  # how many of its last runs were not open, but earlier ones
    filed: tuple[int, ...] = ()  # the runs that the workspace file has too


def folder() -> Path:
    return own_folder() / "recovery"


@dataclass(frozen=True)
class RecoveryFile:
    """A file in the recovery folder that no open window is using."""

    path: Path
    time: datetime
    size: int
    origin: Origin

    @property
    def title(self) -> str:
        name = self.origin.title or self.path.stem.partition(" ")[2]
        return f"{name}, {self.time.day} {self.time:%B at %H:%M:%S}"


class Slot:
    """A file in the recovery folder that belongs to this process until it is released."""

    def __init__(self, path: Path) -> None:
        from filelock import FileLock  # it loads asyncio, which the first picture need not wait for

        self.path = path
        self._lock = FileLock(folder() / f"{path.name.partition(' ')[0]}.lock", mode=0o600, thread_local=False)

    @classmethod
    def new(cls, title: str, suffix: str = SUFFIX) -> "Slot":
        return cls(folder() / f"{secrets.token_hex(4)} {title}{suffix}")

    def take(self) -> bool:
        """Whether no other window has it. Where nothing can be locked, work is shown rather than hidden."""
        make_private(self.path)
        try:
            if not self._lock.is_locked:
                self._lock.acquire(blocking=False)
        except TimeoutError:
            return False
        except (OSError, NotImplementedError):
            pass
        return True

    def release(self) -> None:
        self._lock.release(force=True)
        if not self.path.exists():
            _remove(Path(self._lock.lock_file))

    def write(self, save: Callable[[Path], object], origin: Origin) -> None:
        self.take()
        if not os.access(folder(), os.W_OK):
            raise InputError(f"nnviz may not write in its own folder, {own_folder()}.")
        save(self.path)
        write_bytes(notes := self.path.with_suffix(".json"), msgspec.json.encode(origin))
        make_private(self.path)
        make_private(notes)
        _prune()

    def empty(self) -> None:
        _remove(self.path, self.path.with_suffix(".json"))


def _remove(*paths: Path) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()


def origin_of(path: Path) -> Origin:
    with suppress(OSError, msgspec.MsgspecError):
        return msgspec.json.decode(path.with_suffix(".json").read_bytes(), type=Origin)
    return Origin()


def _first_draft() -> Path:
    """Where the first release kept its one draft."""
    return own_folder() / "lesson draft.toml"


def left_behind(suffix: str = SUFFIX) -> list[RecoveryFile]:
    """By windows that are gone, the latest first."""
    found = []
    with suppress(OSError):
        if suffix == DRAFT and _first_draft().exists():
            make_private(_first_draft().rename(make_private(Slot.new("Lesson draft", DRAFT).path)))
    for path in folder().glob(f"*{suffix}"):
        with suppress(OSError):
            if (slot := Slot(path)).take():
                slot.release()
                status = path.stat()
                found.append(
                    RecoveryFile(path, datetime.fromtimestamp(status.st_mtime), status.st_size, origin_of(path))
                )
    return sorted(found, key=lambda each: each.time, reverse=True)


def _prune() -> None:
    """Quiet asides never push out unsaved work, and a lesson's unsaved draft is small enough to stay for good."""
    workspaces = left_behind()
    for asides in (
        [each for each in workspaces if each.origin.quiet],
        [each for each in workspaces if not each.origin.quiet],
        [each for each in left_behind(DRAFT) if each.origin.quiet],
    ):
        for number, total in enumerate(accumulate(each.size for each in asides)):
            if number >= MOST_KEPT or (number and total > MOST_BYTES):
                (slot := Slot(asides[number].path)).empty()
                slot.release()
    for part in folder().glob(".*.part"):  # of a window that was killed while it saved
        with suppress(OSError):
            if time() - part.stat().st_mtime > 3600:
                part.unlink()


@contextmanager
def keeping_copy(path: Path) -> Iterator[str]:
    """Around the saving of a workspace. It yields a sentence on what became of any file that was there."""

    def copy(target: Path) -> None:
        with drafting(target) as draft:
            shutil.copyfile(path, draft)

    if not path.is_file():
        yield ""
        return
    slot = Slot.new(f"{file_name(path.stem)} (saved over)")
    try:
        slot.write(copy, Origin(quiet=True))
        said = "The file that was there is kept under Recover, in the window's File menu."
    except InputError as error:
        said = f"No copy could be kept of the file that was there. {error}"
    try:
        yield said
    except BaseException:
        slot.empty()
        raise
    finally:
        slot.release()


def forget_all() -> None:
    """Deletes all that nnviz has kept of the user's work and data. The preferences go too: they name files."""
    paths, failures = [_first_draft(), log_path(), preferences_path(), own_folder() / "QtProject.conf"], []
    paths += own_folder().glob("*/*")  # the recovery folder, and the lessons' thumbnails
    for path in paths:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            if path.suffix != ".lock":  # it is empty, and Windows keeps it while a window has it open
                failures.append(f"Cannot delete {path}: {error.strerror}.")
    if failures:
        raise InputError(failures[0])
