"""The command, in a process of its own and with no display."""

import csv
import json
import os
import struct
import subprocess
import sys

import pytest

from tests.runs import start

NO_DISPLAY = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}


def nnviz(*arguments, python=()):
    command = [sys.executable, *python, "-m", "nnviz", *map(str, arguments)]
    env = NO_DISPLAY | {"XDG_DATA_HOME": os.environ["XDG_DATA_HOME"]}
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=env, timeout=60)


def strict_json(text):
    return json.loads(text, parse_constant=pytest.fail)


def test_train_prints_the_runs_result_and_never_loads_qt():
    done = nnviz("train", "--epochs", 20, "--set", "network.hidden=[5]", "--json", python=["-X", "importtime"])
    metrics = start({"network.hidden": [5]}).trained(20).metrics()
    assert strict_json(done.stdout) == {
        "epoch": 20,
        "status": "ok",
        "layers": [2, 5, 3],
        "parameters": 33,
        "diagnoses": [],
        **metrics,
    }
    assert "numpy" in done.stderr
    assert "PyQt" not in done.stderr


def test_a_diverged_regression_is_still_valid_json():
    settings = ["data.kind=curve", "data.test_share=0", "training.optimizer=sgd", "training.learning_rate=1e9"]
    done = nnviz("train", "--json", *(f"--set={setting}" for setting in settings))
    result = strict_json(done.stdout)
    assert (done.returncode, done.stderr) == (0, "")
    assert (result["status"], result["test_loss"], result["train_accuracy"]) == ("diverged", None, None)
    assert result["diagnoses"][0]["kind"] == "diverged"


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("train --set training.optimizer=adamm", "Did you mean adam"),
        ("train --epochs -1", "from 0 to 1,000,000"),
        ("train missing.toml", "Cannot read missing.toml"),
        ("sweep --vary training.l2=0,x", "training.l2 must be"),
        ("sweep --csv nowhere/a.csv", "no folder nowhere"),
        ("render --vary seed=1,2 -o picture.png", "go with --view compare"),
        ("render --view table -o picture.png", "needs a table"),
        ("train https://example.org/a.csv", "fetches nothing"),
        ("trian", "neither a command"),
        ("--speed slow", "epochs per second"),
        ("render -o picture.bmp", "must end in .png"),
        ("render -o nowhere/picture.png", "no folder nowhere"),
        ("render --size 5x5 -o picture.png", "WIDTHxHEIGHT"),
        pytest.param("--play", "no display", marks=pytest.mark.skipif(sys.platform != "linux", reason="X and Wayland")),
    ],
)
def test_bad_input_gets_one_plain_message(arguments, said):
    done = nnviz(*arguments.split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert said in done.stderr


@pytest.mark.parametrize(
    ("view", "size"),
    [
        ("window", (1280, 720)),
        ("network", (900, 500)),
        ("regions", (300, 300)),
        ("curves", (1200, 300)),
        ("surface", (700, 700)),
        ("hidden", (600, 700)),
        ("backprop", (1280, 720)),
        ("compare", (1280, 720)),
        ("landscape", (1024, 768)),
    ],
)
def test_render_writes_a_picture_of_the_size_asked_for(tmp_path, view, size):
    done = nnviz("render", "--epochs", 5, "--view", view, "--size", "{}x{}".format(*size), "-o", tmp_path / "a.png")
    picture = (tmp_path / "a.png").read_bytes()
    assert (done.returncode, done.stderr) == (0, "")
    assert struct.unpack(">II", picture[16:24]) == size
    assert len(picture) > 15_000  # a blank one would be far smaller


def test_a_sweep_gives_what_train_gives_for_each_of_its_settings(tmp_path):
    varied = ["--vary", "training.optimizer=Momentum,nesterov", "--vary", "network.hidden=[4],[4,3]", "--seeds", 2]
    shared = ["--epochs", 15, "--set", "training.optimizer.momentum=0.8", "--set", "training.schedule=cosine", "--json"]
    results = strict_json(nnviz("sweep", *varied, *shared, "--csv", tmp_path / "a.csv").stdout)
    assert [each["settings"] for each in results[1::6]] == [
        {"training.optimizer": "momentum", "network.hidden": [4], "seed": 1},
        {"training.optimizer": "nesterov", "network.hidden": [4, 3], "seed": 1},
    ]
    own = [part for key, value in results[-1].pop("settings").items() for part in ("--set", f"{key}={value}")]
    alone = strict_json(nnviz("train", *own, *shared).stdout)
    assert results[-1] == {name: pytest.approx(value) for name, value in alone.items()}
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert [float(row["test_loss"]) for row in rows] == [each["test_loss"] for each in results]
    assert [file.name for file in tmp_path.iterdir()] == ["a.csv"]


def test_a_sweeps_table_counts_solved_seeds():
    lines = nnviz("sweep", "--vary", "network.hidden=[],[8]", "--set", "data.kind=circles", "--seeds", 3).stdout
    assert [" ".join(line.split()[-4:-1]) for line in lines.splitlines()[1:3]] == ["0 of 3", "3 of 3"]


def test_a_tables_guess_is_told_and_can_be_overridden(tmp_path):
    rows = [f"{n};{n * n % 13},5;{n * 5 % 7};{['no', 'yes'][n % 2]}" for n in range(1, 31)]
    (file := tmp_path / "a.csv").write_text("\n".join(["Id;Größe;Alter;krank", *rows, "31;1,5;2;"]), "cp1252")
    result = strict_json(nnviz("table", file, "--json").stdout)
    encoding, *notes = result.pop("notes")
    assert ("1252" in encoding, notes) == (
        True,
        ["Left out: Id (it identifies the rows).", "Skipped for having no label: row 32."],
    )
    assert result == {
        "rows": 30,
        "skipped": 1,
        "label": "krank",
        "label_position": 4,
        "task": "classification",
        "classes": ["no", "yes"],
        "features": ["Größe", "Alter"],
        "encoding": "cp1252",
        "label_candidates": [4],
    }
    done = nnviz("train", file, "--set", "data.label=größe", "--epochs", 2, "--json")
    assert (strict_json(done.stdout)["layers"], "column 2 (Größe): a regression" in done.stderr) == ([3, 8, 8, 1], True)
