"""Text that stands for a run repeats it: an experiment, and a lesson's step."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nnviz
from nnviz.analysis.document import Document, PlaybackTarget
from nnviz.analysis.figures import figure
from nnviz.analysis.view_state import ViewStates
from nnviz.app.observing import is_on_path
from nnviz.app.opening import opening, pasted
from nnviz.app.rules import applied
from nnviz.app.state import State
from nnviz.app.teaching import EnterStep
from nnviz.data.sketch import Sketch
from nnviz.errors import InputError
from nnviz.lessons import staging
from nnviz.lessons.capturing import with_captured
from nnviz.lessons.reading import lesson_text, parse_lesson
from nnviz.lessons.schema import Lesson
from nnviz.lessons.terms import filled
from nnviz.storage.archive.writer import write_run
from nnviz.storage.experiment import experiment_text
from nnviz.training.run import Run
from tests.actions import Train, change
from tests.cli.test_cli import nnviz as command
from tests.cli.test_cli import strict_json
from tests.data.test_tables import PLAIN
from tests.runs import DIVERGING, retuned, start
from tests.training.test_run import SETTINGS


def drawn(run, number):
    sketch, places = run.config.data.sketch or Sketch(), run.problem.data.train.points
    if number % 3 == 0:
        return run.with_sketch(sketch.added(np.array([[number / 10, -0.3]]), np.array([0])), number)
    if number % 3 == 1 and places.shape[1] == 2:
        return run.with_sketch(sketch.without(places[-number:][:2]), number)
    return run.with_sketch(None, number)


ACTIONS = {
    "epochs": lambda run, n: run.trained(n),
    "steps": lambda run, n: run.trained(steps=n),
    "optimizer": lambda run, n: retuned(run, optimizer=["sgd", "adam", {"kind": "adam", "beta1": 0.5}][n % 3]),
    "rate": lambda run, n: retuned(run, learning_rate=n / 100),
    "batch": lambda run, n: retuned(run, batch_size=n),
    "schedule": lambda run, n: retuned(run, schedule=["constant", "cosine", "linear"][n % 3]),
    "stop": lambda run, n: retuned(run, stop_epoch=run.epoch + n),
    "weight": lambda run, n: run.with_parameter(3 * n, n / 7),
    "point": lambda run, n: run.with_step_on(n),
    "draw": drawn,
}
STORIES = st.lists(st.tuples(st.sampled_from([*ACTIONS, "epochs", "epochs"]), st.integers(1, 6)), max_size=10)


def lived(values, story):
    run = start(values)
    for name, number in story:
        run = ACTIONS[name](run, number)
    return run


def repeated(text):
    found = pasted(text)
    run = found.run()
    return run.trained(found.end.epoch + 1) if found.end else run


def assert_repeats(again, run):
    assert again.latest.step == run.latest.step
    np.testing.assert_array_equal(again.latest.parameters, run.latest.parameters)
    np.testing.assert_array_equal(again.history["train_loss"], run.history["train_loss"])


@settings(max_examples=150)
@given(SETTINGS, STORIES)
def test_an_experiment_repeats_whatever_was_done_to_its_run(values, story):
    run = lived(values, story)
    text = experiment_text(run).text
    assert_repeats(again := repeated(text), run)
    assert_repeats(repeated(experiment_text(again).text), run)


@settings(max_examples=60)
@given(SETTINGS, STORIES, st.sampled_from(["train", "backprop"]))
def test_a_captured_step_repeats_its_run(values, story, page):
    run = lived(values, story)
    lesson = parse_lesson(lesson_text(with_captured(Lesson("Mine"), Document.of(run), ViewStates(page=page))[0]))
    assert_repeats(staging.finished(lesson, lesson.steps[0]).cursor.now, run)


@given(SETTINGS)
def test_an_untouched_experiment_is_a_few_lines_that_read_back(values):
    run = start(values)
    text = experiment_text(run).text
    assert pasted(text).config == run.config
    assert len(text.splitlines()) < 30


def test_the_commands_repeat_an_experiment_and_a_step_with_their_changes(tmp_path):
    run = retuned(start().trained(20), optimizer="sgd").trained(10)
    write_run(run, tmp_path / "run.nnviz")
    command("export", tmp_path / "run.nnviz", "-o", tmp_path / "run.toml")
    (tmp_path / "lesson.toml").write_text(lesson_text(with_captured(Lesson("Mine"), Document.of(run), ViewStates())[0]))
    for arguments in (["run.toml"], ["run.toml", "--epochs", 30], ["lesson.toml"]):
        result = strict_json(command("train", tmp_path / arguments[0], *arguments[1:], "--json").stdout)
        assert (result["epoch"], result["train_loss"]) == (30, run.metrics().train_loss)
    longer = strict_json(command("train", tmp_path / "run.toml", "--epochs", 35, "--json").stdout)
    assert longer["train_loss"] == run.trained(5).metrics().train_loss
    first, _ = strict_json(command("sweep", tmp_path / "run.toml", "--seeds", 2, "--json").stdout)
    assert first["train_loss"] == pytest.approx(run.metrics().train_loss)


def test_changes_that_are_still_to_come_are_saved(tmp_path):
    run = retuned(start().trained(6), optimizer="sgd").trained(4)
    write_run(pasted(experiment_text(run).text).run().trained(3), tmp_path / "half.nnviz")
    assert_repeats(nnviz.load(tmp_path / "half.nnviz").trained(7), run)


def test_a_diverged_run_is_repeated_up_to_its_divergence():
    run = start(DIVERGING).trained(50)
    assert (run.status, repeated(experiment_text(run).text).status) == ("diverged", "diverged")


def test_a_run_that_played_on_past_its_stopping_loss_is_repeated_whole():
    stopped = start({"training.stop_loss": 1.0}).trained(200)
    assert stopped.halt == "loss"
    assert_repeats(repeated(experiment_text(run := stopped.trained(5)).text), run)


def test_a_step_with_changes_stays_the_lessons_own_until_the_learner_changes_something():
    run = retuned(start().trained(3), optimizer="sgd").trained(3)
    lesson, _ = with_captured(Lesson("Mine"), Document.of(run), ViewStates())
    played = applied(State(Document.of(start())), EnterStep(lesson), Train(6))
    assert (is_on_path(played), is_on_path(applied(played, change(training__l2=0.1)))) == (True, False)


def test_an_experiment_names_its_table_from_its_own_folder(tmp_path):
    for name in ("data", "texts"):
        (tmp_path / name).mkdir()
    (tmp_path / "data" / "and.csv").write_text("0,0,0\n0,1,0\n1,0,0\n1,1,1")
    run = opening(str(tmp_path / "data" / "and.csv")).adjusted({"data.test_share": 0.25}).run().trained(2)
    (path := tmp_path / "texts" / "and.toml").write_text(experiment_text(run, path.parent).text)
    assert 'file = "../data/and.csv"' in path.read_text()
    copied = experiment_text(run).text
    assert 'file = "and.csv"' in copied
    for found in (opening(str(path)), pasted(copied, known=[tmp_path / "data" / "and.csv"])):
        assert_repeats(found.run().trained(2), run)
    (tmp_path / "data" / "and.csv").write_text("0,0,0\n0,1,1\n1,0,0\n1,1,1")
    assert "and.csv has changed since" in opening(str(path)).remark
    with pytest.raises(InputError, match=r"needs the table and\.csv"):
        pasted(copied)


def test_data_that_has_no_file_is_written_into_the_experiment(tmp_path):
    (table := tmp_path / "table.csv").write_text(PLAIN, "utf-8")
    edited = opening(str(table)).run()
    table.write_text(PLAIN.replace("1", "2"), "utf-8")
    rows = {"size": [1.5, None, 3, 4, 0.1, 7], "kind": ["NA", "EU", "a, b", "EU", None, 'say "3+"']}
    own = nnviz.train(rows, ["b", "A", "b", "10", "2", "A"], epochs=0, settings={"data.missing": []})
    for run in (Run.start(pasted(PLAIN).config), edited, own):
        experiment = experiment_text(trained := run.trained(3), tmp_path)
        assert experiment.data.startswith("It holds")
        assert_repeats(again := repeated(experiment.text), trained)
        assert again.problem.data.classes == run.problem.data.classes


TABLE = '[table]\ncolumns = [{name = "x", role = "number"}, {name = "y", role = "label", levels = ["a", "b"]}]\n'


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[[change]]\nepoch = 5\ntraining.optimiser = 'sgd'", r"epoch 5: There is no setting training\.optimiser"),
        ("[[change]]\ntraining.l2 = 1", "change 1: .*epoch"),
        ("[[change]]\nepoch = 5\n[[change]]\nepoch = 2", "in order"),
        ("[[change]]\nepoch = 1\nweights = [{layer = 1, neuron = 9, input = 0, value = 1}]", "neuron 9 in layer 1"),
        ("epochs = -1", "epochs: "),
        ("steps = 4", "needs epochs"),
        (TABLE + "rows = '''\n1,a\n2,c\n'''", "Row 2 of the table: 'c' is not one of the levels of y"),
        (TABLE + "rows = '1,a'\n[data]\nkind = 'moons'", "both data.kind and"),
        (TABLE.replace('"b"', '"a"') + "rows = '1,a'", "'a' twice"),
        ("[[change]]\nepoch = 1\npoint = 301", "no point 301"),
        (TABLE + "rows = '''\n1,a\n2,\n'''", "Row 2 of the table has no label"),
    ],
)
def test_a_mistake_is_named_before_training(text, said):
    with pytest.raises(InputError, match=said):
        pasted(text).run()


def test_a_step_that_ends_partway_gives_the_figures_of_that_very_moment():
    run = start().trained(2).trained(steps=3)
    lesson, _ = with_captured(Lesson("Mine"), Document.of(run), ViewStates())
    ended = staging.finished(lesson, lesson.steps[0])
    assert filled("{test_loss}", ended, PlaybackTarget.RUN) == figure(run.metrics().test_loss)
