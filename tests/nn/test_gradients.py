"""Backpropagation against finite differences of a loss that is written out again here, naively."""

import math

import numpy as np
import pytest

from nnviz.nn.activations import Activation
from nnviz.nn.losses import SoftmaxCrossEntropy, predicted_class
from nnviz.nn.propagation import BoundNetwork
from nnviz.training.epochs import next_step
from tests.runs import start, worked_example

PLAIN = {
    "sigmoid": lambda z: 1 / (1 + math.exp(-z)),
    "tanh": math.tanh,
    "relu": lambda z: max(z, 0),
    "leaky_relu": lambda z, slope=0.01: z if z > 0 else slope * z,
    "elu": lambda z, alpha=1: z if z > 0 else alpha * (math.exp(z) - 1),
    "gelu": lambda z: z / 2 * (1 + math.tanh(math.sqrt(2 / math.pi) * (z + 0.044715 * z**3))),
    "silu": lambda z: z / (1 + math.exp(-z)),
    "softplus": lambda z, beta=1: math.log(1 + math.exp(beta * z)) / beta,
    "sine": lambda z, frequency=1: math.sin(frequency * z),
    "linear": lambda z: z,
}
OUTPUTS = {
    "binary": {"data.kind": "moons"},
    "binary, squared": {"data.kind": "moons", "training.loss": "squared_error"},
    "softmax": {"data.classes": 4},
    "softmax, squared": {"data.classes": 4, "training.loss": "squared_error"},
    "regression": {"data.kind": "surface"},
    "tanh": {"data.kind": "moons", "network.output": "tanh"},
    "step": {"data.kind": "moons", "network.output": "step"},
    "step, several": {"network.output": "step"},
}
SMALL = {"data.points": 12, "network.hidden": [3, 4], "network.start_bias": 0.4, "training.batch_size": "full"}


def plain_loss(run, parameters, masks=None):
    config, data = run.config, run.problem.data
    layers = run.problem.network.weights_and_biases(parameters)
    a = data.train.inputs[:, :-1]
    for number, ((weights, biases), activation) in enumerate(zip(layers, config.network.activations, strict=False)):
        own = [getattr(activation, name) for name in activation.__struct_fields__]
        a = np.array([[PLAIN[activation.kind()](z, *own) for z in row] for row in a @ weights.T + biases])
        a = a * masks[number].T if masks else a
    z, answers = a @ layers[-1][0].T + layers[-1][1], data.train.targets
    rows = np.arange(len(z))
    if not data.classes:
        losses = (z[:, 0] - (answers - answers.mean()) / answers.std()) ** 2 / 2
    elif config.network.output == "tanh":
        losses = (np.tanh(z[:, 0]) - (2 * answers - 1)) ** 2 / 2
    else:
        z = np.hstack([0 * z, z]) if len(data.classes) == 2 else z
        p = np.exp(z) / np.exp(z).sum(axis=1, keepdims=True)
        if config.network.output == "step":
            losses = z.max(axis=1) - z[rows, answers]
        elif config.training.loss == "squared_error":
            misses = p - np.eye(len(data.classes))[answers]
            losses = (misses[:, 1:] if len(data.classes) == 2 else misses) ** 2 / 2
            losses = losses.sum(axis=1)
        else:
            losses = -np.log(p[rows, answers])
    penalty = sum(config.training.l1 * abs(w).sum() + config.training.l2 * (w**2).sum() / 2 for w, _ in layers)
    return losses.mean(), penalty


def assert_gradient_is_right(settings):
    run = start(SMALL | settings).with_parameter(-1, 0.1).with_parameter(-6, 0.2)  # no ties, where losses have kinks

    learner, parameters, h = next_step(run.latest), run.latest.parameters, 1e-6
    masks = learner.network.masks if run.config.training.dropout else None
    numeric = [
        (sum(plain_loss(run, parameters + nudge, masks)) - sum(plain_loss(run, parameters - nudge, masks))) / (2 * h)
        for nudge in h * np.eye(len(parameters))
    ]
    assert np.abs(numeric).max() > 1e-4
    np.testing.assert_allclose(learner.gradient, numeric, atol=2e-8)
    assert run.history["train_loss"][0] == pytest.approx(plain_loss(run, parameters)[0], rel=1e-12)


@pytest.mark.parametrize("output", OUTPUTS)
@pytest.mark.parametrize("activation", Activation.family())
def test_every_activation_with_every_output(activation, output):
    assert_gradient_is_right({"network.activation": activation} | OUTPUTS[output])


@pytest.mark.parametrize(
    "settings",
    [
        {"training.l1": 0.03},
        {"training.l2": 0.2},
        {"training.dropout": 0.4},
        {"training": {"l1": 0.01, "l2": 0.1, "dropout": 0.2}, "network.activation": ["silu", "sigmoid"]},
        {"network.hidden": []},
        {"network.activation": [{"kind": "leaky_relu", "slope": 0.3}, {"kind": "elu", "alpha": 2}]},
        {"network.activation": [{"kind": "softplus", "beta": 3}, {"kind": "sine", "frequency": 2}]},
    ],
)
def test_penalties_dropout_and_own_parameters(settings):
    assert_gradient_is_right(settings)


def test_the_worked_example_to_its_digits():
    run = worked_example()
    (dw1, db1), (dw2, db2) = run.problem.network.weights_and_biases(next_step(run.latest).gradient)
    digits = {"atol": 1e-6, "rtol": 0}
    np.testing.assert_allclose(dw1.T, [[0.006718, 0.006392, -0.004028], [0.010054, 0.007054, -0.004296]], **digits)
    np.testing.assert_allclose(db1, [0.021983, 0.012724, -0.007901], **digits)
    np.testing.assert_allclose([*dw2[0], *db2], [0.082866, 0.063471, 0.070160, 0.133623], **digits)
    np.testing.assert_allclose(run.trained(1).history["train_loss"], [0.729777, 0.703162], **digits)


def test_softmax_subtracts_each_samples_own_maximum():
    logits = np.array([[2, 1002, -998], [1, 1001, -999], [0.1, 1000.1, -999.9]])
    np.testing.assert_allclose(SoftmaxCrossEntropy().output(logits).T, [[0.659, 0.242, 0.099]] * 3, atol=5e-4)


def test_predicted_class_is_argmax_even_with_ties():
    logits = np.random.default_rng(0).integers(0, 3, (4, 10, 50)).astype(float)
    np.testing.assert_array_equal(predicted_class(logits), logits.argmax(axis=1))


def test_dropout_silences_its_share_and_keeps_the_mean():
    run = start({"training.dropout": 0.3, "training.batch_size": "full", "network.hidden": [50]})
    (mask,) = next_step(run.latest).network.masks
    assert (mask == 0).mean() == pytest.approx(0.3, abs=0.02)
    assert mask.mean() == pytest.approx(1, abs=0.03)


def test_a_leading_axis_is_several_networks_at_once():
    run = start(SMALL)
    problem, inputs = run.problem, run.problem.data.train.inputs.T

    def gradient(parameters):
        result = np.empty_like(parameters)
        network = BoundNetwork(problem.network, parameters, inputs.shape[1], result)
        network.forward(inputs)
        network.backward(network.loss_gradient(run.loss_function, problem.train_targets))
        return result

    stacked = np.random.default_rng(0).normal(size=(3, problem.network.size))
    np.testing.assert_allclose(gradient(stacked), [gradient(one) for one in stacked], atol=1e-14)
