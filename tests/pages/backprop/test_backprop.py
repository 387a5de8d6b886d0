"""The Backprop page's working, recomputed from its text."""

import math
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import nnviz
from nnviz.analysis.edges import Parameter
from nnviz.analysis.fields import Neuron
from nnviz.analysis.walk import Walk
from nnviz.app.edits import PERCEPTRON, RestartRun
from nnviz.errors import InputError
from nnviz.nn.activations import Activation
from nnviz.nn.optimizers import Optimizer
from nnviz.pages.backprop.actions import StartWorkedExample, StepOnPoint
from nnviz.pages.backprop.compute.walk import stages_of, work_out
from nnviz.training.metrics import computing, never
from tests.calculator import calculate, read
from tests.data.test_data import ALL_FEATURES
from tests.nn.test_gradients import OUTPUTS
from tests.runs import start, worked_example

CASES = [
    *({"network.activation": name} for name in Activation.family()),
    {
        "data.kind": "playground",
        "network.output": "tanh",
        "training": {"l1": 0.5, "l1_prunes": True, "optimizer": "sgd", "learning_rate": 0.3},
    },
    {"data.kind": "penguins"},
    *({"training.optimizer": name, "training.schedule": "cosine"} for name in Optimizer.family()),
    *OUTPUTS.values(),
    {"training": {"dropout": 0.3, "l1": 0.01, "l2": 0.1}},
    {"network.features": ALL_FEATURES, "network.hidden": [40, 30, 2], "data.classes": 10},
    {"network.hidden": [], "data.kind": "curve", "data.standardize": False},
    {"network.hidden": [1], "training.batch_size": "full"},
    {"network.hidden": [70, 70]},
    {"data.classes": 100},
    {"data.classes": 26, "training.loss": "squared_error"},
    {"data.classes": 12, "network.output": "step"},
    {"data.classes": 40, "network.activation": "linear", "network.init": {"kind": "normal", "std": 3}},
    {"network.activation": "linear", "network.init": {"kind": "normal", "std": 3}},
    {"network.activation": "linear", "network.init": {"kind": "normal", "std": 3}, "data.kind": "moons"},
    PERCEPTRON | {"data.kind": "moons"},
]


def pages(run, walk):
    with computing():
        return [work_out(run, replace(walk, stage=stage), None) for stage in range(len(stages_of(run, walk.batch)))]


def assert_adds_up(equation):
    """To the rounding of the digits shown, which grows with the size of the terms."""
    if equation.numbers:
        text = read(equation.numbers)
        largest = max([1, *(abs(calculate(p.text)) for p in equation.numbers if p.places)])
        assert calculate(text) == pytest.approx(calculate(equation.result.text), rel=1e-3, abs=4e-6 * largest), text


@pytest.mark.parametrize("batch", [True, False])
@pytest.mark.parametrize("settings", CASES, ids=str)
def test_every_line_can_be_recomputed_from_its_text(settings, batch):
    run = start(settings).trained(2).trained(steps=1)
    for parameter in (Parameter(Neuron(1, 0), 0), Parameter(Neuron(len(run.weights()), 0), None)):
        for page in pages(run, Walk(batch=batch, row=7, neuron=1, parameter=parameter)):
            assert page.sheet.equations
            for equation in page.sheet.equations:
                assert_adds_up(equation)
            if page.stage.kind in ("chain", "gradient"):
                *_, result, check = page.sheet.equations
                assert check.result.number == pytest.approx(result.result.number, rel=1e-3, abs=1e-7)


def test_a_symbol_stands_for_one_number_from_the_inputs_to_the_update():
    run, known = start({"network.hidden": [3, 2], "training": {"dropout": 0.2, "l2": 0.1}}).trained(3), {}
    for page in pages(run, Walk()):
        values = [value for row in page.sheet.table for value in row] + [each.result for each in page.sheet.equations]
        pairs = [(value.symbol, value.text) for value in values]
        for each in page.sheet.equations:
            symbols, numbers = ([piece for piece in pieces if piece.places] for pieces in (each.symbols, each.numbers))
            pairs += zip(symbols, (piece.text.strip("()") for piece in numbers), strict=True)
        for symbol, text in pairs:
            if symbol.places:
                assert known.setdefault((symbol.text, symbol.sub, symbol.sup), text) == text
    assert len(known) > 40


def test_many_inputs_are_written_as_their_largest_terms():
    run = nnviz.train(np.random.default_rng(0).normal(size=(20, 50)), [0, 1] * 10, standardize=True, epochs=1)
    first, sums, *_ = pages(run, Walk(neuron=30))
    assert "the other 45" in [piece.text for piece in sums.sheet.equations[0].numbers]
    for equation in (*first.sheet.equations, *sums.sheet.equations):
        assert_adds_up(equation)


def test_the_worked_example_comes_out_to_its_digits():
    run = StartWorkedExample().applied_to(start(), never)
    np.testing.assert_allclose(run.latest.parameters, worked_example().latest.parameters, atol=5e-7)
    tables = []
    for layer in (1, 2):
        *_, gradient, update = pages(run, Walk(parameter=Parameter(Neuron(layer, 0), 0)))
        tables += [" ".join(value.text for value in row) for row in gradient.sheet.table]
    assert tables == [
        "0.006718 0.010054 0.021983",
        "0.006392 0.007054 0.012724",
        "−0.004028 −0.004296 −0.007901",
        "0.082866 0.063471 0.070160 0.133623",
    ]
    ((before, after),) = update.sheet.table
    assert (before.text, after.text, update.sheet.footnote) == ("0.729777", "0.703162", "2 of the 4 points improve")
    np.testing.assert_array_equal(
        RestartRun().applied_to(run.trained(3), never).latest.parameters, run.latest.parameters
    )


def test_the_paths_shown_are_the_strongest_of_all():
    point = pages(start({"network.hidden": [3, 4, 5]}).trained(5), Walk())[0].point

    def share(path):
        gates = (point.matrices[k + 2][path[k + 1], path[k]] * point.slopes[k + 1][path[k]] for k in range(3))
        return point.deltas[4][path[3]] * math.prod(gates)

    every = sorted(product([1], range(4), range(5), range(3)), key=lambda path: -abs(share(path)))
    assert point.strongest_paths(Neuron(1, 1), 3) == every[:3]
    assert sum(map(share, every)) == pytest.approx(point.deltas[1][1])


@pytest.mark.parametrize("batch", [True, False])
def test_apply_takes_the_step_that_was_shown_and_it_replays(batch):
    run, walk = start({"training.dropout": 0.2}).trained(2), Walk(batch=batch, row=5)
    shown = pages(run, walk)[-1].point.trace.learner.parameters
    applied = run.trained(steps=1) if batch else StepOnPoint(walk.row).applied_to(run, never)
    np.testing.assert_array_equal(applied.latest.parameters, shown)
    np.testing.assert_array_equal(applied.trained(5).at(4).parameters, applied.trained(2).latest.parameters)


def test_a_step_that_would_overflow_is_refused():
    with pytest.raises(InputError, match="overflow"):
        start({"data.kind": "curve", "training": {"optimizer": "sgd", "learning_rate": 1e300}}).with_step_on(0)
