import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from nnviz.nn.initializers import Initializer
from nnviz.nn.optimizers import Optimizer
from nnviz.settings import assign
from nnviz.training.config import Training
from tests.runs import retuned, start

TORCH = json.loads(Path(__file__).with_name("torch_optimizers.json").read_text())


def descend(choice, gradient, point, rate, steps):
    optimizer, w = assign(Training(), {"optimizer": choice}).optimizer, np.array(point, float)
    state, change = np.zeros((len(optimizer.state_names), len(w))), np.empty_like(w)
    for t in range(1, steps + 1):
        optimizer.step(SimpleNamespace(parameters=w, gradient=np.array(gradient(*w))), list(state), rate, t, change)
        w += change
    return w


@pytest.mark.parametrize("case", TORCH["cases"], ids=lambda case: str(case["optimizer"]))
def test_agrees_with_torch(case):
    def gradient(x, y, z):
        return -2 * (1 - x) - 40 * x * (y - x * x), 20 * (y - x * x), 4 * z**3

    end = descend(case["optimizer"], gradient, TORCH["start"], TORCH["rate"], TORCH["steps"])
    np.testing.assert_allclose(end, case["end"], rtol=1e-11)


def test_every_first_order_optimizer_has_a_recorded_case():
    assert {case["optimizer"]["kind"] for case in TORCH["cases"]} == set(Optimizer.family()) - {"newton"}


@pytest.mark.parametrize(("name", "end"), [("sgd", (-0.446504, 0.206575)), ("momentum", (0.947114, 0.896806))])
def test_rosenbrock(name, end):
    def gradient(x, y):
        return -2 * (1 - x) - 400 * x * (y - x * x), 200 * (y - x * x)

    np.testing.assert_allclose(descend(name, gradient, (-1, 1), 0.001, 500), end, atol=1e-6)


@pytest.mark.parametrize(
    ("schedule", "shares"),
    [
        ("constant", [1, 1, 1, 1, 1]),
        ("step", [1, 0.5, 0.25, 0.0625, 0.015625]),
        ("exponential", [1, 0.05**0.25, 0.05**0.5, 0.05, 0.05**1.5]),
        ("cosine", [1, 0.8535534, 0.5, 0, 0]),
        ("linear", [1, 0.75, 0.5, 0, 0]),
    ],
)
def test_schedules_span_the_run_and_never_rise_after_it(schedule, shares):
    run = start({"data.kind": "gate", "training": {"schedule": schedule, "stop_epoch": 40}}).trained(40).trained(30)
    used = run.history["learning_rate"][[1, 11, 21, 41, 61]]
    np.testing.assert_allclose(used, 0.01 * np.array(shares), atol=1e-9)


def test_a_schedule_chosen_late_starts_from_the_full_rate():
    run = retuned(start({"data.kind": "gate"}).trained(2000), schedule={"kind": "linear", "epochs": 10}).trained(6)
    np.testing.assert_allclose(run.history["learning_rate"][[2001, 2006]], [0.01, 0.005])


START_SPREADS = {"auto": 0.1, "he": 0.02**0.5, "xavier": 0.005**0.5, "lecun": 0.1, "normal": 1, "uniform": 0.5 / 3**0.5}


@pytest.mark.parametrize("name", Initializer.family())
def test_start_weights(name):
    weights, biases = start({"network": {"hidden": [100, 300], "init": name}}).weights()[1]
    assert weights.std() == pytest.approx(START_SPREADS.get(name, 0), rel=0.02)
    assert weights.mean() == pytest.approx(float(name == "ones"), abs=0.02)
    assert not biases.any()


def test_automatic_start_weights_are_hes_for_relu():
    automatic, he = (start({"network": {"activation": "relu", "init": name}}) for name in ("auto", "he"))
    np.testing.assert_array_equal(automatic.latest.parameters, he.latest.parameters)
