import re

from tests.docs import DOCS, MARKER, settings_reference
from tests.test_cli import nnviz


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / "scripting.md").read_text("utf-8"), re.DOTALL)


def test_the_settings_reference_is_current():
    assert (DOCS / "settings.md").read_text("utf-8").split(MARKER)[1] == settings_reference()


def test_the_example_experiment_trains(tmp_path):
    (text,) = examples("toml")
    (tmp_path / "example.toml").write_text(text, "utf-8")
    assert "Network 2-16-8-1" in nnviz("train", tmp_path / "example.toml").stdout
