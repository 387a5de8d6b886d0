import re

import pytest

from tests.cli.test_cli import nnviz
from tests.docs import DOCS, MARKER, REFERENCES


def examples(language, page="scripting.md"):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", REFERENCES)
def test_a_reference_is_current(page):
    assert (DOCS / page).read_text("utf-8").split(MARKER)[1] == REFERENCES[page]()


def test_the_example_lesson_holds(tmp_path):
    (tmp_path / "example.toml").write_text(examples("toml", "lessons.md")[0], "utf-8")
    assert nnviz("lessons", tmp_path / "example.toml", "--check").stdout.endswith(" 3 of 3 claims hold\n")


def test_the_example_experiments_train(tmp_path):
    for text, said in zip(examples("toml"), ("Network 2-16-8-1", "at epoch 150"), strict=True):
        (tmp_path / "example.toml").write_text(text, "utf-8")
        assert said in nnviz("train", tmp_path / "example.toml").stdout
