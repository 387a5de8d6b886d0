import numpy as np
import pytest

from nnviz.analysis.diagnoses import diagnose, unlike_the_first
from nnviz.training.metrics import never
from nnviz.workspace.commands import change
from tests.runs import start
from tests.studies import HEALTHY, SICK

SEEDS = range(10)


def kinds(run):
    return [found.kind for found in diagnose(run)]


@pytest.mark.parametrize("study", SICK)
def test_each_fault_is_found_in_nine_seeds_of_ten(study):
    kind, settings, epochs = SICK[study]
    assert sum(kind in kinds(start(settings | {"seed": seed}).trained(epochs)) for seed in SEEDS) >= 9


@pytest.mark.parametrize("study", SICK)
def test_the_offered_mend_cures_it(study):
    kind, settings, epochs = SICK[study]
    run = start(settings).trained(epochs)
    found = next(found for found in diagnose(run) if found.kind == kind)
    assert kind not in kinds(change(found.mend, restart=True)(run, never).trained(epochs))


@pytest.mark.parametrize("study", HEALTHY)
def test_a_healthy_run_is_left_alone_all_the_way(study):
    settings, epochs = HEALTHY[study]
    for seed in SEEDS:
        run = start(settings | {"seed": seed})
        while run.epoch < epochs:
            assert kinds(run) == [], (seed, run.epoch)
            run = run.trained(min(1 + run.epoch // 3, epochs - run.epoch))
        assert kinds(run) == [], seed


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
