"""The folder in which nnviz keeps things for this user. Only they can read it."""

import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path


def own_folder() -> Path:
    """XDG_DATA_HOME moves it on every system, so that tests can keep out of the user's."""
    home = os.environ.get("XDG_DATA_HOME")
    return Path(home) / "nnviz" if home else user_data_path("nnviz", appauthor=False)


def log_path() -> Path:
    return own_folder() / "nnviz.log"


def preferences_path() -> Path:
    return own_folder() / "preferences.ini"


def make_private(path: Path) -> Path:
    """Makes the folders above a file of nnviz's own, and shuts others out of them and of the file."""
    own = own_folder()
    with suppress(OSError):  # writing the file then fails, and says why
        own.parent.mkdir(parents=True, exist_ok=True)
        for folder in dict.fromkeys((own, path.parent)):
            folder.mkdir(0o700, exist_ok=True)
        for each in (own, path.parent, path):
            if (mode := each.stat().st_mode) & 0o077:
                each.chmod(mode & 0o700)
    return path
