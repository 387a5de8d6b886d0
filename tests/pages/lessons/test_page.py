"""Lessons and presenting, with the keys of a clicker."""

import shutil
import subprocess

import numpy as np
import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QFont
from PyQt6.QtWidgets import QAbstractButton, QComboBox, QFileDialog, QLineEdit, QSlider, QWidget

import nnviz
from nnviz.app import teaching
from nnviz.app.playback import Pause, SetSpeed
from nnviz.app.teaching import EnterStep
from nnviz.lessons.reading import course
from nnviz.pages.backprop.compute.requests import WorkingRequest
from nnviz.pages.backprop.sheet import WorkingArea
from nnviz.pages.lessons.progress import Progress
from nnviz.pages.lessons.prose import typeset
from nnviz.storage.archive import asides
from nnviz.widgets.importing import open_file
from tests.pages.train.test_views import assert_nothing_clipped_or_overlapping
from tests.runs import start

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def open_lesson_of(user):
    return user.controller.state.open_lesson


def enter(user, name, step=1):
    user.controller.dispatch(EnterStep(course()[name], step - 1))
    user.wait()


def play_out(user):
    """Page Down, and once more to hurry it."""
    user.press(Key.Key_PageDown)
    if user.controller.playing:
        user.controller.dispatch(SetSpeed(np.inf))
    user.qtbot.waitUntil(lambda: not user.controller.playing, timeout=30_000)
    user.wait()


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720)])
def test_page_down_alone_goes_through_every_step_of_every_lesson(open_window, size):
    user = open_window(size=size, theme="contrast" if size[0] == 1024 else "light")
    user.window.presenter.on = True  # an offscreen display is too small to fill
    user.window.presenter.changed.emit()
    user.press(Key.Key_5)
    user.click("A tour of the window")
    for lesson in course().values():
        for step in lesson.steps:
            assert open_lesson_of(user).step is step
            if step.goal:
                play_out(user)
                assert user.window.body.panel.question.text().startswith("Not met yet")
            if teaching.is_due(open_lesson_of(user)):
                assert not user.window.body.panel.outcome.isVisible()
                play_out(user)
            panel, where = user.window.body.panel, (lesson.title, step.title)
            assert (panel.outcome.isVisible(), user.controller.notice) == (bool(step.reveal), None), where
            assert not {"{", "–"} & set(panel.text.markdown + panel.reveal.markdown), where
            assert panel.area.verticalScrollBar().maximum() == 0, where
            assert not step.watch or step.fill or user.window.findChild(QWidget, step.watch).isVisible(), where
            assert_nothing_clipped_or_overlapping(user.window)
            areas = [each for each in user.window.findChildren(WorkingArea) if each.isVisible()]
            assert not any(area.verticalScrollBar().maximum() for area in areas), where
            user.press(Key.Key_PageDown)
    assert (open_lesson_of(user), user.controller.views.page) == (None, "lessons")


def test_steps_go_backwards_and_an_impatient_clicker_gets_on(user):
    enter(user, "backpropagation", 3)
    user.press(Key.Key_PageUp)
    assert (open_lesson_of(user).number, user.controller.frame[WorkingRequest].number) == (1, 2)
    user.press(Key.Key_PageUp)
    user.press(Key.Key_PageUp)
    assert open_lesson_of(user).step is course()["activations"].steps[-1]

    enter(user, "tour", 3)
    for _ in range(3):
        user.qtbot.keyClick(user.window, Key.Key_PageDown)
    user.qtbot.waitUntil(lambda: open_lesson_of(user).number == 3)
    assert (user.controller.playing, user.run.epoch) == (False, 300)


def test_a_steps_dash_opens_that_step_even_while_a_shorter_lesson_is_being_set_up(user):
    shortest, *_, longest = sorted(course(), key=lambda name: len(course()[name].steps))
    enter(user, longest)
    user.controller.dispatch(EnterStep(course()[shortest]))
    user.window.body.panel.dashes[-1].click()
    user.wait()
    assert open_lesson_of(user).step is course()[longest].steps[-1]


