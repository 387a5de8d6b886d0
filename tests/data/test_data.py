import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnviz.data.source import Source
from tests.runs import start

ALL_FEATURES = ["x1", "x2", "x1_squared", "x2_squared", "x1_x2", "sin_x1", "sin_x2"]


@pytest.mark.parametrize("kind", [name for name in Source.family() if name not in ("drawn", "digits", "mnist")])
def test_every_set_can_be_learned(kind):
    run = start({"data.kind": kind, "network.hidden": [16, 16], "network.activation": "relu"}).trained(600)
    assert run.history["train_loss"][-1] < 0.35 * run.history["train_loss"][0]


@given(st.integers(10, 300), st.integers(2, 10), st.floats(0, 0.95))
def test_the_split_is_stratified_and_leaves_every_class_something_to_learn(points, classes, share):
    data = start({"data": {"points": points, "classes": classes, "test_share": share}}).problem.data
    train, test = (np.bincount(split.targets, minlength=classes) for split in (data.train, data.test))
    assert train.sum() + test.sum() == points
    assert train.min() >= 1
    assert np.abs(test - share * (train + test)).max() <= 1.5


def test_the_spiral_is_as_defined():
    data = start({"data": {"points": 10, "classes": 2, "noise": 0, "turns": 0.5, "test_share": 0}}).problem.data
    np.testing.assert_allclose(data.train.points[[0, 2, 4, 5]], [[0, 0.1], [0.55, 0], [0, -1], [0, -0.1]], atol=1e-12)


def test_features_are_what_they_say():
    data = start({"network.features": ALL_FEATURES[::-1], "data.standardize": False}).problem.data
    a, b = data.train.points.T
    np.testing.assert_allclose(data.train.inputs[:, :-1].T, [a, b, a * a, b * b, a * b, np.sin(5 * a), np.sin(5 * b)])
    assert data.encoding.features.labels == ["x₁", "x₂", "x₁²", "x₂²", "x₁x₂", "sin 5x₁", "sin 5x₂"]


def test_standardization_is_fitted_on_the_training_points_alone():
    data = start({"network.features": ALL_FEATURES}).problem.data
    np.testing.assert_allclose(data.train.inputs[:, :-1].mean(axis=0), 0, atol=1e-12)
    np.testing.assert_allclose(data.train.inputs[:, :-1].std(axis=0), 1)
    x = data.train.points[:, 0]
    np.testing.assert_allclose(data.test.inputs[:, 0], (data.test.points[:, 0] - x.mean()) / x.std())
