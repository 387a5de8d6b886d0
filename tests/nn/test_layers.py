"""Layers of new kinds train without any other change, and old runs give the numbers that they always gave."""

import importlib
import runpy
import sys
from dataclasses import dataclass, replace

import numpy as np
import pytest

from nnviz.errors import InputError
from nnviz.nn.activations import Tanh
from nnviz.nn.layers.activation import Activation
from nnviz.nn.layers.dense import Dense
from nnviz.nn.layers.layer import BoundLayer, Layer
from nnviz.nn.network import Network
from nnviz.pages.backprop.compute.trace import Trace
from nnviz.storage.exports.script import write_script
from nnviz.training.checkpoint import Checkpoint
from nnviz.training.epochs import Epochs, next_gradient
from nnviz.training.stack import Stack
from tests.runs import retuned, start
from tests.test_docs import examples

# Settings, and after five epochs of version 0.1.0, the first parameter and the sum of all their squares.
RECORDED = [
    ({"network.activation": "tanh", "training.optimizer": "adam"}, 1.350816237428, 6.911968274651),
    (
        {"network.activation": "relu", "training.optimizer": "momentum", "training.l1": 0.01, "training.l2": 0.1},
        1.924301107089,
        13.443536834524,
    ),
    ({"network.activation": "gelu", "training.dropout": 0.3}, 1.967782458308, 13.893515455087),
    ({"data.kind": "surface", "training.optimizer": "sgd", "training.batch_size": 1}, 1.430699494299, 5.331485149306),
    (
        {"data.kind": "moons", "training.optimizer": "rmsprop", "training.batch_size": "full"},
        1.444936737686,
        6.524389232266,
    ),
    ({"training.optimizer": "newton"}, 1.214829181204, 8.851337889464),
]


class BoundResidual(BoundLayer):
    def __init__(self, inner):
        self.inner = inner

    def forward(self, a):
        return a + self.inner.forward(a)

    def backward(self, grad):
        return grad + self.inner.backward(grad)


@dataclass(frozen=True)
class Residual(Layer):
    """A layer that holds another."""

    inner: Layer

    output_shape = property(lambda self: self.inner.output_shape)
    parameter_shapes = property(lambda self: self.inner.parameter_shapes)

    def views(self, flat):
        return self.inner.views(flat)

    def bind(self, parameters, gradient, output, first):
        return BoundResidual(self.inner.bind(parameters, gradient, output, first))


@pytest.fixture
def scale(tmp_path, monkeypatch):
    """The layer of docs/extending.md, from a file of its own."""
    (tmp_path / "scale_layer.py").write_text(examples("python", "extending.md")[-1], "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("scale_layer").Scale
    del sys.modules["scale_layer"]


def run_with(*added, settings=None):
    """A run of a 2-6-3 network with more layers on both sides of its activation."""
    run = start({"network.hidden": [6], "data.kind": "blobs"} | (settings or {}))
    network = Network((Dense(2, 6), *added, Activation(Tanh(), (6,)), *added, Dense(6, 3)))
    first = Checkpoint.first(replace(run.problem, network=network))
    return replace(run, latest=first, checkpoints=(first,))


@pytest.mark.parametrize("settings", [{}, {"training": {"dropout": 0.3, "l2": 0.1}}])
def test_new_layers_learn_by_the_true_gradient(scale, settings):
    run = run_with(scale(6), Residual(Dense(6, 6)), settings=settings).trained(3)
    learner, here = next_gradient(run.latest), run.latest.parameters
    numeric = [(learner.loss(here + h) - learner.loss(here - h)) / 2e-6 for h in 1e-6 * np.eye(len(here))]
    assert np.abs(numeric).min() > 0
    np.testing.assert_allclose(learner.gradient, numeric, atol=1e-8)
    assert run.trained(50).metrics().train_accuracy > 0.9


def test_new_layers_train_in_a_stack_as_they_do_alone(scale):
    runs = [run_with(scale(6), Residual(Dense(6, 6)), settings={"seed": seed}) for seed in range(3)]
    for run, chunk in zip(runs, Epochs(Stack([run.latest for run in runs])).train(4), strict=True):
        np.testing.assert_allclose(chunk.end.parameters, run.trained(4).latest.parameters, atol=1e-10)


def test_a_script_repeats_a_run_with_a_new_layer(scale, tmp_path):
    write_script(run := run_with(scale(6)).trained(3), tmp_path / "run.py")
    script = runpy.run_path(str(tmp_path / "run.py"), run_name="__main__")
    np.testing.assert_allclose(script["run"].parameters, run.latest.parameters, rtol=1e-9)


def test_what_a_layer_cannot_do_is_declined(scale):
    with pytest.raises(InputError, match="second derivatives"):
        retuned(run_with(scale(6)), optimizer="newton")
    with pytest.raises(InputError, match="cannot be written out"):
        Trace(run_with(scale(6)), None)


def test_every_parameter_has_one_address(scale):
    network = run_with(scale(6)).problem.network
    places, found = np.arange(network.size), []
    for number, (layer, part) in enumerate(zip(network.layers, network.parts, strict=True)):
        for name, shape in layer.parameter_shapes.items():
            for index in np.ndindex(shape):
                found.append(network.index(number, name, index))
                assert found[-1] == layer.views(places[part])[name][index]
    assert sorted(found) == list(places)


@pytest.mark.parametrize(("settings", "first", "squares"), RECORDED)
def test_old_runs_replay_to_their_recorded_numbers(settings, first, squares):
    run = start({"data.standardize": False, "data.points": 60, "network.hidden": [4, 3]} | settings).trained(5)
    parameters = run.latest.parameters
    assert (parameters[0], parameters @ parameters) == pytest.approx((first, squares), rel=1e-9, abs=1e-9)
