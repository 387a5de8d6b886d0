"""The Hessian against second differences of the naive loss, and what Newton's method does with it."""

import numpy as np
import pytest

import nnviz
from nnviz.analysis.diagnoses import diagnose
from nnviz.errors import InputError
from nnviz.nn.activations import Activation
from nnviz.training.epochs import next_gradient, next_step
from tests.nn.test_gradients import OUTPUTS, SMALL, plain_loss
from tests.runs import retuned, start

SHORT_SPIRAL = {"data.turns": 0.64, "network.hidden": [30], "training.optimizer.kind": "newton"}


def assert_hessian_is_right(settings):
    run = start(SMALL | {"network.hidden": [3, 2, 4]} | settings).with_parameter(-1, 0.1).with_parameter(-6, 0.2)
    learner, here, h = next_gradient(run.latest), run.latest.parameters, 1e-4
    masks, hessian = learner.network.masks if learner.dropout else None, learner.hessian()

    def loss(parameters):
        return sum(plain_loss(run, parameters, masks))

    for u, v in np.random.default_rng(0).normal(size=(4, 2, len(here))) / 3:
        corners = [a * b * loss(here + h * (a * u + b * v)) for a in (1, -1) for b in (1, -1)]
        assert u @ hessian @ v == pytest.approx(sum(corners) / (4 * h * h), rel=1e-5, abs=1e-6)
    assert learner.loss(here) == pytest.approx(loss(here), rel=1e-12)


@pytest.mark.parametrize("output", OUTPUTS)
@pytest.mark.parametrize("activation", Activation.family())
def test_the_hessian_of_every_activation_with_every_output(activation, output):
    assert_hessian_is_right({"network.activation": activation} | OUTPUTS[output])


@pytest.mark.parametrize(
    "settings",
    [
        {"training": {"l1": 0.01, "l2": 0.1, "dropout": 0.2}},
        {"network.hidden": []},
        {"network.hidden": [300], "data.points": 60},  # in several chunks
        {
            "network.activation": [
                {"kind": "softplus", "beta": 3},
                {"kind": "sine", "frequency": 2},
                {"kind": "elu", "alpha": 2},
            ]
        },
    ],
)
def test_the_hessian_with_penalties_dropout_and_own_parameters(settings):
    assert_hessian_is_right(settings)


@pytest.mark.parametrize("output", ["regression", "softmax, squared", "binary, squared", "tanh"])
def test_gauss_newton_is_the_outputs_jacobian_squared(output):
    run = start(SMALL | OUTPUTS[output])
    learner, here = next_gradient(run.latest), run.latest.parameters

    def outputs(parameters):
        return run.loss_function.output(learner.again(parameters).logits).ravel()

    jacobian = np.array([(outputs(here + h) - outputs(here - h)) / 2e-6 for h in 1e-6 * np.eye(len(here))])
    expected = jacobian @ jacobian.T / len(run.problem.data.train)
    np.testing.assert_allclose(learner.hessian(gauss_newton=True), expected, atol=1e-8)


def test_per_layer_blocks_solve_each_layer_by_itself():
    run = start(SMALL | {"training.optimizer": {"kind": "newton", "curvature": "blocks"}})
    hessian, learner = next_gradient(run.latest).hessian(), next_step(run.latest)
    first = slice(run.problem.network.offsets[1])
    block = hessian[first, first] + learner.optimizer_state[0, 0] * np.eye(first.stop)
    np.testing.assert_allclose(block @ learner.change[first], -learner.gradient[first], atol=1e-12)


@pytest.mark.parametrize("curvature", ["exact", "blocks", "gauss_newton"])
@pytest.mark.parametrize("seed", range(5))
def test_it_learns_the_short_spiral_within_twenty_steps_and_never_goes_up(seed, curvature):
    run = start(SHORT_SPIRAL | {"seed": seed, "training.optimizer.curvature": curvature}).trained(20)
    assert (run.latest.step, run.history["train_loss"].min() < 0.05) == (20, True)
    assert (np.diff(run.history["train_loss"]) <= 0).all()
    assert (run.history["damping"][1:] > 0).all()


def test_undamped_it_fails_there_and_the_mend_is_damping():
    run = start(SHORT_SPIRAL | {"training.optimizer.damped": False}).trained(60)
    assert run.status == "diverged"
    assert diagnose(run)[0].fix == {"training.optimizer.damped": True}


def test_undamped_it_solves_ridge_regression_in_one_step():
    random = np.random.default_rng(0)
    X, y = random.normal(size=(50, 3)), random.normal(size=50)
    run = nnviz.train(
        X,
        y,
        hidden=[],
        optimizer="newton",
        l2=0.3,
        epochs=1,
        standardize=False,
        settings={"training.optimizer.damped": False},
    )
    centred = X - X.mean(axis=0)
    ridge = np.linalg.solve(centred.T @ centred / 50 + 0.3 * np.eye(3), centred.T @ y / 50)
    np.testing.assert_allclose(run.weights()[0][0][0], ridge)


@pytest.mark.parametrize("output", OUTPUTS)
def test_it_lowers_the_loss_of_every_output(output):
    run = start({"training": {"optimizer": "newton", "l2": 1e-4}, "data.points": 60} | OUTPUTS[output]).trained(40)
    assert run.history["train_loss"][-1] < 0.4 * run.history["train_loss"][0]


def test_at_the_bottom_it_stalls_and_stays_finite():
    run = start({"network.hidden": [], "training": {"optimizer": "newton", "l2": 0.01}}).trained(600)
    assert (run.status, run.epoch, run.latest.training.optimizer.stalled(run.latest.optimizer_state)) == (
        "ok",
        600,
        True,
    )
    assert np.abs(next_gradient(run.latest).gradient).max() < 1e-7


def test_a_large_network_is_declined_with_the_reason():
    assert start({"network.hidden": [45, 45], "training.optimizer": "newton"}).problem.network.size > 2000
    with pytest.raises(InputError, match="up to 2,500 parameters, and this network has 4,547"):
        retuned(start({"network.hidden": [64, 64]}), optimizer="newton")