def test_a_prediction_is_marked_and_a_goal_is_checked_live(user):
    enter(user, "perceptron", 4)
    user.click("No")
    user.controller.dispatch(SetSpeed(np.inf))
    user.qtbot.waitUntil(user.window.body.panel.outcome.isVisible)
    assert [(c.isChecked(), c.accessibleDescription()) for c in user.window.body.panel.choices] == [
        (False, "The right answer"),
        (True, ""),
    ]
    enter(user, "tour", 6)
    panel = user.window.body.panel
    assert ([each.key for each in panel.controls], user.window.body.sidebar.isVisible()) == (["network.hidden"], False)
    user.type(panel.controls[0].findChild(QLineEdit), "16, 16")
    user.click("Try it")
    user.controller.dispatch(SetSpeed(np.inf))
    user.qtbot.waitUntil(lambda: panel.question.text().startswith("Goal met"))
    assert user.run.problem.network.widths == (2, 16, 16, 3)
    user.controller.dispatch(Pause())
    user.type(panel.controls[0].findChild(QLineEdit), "1")
    assert (panel.question.text()[:5], panel.outcome.isVisible()) == ("Goal:", False)


def test_a_lesson_leaves_the_users_work_as_it_was_and_keeps_it_aside(open_window):
    user = open_window(start().trained(5))
    keeper = user.window.keep_track()
    user.click("Fork")
    user.click("Gradients")
    before = user.controller.document
    enter(user, "optimizers")
    play_out(user)
    user.click("Train")
    user.click("Back to the lesson's experiment")
    assert user.controller.views.page == "landscape"
    user.click("Leave the lesson")
    assert (user.controller.document.cursors, user.find("Gradients").isChecked()) == (before.cursors, True)
    assert (user.controller.state.speed, user.find("Undo").isEnabled()) == (30, True)
    enter(user, "tour", 4)
    assert not keeper.keep_now()
    user.window.close()
    assert [nnviz.load(each.path).epoch for each in asides.left_behind()] == [5]


def test_the_gallery_shows_real_pictures_and_remembers_the_place(open_window):
    first = open_window()
    Progress(first.controller).offer_tour()
    first.click("Take the tour")
    first.press(Key.Key_PageDown)
    second = open_window()
    Progress(second.controller).offer_tour()
    assert second.controller.notice is None
    second.click("Lessons")
    card = second.window.body.pages["lessons"].cards[0]
    second.qtbot.waitUntil(lambda: not card.picture.isNull(), timeout=20_000)
    image = card.picture.toImage()
    assert len({image.pixel(x, y) for x in range(0, image.width(), 9) for y in range(0, image.height(), 9)}) > 50
    second.click(card)
    assert (card.place, open_lesson_of(second).number) == ((1, 2), 1)


def test_a_teacher_writes_reorders_and_hands_out_a_lesson(open_window, qtbot, tmp_path):
    user = open_window(start().trained(6))
    user.press(Key.Key_T, CONTROL)
    editor = user.window.teacher.editor
    qtbot.mouseClick(editor.reveal.viewport(), Qt.MouseButton.LeftButton)
    assert editor.focusWidget() is editor.reveal
    editor.reveal.setPlainText("It is at {epoch}. {nonsense}")
    qtbot.keyClicks(editor.question, "Well?")
    qtbot.keyClicks(editor.choices, "no; *yes")
    for page in ("Landscape", "Backprop"):
        user.click(page)
        editor.add_step()
    press = {each.text(): each for each in editor.findChildren(QAbstractButton)}
    for name in ("Remove", "Up", "Save…"):
        press[name].click()
    qtbot.waitUntil(lambda: editor.message.text().startswith("Step 2: reveal: {nonsense}"))
    assert list(tmp_path.iterdir()) == []
    editor.steps.setCurrentRow(1)
    editor.reveal.setPlainText("It is at {epoch}.")
    press["Save…"].click()
    qtbot.waitUntil(lambda: bool(editor.findChildren(QFileDialog)))
    user.answer(tmp_path / "mine")
    qtbot.waitUntil((tmp_path / "mine.toml").exists)
    user.window.close()
    learner = open_window()
    assert len(learner.window.teacher.write().lesson.steps) == 2  # the draft is kept
    learner.window.teacher.editor.close()
    learner.window.activateWindow()
    open_file(learner.controller, tmp_path / "mine.toml")
    learner.wait()
    assert learner.controller.views.page == "landscape"
    learner.click("Forward")
    play_out(learner)
    assert (learner.window.body.panel.reveal.markdown, open_lesson_of(learner).step.answer) == ("It is at 6.", 2)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
