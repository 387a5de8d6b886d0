"""What is saved comes back whole, and what is broken changes nothing."""

import json
import os
import subprocess
import sys
import time
import zipfile

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import nnviz
from nnviz.analysis.view_state import ViewStates
from nnviz.app.opening import opening, save
from nnviz.errors import InputError
from nnviz.storage.archive import schema
from nnviz.storage.archive.writer import write_run
from nnviz.training.metrics import never
from tests.app.test_rewind import rewound
from tests.cli.test_cli import nnviz as command
from tests.cli.test_cli import strict_json
from tests.data.test_tables import PLAIN
from tests.runs import assert_identical, start
from tests.training.test_run import SETTINGS
from tests.workspaces import FORMATS, rich_document

with_a_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
FIRST = FORMATS / "1.nnviz"


@with_a_folder
@given(SETTINGS, st.integers(0, 25))
def test_training_on_after_loading_equals_an_unbroken_run(tmp_path, settings, steps):
    run = start(settings).trained(3).trained(steps=steps)
    write_run(run, tmp_path / "run.nnviz")
    loaded = nnviz.load(tmp_path / "run.nnviz")
    assert loaded.config == run.config
    assert_identical(loaded.trained(4), run.trained(4))
    assert_identical(rewound(loaded, 2).now, rewound(run, 2).now)


def test_a_workspace_holds_every_run_and_what_is_on_view(tmp_path):
    document = rich_document()
    save(document, ViewStates(page="compare", log_loss=True), tmp_path / "all.nnviz")
    found = opening(str(tmp_path / "all.nnviz"))
    back = found.saved
    assert (found.view["page"], found.view["log_loss"], back.current) == ("compare", True, 2)
    for new, old in zip(back.cursors, document.cursors, strict=True):
        assert (new.name, new.parent, new.position, bool(new.faint)) == (
            old.name,
            old.parent,
            old.position,
            bool(old.faint),
        )
        assert_identical(new.now, old.settled(np.inf, never).now)
        assert_identical(new.whole.trained(2), old.whole.trained(2))
        for epoch in range(old.whole.epoch):
            np.testing.assert_array_equal(new.whole.at(epoch).parameters, old.whole.at(epoch).parameters)
    for new, old in zip(back.comparison.runs, document.comparison.runs, strict=True):
        assert_identical(new, old)
    for name, trail in document.race.run_for(5).trails.items():
        np.testing.assert_array_equal(back.race.run_for(5).trails[name].states, trail.states)


@pytest.mark.parametrize("version", range(1, schema.VERSION + 1))
def test_every_format_version_opens_whole(version):
    found = opening(str(FORMATS / f"{version}.nnviz"))
    document = found.saved
    runs = [
        (cursor.name, cursor.whole.epoch, cursor.now.epoch, len(cursor.whole.changes)) for cursor in document.cursors
    ]
    assert runs == [("Run 1", 12, 6, 4), ("Run 2", 10, 10, 2), ("Table", 9, 4, 0)]
    assert (len(document.comparison.runs), document.race.position, found.view["edges"]) == (9, 30, "gradients")
    assert document.cursor.now.config.data.reading().samples.classes == ("blue", "grün", "red fox")
    for run in (document.cursors[1].whole, document.cursors[2].whole, *document.comparison.varied):
        replayed = rewound(run, run.epoch - 1).now.trained(1)
        assert replayed.history["train_loss"][-1] == pytest.approx(run.history["train_loss"][-1], 1e-3)


def test_it_opens_when_its_table_is_gone_and_trains_on_through_the_command(tmp_path):
    (table := tmp_path / "table.csv").write_text(PLAIN, "utf-8")
    unbroken = strict_json(command("train", table, "--epochs", 12, "--json").stdout)
    command("train", table, "--epochs", 5, "--save", tmp_path / "half.nnviz")
    table.unlink()
    assert strict_json(command("train", tmp_path / "half.nnviz", "--epochs", 7, "--json").stdout) == unbroken


def test_a_programs_own_data_and_labels_are_saved(tmp_path):
    points = np.random.default_rng(0).normal(size=(20, 3))
    run = nnviz.train(points, ["cat", "dog"] * 10, epochs=5, optimizer="newton", hidden=[3])
    run.save(str(tmp_path / "run.nnviz"))
    assert nnviz.load(tmp_path / "run.nnviz").predict(points).tolist() == run.predict(points).tolist()


def rewritten(path, change):
    with zipfile.ZipFile(FIRST) as old, zipfile.ZipFile(path, "w") as new:
        manifest = json.loads(old.read(schema.DOCUMENT))
        change(manifest)
        for name in old.namelist():
            new.writestr(name, json.dumps(manifest) if name == schema.DOCUMENT else old.read(name))


def foreign_zip(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("hello.txt", "hello")


def oversized(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("arrays/0.npy", "")
        archive.infolist()[0].file_size = schema.MAX_BYTES + 1


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.write_bytes(b""), "empty"),
        (lambda path: path.write_bytes(FIRST.read_bytes()[:-100]), "not copied whole"),
        (lambda path: path.write_text(PLAIN, "utf-8"), "not an nnviz workspace"),
        (foreign_zip, "not an nnviz workspace"),
        (oversized, "more than a workspace can hold"),
        (lambda path: rewritten(path, lambda manifest: manifest.update(version=99)), "newer nnviz"),
        (lambda path: rewritten(path, lambda manifest: manifest.update(current=7)), "damaged"),
        (lambda path: None, "No such file"),
    ],
)
def test_what_cannot_be_opened_is_refused_with_the_cause(tmp_path, make, cause):
    make(tmp_path / "bad.nnviz")
    with pytest.raises(InputError, match=cause):
        nnviz.load(tmp_path / "bad.nnviz")


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from places(node[key])


@settings(with_a_folder, max_examples=150)
@given(st.integers(0, 10**6), st.sampled_from([0, 1, 7, -1, 10**9, 0.5, None, "", "adam", [], {}, True]))
def test_any_changed_value_gives_runs_that_train_or_a_message(tmp_path, place, value):
    def change(manifest):
        node, key = (found := list(places(manifest)))[place % len(found)]
        node[key] = value

    rewritten(tmp_path / "odd.nnviz", change)
    try:
        cursors = opening(str(tmp_path / "odd.nnviz")).saved.cursors
    except InputError as error:
        assert str(error).startswith("Cannot open odd.nnviz. ")  # noqa: PT017
    else:
        assert all(cursor.now.trained(1).epoch >= cursor.now.epoch for cursor in cursors)


@pytest.mark.skipif(os.name != "posix", reason="limits a file's size")
def test_a_full_disk_leaves_the_earlier_file_whole(tmp_path):
    write_run(start(), path := tmp_path / "run.nnviz")
    before = path.read_bytes()
    script = "from resource import *; from nnviz.cli import main; setrlimit(RLIMIT_FSIZE, (50_000,) * 2); main()"
    done = subprocess.run([sys.executable, "-c", script, "train", "--save", path], capture_output=True, text=True)
    assert (done.returncode, done.stderr.startswith(f"nnviz: Cannot write {path}")) == (2, True)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_a_kill_while_saving_leaves_a_whole_file(tmp_path):
    script = "import sys, nnviz; run = nnviz.load(sys.argv[1]); print(flush=True)\nwhile True: run.save(sys.argv[1])"
    write_run(start().trained(200), path := tmp_path / "run.nnviz")
    for wait in (0.011, 0.023, 0.037):
        with subprocess.Popen([sys.executable, "-c", script, path], stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            time.sleep(wait)
            process.kill()
        assert nnviz.load(path).epoch == 200
