import os
import tempfile

import pytest
from hypothesis import settings

# These are set at once, for the modules that copy the environment when they are imported.
HOME = tempfile.TemporaryDirectory(prefix="nnviz-tests-")
os.environ |= {"QT_QPA_PLATFORM": "offscreen", "XDG_DATA_HOME": HOME.name}

pytest_plugins = ["tests.user"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


def pytest_unconfigure():
    HOME.cleanup()


@pytest.fixture(autouse=True)
def own_folder(tmp_path_factory, monkeypatch):
    """Preferences and recovered work stay out of the user's."""
    monkeypatch.setenv("XDG_DATA_HOME", str(folder := tmp_path_factory.mktemp("home")))
    return folder / "nnviz"
