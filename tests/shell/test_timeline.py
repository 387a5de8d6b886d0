import numpy as np
from PyQt6.QtCore import QPoint, Qt

from nnviz.analysis.pictures import MapRequest
from nnviz.pages.train.compute.metrics import MetricsRequest
from nnviz.pages.train.compute.pictures import TilesRequest
from tests.runs import assert_identical, retuned, start
from tests.shell.test_transport import play_until

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def drag_to(user, *epochs):
    timeline = user.window.body.transport.timeline
    first, *others = (QPoint(round(timeline.x_of(epoch)), 30) for epoch in epochs)
    user.qtbot.mousePress(timeline, Qt.MouseButton.LeftButton, pos=first)
    for place in others:
        user.qtbot.mouseMove(timeline, place)
    user.qtbot.mouseRelease(timeline, Qt.MouseButton.LeftButton, pos=[first, *others][-1])
    user.wait()


def test_every_view_shows_the_past_as_it_showed_it_then(open_window):
    then = retuned(start().trained(20), learning_rate=0.03).trained(17)
    user = open_window(retuned(then.trained(20), optimizer="sgd").trained(30))
    drag_to(user, 80, 5, 37)
    assert_identical(user.run, then)
    assert user.control("training.optimizer").dropdown.currentText() == "Adam"
    assert [mark.position for mark in user.window.body.transport.timeline.marks] == [20, 57]
    x, y = user.window.body.pages.train.plots.cards["Loss"].plot.curves[0].getData()
    assert (x[-1], y[-1]) == (37, then.history["train_loss"][-1])
    past, live = user.controller.frame, open_window(then).controller.frame
    np.testing.assert_array_equal(past[MapRequest].field.strength, live[MapRequest].field.strength)
    np.testing.assert_array_equal(past[TilesRequest][1], live[TilesRequest][1])
    assert past[MetricsRequest] == live[MetricsRequest]


def test_the_keys_step_back_and_forth_without_changing_the_run(open_window):
    user = open_window(run := start().trained(9))
    epochs = []
    for key in (Key.Key_Left, Key.Key_Left, Key.Key_Right, Key.Key_Home, Key.Key_Left, Key.Key_End):
        user.press(key)
        epochs.append(user.window.body.transport.epoch.number)
    assert (epochs, user.run) == (list("878009"), run)


def test_a_fork_goes_on_beside_its_parent_and_both_can_be_compared(open_window):
    user = open_window(parent := start().trained(15))
    drag_to(user, 6)
    user.click("Fork")
    play_until(user, 12)
    assert_identical(user.run, start().trained(user.run.epoch))
    user.menu("Runs", "Run 1, at epoch 15")
    user.type(user.control("training.learning_rate").entry, "0.2")
    assert user.window.body.transport.timeline.marks[0].text == "Fork of Run 1: Learning rate 0.01 → 0.2"
    assert user.controller.document.cursors[0].whole is parent
    user.menu("Runs", "Compare all of these")
    names = [row[0] for row in user.window.body.pages["compare"].table.table.texts()]
    assert [name.split(" · ")[1] for name in names] == [f"learning rate {rate}" for rate in (0.01, 0.01, 0.2)]
    assert any(", epoch " in name for name in names)  # they have not all come equally far


def test_a_slip_leaves_a_faint_curve_and_undo_takes_it_back(open_window):
    user = open_window(run := start().trained(30))
    assert not user.find("Undo").isEnabled()
    user.click("+ layer")
    faint = user.window.body.pages.train.plots.cards["Loss"].plot.curves[2]
    np.testing.assert_array_equal(faint.getData()[1], run.history["train_loss"])
    user.press(Key.Key_Z, CTRL)
    assert (user.run, user.control("network.hidden").entry.text()) == (run, "8, 8")
    user.click("Redo")
    assert user.run.config.network.hidden == (8, 8, 8)


def test_newton_shows_its_damping_and_eigenvalues_and_hides_the_rate(user):
    user.choose("training.optimizer", "newton")
    user.click("Step an epoch")
    cards, damping = user.window.body.pages.train.plots.cards, user.run.history["damping"][1]
    assert cards["Damping"].plot.curves[0].getData()[1].tolist() == [np.log10(damping)]
    values = cards["Eigenvalues"].canvas.spectrum.values
    assert (len(values), values[0] > 0 > values[-1], user.control("training.learning_rate")) == (123, True, None)


def test_pause_and_changes_do_not_wait_for_a_slow_step(open_window):
    user = open_window({"network.hidden": [40, 40], "data.points": 15_000, "training.optimizer": "newton"})
    user.click("Play or pause")
    user.qtbot.wait(100)
    user.click("Play or pause")
    assert (user.run.epoch, user.controller.idle) == (0, True)
