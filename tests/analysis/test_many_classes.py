"""The numbers behind the views of more than ten classes."""

import numpy as np
import pytest

import nnviz
from nnviz.analysis.naming import NO_CLASS, apart, cloud_centres, region_cells
from nnviz.analysis.relief import Camera, classes_of, render
from nnviz.analysis.walk import Walk
from nnviz.errors import InputError
from nnviz.pages.train.compute.metrics import ConfusionRequest
from nnviz.pages.train.compute.pictures import TerrainRequest
from nnviz.storage.archive.writer import write_run
from tests.frames import answer
from tests.pages.backprop.test_backprop import pages
from tests.runs import start


@pytest.mark.parametrize("kind", ["spiral", "circles", "moons", "blobs", "tangled_spiral"])
def test_a_pattern_has_100_classes_with_names_of_their_own(kind):
    samples = start({"data.kind": kind, "data.classes": 100}).problem.data.samples
    assert np.bincount(samples.targets).tolist() == [5] * 100
    assert len(set(samples.classes)) == 100
    assert (*samples.classes[25:28], samples.classes[-1]) == ("Z", "AA", "AB", "CV")


def test_a_pattern_refuses_more_classes_than_the_limit_or_than_points():
    with pytest.raises(InputError, match="100"):
        start({"data.classes": 101})
    with pytest.raises(InputError, match=r"data\.points to 26"):
        start({"data.classes": 26, "data.points": 20})
    assert len(start({"data.classes": 10, "data.points": 10}).problem.data.samples.points) == 10


def test_a_run_of_100_classes_is_saved_and_counted_whole(tmp_path):
    write_run(
        start({"data.kind": "blobs", "data.classes": 100, "data.noise": 0.02}).trained(40), tmp_path / "many.nnviz"
    )
    run = nnviz.load(tmp_path / "many.nnviz")
    data, expected = run.problem.data, np.zeros((100, 100), int)
    np.add.at(expected, (data.test.targets, run.predict_proba(data.test.points).argmax(axis=1)), 1)
    np.testing.assert_array_equal(answer(run, ConfusionRequest()), expected)
    assert run.history["test_accuracy"][-1] == pytest.approx(np.trace(expected) / expected.sum())


@pytest.mark.parametrize("only", [0, 17, 18, 99])
def test_the_surface_has_the_colour_of_any_class(only):
    run = start({"data.classes": 100})
    terrain = answer(run, TerrainRequest(only), fine=False)
    assert np.unique(classes_of(render(terrain, Camera(), (60, 60)).codes)).tolist() == [NO_CLASS, only]


@pytest.mark.parametrize("settings", [{}, {"training.loss": "squared_error"}, {"network.output": "step"}], ids=str)
def test_the_working_for_100_outputs_is_as_short_as_for_ten(settings):
    def longest(classes):
        sheets = [page.sheet for page in pages(start({"data.classes": classes} | settings), Walk())]
        return max(len(sheet.equations) + sum(len(each.numbers) for each in sheet.equations) for sheet in sheets)

    assert longest(100) <= 1.2 * longest(10)


def test_a_name_goes_deep_inside_its_region_if_it_fits():
    classes = np.zeros((9, 20), int)
    classes[:, 11:14], classes[:, 14:] = 1, NO_CLASS
    assert region_cells(classes, np.array([(5, 3), (5, 3)]), {}) == {0: 4 * 20 + 5}


def test_a_name_stands_still_until_its_region_leaves_it():
    def halves(boundary):
        return np.tile(np.arange(40) >= boundary, (9, 1)).astype(int)

    sizes = np.array([(3, 3), (3, 3)])
    first = region_cells(halves(20), sizes, {})
    assert region_cells(halves(23), sizes, first) == first != region_cells(halves(23), sizes, {})
    moved = region_cells(halves(32), sizes, first)
    assert {number: halves(32).flat[cell] for number, cell in moved.items()} == {0: 0, 1: 1}


def test_a_ring_is_not_named_at_its_middle_among_another_class():
    angles = np.linspace(0, 6.2, 20)
    ring = np.column_stack([np.sin(angles), np.cos(angles)])
    assert list(cloud_centres(np.vstack([ring, 0.1 * ring]), np.repeat([0, 1], 20))) == [1]


def test_of_overlapping_names_the_first_stays():
    assert apart(np.array([(0, 0), (8, 1), (16, 0), (0, 9)]), np.full((4, 2), (10, 4))) == [0, 2, 3]
