import configparser
import shlex
import subprocess
import sys

import pytest

from nnviz import registration


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it would change the user's own menu")
def test_the_menu_entry_starts_this_nnviz_and_can_be_removed(own_folder):
    home = own_folder.parent
    written = registration.register()
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(home / "applications/nnviz.desktop")
    *command, file = shlex.split(entry["Desktop Entry"]["Exec"])
    assert (file, "*.nnviz" in (home / "mime/packages/nnviz.xml").read_text()) == ("%f", True)
    assert "Open the window" in subprocess.run([*command, "--help"], capture_output=True, text=True, cwd=home).stdout
    assert (registration.unregister(), registration.unregister()) == (written, [])
    assert not [path for path in home.rglob("*") if path.is_file() and b"nnviz" in path.read_bytes()]
