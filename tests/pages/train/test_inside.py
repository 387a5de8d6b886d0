"""Looking inside from the Train page."""

import numpy as np
import pytest
from PyQt6.QtCore import QPoint, Qt

from nnviz.analysis import relief
from nnviz.analysis.pictures import ProbeRequest
from nnviz.analysis.plane import plane_of
from nnviz.analysis.view_state import MapState, SharedState
from nnviz.pages.train.compute.hidden_space import SpaceRequest
from nnviz.pages.train.compute.inspection import InspectionRequest
from nnviz.pages.train.compute.metrics import ConfusionRequest
from nnviz.pages.train.compute.pictures import ReliefRequest
from nnviz.pages.train.compute.spreads import QUANTILES, SpreadsRequest
from tests.frames import answer, frame_of
from tests.runs import start
from tests.studies import SICK


def test_pointing_at_the_map_pushes_that_place_through_the_network(open_window):
    user = open_window(start().trained(50))
    user.point(user.window.body.pages.train.regions.canvas, (420, 100))
    frame = user.controller.frame
    assert min(frame.views[MapState].probe) > 0  # right of and above the centre
    np.testing.assert_allclose(frame[ProbeRequest][-1], user.run.predict_proba([frame.views[MapState].probe])[0])


def test_the_inspector_shows_a_neurons_sums_and_what_it_contributes(open_window):
    user = open_window(start({"network.hidden": [3]}).trained(50))
    page, run = user.window.body.pages.train, user.run
    user.click(page.diagram, user.point(page.diagram, page.diagram.drawing.geometry.layers[1].centres[2]))
    (w1, b1), (w2, b2) = run.weights()
    seen, train, test = user.controller.frame[InspectionRequest], run.problem.data.train, run.problem.data.test
    sums = train.inputs[:, :-1] @ w1[2] + b1[2]
    np.testing.assert_array_equal(seen.counts, np.histogram(sums, len(seen.counts), (-seen.reach, seen.reach))[0])
    user.click("Switch it off")
    answers = ((np.tanh(test.inputs[:, :-1] @ w1.T + b1) * [1, 1, 0]) @ w2.T + b2).argmax(axis=1)
    assert page.regions.first.number == page.inspector.switch.off.number == f"{(answers == test.targets).mean():.1%}"
    user.press(Qt.Key.Key_Escape)
    assert (user.run is run, page.plots.isVisible(), page.regions.first.name) == (True, True, "test accuracy")


def test_dragging_turns_the_surface_and_its_height_is_the_probability(open_window):
    user = open_window(start().trained(100))
    user.click("3D")
    user.controller.set_view(relief_class=1)
    canvas, before = user.find("3D surface"), user.controller.views[SharedState].camera
    user.qtbot.mousePress(canvas, Qt.MouseButton.LeftButton, pos=QPoint(100, 100))
    user.qtbot.mouseMove(canvas, QPoint(160, 120))
    user.qtbot.mouseRelease(canvas, Qt.MouseButton.LeftButton)
    user.wait()
    shown = user.controller.frame[ReliefRequest]
    assert (shown.camera.turn > before.turn, shown.camera.tilt > before.tilt) == (True, True)
    plane, side = plane_of(user.run.problem.data), len(shown.terrain.height)
    place = [plane.cells(0, side)[90], plane.cells(1, side)[::-1][150]]
    assert shown.terrain.height[150, 90] == pytest.approx(user.run.predict_proba([place])[0, 1], abs=1e-4)


@pytest.mark.parametrize("turn", [0.5, 2.0, 4.0])
def test_a_tower_is_drawn_where_it_projects_and_hides_what_is_behind_it(turn):
    height = np.zeros((40, 40), np.float32)
    height[8:16, 24:32] = 1  # around x = 0.4, y = 0.4
    camera, size = relief.Camera(turn), (300, 300)
    shown = relief.render(relief.Terrain(height, height, (height > 0).astype(int), (0, 1), "", None), camera, size)
    x, y = camera.to_pixels(np.array([[0.4, 0.4, 1.0]]), size)[0].astype(int)
    assert (shown.codes[y, x] - 1) // (relief.LIGHTS * relief.TONES) == 1
    away = 0.4 * np.array([np.sin(turn), np.cos(turn), 0])
    assert shown.hides(np.array([0.4, 0.4, 0]) + np.array([away, -away])).tolist() == [True, False]
    assert shown.codes[0, 0] == relief.BACKGROUND


def test_the_projection_finds_the_main_plane_and_never_flips():
    run, frame, space = start().trained(20), None, None
    for _ in range(150):
        run, earlier = run.trained(1), space
        frame = frame_of(run, SpaceRequest(), before=frame)
        space = frame[SpaceRequest]
        assert earlier is None or (earlier.basis * space.basis).sum(axis=0).min() > 0.95
    (w1, b1), (w2, b2), _ = run.weights()
    values = np.tanh(np.tanh(run.problem.data.train.inputs[:, :-1] @ w1.T + b1) @ w2.T + b2)
    variances = np.linalg.eigvalsh(np.cov(values.T))
    assert space.captured == pytest.approx(variances[-2:].sum() / variances.sum(), abs=0.01)
    chosen = answer(run, SpaceRequest(2, (5, 1)))
    np.testing.assert_allclose(chosen.after[: len(values)], values[:, [5, 1]], atol=1e-5)


def test_the_plot_cards_offer_spreads_confusion_and_the_gallery(open_window):
    user = open_window(start().trained(100))
    for old, new in (("Loss", "Weight spread"), ("Accuracy", "Confusion"), ("Gradient size", "Activations")):
        user.menu(old, new)
    user.menu("choose", "GELU")
    frame, test = user.controller.frame, user.run.problem.data.test
    expected = np.quantile(user.run.weights(40)[1][0], QUANTILES, method="nearest")
    np.testing.assert_array_equal(frame[SpreadsRequest].moments[40][0, 1], expected)
    answers = user.run.predict_proba(test.points).argmax(axis=1)
    assert frame[ConfusionRequest][0, 2] == ((test.targets == 0) & (answers == 2)).sum()
    assert frame[ConfusionRequest].trace() == (test.targets == answers).sum()
    assert [each.name for each in user.window.body.pages.train.plots.cards["Activations"].legend.series] == [
        "sigmoid",
        "tanh",
        "ReLU",
        "GELU",
    ]


def test_a_diagnosis_is_one_line_that_moves_nothing_above_it_and_mends_in_a_click(open_window):
    _, settings, epochs = SICK["dying ReLU"]
    healthy, user = open_window(), open_window(start(settings).trained(epochs))
    notice = user.window.body.pages.train.notice
    assert "ReLU neurons are dead" in notice.text.text()
    assert user.window.body.pages.train.network.geometry() == healthy.window.body.pages.train.network.geometry()
    user.click(notice.offer)
    user.qtbot.waitUntil(lambda: 0 < user.run.epoch < epochs)
    assert (user.run.config.training.learning_rate, notice.isVisible()) == (0.1, False)


def test_a_dismissed_diagnosis_stays_away_until_the_next_run(open_window):
    user = open_window({"network.init": "ones"})
    user.click("Dismiss")
    user.click("Step an epoch")
    assert not user.window.body.pages.train.notice.isVisible()
    user.click("Reset")
    assert user.window.body.pages.train.notice.isVisible()


def test_a_diagnosis_comes_before_the_news_of_a_planned_stop(open_window):
    user = open_window({"network.init": "zeros", "training.stop_epoch": 1})
    user.click("Step an epoch")
    assert "same weights" in user.window.body.pages.train.notice.text.text()
