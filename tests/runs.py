"""Short ways to make a run and compare two."""

import numpy as np

from nnviz.settings import assign
from nnviz.training.config import Config
from nnviz.training.run import Run

# 2-3-1 on XOR, whose first step is known to six digits. Rows are neurons: weights, then the bias.
WORKED_EXAMPLE = {
    "data.kind": "gate",
    "network": {"hidden": [3], "activation": "sigmoid"},
    "training": {"optimizer": "sgd", "learning_rate": 1, "batch_size": "full"},
}
WORKED_PARAMETERS = [
    *(0.248357, 0.761515, 0),
    *(-0.069132, -0.117077, 0),
    *(0.323844, -0.117068, 0),
    *(0.789606, 0.383717, -0.234737, 0),
]
DIVERGING = {"data.kind": "curve", "network.activation": "relu", "training": {"optimizer": "sgd", "learning_rate": 3}}


def start(settings=None):
    return Run.start(assign(Config(), settings or {}))


def worked_example():
    run = start(WORKED_EXAMPLE)
    for index, value in enumerate(WORKED_PARAMETERS):
        run = run.with_parameter(index, value)
    return run


def retuned(run, **values):
    return run.with_training(assign(run.config.training, values))


def assert_identical(first, second):
    np.testing.assert_array_equal(first.latest.parameters, second.latest.parameters)
    np.testing.assert_array_equal(first.latest.optimizer_state, second.latest.optimizer_state)
    np.testing.assert_array_equal(first.history.rows, second.history.rows)
    np.testing.assert_array_equal(first.batch_losses[1], second.batch_losses[1])
