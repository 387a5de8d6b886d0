"""Set-ups that go wrong in a known way, and healthy ones to set beside them. Each is (settings or a Config, epochs)."""

import numpy as np

from nnviz.data.given import Given, samples_from
from nnviz.data.tables.source import Tabular
from nnviz.settings import assign
from nnviz.storage.links import read_link
from nnviz.training.config import Config

SGD = {"training.optimizer": "sgd", "training.learning_rate": 0.1}
BASE = {"data.turns": 0.64, "network.hidden": [30], "network.activation": "relu"} | SGD
CIRCLES = {"data.kind": "circles"}
DEEP_CIRCLES = CIRCLES | SGD | {"network.hidden": [8] * 6, "training.learning_rate": 0.05}
LOW_BIAS = CIRCLES | {
    "data.standardize": False,
    "network.hidden": [8],
    "network.start_bias": -3,
    "training.learning_rate": 0.03,
}
NOISY = {"data": {"kind": "blobs", "noise": 0.45, "points": 450, "test_share": 0.8}}
NOISY_TANH = NOISY | {"network.hidden": [16, 16], "training.batch_size": "full"}
SLOW_ADAM = {"network.activation": "relu", "training.learning_rate": 0.003}
DOUBLE_SPIRAL = {"data": {"classes": 2, "turns": 1.75, "noise": 0.03, "points": 660}} | SLOW_ADAM
PERCEPTRON = SGD | {"data.kind": "gate", "network.hidden": [], "network.output": "step", "training.batch_size": 1}
XOR = SGD | {"data.kind": "gate", "network": {"hidden": [4], "activation": "sigmoid", "init": "normal"}}

LINK = "https://playground.tensorflow.org/#"
FEW_OF_A_SPIRAL = "dataset=spiral&networkShape=8,8,8&percTrainData=10"


def link(pairs):
    return read_link(LINK + pairs).config


def table(X, y, settings=None):
    return assign(
        Config(data=Given(given=samples_from(X, y, "auto", Tabular())[0])),
        {"data.standardize": True} | (settings or {}),
    )


def survey(rows=1500):
    """Like a census: answers in categories, an amount that is mostly 0, and a label that they only partly explain."""
    random = np.random.default_rng(0)
    answers, amount = random.integers(0, 6, (rows, 5)), random.exponential(size=rows) * (random.random(rows) < 0.1)
    odds = random.normal(size=(5, 6))[np.arange(5), answers].sum(axis=1) / 2 + amount - 1
    return np.column_stack([np.eye(6)[answers].reshape(rows, -1), amount]), odds + random.logistic(size=rows) > 0


def penalized(pairs, kind, rate):
    return link(f"{pairs}&regularization={kind}&regularizationRate={rate}")


