from pathlib import Path

import numpy as np
import pytest

from nnviz.analysis.diagnoses import diagnose, unlike_the_first
from nnviz.app.edits import ChangeSettings
from nnviz.app.opening import opening
from nnviz.settings import assign
from nnviz.training.config import Config
from nnviz.training.metrics import never
from nnviz.training.run import Run
from tests.studies import HEALTHY, HELD_BACK, SICK

SEEDS = range(10)


def start(settings, seed=0):
    return Run.start(assign(settings if isinstance(settings, Config) else assign(Config(), settings), {"seed": seed}))


def kinds(run):
    return [found.kind for found in diagnose(run)]


@pytest.mark.parametrize("study", SICK)
def test_each_fault_is_found_in_nine_seeds_of_ten(study):
    kind, settings, epochs = SICK[study]
    assert sum(kind in kinds(start(settings, seed).trained(epochs)) for seed in SEEDS) >= 9


@pytest.mark.parametrize("study", SICK)
def test_the_offered_mend_cures_it(study):
    kind, settings, epochs = SICK[study]
    run = start(settings).trained(epochs)
    found = next(found for found in diagnose(run) if found.kind == kind)
    assert kind not in kinds(ChangeSettings(found.fix, restart=True).applied_to(run, never).trained(epochs))


@pytest.mark.parametrize("study", HEALTHY)
def test_a_healthy_run_is_left_alone_all_the_way(study):
    settings, epochs = HEALTHY[study]
    for seed in SEEDS:
        run = start(settings, seed)
        while run.epoch < epochs:
            assert kinds(run) == [], (seed, run.epoch)
            run = run.trained(min(1 + run.epoch // 3, epochs - run.epoch))
        assert kinds(run) == [], seed


@pytest.mark.parametrize("study", HELD_BACK)
def test_too_strong_a_penalty_is_named_and_its_mend_helps(study):
    key, words, settings, epochs = HELD_BACK[study]
    for seed in range(3):
        run = start(settings, seed).trained(epochs)
        (found,) = diagnose(run)
        assert found.kind == ("underfitting" if run.status == "ok" else "diverged")
        assert words in found.message
        assert found.fix == {key: 0}
    fixed = ChangeSettings(found.fix, restart=True).applied_to(run, never).trained(epochs)
    assert fixed.metrics().train_loss < run.metrics().train_loss


@pytest.mark.parametrize("study", ["zeros", "dying ReLU", "large weights"])
def test_a_mild_penalty_is_not_blamed_for_another_fault(study):
    kind, settings, epochs = SICK[study]
    assert kinds(start(settings | {"training.l2": 1e-4}).trained(epochs))[0] == kind


def test_neurons_that_have_grown_sure_of_what_they_learned_are_no_fault():
    run = start(HEALTHY["a survey"][0]).trained(300)
    inputs, (weights, biases) = run.problem.data.train.inputs[:, :-1], run.weights()[0]
    assert np.mean(np.abs(np.tanh(inputs @ weights.T + biases)) > 0.975) > 0.8
    assert kinds(run) == []


@pytest.mark.parametrize(("name", "epochs"), [("cases/noisy_categories.csv", 100), ("tables/winequality-red.csv", 200)])
def test_a_noisy_table_is_left_alone(name, epochs):
    if not (path := Path(__file__).parents[3] / "shared" / name).exists():
        pytest.skip("the shared files are absent")
    assert kinds(Run.start(opening(str(path)).config).trained(epochs)) == []


def test_the_neurons_marked_as_dead_are_those_that_never_fire():
    _, settings, epochs = SICK["dying ReLU"]
    run = start(settings).trained(epochs)
    weights, biases = run.weights()[0]
    silent = (run.problem.data.train.inputs[:, :-1] @ weights.T + biases <= 0).all(axis=0)
    assert [neuron.index for neuron in diagnose(run)[0].neurons] == silent.nonzero()[0].tolist()


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_magnified_rounding_does_not_make_a_copy_a_neuron_of_its_own(scale):
    layer = scale * np.array([[2, 0, 1], [2, 4e-5, 1], [2, 0.01, 1], [2, 0, 1.01], [2, 0, 1]])
    np.testing.assert_array_equal(unlike_the_first(layer), layer[2:4])
