"""A comparison's summaries are plain arithmetic."""

import math
from dataclasses import replace

import numpy as np

from nnviz.analysis.compare.goal import Goal
from nnviz.analysis.document import Document
from nnviz.analysis.names import literal
from nnviz.pages.compare.compute.board import BoardRequest
from nnviz.pages.compare.compute.rivals import rivals
from nnviz.pages.compare.compute.tiles import GridRequest
from nnviz.pages.compare.state import CompareState
from nnviz.settings.typed import parse_values
from nnviz.training.comparison import Comparison, Pin
from nnviz.training.plan import Axis, Plan
from tests.docs import every_setting
from tests.frames import answer
from tests.runs import retuned, start
from tests.training.test_comparison import comparison_of


def compared(comparison):
    return replace(Document.of(comparison.runs[0]), comparison=comparison)


def board(comparison, **choices):
    return answer(compared(comparison), BoardRequest(CompareState(**choices)))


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
