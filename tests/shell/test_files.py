"""Saving, opening, recovering and exporting, through the menus."""

import re
from importlib.metadata import requires

import pytest
from PIL import Image
from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtGui import QContextMenuEvent, QGuiApplication
from PyQt6.QtWidgets import QApplication, QMenu, QPushButton, QTextBrowser

import nnviz
from nnviz.analysis.document import Document
from nnviz.analysis.view_state import ViewStates
from nnviz.lessons.reading import course
from nnviz.pages.lessons.handout import Handout
from nnviz.shell.export.job import ExportJob
from nnviz.shell.export.sheet import ExportSheet
from nnviz.storage.archive.writer import write_run
from nnviz.widgets.importing import open_file
from nnviz.widgets.offscreen import Exportable, ExportSpec
from nnviz.widgets.theme import LIGHT
from nnviz.widgets.view import Canvas
from tests.data.test_tables import PLAIN
from tests.runs import assert_identical, start
from tests.workspaces import FORMATS

CONTROL = Qt.KeyboardModifier.ControlModifier


def notice(user):
    return user.controller.notice.text


def test_save_asks_once_and_the_title_shows_what_is_unsaved(open_window, tmp_path):
    user = open_window(start().trained(3))
    user.press(Qt.Key.Key_S, CONTROL)
    user.answer(tmp_path / "week 1.2")
    assert (user.window.windowTitle(), user.window.isWindowModified()) == ("week 1.2[*] – nnviz", False)
    user.click("Step back")
    assert not user.window.isWindowModified()
    user.click("Step an epoch")
    user.click("Step an epoch")
    assert user.window.isWindowModified()
    user.pick("File", "Save")
    assert_identical(nnviz.load(tmp_path / "week 1.2.nnviz"), user.run)
    other = open_window()
    other.pick("File", "Open recent", "week 1.2.nnviz")
    assert (other.run.epoch, other.window.isWindowModified()) == (4, False)


def test_a_workspace_opens_on_its_page_and_every_page_shows_it(user):
    user.pick("File", "Open…")
    user.answer(FORMATS / "1.nnviz")
    assert (user.controller.views.page, user.run.epoch) == ("compare", 4)
    for page in ("Train", "Backprop", "Landscape"):
        user.click(page)
        assert not user.window.grab().isNull()
    user.click("Train")
    assert user.find("Gradients").isChecked()


def test_save_never_writes_other_work_over_an_opened_file(open_window, tmp_path):
    write_run(start().trained(9), path := tmp_path / "lesson.nnviz")
    (tmp_path / "table.csv").write_text(PLAIN, "utf-8")
    user = open_window(start().trained(2))
    for leave in (
        lambda: user.pick("Edit", "Undo"),
        lambda: user.pick("File", "New"),
        lambda: (open_file(user.controller, tmp_path / "table.csv"), user.wait(), user.click("Use this table")),
    ):
        open_file(user.controller, path)
        user.wait()
        assert user.controller.document.path == path
        leave()
        assert user.controller.document.path is None


def test_a_broken_file_or_a_failed_save_changes_nothing(open_window, tmp_path):
    (tmp_path / "cut.nnviz").write_bytes((FORMATS / "1.nnviz").read_bytes()[:5000])
    user = open_window()
    user.click("Step an epoch")
    before = user.run
    open_file(user.controller, tmp_path / "cut.nnviz")
    user.wait()
    assert ("damaged" in notice(user), user.run) == (True, before)
    user.window.file.save_to(tmp_path / "gone" / "run.nnviz")
    user.wait()
    assert (notice(user).startswith("Not saved."), user.window.isWindowModified()) == (True, True)


def test_an_experiment_is_copied_and_pasted_as_text(open_window):
    first, second = open_window({"network.hidden": [5], "training.optimizer.beta1": 0.8}), open_window()
    first.pick("Edit", "Copy the experiment")
    assert "beta1 = 0.8" in QGuiApplication.clipboard().text()
    second.pick("Edit", "Paste")
    assert second.run.config == first.run.config


def sheet_of(user):
    return next(each for each in user.window.findChildren(ExportSheet) if each.isVisible())


