"""Races on the test surfaces against known values, and the network's landscape against its real losses."""

from dataclasses import replace

import numpy as np
import pytest

from nnviz.analysis.document import Document
from nnviz.nn.surfaces import SURFACES
from nnviz.pages.landscape.compute.contours import resampled
from nnviz.pages.landscape.compute.loss_landscape import Viewpoint
from nnviz.pages.landscape.compute.requests import LandscapeRequest, SpotRequest
from nnviz.pages.landscape.state import LandscapeState
from nnviz.training.race import RACERS, Race
from tests.frames import frame_of
from tests.nn.test_gradients import plain_loss
from tests.runs import start
from tests.training.test_comparison import comparison_of


def places(surface, racer, steps, rate=None):
    return Race.on(surface, []).with_racer(racer, True, rate).run_for(steps).trails[racer].places


@pytest.mark.parametrize("surface", SURFACES.values(), ids=SURFACES)
def test_a_surfaces_derivatives_and_minima_are_its_own(surface):
    for place in np.random.default_rng(0).normal(size=(5, 2)):
        for function, derivative in ((surface.height, surface.gradient), (surface.gradient, surface.hessian)):
            slopes = [np.subtract(function(*place + h), function(*place - h)) / 2e-6 for h in 1e-6 * np.eye(2)]
            np.testing.assert_allclose(derivative(*place), slopes, rtol=1e-6, atol=1e-6)
    assert [surface.height(*place) for place in surface.minima] == pytest.approx(
        [surface.lowest] * len(surface.minima), abs=1e-9
    )
    assert surface.height(*np.mgrid[-6:6:0.01, -6:6:0.01]).min() >= surface.lowest


def test_rosenbrock_as_it_opens():
    ends = {name: trail.places[-1] for name, trail in Race.on().run_for(500).trails.items()}
    np.testing.assert_allclose(
        [ends["sgd"], ends["momentum"]], [(-0.446504, 0.206575), (0.947114, 0.896806)], atol=1e-6
    )
    assert 0.08 <= SURFACES["rosenbrock"].height(*ends["rmsprop"]) <= 0.095
    assert 0.0035 <= SURFACES["rosenbrock"].height(*ends["adam"]) <= 0.0055
    np.testing.assert_allclose(places("rosenbrock", "pure_newton", 2)[1:], [(1, -3), (1, 1)], atol=1e-9)


def test_the_bumpy_bowl_traps_sgd_and_not_momentum():
    assert [places("bumpy", name, 300)[-1, 0] for name in ("sgd", "momentum")] == pytest.approx(
        [0.968, -0.143], abs=5e-4
    )


def test_the_ill_scaled_bowl():
    def arrival(path):
        return int(np.argmax(np.abs(path).max(axis=1) < 0.1))

    rmsprop = places("ill_scaled", "rmsprop", 100)
    np.testing.assert_allclose(rmsprop[10], 3.380843, atol=1e-6)
    assert (arrival(rmsprop), arrival(places("ill_scaled", "sgd", 300))) == (63, 216)
    assert Race.on("ill_scaled").with_racer("sgd", True, 0.21).run_for(500).trails["sgd"].diverged


def test_pure_newton_ends_on_the_saddle_and_damped_newton_leaves_it():
    np.testing.assert_allclose(places("saddle", "pure_newton", 50)[-1], 0, atol=1e-9)
    np.testing.assert_allclose(places("saddle", "newton", 50)[-1], (0, 2**0.5), atol=1e-6)


@pytest.mark.parametrize("surface", SURFACES)
def test_no_racer_diverges_at_its_own_rate_and_a_late_one_runs_the_same(surface):
    race = Race.on(surface, list(RACERS)).run_for(500)
    assert not any(trail.diverged for trail in race.trails.values())
    late = Race.on(surface, []).run_for(500).with_racer("adam", True)
    np.testing.assert_array_equal(late.trails["adam"].states, race.trails["adam"].states)


def surveyed(document, **choices):
    """The landscape once it has filled in, and the network at the pointer."""
    state, sides = LandscapeState(**choices), []
    requests = LandscapeRequest(state, Viewpoint((40, 30))), SpotRequest(state.spot, 20)
    frame = frame_of(document, *requests, fine=False)
    while not frame.fine or frame.unfinished:
        sides.append(frame[LandscapeRequest].study.survey.side)
        frame = frame_of(document, *requests, before=frame)
    assert sides == sorted(sides)
    return frame[LandscapeRequest], frame[SpotRequest]


def test_two_weights_give_the_loss_with_just_those_two_changed():
    run = start({"data.points": 20}).trained(30)
    landscape, spot = surveyed(Document.of(run), landscape="weights", land_weights=(4, 50), spot=(0.3, -0.7))
    plane, grid, parameters = landscape.ground.plane, landscape.study.survey.grid, run.latest.parameters.copy()
    np.testing.assert_allclose(landscape.paths[0].places[-1], parameters[[4, 50]])
    for place, loss in (((plane.bounds(0)[0], plane.bounds(1)[1]), grid[0, 0]), ((0.3, -0.7), spot.loss)):
        parameters[[4, 50]] = place
        assert loss == pytest.approx(plain_loss(run, parameters)[0])


@pytest.mark.parametrize("hidden", [[2], [16, 16]])
def test_the_main_plane_is_that_of_the_paths_singular_vectors(hidden):
    base = {"data.points": 20, "network.hidden": hidden}
    comparison = comparison_of(base, "training.optimizer=momentum,rmsprop,adam", seeds=2, epochs=60).completed()
    landscape, _ = surveyed(replace(Document.of(start()), comparison=comparison), landscape="paths")
    points = np.vstack(landscape.study.traced)
    sizes = np.linalg.svd(points - points.mean(axis=0), compute_uv=False) ** 2
    assert (len(landscape.paths), landscape.captured) == (3, pytest.approx(sizes[:2].sum() / sizes.sum()))
    np.testing.assert_array_equal(landscape.study.traced[2][-1], comparison.runs[4].latest.parameters)


def test_a_path_of_one_step_lies_wholly_on_its_plane():
    run = start({"data.points": 20}).trained(1)
    landscape, spot = surveyed(Document.of(run), landscape="paths")
    assert (landscape.captured, spot.loss) == pytest.approx((1, run.metrics().train_loss))


def test_resampling_keeps_a_slope_straight_and_up_up():
    grid = np.linspace(1, 0, 5)[:, None] * np.ones(5)
    np.testing.assert_allclose(resampled(grid, 3, 10)[:, 0], np.linspace(0.95, 0.05, 10), atol=1e-6)
