"""What nnviz remembers for this user between starts."""

from pathlib import Path

from PyQt6.QtCore import QByteArray, QSettings

from nnviz.private import make_private, preferences_path

MOST_RECENT = 10


def _store() -> QSettings:
    """Read anew each time, since another window may have written to it."""
    return QSettings(str(preferences_path()), QSettings.Format.IniFormat)


def remember(key: str, value: str | list[str] | QByteArray) -> None:
    make_private(preferences_path())
    (store := _store()).setValue(key, value)
    store.sync()
    make_private(preferences_path())


def text(key: str) -> str:
    return value if isinstance(value := _store().value(key), str) else ""


def texts(key: str) -> list[str]:
    """Qt reads a list of one as its item."""
    value = _store().value(key)
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]


def geometry() -> QByteArray:
    return value if isinstance(value := _store().value("geometry"), QByteArray) else QByteArray()


def recent() -> list[Path]:
    return list(map(Path, texts("recent")))


def note_recent(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent()])
    remember("recent", list(map(str, paths))[:MOST_RECENT])
    remember("folder", str(path.absolute().parent))
