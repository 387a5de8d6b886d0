"""Playground links against that tool's published behaviour, and against its own losses."""

import numpy as np
import pytest

from nnviz.errors import InputError
from nnviz.storage.links import is_link, read_link
from nnviz.training.comparison import Comparison
from nnviz.training.epochs import alone
from nnviz.training.plan import Plan
from nnviz.training.run import Run

SITE = "https://playground.tensorflow.org/"
EVERY_FEATURE = "xSquared=true&ySquared=true&xTimesY=true&sinX=true&sinY=true"
# The 10th and 90th percentile of the test loss in Playground's own engine.
REFERENCE = [
    ("dataset=circle&networkShape=4,2", 200, 0.0026, 0.0113),
    ("dataset=circle&networkShape=2", 300, 0.241, 0.312),
    (
        "dataset=xor&noise=35&networkShape=1&activation=linear&learningRate=0.01&xTimesY=true&xTimesY_hide=true",
        200,
        0.499,
        0.517,
    ),
    (
        f"dataset=gauss&noise=50&percTrainData=10&networkShape=&regularization=L2&regularizationRate=0.3&{EVERY_FEATURE}",
        500,
        0.128,
        0.173,
    ),
    ("problem=regression&regDataset=reg-gauss&networkShape=8,8", 200, 0.0117, 0.0149),
]


@pytest.mark.parametrize(("link", "epochs", "low", "high"), REFERENCE)
def test_the_median_loss_is_playgrounds(link, epochs, low, high):
    runs = Comparison.of(Plan(read_link(f"{SITE}#{link}").config, seeds=15, epochs=epochs)).completed().runs
    assert low <= np.median([run.metrics().test_loss for run in runs]) <= high


@pytest.mark.parametrize("kind", ["L1", "L2"])
def test_a_linear_model_follows_playgrounds_rule_point_by_point(kind):
    link = f"#networkShape=&dataset=gauss&batchSize=30&regularization={kind}&regularizationRate=0.1&{EVERY_FEATURE}"
    run = Run.start(read_link(link).config)
    train, w, dead = run.problem.data.train, run.latest.parameters.copy(), np.zeros(8, bool)
    batches = np.split(alone(run.latest).order(), range(30, 240, 30))  # the 10 points left over join the last
    for rows in batches * 40:
        x, y = train.inputs[rows], 2 * train.targets[rows] - 1
        answer, pull = np.tanh(x @ w), np.append((np.sign(w) if kind == "L1" else w)[:-1], 0)
        stepped = w - 0.03 * ((answer - y) * (1 - answer**2)) @ x / len(rows)
        w = stepped - 0.03 * 0.1 * pull
        dead |= (w * stepped < 0) & (kind == "L1")
        w[dead] = 0
    np.testing.assert_allclose(run.trained(40).latest.parameters, w, atol=1e-9)
    assert dead.any() == (kind == "L1")


def test_a_link_as_found_in_the_wild():
    link = read_link(
        " http://example.org/play/?x=1#noise=90&amp;dataset=spiral&amp;dataset=xor&regDataset=reg-gauss&networkShape=3%2C2"
        "&activation=swish&x=false&y=0&sinX=&cosX=true&ySquared=true&ySquared_hide=true&noise_hide=true&initZero=true"
        "&regularizationRate=3&discretize=true&seed=0.42&collectStats=false\n"
    )
    data, network, training = link.config.data, link.config.network, link.config.training
    assert (data.pattern, data.noise, network.hidden, network.activation.kind()) == ("xor", 0.5, (3, 2), "tanh")
    assert (network.features, training.l1, training.l2, link.hard, link.test_points) == (
        ("x2", "sin_x1"),
        0,
        0,
        True,
        False,
    )
    assert link.hidden == {"data.noise", "network.features.x2_squared"}
    assert not Run.start(link.config).latest.parameters.any()
    assert link.config.seed == read_link("#seed=0.42").config.seed != read_link(SITE).config.seed


def test_weights_start_as_playgrounds_do():
    for weights, biases in Run.start(read_link(SITE).config).weights():
        assert (np.abs(weights).max() <= 0.5, set(biases)) == (True, {0.1})


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("https://example.org/data.csv", "fetches nothing"),
        ("#learningRate=fast", "learningRate must be a number"),
        ("#networkShape=4,9999", "network.hidden"),
        ("#x=false&y=false", "at least one input"),
    ],
)
def test_a_bad_link_is_refused_with_the_cause(link, cause):
    assert is_link(link)
    with pytest.raises(InputError, match=cause):
        Run.start(read_link(link).config)
