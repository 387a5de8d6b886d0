"""A run is a value: the same however it is paced, and replayable at any epoch."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnviz.analysis.curves import line
from nnviz.analysis.frame import DiagnosisRequest
from nnviz.analysis.pictures import MapRequest
from nnviz.app.edits import PERCEPTRON
from nnviz.errors import InputError
from nnviz.nn.optimizers import Optimizer
from nnviz.pages.train.compute.metrics import MetricsRequest
from nnviz.pages.train.compute.pictures import TilesRequest, WiringRequest
from nnviz.training.epochs import next_step
from nnviz.training.history import MAX_EPOCHS, Columns, History
from nnviz.training.metrics import measure
from nnviz.training.progress import CHECKPOINT_BYTES, MAX_CHECKPOINTS
from tests.frames import frame_of
from tests.runs import DIVERGING, assert_identical, retuned, start

SETTINGS = st.fixed_dictionaries(
    {
        "seed": st.integers(0, 99),
        "data.kind": st.sampled_from(["spiral", "moons", "curve"]),
        "data.points": st.just(40),
        "network.precision": st.sampled_from(["float64", "float32"]),
        "training.optimizer": st.sampled_from(list(Optimizer.family())),
        "training.batch_size": st.sampled_from([1, 7, "full"]),
        "training.dropout": st.sampled_from([0, 0.2]),
        "training.last_batch": st.sampled_from(["short", "joined"]),
        "training.shuffle": st.booleans(),
        "training.schedule": st.sampled_from(["constant", "cosine"]),
    }
)


@given(SETTINGS, st.lists(st.tuples(st.sampled_from(["epochs", "steps", "deadline"]), st.integers(1, 9)), max_size=8))
def test_pacing_and_viewing_change_nothing(settings, pieces):
    run = start(settings)
    for unit, amount in pieces:
        run = run.trained(**{unit: 0 if unit == "deadline" else amount})
        frame_of(
            run,
            TilesRequest(8),
            MapRequest((9, 9), mistakes=True),
            WiringRequest("updates"),
            MetricsRequest(),
            DiagnosisRequest(),
            fine=False,
        )
    assert_identical(run.trained(80 - run.epoch), start(settings).trained(80))


@given(SETTINGS, st.lists(st.tuples(st.integers(0, 40), st.integers(0, 3)), max_size=5))
def test_any_epoch_replays_exactly_through_changes(settings, events):
    run, seen = start(settings), {}
    for steps, kind in [*events, (70, 0)]:
        for _ in range(steps):
            if not run.latest.seen:
                seen[run.epoch] = run.latest.parameters
            run = run.trained(steps=1)
        run = [
            retuned(run, learning_rate=0.001 * (steps + 1)),
            retuned(run, optimizer="momentum", batch_size=5),
            retuned(run, batch_size="full", schedule="linear"),
            run.with_parameter(steps, 0.25),
        ][kind]
    for epoch in list(seen)[:: max(1, len(seen) // 6)]:
        np.testing.assert_array_equal(run.at(epoch).parameters, seen[epoch])


@given(SETTINGS)
def test_history_is_the_loss_of_each_epochs_weights(settings):
    run = start(settings).trained(9)
    for epoch in (0, 4, 9):
        metrics = measure(run.at(epoch))
        for name in ("train_loss", "test_loss", "train_accuracy", "test_accuracy"):
            assert run.history[name][epoch] == pytest.approx(getattr(metrics, name), rel=1e-5, nan_ok=True)


def test_batch_losses_and_gradient_sizes_are_those_of_the_real_steps():
    run, losses, squares = start(), [], []
    for _ in range(10):  # 300 points in batches of 32: the last has 12
        learner = next_step(run.latest)
        squares.append([(w**2).sum() for w, _ in run.problem.network.weights_and_biases(learner.gradient)])
        points = learner.inputs.T[:, None, :] == run.problem.data.train.inputs
        answers = run.problem.data.train.targets[points.all(axis=2).argmax(axis=1)]
        logits = learner.network.logits.T
        losses.append(np.mean(np.log(np.exp(logits).sum(axis=1)) - logits[np.arange(len(answers)), answers]))
        run = run.trained(steps=1)
        np.testing.assert_array_equal(run.latest.parameters, learner.parameters)
    assert (run.epoch, len(answers)) == (1, 12)
    np.testing.assert_allclose(run.batch_losses[1], losses)
    np.testing.assert_allclose(run.history["gradient_size"][1], np.sqrt(np.mean(squares, axis=0)))


def test_training_on_from_an_old_run_leaves_the_newer_one_whole():
    parent = start().trained(5).trained(1)
    child = parent.trained(2)
    retuned(parent, learning_rate=1).trained(2)
    assert_identical(child, start().trained(8))


def test_another_seed_is_another_run_but_a_data_seed_keeps_the_points():
    first, second = (start({"seed": seed, "data.seed": 5}) for seed in (1, 2))
    np.testing.assert_array_equal(first.problem.data.train.points, second.problem.data.train.points)
    assert not np.array_equal(first.latest.parameters, second.latest.parameters)
    assert not np.array_equal(start({"seed": 1}).problem.data.train.points, first.problem.data.train.points)


def test_the_default_experiment_learns_the_spiral():
    accuracies = [start({"seed": seed}).trained(300).metrics().test_accuracy for seed in range(10)]
    assert min(accuracies) >= 0.95
    assert np.median(accuracies) >= 0.985


@pytest.mark.parametrize("gate", ["and", "or", "xor"])
def test_the_perceptron_follows_its_rule_and_fails_only_on_xor(gate):
    run = start(PERCEPTRON | {"data": {"kind": "gate", "gate": gate}})
    for _ in range(8):
        w, x = run.latest.parameters, next_step(run.latest).inputs[:, 0]
        y = {"and": x[0] * x[1], "or": max(x[:2]), "xor": x[0] != x[1]}[gate]
        run = run.trained(steps=1)
        np.testing.assert_allclose(run.latest.parameters, w + 0.1 * (float(y) - (w @ x > 0)) * x)
    assert (run.trained(60).history["train_accuracy"].max() == 1) == (gate != "xor")


def test_it_stops_on_the_first_epoch_at_the_loss_and_can_go_on():
    free = start().trained(200)
    run = start({"training.stop_loss": 0.3}).trained(200)
    assert (run.halt, run.epoch) == ("loss", np.argmax(free.history["train_loss"] <= 0.3))
    assert run.trained(1).epoch == run.epoch + 1


def test_it_stops_at_the_epoch_and_can_go_on():
    run = start({"training.stop_epoch": 70}).trained(200)
    assert (run.halt, run.epoch) == ("epoch", 70)
    assert (run.trained(5).halt, run.trained(5).epoch) == (None, 75)


@pytest.mark.parametrize("batch", [32, "full"])
def test_a_diverging_run_rests_on_its_last_finite_epoch(batch):
    settings = DIVERGING | {"network.activation": "linear", "training.batch_size": batch}
    healthy = retuned(start(settings), learning_rate=0.01).trained(3)
    run = slowly = retuned(healthy, learning_rate=3)
    run = run.trained(500)
    while not slowly.halt:
        slowly = slowly.trained(1)
    assert run.status == "diverged"
    assert 3 <= run.epoch < 100
    assert np.isfinite(run.history["train_loss"]).all()
    assert_identical(run, slowly)


@pytest.mark.parametrize(("hidden", "epochs"), [([1], 140_000), ([400, 400], 80)])
def test_checkpoints_thin_out_under_their_budget(hidden, epochs):
    run = start({"data.kind": "gate", "network.hidden": hidden, "training.optimizer": "adam"}).trained(epochs)
    assert len(run.checkpoints) <= MAX_CHECKPOINTS + 1
    assert sum(kept.nbytes for kept in run.checkpoints[1:]) <= CHECKPOINT_BYTES
    assert np.diff([kept.epoch for kept in run.checkpoints]).max() <= epochs / 10


def test_a_very_long_history_levels_off_and_its_plot_keeps_every_spike():
    names = ("epoch", "train_loss")
    history = History.of(Columns(names, np.zeros((2, 1))))
    for first in range(1, 3 * MAX_EPOCHS, 100_000):
        rows = np.ones((2, 100_000)) * np.arange(first, first + 100_000)
        rows[1] = np.where(rows[0] == 123_457, 9, 1)
        history = history.extended([Columns(names, rows)])
    x, y = line(history.outline, "train_loss")
    assert len(history["epoch"]) <= MAX_EPOCHS + 1
    assert (len(x) <= 512, y.max(), x[-1]) == (True, 9, 3 * MAX_EPOCHS)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"data.kind": "curve", "network.output": "step"}, "regression"),
        ({"data.kind": "curve", "training.loss": "cross_entropy"}, "regression"),
        ({"network.output": "step", "training.loss": "squared_error"}, "perceptron"),
        ({"data.kind": "curve", "network.features": ["x2"]}, "at least one input"),
        ({"data.points": 20_000, "network.hidden": [512] * 12, "training.batch_size": "full"}, "batch_size to 1,0"),
    ],
)
def test_settings_that_cannot_go_together_are_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        start(settings)


@pytest.mark.parametrize("value", [math.nan, math.inf, 1e300])
def test_a_weight_must_be_a_modest_number(value):
    with pytest.raises(InputError, match="must be a number"):
        start().with_parameter(0, value)


def test_a_perceptron_with_no_weights_has_no_loss_but_has_not_reached_its_goal():
    settings = PERCEPTRON | {"data.kind": "gate", "network.init": "zeros", "training.stop_loss": 0}
    assert start(settings).trained(50).halt is None
    assert start(settings | {"data.gate": "or"}).trained(50).metrics().train_accuracy == 1
