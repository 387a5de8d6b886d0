"""A restart is announced, keeps what was typed, and carries nothing over that nnviz chose for other data."""

import csv

import numpy as np
import pytest

import nnviz
from nnviz.app.edits import ChangeSettings, NewSeed, RestartRun
from nnviz.app.opening import opening, pasted
from nnviz.app.playback import ShowPage
from nnviz.app.rules import applied
from nnviz.app.runs import SwitchRun
from nnviz.app.state import State
from nnviz.pages.compare.actions import SetPlan, Vary
from nnviz.pages.landscape.actions import StartAt
from nnviz.storage.archive import asides
from nnviz.storage.archive.writer import write_run
from nnviz.storage.links import read_link
from nnviz.training.config import Config
from nnviz.training.run import Run
from tests.actions import Train, change, state_of, told
from tests.cli.test_cli import nnviz as command
from tests.runs import start, worked_example
from tests.workspaces import FORMATS


@pytest.mark.parametrize(
    "move",
    [change(network__hidden=[4]), change(data="moons"), NewSeed(), RestartRun()],
)
def test_a_restart_says_so_and_a_change_on_the_way_does_not(move):
    trained = state_of(start().trained(7))
    assert "restarts from epoch 0. Undo brings it back as it was, at epoch 7" in told(applied(trained, move))
    assert told(applied(trained, change(training__l2=0.1))) == told(applied(state_of(start()), move)) == ""


def test_a_comparison_and_a_race_say_so_too():
    compared = applied(state_of(start()), ShowPage("compare"), Vary("training.l2"), SetPlan({"epochs": 3}))
    compared = compared.showing(
        comparison=compared.document.comparison.completed(), race=compared.document.race.run_for(5)
    )
    for move in (ChangeSettings({"seed": 3}), StartAt(x=0)):
        assert "restarts from" in told(applied(compared, move))


@pytest.mark.parametrize(
    "move",
    [
        change(data__standardize=False),
        change(network__activation="relu"),
        change(data="blobs"),
        change(seed=4),
        RestartRun(),
    ],
)
def test_typed_weights_stay_while_the_shape_does(move):
    typed = start().with_parameter(1, 0.25).with_parameter(40, -2.0).trained(2)
    after = applied(state_of(typed), move).document.cursor.now
    assert (after.epoch, after.latest.parameters[[1, 40]].tolist()) == (0, [0.25, -2.0])


def test_typed_weights_go_with_the_shape_or_when_asked():
    typed = state_of(worked_example())
    reshaped = applied(typed, change(network__hidden=[2]))
    assert (reshaped.document.cursor.now.changes, "Undo brings them back" in told(reshaped)) == ((), True)
    for forget in (RestartRun(keep_typed=False), ChangeSettings({"network.init": "auto"}, restart=True)):
        assert applied(typed, forget).document.cursor.now.changes == ()


def test_a_short_tables_share_and_its_curves_stay_with_it():
    table = state_of(Run.start(pasted("0,0,0\n0,1,0\n1,0,0\n1,1,1").config).trained(3))
    assert not len(table.document.cursor.now.problem.data.test)
    spiral = applied(table, change(data="spiral"))
    assert (spiral.document.cursor.now.config, spiral.document.cursor.faint) == (Config(), None)
    assert applied(spiral, Train(2), change(data__noise=0.3)).document.cursor.faint is not None
    assert (
        applied(spiral, change(data__test_share=0), change(data="moons")).document.cursor.now.config.data.test_share
        == 0
    )


def test_the_playground_thumbnail_brings_playgrounds_defaults_and_takes_them_away():
    playground = applied(state_of(start()), change(data="playground"))
    assert playground.document.cursor.now.config == read_link("https://playground.tensorflow.org/#").config
    assert applied(playground, change(data="spiral")).document.cursor.now.config == Config()
    own = applied(playground, change(network__hidden=[5]), change(data="moons")).document.cursor.now.config
    assert (own.network.hidden, own.network.output, own.training) == ((5,), "auto", Config().training)


def test_the_command_says_so_and_a_file_saved_over_keeps_its_trained_run(tmp_path):
    write_run((old := start().trained(12)), path := tmp_path / "k.nnviz")
    said = command("train", path, "--set", "network.hidden=[4]", "--epochs", 5, "--save", path).stderr
    assert ("restarts from epoch 0" in said, "from before the restart, at epoch 12" in said) == (True, True)
    command("train", path, "--epochs", 1, "--save", path)
    new, kept = (cursor.whole for cursor in opening(str(path)).saved.cursors)
    assert (new.epoch, nnviz.load(path).problem.network.widths) == (6, (2, 4, 3))
    np.testing.assert_array_equal(kept.latest.parameters, old.latest.parameters)


def test_another_workspace_that_is_saved_over_is_kept_aside_until_it_is_forgotten(tmp_path, own_folder):
    write_run(start().trained(12), path := tmp_path / "k.nnviz")
    assert "is kept under Recover" in command("train", "--epochs", 1, "--save", path).stderr
    assert [nnviz.load(each).epoch for each in (path, *(aside.path for aside in asides.left_behind()))] == [1, 12]
    assert command("forget").returncode == 0
    assert [each for each in own_folder.rglob("*") if each.is_file()] == []


def test_an_export_trains_a_restarted_run_as_far_as_the_old_one(tmp_path):
    write_run(start().trained(12), path := tmp_path / "s.nnviz")
    said = command("export", path, "--set", "network.activation=relu", "-o", tmp_path / "s.csv").stderr
    *_, last = csv.DictReader((tmp_path / "s.csv").read_text().splitlines())
    expected = start({"network.activation": "relu"}).trained(12).metrics().train_loss
    assert ("restarts from epoch 0" in said, last["epoch"], float(last["train_loss"])) == (True, "12", expected)


def test_a_program_that_saves_over_a_file_leaves_a_copy_of_it(tmp_path):
    for epochs in (12, 1):
        write_run(start().trained(epochs), tmp_path / "k.nnviz")
    assert [nnviz.load(aside.path).epoch for aside in asides.left_behind()] == [12]


def test_a_restart_says_if_an_earlier_release_had_misread_the_table():
    state = State(opening(str(FORMATS / "1" / "tables.nnviz")).saved)
    remarks = [told(applied(state, SwitchRun(cursor.name), change(seed=1))) for cursor in state.document.cursors[:3]]
    assert ["misread" in remark for remark in remarks] == [False, True, False]


def test_an_experiment_is_not_written_over_a_lesson(tmp_path):
    (path := tmp_path / "mine.toml").write_text(text := 'title = "Mine"\n[[step]]\ntitle = "One"')
    assert ("is a lesson" in command("export", "-o", path).stderr, path.read_text()) == (True, text)
