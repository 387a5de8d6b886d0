"""Exported files, read back by other means."""

import csv
import re
import runpy
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from nnviz.analysis.document import Document
from nnviz.app.edits import PERCEPTRON
from nnviz.app.opening import pasted
from nnviz.errors import InputError
from nnviz.nn.activations import Activation
from nnviz.nn.optimizers import Optimizer
from nnviz.storage.exports.catalogue import EXPORTS, film_epochs
from nnviz.storage.links import read_link
from nnviz.training.run import Run
from tests.cli.test_cli import nnviz
from tests.data.test_tables import PLAIN
from tests.runs import retuned, start
from tests.workspaces import rich_document

FIRST_ORDER = [name for name, kind in Optimizer.family().items() if not kind.second_order]


def exported(kind, run, folder):
    EXPORTS[kind].write(
        run if isinstance(run, Document) else Document.of(run), path := folder / f"out{EXPORTS[kind].suffix}"
    )
    return path


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def assert_script_repeats(run, folder, capsys):
    path = exported("script", run, folder)
    assert set(re.findall(r"(?m)^(?:from|import) (\w+)", path.read_text("utf-8"))) <= {
        *("base64", "io", "math", "sys", "dataclasses", "functools", "types", "numpy")
    }
    script = runpy.run_path(str(path), run_name="__main__")
    np.testing.assert_allclose(script["run"].parameters, run.latest.parameters, rtol=1e-9, atol=1e-12)
    assert float(capsys.readouterr().out.split()[-1]) == pytest.approx(run.metrics().train_loss, 1e-5)


@pytest.mark.parametrize("optimizer", FIRST_ORDER)
@pytest.mark.parametrize("activation", Activation.family())
def test_the_script_prints_the_runs_loss(tmp_path, capsys, activation, optimizer):
    run = start({"network.activation": activation, "training.optimizer": optimizer}).trained(15)
    assert_script_repeats(run, tmp_path, capsys)


@pytest.mark.parametrize(
    "make",
    [
        lambda: start({"data.kind": "curve", "training": {"l1": 0.001, "l2": 0.01, "dropout": 0.2}}).trained(9),
        lambda: start({"data.kind": "moons", "training": {"schedule": "cosine", "batch_size": "full"}}).trained(9),
        lambda: start({"data.kind": "gate", **PERCEPTRON}).trained(9),
        lambda: start({"network.activation": ["relu", "sine"]}).trained(2).trained(steps=3),
        lambda: retuned(start().trained(4), schedule="step", batch_size=7).trained(4),
        lambda: Run.start(read_link("#regularization=L1&regularizationRate=0.03&batchSize=12").config).trained(20),
        lambda: rich_document().cursors[0].whole,
        lambda: rich_document().cursors[2].now,
        lambda: start({"data.classes": 100}).trained(3),
        lambda: start({"data.classes": 100, "network.output": "step"}).trained(3),
        lambda: retuned(start({"training.dropout": 0.3}).trained(2), dropout=0, optimizer="sgd").trained(2),
        lambda: start({"network.hidden": [], "training": {"dropout": 0.3, "last_batch": "joined"}}).trained(2),
        lambda: start({"network.activation": "linear", "training.schedule": "linear"}).trained(3),
        start,
    ],
)
def test_the_script_repeats_every_kind_of_run(tmp_path, capsys, make):
    assert_script_repeats(make(), tmp_path, capsys)