@pytest.mark.parametrize("answers", [False, True])
def test_a_handout_has_the_questions_and_only_if_asked_the_answers(user, qtbot, tmp_path, answers):
    enter(user, "perceptron")
    user.pick("Teach", "Export a handout with" if answers else "Export a handout…")
    user.answer(path := tmp_path / "out.pdf")
    qtbot.waitUntil(path.exists, timeout=30_000)
    text = " ".join(subprocess.run(["pdftotext", path, "-"], capture_output=True, encoding="utf-8").stdout.split())
    assert ("How long will the perceptron" in text, "Never: its best was 75.0%" in text) == (True, answers)


def test_a_lessons_text_stays_text(fonts):
    document = typeset('<img src="a.png"> ![b](b.png) <b>c</b> **d**', QFont(), 300)
    assert ("\ufffc" in document.toPlainText(), "<b>c</b> d" in document.toPlainText()) == (False, True)


def test_presenting_enlarges_tucks_away_fills_and_blanks(user):
    window = user.window
    window.presenter.on = True
    window.presenter.changed.emit()
    user.wait()
    assert (window.theme.scale, window.body.sidebar.isVisible()) == (1.5, False)
    user.press(Key.Key_S)
    assert window.body.sidebar.isVisible()
    assert_nothing_clipped_or_overlapping(window)
    user.press(Key.Key_S)
    user.press(Key.Key_Minus, CONTROL)
    assert window.theme.scale == 1.36
    user.press(Key.Key_Z)
    user.press(Key.Key_Z)
    assert user.find("Decision regions").width() > 1700
    user.press(Key.Key_PageDown)
    user.press(Key.Key_Period)
    assert (user.controller.playing, window.grab().toImage().pixelColor(900, 500).name()) == (False, "#000000")
    user.press(Key.Key_PageDown)
    assert (user.controller.playing, window.presenter.blank.isVisible()) == (False, False)
    user.press(Key.Key_Escape)
    assert window.body.pages.train.isVisible()


@pytest.mark.parametrize("page", ["Train", "Backprop", "Compare", "Landscape", "Lessons", "a lesson"])
def test_tab_reaches_every_control_in_reading_order_and_each_has_a_name(user, page):
    enter(user, "overfitting", 6) if page == "a lesson" else user.click(page)
    window, stops = user.window, []
    window.setFocus()
    while not stops or stops.count(stops[0]) < 2:
        user.qtbot.keyClick(window.focusWidget(), Key.Key_Tab)
        stops.append(window.focusWidget())
    controls = [
        c
        for c in window.findChildren((QAbstractButton, QSlider, QComboBox, QLineEdit))
        if c.isVisible() and c.isEnabled()
    ]
    # Of buttons that exclude one another, Tab goes to the chosen one and the arrows to the others.
    reached = [
        *stops,
        *(
            each
            for stop in stops
            if isinstance(stop, QAbstractButton) and stop.group()
            for each in stop.group().buttons()
        ),
    ]
    assert [c for c in controls if c not in reached or not c.accessibleName()] == []
    parts = [window.body.top, window.body.panel, window.body.sidebar, window.body.pages, window.body.transport]
    order = [next(n for n, part in enumerate(parts) if part and part.isAncestorOf(stop)) for stop in stops[:-1]]
    assert order == sorted(order)
