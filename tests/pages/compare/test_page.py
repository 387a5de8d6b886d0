import math

import numpy as np
import pytest
from PyQt6.QtCore import QPoint, Qt

from nnviz.analysis.figures import percent
from nnviz.app.playback import SetSpeed
from nnviz.pages.compare.actions import PinRuns
from nnviz.pages.compare.plan import typed_values
from tests.pages.train.test_views import CASES, assert_nothing_clipped_or_overlapping
from tests.runs import DIVERGING, start

SHORT = {"training.stop_epoch": 25}


def finish(user):
    user.controller.dispatch(SetSpeed(math.inf))
    user.qtbot.waitUntil(lambda: user.controller.idle and not user.controller.playing, timeout=30_000)
    return user.window.body.pages["compare"]


def test_one_click_races_a_settings_values_and_another_opens_a_run(open_window):
    user = open_window(mine := start(SHORT).trained(4))
    user.click("Compare Optimizer")
    page = finish(user)
    alone = start({"training.optimizer": "rmsprop"}).trained(25)
    rows = page.table.table.texts()
    assert [row[0] for row in rows] == ["SGD", "Momentum", "RMSprop", "Adam"]
    assert rows[2][2:4] == [percent(alone.metrics().test_accuracy), "0 of 1"]
    np.testing.assert_allclose(page.curves.plots["loss"].curves[2].getData()[1], alone.history["test_loss"])
    user.press(Qt.Key.Key_Left)
    user.click(page.grid.canvas, page.grid.canvas.boxes[2].center().toPoint())
    assert (user.window.body.pages.train.isVisible(), user.run.epoch, user.controller.document.cursors[0].whole) == (
        True,
        24,
        mine,
    )
    np.testing.assert_allclose(user.run.latest.parameters, alone.at(24).parameters)


def test_values_a_second_setting_seeds_the_goal_and_the_order_can_be_edited(open_window):
    user = open_window(SHORT | {"data.kind": "moons"})
    user.click("Compare")
    user.click("Learning rates")
    user.type(user.find("Setting's values"), "0,0001; 0,03")
    second = user.find("Second setting to vary")
    second.activated.emit(second.findText("Activation"))
    finish(user)
    user.menu("Second setting's choices", "sigmoid")
    user.type(user.find("Seeds"), "2")
    page = finish(user)
    assert (len(page.grid.canvas.boxes), page.results.canvas.heat_map, len(page.results.canvas.boxes)) == (12, True, 6)
    user.type(user.find("Goal's value"), "97")
    header = page.table.table.header
    user.click(header.viewport(), QPoint(header.sectionPosition(2) + 20, 10))
    rows = page.table.table.texts()
    accuracies = [float(row[2].rstrip("%")) for row in rows]
    assert (accuracies, rows[0][3], rows[-1][3]) == (sorted(accuracies, reverse=True), "2 of 2", "0 of 2")


def test_the_panel_changes_the_comparison_and_leaves_the_open_run(open_window):
    user = open_window(mine := start(SHORT).trained(4))
    user.click("Compare Batch size")
    finish(user)
    user.click("Circles")
    finish(user)
    assert {run.config.data.kind() for run in user.controller.document.comparison.runs} == {"circles"}
    assert (user.run, user.control("training.batch_size").isEnabled()) == (mine, False)


def test_a_bad_plan_is_refused_and_cancel_clear_and_undo_lose_nothing(open_window):
    user = open_window()
    user.click("Compare Optimizer")
    user.qtbot.waitUntil(lambda: user.controller.playing and user.controller.document.comparison.position > 2)
    user.click("Cancel")
    comparison, page = user.controller.document.comparison, user.window.body.pages["compare"]
    user.type(user.find("Seeds"), "99")
    assert ("limit is 256" in page.notice.text.text(), user.find("Seeds").text()) == (True, "1")
    user.click("Clear")
    assert page.invitation.isVisible()
    user.click("Undo")
    assert (user.controller.document.comparison, page.grid.isVisible()) == (comparison, True)


def test_pinning_a_run_that_has_been_closed_makes_no_empty_comparison(user):
    user.click("Compare")
    user.controller.dispatch(PinRuns(("Run 2",)))
    user.wait()
    assert user.controller.document.comparison is None


def test_a_diverged_run_is_marked(open_window):
    user = open_window(DIVERGING | SHORT)
    user.click("Compare Learning rate")
    losses = [row[1] for row in finish(user).table.table.texts()]
    assert (losses[-1], float(losses[2]) < 1) == ("diverged", True)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0.1,0.3, 1", (0.1, 0.3, 1)),
        ("0,1; 0,3", (0.1, 0.3)),
        ("0,1, 0,3", (0.1, 0.3)),
        ("1,2,3", (1, 2, 3)),
        ("4 16, full", (4, 16, "full")),
        ("[8] [8, 8], []", ([8], [8, 8], [])),
        ("leaky relu, tanh,", ("leaky relu", "tanh")),
    ],
)
def test_values_as_people_type_them(text, values):
    assert typed_values(text) == values


@pytest.mark.parametrize(("size", "theme"), [((1920, 1080), "dark"), ((1024, 768), "light")])
@pytest.mark.parametrize("case", [case for case in CASES if case != "deep and wide"])
def test_the_compare_and_landscape_pages_cope(open_window, case, size, theme):
    user = open_window(CASES[case](), size, theme)

    def check(canvas):
        user.point(canvas, (canvas.width() / 2, canvas.height() / 2))
        assert not user.window.grab().isNull()
        assert_nothing_clipped_or_overlapping(user.window)

    user.click("Compare")
    check(user.window.body.pages["compare"].invitation)
    user.click("Activations")
    user.type(user.find("Epochs"), "3")
    user.type(user.find("Seeds"), "2")
    user.menu("Runs", "Pin to Compare")
    page = finish(user)
    for canvas in (page.grid.canvas, page.results.canvas, page.curves.plots["loss"]):
        check(canvas)
    user.click("Landscape")
    canvas = user.window.body.pages["landscape"].landscape.canvas
    for name in ("Paths", "3D") if size[0] > 1024 else ("Two weights",):
        user.qtbot.mouseClick(user.find(name), Qt.MouseButton.LeftButton)
        with user.qtbot.waitSignal(user.controller.drawn, check_params_cb=lambda: bool(canvas.landscape.ground)):
            pass
        assert not user.window.grab().isNull()
        assert_nothing_clipped_or_overlapping(user.window)
