"""Compared runs are the runs alone, whatever shares their stack, and their summaries are plain arithmetic."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nnviz.analysis.compare.goal import Goal
from nnviz.analysis.document import Document
from nnviz.analysis.names import literal
from nnviz.app.rules import applied
from nnviz.app.state import State
from nnviz.errors import InputError
from nnviz.pages.compare.actions import Vary
from nnviz.pages.compare.compute.board import BoardRequest
from nnviz.pages.compare.compute.rivals import rivals
from nnviz.pages.compare.compute.tiles import GridRequest
from nnviz.pages.compare.state import CompareState
from nnviz.settings import assign
from nnviz.settings.typed import parse_values
from nnviz.training.comparison import Comparison, Pin
from nnviz.training.config import Config
from nnviz.training.plan import Axis, Plan
from nnviz.training.run import train_for
from nnviz.training.stack import stack_key
from tests.docs import every_setting
from tests.frames import answer
from tests.runs import retuned, start
from tests.training.test_run import SETTINGS

VARIED = [
    "training.learning_rate=0.001,0.03,30",
    "training.l2=0,0.01",
    "training.l1=0,0.001",
    "training.schedule=constant,linear",
    "training.stop_loss=never,0.6",
    "training.stop_epoch=7,never",
    "network.init=zeros,he",
    "network.hidden=[],[3,3]",
    "training.batch_size=5,full",
]


def comparison_of(base, *varied, seeds=1, epochs=30):
    return Comparison.of(Plan(assign(Config(), base), tuple(map(Axis.parse, varied)), seeds, epochs))


def compared(comparison):
    return replace(Document.of(comparison.runs[0]), comparison=comparison)


def board(comparison, **choices):
    return answer(compared(comparison), BoardRequest(CompareState(**choices)))


def assert_same_as_alone(run, epochs):
    alone = train_for(run.problem.config, epochs)
    assert (run.epoch, run.halt) == (alone.epoch, alone.halt)
    np.testing.assert_allclose(run.latest.parameters, alone.latest.parameters, rtol=1e-7, atol=1e-10)
    np.testing.assert_allclose(run.history.rows, alone.history.rows, rtol=1e-7, atol=1e-10)
    np.testing.assert_allclose(run.at(run.epoch // 2).parameters, alone.at(run.epoch // 2).parameters, rtol=1e-7)


@settings(max_examples=30)
@given(SETTINGS, st.sampled_from(VARIED), st.booleans())
def test_a_run_in_a_sweep_equals_that_run_alone(base, varied, hurried):
    comparison = comparison_of(base, varied, seeds=2, epochs=12)
    while not comparison.finished:
        comparison = comparison.advanced(5, 0 if hurried else math.inf)
        going = {run.epoch for run in comparison.runs if not comparison.has_ended(run)}
        assert going <= {comparison.position, comparison.position + 1}
    for run in comparison.runs:
        assert_same_as_alone(run, 12)


def test_seeds_and_rates_share_one_stack_and_settings_share_points_and_weights():
    runs = comparison_of({}, "training.learning_rate=0.1,0.2", seeds=2).runs
    assert len({stack_key(run.latest) for run in runs}) == 1
    assert runs[0].problem.data is runs[2].problem.data is not runs[1].problem.data
    np.testing.assert_array_equal(runs[0].latest.parameters, runs[2].latest.parameters)


def test_a_diverged_run_is_marked_and_the_others_go_on():
    base = {"data.kind": "curve", "network.activation": "relu", "training.optimizer": "sgd"}
    comparison = comparison_of(base, "training.learning_rate=0.01,3", seeds=2).completed()
    assert [(run.status, run.epoch == 30) for run in comparison.runs] == [("ok", True)] * 2 + [("diverged", False)] * 2
    assert [each.diverged for each in board(comparison).standings] == [0, 2]
    assert [each.diverged for each in board(comparison.sought(0)).standings] == [0, 0]
    lost = comparison_of(base, "training.learning_rate=3,5").completed()
    assert [each.diverged for each in board(lost).standings] == [1, 1]


def test_standings_and_bands_are_those_of_the_seeds():
    comparison = comparison_of({}, "training.optimizer=sgd,adam", seeds=4, epochs=90).completed().sought(60)
    shown = board(comparison, goal=Goal("test_accuracy", 0.8))
    accuracies = np.array([run.history["test_accuracy"][:61] for run in comparison.runs[4:]])
    firsts = [int(np.argmax(seed >= 0.8)) for seed in accuracies if seed.max() >= 0.8]
    sgd, adam = shown.standings
    assert (sgd.entry.name, sgd.solved, adam.solved, bool(firsts)) == ("SGD", [], firsts, True)
    assert adam.median("test_accuracy") == np.median(accuracies[:, -1])
    band = shown.curves.accuracy[1]
    np.testing.assert_allclose([band.low, band.median, band.high], np.percentile(accuracies, [0, 50, 100], axis=0))


def test_steps_count_batches_through_changes_and_seconds_grow_with_them():
    pinned = retuned(start().trained(10), batch_size="full").trained(20)
    comparison = comparison_of({}, "training.batch_size=4,full").completed().with_pins((Pin("Run 1", pinned),))
    assert [band.x[-1] for band in board(comparison, against="step").curves.loss] == [30 * 75, 30, 120]
    small, full, _ = (band.x for band in board(comparison, against="second").curves.loss)
    np.testing.assert_allclose(small[1:] / full[1:], small[-1] / full[-1])


def test_a_pin_is_shown_at_the_clocks_epoch_and_catches_up_with_it():
    ahead, behind = start({"seed": 1}).trained(50), start({"network.activation": "relu"}).trained(3)
    comparison = comparison_of({}, epochs=20).completed().with_pins((Pin("A", ahead), Pin("B", behind)))
    shown, (tiles, _) = board(comparison), answer(compared(comparison), GridRequest(16))
    assert [each.entry.name for each in shown.standings[1:]] == ["A · seed 1 · tanh", "B · seed 0 · ReLU"]
    assert shown.standings[1].median("train_loss") == ahead.history["train_loss"][20]
    np.testing.assert_array_equal(tiles[1].moment.parameters, ahead.at(20).parameters)
    while comparison.position < 60:
        comparison = comparison.advanced(60 - comparison.position, math.inf)
    np.testing.assert_array_equal(comparison.runs[2].latest.parameters, behind.trained(57).latest.parameters)


def test_every_setting_has_rivals_that_can_be_typed_and_started():
    for config, setting in {setting.key: (config, setting) for config, setting in every_setting()}.values():
        if setting.field.offered and config.data.kind() != "drawn":
            values = rivals(setting, config)
            assert 2 <= len(values) <= 7, setting.key
            assert parse_values(", ".join(map(literal, values))) == values
            assert len(Comparison.of(Plan(config, (Axis(setting.key, values),))).runs) == len(values)


@pytest.mark.parametrize("kind", ["gate", "drawn"])
def test_a_setting_that_the_data_fixes_cannot_be_raced(kind):
    with pytest.raises(InputError, match=r"no data\.test_share to compare"):
        applied(State(Document.of(start({"data.kind": kind}))), Vary("data.test_share"))


@pytest.mark.parametrize(
    ("varied", "seeds", "epochs", "cause"),
    [
        (["seed=1,2,3"], 2, 1, "not both"),
        (["training.l2=0,1"], 129, 1, "258 runs, and the limit is 256"),
        (["training.l2="], 1, 1, "no values"),
        (["training.l2"], 1, 1, "KEY=A,B,C"),
        (["data.kind=xor", "data=moons"], 1, 1, "varied twice"),
        (["training.optimizer=sgd,adm"], 1, 1, "Did you mean adam"),
        (["network.hidden=[4],[99,99]", "training.optimizer=newton"], 1, 1, r"With network.hidden=\[99, 99\] and"),
        ([], 0, 1, "number of seeds"),
        (["training.optimizer=newton", "training.learning_rate=1,2"], 1, 1, "does not use training.learning_rate"),
        ([], 200, 10**5, "up to 15,000 epochs"),
        ([], 1, -1, "whole number"),
        (["network.hidden=[512,512,512,512,512,512,512,512]"], 200, 1, "parameters in all"),
    ],
)
def test_a_plan_that_cannot_be_run_is_refused_with_the_cause(varied, seeds, epochs, cause):
    with pytest.raises(InputError, match=cause):
        comparison_of({"data.kind": "gate"}, *varied, seeds=seeds, epochs=epochs)