def test_a_failed_export_says_why_and_leaves_no_file(tmp_path):
    with pytest.raises(InputError, match="Newton"):
        exported("script", start({"training.optimizer": "newton"}), tmp_path)
    with pytest.raises(InputError, match="no comparison"):
        exported("comparison", start(), tmp_path)
    done = nnviz("render", "--epochs", 0, "-o", tmp_path / "none.gif")
    assert (done.returncode, "nothing to animate" in done.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_metrics_and_weights_are_the_runs_own(tmp_path):
    run = start({"data.standardize": True}).trained(6)
    table = np.genfromtxt(exported("metrics", run, tmp_path), delimiter=",", names=True)
    np.testing.assert_array_equal(table["test_loss"], run.history["test_loss"])
    points = run.problem.data.test.points
    with np.load(exported("weights", run, tmp_path)) as arrays:
        values = (points - arrays["input_mean"]) / arrays["input_spread"]
        for layer in (1, 2, 3):
            values = (np.tanh(values) if layer > 1 else values) @ arrays[f"W{layer}"].T + arrays[f"b{layer}"]
    np.testing.assert_allclose(np.exp(values) / np.exp(values).sum(1, keepdims=True), run.predict_proba(points), 1e-6)


def test_names_that_look_like_formulas_stay_text(tmp_path):
    run = Run.start(pasted("=1+1,@b,kind\n" + "-1.5,2,=cmd()\n3.5,-4,+ü\n" * 3).config)
    rows = rows_of(exported("data", run, tmp_path))
    assert rows[:3] == [
        ["split", "'=1+1", "'@b", "kind"],
        ["train", "-1.5", "2.0", "'=cmd()"],
        ["train", "3.5", "-4.0", "'+ü"],
    ]


def test_a_comparison_has_a_row_for_each_run(tmp_path):
    header, *rows = rows_of(exported("comparison", document := rich_document(), tmp_path))
    losses = [float(row[header.index("train_loss")]) for row in rows]
    assert losses == [run.metrics().train_loss for run in document.comparison.runs]


@pytest.mark.parametrize(("last", "frames"), [(1, 150), (149, 150), (150, 150), (10**6, 2), (12_345, 150)])
def test_an_animation_runs_from_the_start_to_the_end_without_repeating(last, frames):
    epochs = film_epochs(last, frames)
    assert (epochs[0], epochs[-1], len(epochs)) == (0, last, min(frames, last + 1))
    assert epochs == sorted(set(epochs))


def test_an_svg_has_real_curves_points_and_text(tmp_path):
    nnviz("render", "--epochs", 40, "--view", "curves", "-o", tmp_path / "curves.svg")
    root = ElementTree.parse(tmp_path / "curves.svg").getroot()
    lines = [each.get("points").split() for each in root.findall(".//{*}polyline")]
    assert (sum(len(points) >= 40 for points in lines), root.findall(".//{*}image")) == (7, [])
    assert {"Loss", "100%", "epoch"} <= {each.text for each in root.findall(".//{*}text")}
    nnviz("render", "--view", "regions", "-o", tmp_path / "regions.svg")
    root = ElementTree.parse(tmp_path / "regions.svg").getroot()
    assert (len(root.findall(".//{*}image")), len(root.findall(".//{*}path")) >= 300) == (1, True)


def test_a_pdf_has_its_font_and_no_pixels(tmp_path):
    nnviz("render", "--epochs", 40, "--view", "curves", "-o", tmp_path / "curves.pdf")
    content = (tmp_path / "curves.pdf").read_bytes()
    assert (b"/FontName /Inter" in content or b"+Inter" in content, b"/Subtype /Image" in content) == (True, False)


@pytest.mark.parametrize("ending", ["gif", "webp"])
def test_an_animation_ends_on_the_picture_of_the_last_epoch(tmp_path, ending):
    arguments = ("render", "--view", "regions", "--size", "500x500", "--frames", 6)
    nnviz(*arguments, "--epochs", 200, "-o", tmp_path / f"run.{ending}")
    with Image.open(tmp_path / f"run.{ending}") as film:
        first = np.array(film.convert("RGB"), int)
        film.seek(5)
        last = np.array(film.convert("RGB"), int)
        assert (film.n_frames, film.size) == (6, (500, 500))
    region = (161, 203, 227)  # the first class's
    assert [(np.abs(frame - region).max(axis=2) < 12).mean() > 0.1 for frame in (first, last)] == [False, True]


def test_a_video_is_written_or_else_ffmpeg_is_asked_for(tmp_path):
    done = nnviz("render", "--epochs", 3, "--view", "regions", "--size", "501x501", "-o", path := tmp_path / "run.mp4")
    assert path.read_bytes()[4:8] == b"ftyp" if shutil.which("ffmpeg") else "needs the program ffmpeg" in done.stderr


def test_no_command_writes_over_what_it_reads(tmp_path):
    (table := tmp_path / "table.csv").write_text(PLAIN, "utf-8")
    (experiment := tmp_path / "one.toml").write_text('data.file = "table.csv"')
    before = table.read_bytes()
    for command in (("export", table, "-o"), ("export", experiment, "-o"), ("sweep", table, "--csv")):
        assert "will not write over it" in nnviz(*command, table).stderr
    assert table.read_bytes() == before