@pytest.mark.parametrize("page", ["Train", "Backprop", "Compare", "Landscape"])
def test_every_view_of_a_page_goes_to_the_clipboard_at_any_size(user, qtbot, page):
    open_file(user.controller, FORMATS / "1.nnviz")
    user.wait()
    user.click(page)
    user.pick("File", "Export a picture")
    count = sheet_of(user).view.count()
    sheet_of(user).reject()
    for index in range(count):
        user.pick("File", "Export a picture")
        sheet = sheet_of(user)
        sheet.view.activated.emit(index)
        sheet.size_entry.setText(f"{600 + index} x 400")
        with qtbot.waitSignal(sheet.accepted, timeout=20_000):
            sheet.copy.click()
        image = QGuiApplication.clipboard().image()
        colours = {image.pixel(x, y) for x in range(600) for y in range(0, 400, 3)}
        assert (image.width(), image.height(), len(colours) > 40) == (600 + index, 400, True)


def test_a_right_click_exports_that_card_while_training_goes_on(open_window, qtbot, tmp_path):
    user = open_window(start().trained(12))
    user.press(Qt.Key.Key_Space)
    canvas = user.window.body.pages.train.regions.canvas
    QApplication.sendEvent(canvas, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(9, 9), QPoint(9, 9)))
    menu = next(each for each in user.window.findChildren(QMenu) if each.isVisible())
    menu.close()
    menu.actions()[-1].trigger()
    sheet = sheet_of(user)
    assert sheet.view.currentText() == "Regions"
    with qtbot.waitSignal(sheet.accepted, timeout=20_000):
        sheet.save.click()
        user.answer(tmp_path / "run")
    with Image.open(tmp_path / "run.gif") as film:
        assert 12 < film.n_frames <= user.run.epoch + 1
    assert user.controller.playing


def test_a_cancelled_animation_leaves_no_file(open_window, qtbot, tmp_path):
    user = open_window(start().trained(300))
    user.pick("File", "Export an animation")
    sheet = sheet_of(user)
    sheet.size_entry.setText("huge")
    sheet.save.click()
    assert "WIDTHxHEIGHT" in sheet.message.text()
    sheet.size_entry.setText("500x500")
    sheet.save.click()
    user.answer(tmp_path / "run.gif")
    qtbot.waitUntil(lambda: sheet.bar.value() > 3)
    next(each for each in sheet.findChildren(QPushButton) if each.text() == "Cancel").click()
    assert list(tmp_path.iterdir()) == []


def test_numbers_are_exported_of_the_epoch_on_view(open_window, tmp_path):
    user = open_window(start().trained(5))
    user.click("Step back")
    user.pick("File", "Export numbers", "Metrics")
    user.answer(tmp_path / "metrics")
    assert len((tmp_path / "metrics.csv").read_text().splitlines()) == 6


def test_about_credits_every_library(user):
    user.pick("Help", "About")
    text = user.window.findChild(QTextBrowser).toPlainText().lower()
    libraries = [re.match(r"[\w-]+", line)[0].lower() for line in requires("nnviz") if "extra" not in line]
    assert [name for name in (*libraries, "gpl", "inter", "mnist") if name not in text] == []


def test_two_windows_do_not_save_over_each_other(open_window, tmp_path):
    write_run(start(), path := tmp_path / "both.nnviz")
    users = [open_window(), open_window()]
    for epochs, user in enumerate(users, 1):
        open_file(user.controller, path)
        user.wait()
        for _ in range(epochs):
            user.click("Step an epoch")
    for user in (*users, users[0]):
        user.pick("File", "Save")
    assert (nnviz.load(path).epoch, notice(users[0])[:17], notice(users[1])[:9]) == (
        1,
        "Saved both.nnviz.",
        "Not saved",
    )


class Unpaintable(Canvas):
    def paint(self, painter):
        raise ZeroDivisionError


@pytest.mark.parametrize("name", ["still.png", "still.svg", "still.pdf", "film.gif", "handout.pdf"])
def test_a_fault_in_painting_fails_the_export_and_leaves_no_file(qtbot, fonts, tmp_path, name):
    content, path = Exportable("", Unpaintable, (200, 200), (200, 200)), tmp_path / name
    with qtbot.captureExceptions():
        if name == "handout.pdf":
            work = Handout(course()["perceptron"], True, {"train": content}, path)
        else:
            work = ExportJob(
                ExportSpec(Document.of(start().trained(3)), ViewStates(), content, LIGHT, (200, 200)), path
            )
        with qtbot.waitSignal(work.finished, timeout=30_000) as finished:
            pass
    assert "could not be drawn" in finished.args[0]
    assert list(tmp_path.iterdir()) == []
