"""Text that was typed without Enter counts before whatever the user does next."""

import pytest
from PyQt6.QtCore import QMimeData, QPoint, QPointF, Qt
from PyQt6.QtGui import QDragEnterEvent, QDropEvent
from PyQt6.QtWidgets import QApplication, QCheckBox

import nnviz
from nnviz.analysis.edges import Parameter
from nnviz.analysis.fields import Neuron
from nnviz.app.playback import Pause
from nnviz.app.teaching import EnterStep
from nnviz.lessons.reading import of_course
from nnviz.pages.train.network.editor import Editor
from nnviz.shell.export.sheet import ExportSheet
from nnviz.widgets.controls.inputs import Entry, commit_typing

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def write(user, entry, text):
    entry.setFocus()
    entry.selectAll()
    user.qtbot.keyClicks(entry, text)


def click_slowly(user, widget):
    """Through the window, as the system does it, and with the time for a frame while the button is down."""
    handle, place = user.window.windowHandle(), widget.mapTo(user.window, widget.rect().center())
    user.qtbot.mousePress(handle, LEFT, pos=place)
    user.wait()
    user.qtbot.wait(80)
    user.qtbot.mouseRelease(handle, LEFT, pos=place)
    user.wait()


def shown(user, kind):
    return next(each for each in user.window.findChildren(kind) if each.isVisible())


@pytest.fixture
def learner(user):
    user.controller.dispatch(EnterStep(of_course("tour"), 5))
    user.wait()
    return user


def test_try_it_trains_the_network_that_was_typed(learner):
    write(learner, learner.find("Hidden layers", Entry), "8, 8")
    learner.click("Try it")
    learner.qtbot.waitUntil(lambda: learner.run.epoch > 0)
    assert learner.run.config.network.hidden == (8, 8)


@pytest.mark.parametrize("back", [lambda user: user.click("Back"), lambda user: user.press(Qt.Key.Key_PageUp)])
def test_the_text_never_reaches_another_step(learner, back):
    write(learner, learner.find("Hidden layers", Entry), "5")
    back(learner)  # After a change, Back goes to the start of this step.
    assert (learner.controller.state.open_lesson.number, learner.run.config.network.hidden) == (5, (2,))
    back(learner)
    assert learner.controller.state.open_lesson.number == 4
    assert (learner.run.config.network.hidden, learner.run.epoch) == ((8, 8), 300)


def drag_in(user):
    data = QMimeData()
    data.setText("a,b,kind\n" + "".join(f"{n},{n * n % 7},{'xy'[n % 2]}\n" for n in range(20)))
    how = (Qt.DropAction.CopyAction, data, LEFT, NO_KEYS)
    QApplication.sendEvent(user.window, QDragEnterEvent(QPoint(600, 400), *how))
    QApplication.sendEvent(user.window, QDropEvent(QPointF(600, 400), *how))


ACTS = {
    "button": lambda user: user.click("Widen hidden layer 1"),
    "check box": lambda user: user.click(shown(user, QCheckBox)),
    "slider": lambda user: user.click(user.control("training.batch_size").slider),
    "dropdown": lambda user: (
        user.click(dropdown := user.control("network.activation").dropdown) or dropdown.hidePopup()
    ),
    "canvas": lambda user: user.click(user.window.body.pages.train.regions),
    "menu": lambda user: user.pick("Edit", "Copy"),
    "shortcut": lambda user: user.press(
        Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
    ),
    "drop": drag_in,
    "theme": lambda user: user.window.set_theme("dark"),
    "scale": lambda user: user.window.zoom(1),
    "the program": lambda _: commit_typing(),
}


@pytest.mark.parametrize("act", ACTS)
def test_whatever_comes_next_enters_the_text(user, act):
    write(user, user.control("training.learning_rate").entry, "0.123")
    ACTS[act](user)
    user.wait()
    assert user.run.config.training.learning_rate == 0.123


def test_closing_enters_the_text(user):
    user.window.keep_track()
    write(user, user.control("training.learning_rate").entry, "0.123")
    user.window.close()
    assert user.run.config.training.learning_rate == 0.123


def test_ctrl_s_saves_the_text(user, tmp_path):
    user.press(Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    user.answer(path := tmp_path / "a.nnviz")
    user.qtbot.waitUntil(user.window.isActiveWindow)
    write(user, user.control("training.learning_rate").entry, "0.123")
    user.press(Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    user.wait()
    assert nnviz.load(path).config.training.learning_rate == 0.123


def test_a_click_in_the_box_itself_goes_on_with_the_edit(user):
    entry = user.control("training.learning_rate").entry
    write(user, entry, "0.5")
    click_slowly(user, entry)
    assert (entry.text(), user.run.config.training.learning_rate) == ("0.5", 0.01)
    user.press(Qt.Key.Key_Escape)
    user.click("Widen hidden layer 1")
    assert user.run.config.training.learning_rate == 0.01


def test_a_layer_is_widened_from_the_width_that_was_typed(user):
    write(user, user.find("Neurons in hidden layer 1"), "3")
    user.click("Widen hidden layer 1")
    assert user.run.config.network.hidden == (4, 8)


def edit_a_weight(user, text):
    editor = user.window.findChild(Editor)
    editor.edit(user.run, Parameter(Neuron(1, 0), 0), QPoint(50, 50))
    user.qtbot.keyClicks(editor, text)


def test_a_typed_weight_is_set_before_the_click(user):
    edit_a_weight(user, "2.5")
    user.click(user.control("training.learning_rate").slider)
    assert user.run.weights()[0][0][0, 0] == 2.5


def test_the_values_of_a_comparison_count_before_the_page_is_left(user):
    user.click("Compare Learning rate")
    user.qtbot.waitUntil(lambda: user.controller.views.page == "compare")
    user.controller.dispatch(Pause())
    user.wait()
    write(user, user.find("Setting's values"), "0.2, 0.4")
    user.click("Train")
    user.controller.dispatch(Pause())
    user.wait()
    assert user.controller.document.comparison.plan.axes[0].values == (0.2, 0.4)


@pytest.mark.parametrize("click", [click_slowly, lambda user, widget: user.click(widget)])
def test_a_refusal_outlasts_the_click(learner, click):
    write(learner, learner.find("Hidden layers", Entry), "many")
    click(learner, learner.find("Try it"))
    learner.qtbot.wait(150)
    assert "many" in learner.controller.notice.text


def test_a_refusal_outlasts_the_click_but_not_the_next(user):
    edit_a_weight(user, "much")
    user.click("Widen hidden layer 1")
    assert "'much' is not a number" in user.controller.notice.text
    user.qtbot.wait(20)
    user.click("Widen hidden layer 1")
    assert user.controller.notice is None


def test_a_refusal_is_not_hidden_by_good_news(user):
    write(user, user.control("training.learning_rate").entry, "fast")
    commit_typing()
    user.window.exports.copy()
    user.qtbot.waitUntil(
        lambda: bool(user.controller.notice) and "Copied" in user.controller.notice.text, timeout=20_000
    )
    assert "fast" in user.controller.notice.text


def test_a_picture_waits_for_the_text(user):
    user.window.exports.ask(film=False)
    write(user, user.control("network.hidden").entry, "3")
    commit_typing()
    sheet = shown(user, ExportSheet)
    sheet.copy.click()
    assert sheet.save.isEnabled()
    user.qtbot.waitUntil(lambda: not sheet.save.isEnabled())
    assert user.run.config.network.hidden == (3,)
