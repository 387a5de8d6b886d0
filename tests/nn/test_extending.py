"""The examples of docs/extending.md, each added to one file of a copy of the source."""

import re
import shutil
import subprocess
import sys

from tests.cli.test_cli import NO_DISPLAY, strict_json
from tests.docs import DOCS
from tests.test_docs import examples

NEW = ("data.kind=stripes", "network.activation=softsign", "training.optimizer=sign", "training.learning_rate=0.003")


def test_one_class_in_one_file_is_known_everywhere(tmp_path):
    def run(*arguments):
        own = NO_DISPLAY | {"PYTHONPATH": str(tmp_path)}
        return subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path, env=own, check=True, stdout=subprocess.PIPE
        ).stdout

    for folder in ("nnviz", "resources"):
        shutil.copytree(DOCS.parent / folder, tmp_path / folder)
    added = re.findall(
        r"in `(nnviz/\S+)`:\n\n```python\n(.*?)```", (DOCS / "extending.md").read_text("utf-8"), re.DOTALL
    )
    for name, source in added:
        with (tmp_path / name).open("a", encoding="utf-8") as file:
            file.write(f"\n\n{source}")
    (tmp_path / "resources/lessons/20-rates.toml").write_text(examples("toml", "lessons.md")[0], "utf-8")
    result = strict_json(run("-m", "nnviz", "train", *(f"--set={each}" for each in NEW), "--save", "a.nnviz", "--json"))
    assert (len(added), result["test_accuracy"] > 0.95) == (4, True)
    for view in ("window", "backprop"):
        run("-m", "nnviz", "render", "a.nnviz", "--view", view, "-o", "a.png")
    run("-m", "nnviz", "export", "a.nnviz", "-o", "a.py")
    assert abs(float(run("a.py").split()[-1]) - result["train_loss"]) < 1e-9
    assert strict_json(run("-m", "nnviz", "lessons", "--json"))[-1] == {"name": "rates", "title": "Two rates"}
