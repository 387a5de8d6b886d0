"""The data that comes with nnviz, the map for many inputs, and the pad."""

import numpy as np
import pytest

from nnviz.analysis.pictures import MapRequest, ProbeRequest
from nnviz.analysis.plane import plane_of
from nnviz.errors import InputError
from nnviz.pages.train.compute.handwriting import image_of
from nnviz.pages.train.compute.images import PredictionsRequest
from nnviz.training.adjusting import adjusted
from nnviz.training.config import Config
from nnviz.training.run import Run
from tests.frames import answer, frame_of

TURN = np.linspace(0, 2 * np.pi, 40)
RING = np.column_stack([np.sin(TURN), -np.cos(TURN)])
WRITING = {
    0: [RING * (0.6, 1)],
    1: [[(0.05, -1), (0, 1)]],
    2: [[(-0.6, -0.6), (-0.3, -1), (0.3, -1), (0.5, -0.5), (-0.6, 1), (0.7, 1)]],
    3: [[(-0.5, -0.9), (0.2, -1), (0.5, -0.6), (-0.1, -0.1), (0.6, 0.3), (0.4, 0.9), (-0.6, 0.9)]],
    4: [[(-0.2, -1), (-0.7, 0.2), (0.6, 0.2)], [(0.3, -0.6), (0.2, 1)]],
    7: [[(-0.6, -1), (0.6, -1), (-0.1, 1)]],
    8: [RING * (0.45, 0.5) - (0, 0.5), RING * (0.5, 0.5) + (0, 0.5)],
}


def started(kind, **values):
    return Run.start(adjusted(Config(), {"data.kind": kind} | values))


@pytest.mark.parametrize(
    ("kind", "rows", "widths", "epochs", "accuracy"),
    [
        ("iris", 150, (4, 8, 8, 3), 60, 0.9),
        ("penguins", 344, (10, 8, 8, 3), 30, 0.97),
        ("digits", 1797, (64, 16, 10), 40, 0.94),
        ("mnist", 5000, (784, 128, 64, 10), 8, 0.92),
    ],
)
def test_each_is_learned_with_the_settings_that_it_opens_with(kind, rows, widths, epochs, accuracy):
    run = started(kind).trained(epochs)
    assert (len(run.problem.data.samples.points), run.problem.network.widths) == (rows, widths)
    assert run.metrics().test_accuracy > accuracy


def test_settings_that_the_user_chose_outlast_a_change_of_data():
    mnist = adjusted(adjusted(Config(), {"training.batch_size": 7}), {"data": "mnist", "network.hidden": [9]})
    assert (mnist.training.batch_size, mnist.network.hidden, mnist.training.learning_rate) == (7, (9,), 0.001)
    assert adjusted(mnist, {"data": "spiral"}) == adjusted(Config(), {"training.batch_size": 7, "network.hidden": [9]})


@pytest.mark.parametrize(("kind", "epochs"), [("mnist", 8), ("digits", 40)])
def test_writing_of_any_size_and_place_is_read(kind, epochs):
    run = started(kind).trained(epochs)
    samples = run.problem.data.samples
    images, moved = (
        np.array(
            [
                image_of([(np.array(stroke) * size + place).tolist() for stroke in strokes], samples.picture)
                for strokes in WRITING.values()
            ]
        )
        for size, place in ((0.4, 0.5), (0.05, 0.9))
    )
    np.testing.assert_allclose(images, moved, atol=1e-6)
    assert (run.predict(images) == list(WRITING)).sum() >= len(WRITING) - 1
    assert images.mean() == pytest.approx(samples.points.mean(), rel=0.2)
    side = samples.picture.side
    for each in (images, samples.points):
        rows = each.reshape(-1, side, side).sum(axis=2)
        assert np.mean(rows @ np.arange(side) / rows.sum(axis=1)) == pytest.approx(
            14 if kind == "mnist" else 3.5, abs=0.2
        )


@pytest.mark.parametrize("features", [["x1"], ["x1", "x2", "x1_x2"], ["sin_x1", "sin_x2"]])
def test_an_image_takes_no_inputs_but_its_pixels(features):
    with pytest.raises(InputError, match="pixel by pixel"):
        Run.start(adjusted(Config(), {"data.kind": "digits", "network.features": features}))


def test_the_worst_mistakes_are_the_real_ones():
    run = started("digits").trained(3)
    test = run.problem.data.test
    gallery = answer(run, PredictionsRequest(5, worst=True))
    likely, wrong = (
        run.predict_proba(test.points)[np.arange(len(test)), test.targets],
        run.predict(test.points) != test.targets,
    )
    assert (gallery.wrong, gallery.rows.tolist()) == (
        wrong.sum(),
        np.argsort(np.where(wrong, likely, 2))[:5].tolist(),
    )


def test_two_features_are_shown_with_the_others_at_their_mean():
    run = started("iris").trained(20)
    shown = frame_of(run, ProbeRequest((1.7, 6.1), axes=(3, 0)), MapRequest((20, 20), axes=(3, 0)))
    point = run.problem.data.train.points.mean(axis=0)
    point[[3, 0]] = 1.7, 6.1
    np.testing.assert_allclose(shown[ProbeRequest][-1], run.predict_proba([point])[0])
    assert shown[MapRequest].plane.names == ("petal width", "sepal length")
    assert shown[MapRequest].plane.lens.held == "sepal width and petal length at their mean"
    assert 1 - shown[MapRequest].wrong[0].mean() == pytest.approx(run.metrics().train_accuracy)


def test_the_projection_is_that_of_the_principal_components():
    data = started("iris").problem.data
    plane, scaled = plane_of(data), data.train.inputs[:, :-1]
    _, sizes, directions = np.linalg.svd(scaled, full_matrices=False)
    np.testing.assert_allclose(np.abs(plane.places(data.train)), np.abs(scaled @ directions[:2].T), atol=1e-4)
    assert plane.lens.held.startswith(f"{(sizes[:2] ** 2).sum() / (sizes**2).sum():.0%}")
    np.testing.assert_allclose(
        plane.inputs_at(*plane.places(data.train).T)[:, :-1], scaled @ directions[:2].T @ directions[:2], atol=1e-4
    )