SICK = {
    "huge rate": (
        "diverged",
        SGD | {"data.kind": "curve", "network.activation": "linear", "training.learning_rate": 5},
        50,
    ),
    "dying ReLU": ("dead_units", BASE | {"training.learning_rate": 5}, 100),
    "low biases": ("dead_units", LOW_BIAS | {"network.activation": "relu"}, 200),
    "deep sigmoid": ("vanishing_gradients", DEEP_CIRCLES | {"network.activation": "sigmoid"}, 100),
    "zeros": ("symmetric", BASE | {"network.init": "zeros"}, 200),
    "ones": ("symmetric", BASE | {"network.init": "ones"}, 200),
    "large weights": ("saturated", SGD | {"network.init": {"kind": "normal", "std": 10}}, 100),
    "Adam at rate 3": ("saturated", {"training.learning_rate": 3}, 100),
    "no penalty": ("overfitting", NOISY_TANH, 1000),
    "deep on noise": ("overfitting", NOISY | SLOW_ADAM | {"network.hidden": [30] * 5}, 200),
    "linear layers": ("underfitting", CIRCLES | {"network.activation": "linear"}, 100),
    "no hidden layer": ("underfitting", {"network.hidden": []}, 100),
    "shallow": ("underfitting", DOUBLE_SPIRAL | {"network.hidden": [12]}, 200),
    "tiny rate": ("underfitting", BASE | {"training.learning_rate": 1e-4}, 200),
    "heavy penalty": ("underfitting", {"training.l2": 1}, 200),
    "perceptron on XOR": ("underfitting", PERCEPTRON, 100),
    "tiny rate on noise": (
        "underfitting",
        SGD | {"data": {"kind": "moons", "noise": 0.4}, "training.learning_rate": 1e-6},
        150,
    ),
    "unscaled inputs": (
        "saturated",
        table(1000 * survey(300)[0], survey(300)[1], SGD | {"data.standardize": False}),
        3,
    ),
}
# The key that is to blame, how it is named, the set-up and its epochs.
HELD_BACK = {
    "L2 on few points": ("training.l2", "L2 penalty of 0.3", penalized(FEW_OF_A_SPIRAL, "L2", 0.3), 100),
    "huge L2": ("training.l2", "L2 penalty of 10", penalized(FEW_OF_A_SPIRAL, "L2", 10), 30),
    "L2 that overshoots": ("training.l2", "L2 penalty of 10", penalized("learningRate=0.3", "L2", 10), 30),
    "L2 that diverges": ("training.l2", "L2 penalty of 10", SGD | {"training.l2": 10, "training.learning_rate": 1}, 30),
    "L1": ("training.l1", "L1 penalty of 0.1", penalized(FEW_OF_A_SPIRAL, "L1", 0.1), 100),
    "L2 that makes copies": (
        "training.l2",
        "L2 penalty of 0.3",
        penalized("problem=regression&percTrainData=20", "L2", 0.3),
        150,
    ),
    "L2 that kills neurons": (
        "training.l2",
        "L2 penalty of 1",
        table(*survey(300), {"network.activation": "relu", "training.l2": 1}),
        100,
    ),
    "L1 on ten classes": (
        "training.l1",
        "L1 penalty of 0.1",
        {"data": {"kind": "blobs", "classes": 10}, "training.l1": 0.1},
        40,
    ),
    "dropout": ("training.dropout", "dropout of 0.9", {"training.dropout": 0.9, "training.batch_size": "full"}, 200),
    "dropout that diverges": (
        "training.dropout",
        "dropout of 0.95",
        {
            "data.kind": "curve",
            "network.activation": "elu",
            "training": {"optimizer": "momentum", "learning_rate": 0.03, "dropout": 0.95},
        },
        150,
    ),
    "weight decay": (
        "training.optimizer.weight_decay",
        "weight decay of 20",
        {"training.optimizer": {"kind": "adamw", "weight_decay": 20}},
        40,
    ),
}
HEALTHY = {
    "default": ({}, 1500),
    "base": (BASE, 200),
    "base at rate 1": (BASE | {"training.learning_rate": 1}, 200),
    "base with tanh": (BASE | {"network.activation": "tanh"}, 200),
    "tanh on circles": (CIRCLES, 100),
    "deep ReLU": (DEEP_CIRCLES | {"network.activation": "relu"}, 100),
    "leaky ReLU": (LOW_BIAS | {"network.activation": "leaky_relu"}, 200),
    "L2": (NOISY_TANH | {"training.l2": 0.01}, 1000),
    "shallow on noise": (NOISY | SLOW_ADAM | {"network.hidden": [30]}, 200),
    "deep on the double spiral": (DOUBLE_SPIRAL | {"network.hidden": [12] * 5}, 200),
    "XOR": (XOR | {"training.learning_rate": 2}, 1000),
    "perceptron on AND": (PERCEPTRON | {"data.gate": "and"}, 100),
    "curve": ({"data.kind": "curve"}, 300),
    "very noisy blobs": ({"data": {"kind": "blobs", "noise": 0.9}}, 200),
    "very noisy curve": ({"data": {"kind": "curve", "noise": 1}}, 200),
    "a survey": (
        table(*survey(), {"training.learning_rate": 0.05, "training.batch_size": 128, "data.test_share": 0}),
        150,
    ),
    "ten overlapping classes": (
        {"data": {"kind": "blobs", "classes": 10, "noise": 0.4, "test_share": 0}, "training.batch_size": 128},
        160,
    ),
    "a line through noise": ({"data": {"kind": "moons", "noise": 0.6}, "network.hidden": []}, 60),
    "a mild penalty": (penalized("dataset=gauss&noise=50&batchSize=30", "L2", 0.03), 160),
}
