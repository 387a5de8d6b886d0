"""No action, and no action followed by closing, loses a trained run, typed weights or written text."""

import os
import stat

import pytest
from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtGui import QGuiApplication
from PyQt6.QtWidgets import QAbstractButton, QApplication, QMessageBox

import nnviz
from nnviz.app.edits import ChangeSettings, SetParameter
from nnviz.app.opening import opening
from nnviz.app.state import Tone
from nnviz.app.teaching import EnterStep
from nnviz.lessons.reading import course
from nnviz.lessons.schema import Lesson, LessonStep
from nnviz.storage.archive import asides
from nnviz.storage.archive.writer import write_run
from nnviz.widgets.importing import open_file
from tests.runs import start
from tests.storage.test_passing_on import TEXT, everything_in

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def tracked(open_window):
    def tracked(epochs=0, run=None):
        user = open_window(run, size=(1600, 900))
        user.recovery = user.window.keep_track()
        user.recovery.offer()
        stepped(user, epochs)
        return user

    return tracked


def stepped(user, epochs):
    for _ in range(epochs):
        user.click("Step an epoch")


def kept_runs():
    return [cursor.whole for aside in asides.left_behind() for cursor in opening(str(aside.path)).saved.cursors]


def bring_back(user):
    assert "was kept" in user.controller.notice.text
    user.click(user.window.body.pages.train.notice.offer)


def closed_answering(user, button):
    """Returns the question that closing asked."""
    asked = []

    def answer():
        box = QApplication.activeModalWidget()
        asked.append(box.text())
        box.button(button).click()

    QTimer.singleShot(200, answer)
    user.window.close()
    return asked[0]


def written_step(user, text):
    user.window.activateWindow()
    user.pick("Teach", "Add this as a step")
    (editor := user.window.teacher.editor).text.setPlainText(text)
    return editor


def press(editor, name):
    next(each for each in editor.findChildren(QAbstractButton) if each.text() == name).click()


def drafts():
    return "\n".join(aside.path.read_text() for aside in asides.left_behind(asides.DRAFT))


def test_each_windows_work_is_offered_back_once_it_is_gone(tracked):
    first, second = tracked(1), tracked(2)
    assert [user.recovery.keep_now() for user in (first, second)] == ["", ""]
    assert (asides.left_behind(), tracked().controller.notice) == ([], None)
    first.window.close()
    second.window.activateWindow()
    stepped(second, 1)
    second.window.close()
    bring_back(third := tracked())
    assert (third.run.epoch, third.window.isWindowModified(), third.controller.document.path) == (3, True, None)
    (fourth := tracked()).pick("File", "Recover", "Untitled (spiral)")
    assert fourth.run.epoch == 1


def paste_an_experiment(user):
    QGuiApplication.clipboard().setText("seed = 3")
    user.pick("Edit", "Paste")


LOSSES = {
    "new seed": lambda user: user.press(Key.Key_N),
    "reset": lambda user: user.press(Key.Key_R),
    "other data": lambda user: user.click("Moons"),
    "defaults": lambda user: user.click("Restore defaults"),
    "undo": lambda user: user.press(Key.Key_Z, CONTROL),
    "new": lambda user: user.pick("File", "New"),
    "paste": paste_an_experiment,
    "many restarts": lambda user: [(user.press(Key.Key_N), stepped(user, 1)) for _ in range(12)],
}


@pytest.mark.parametrize("action", LOSSES)
def test_a_trained_run_survives_any_action_and_closing(tracked, action):
    user = tracked()
    user.click("Blobs")
    stepped(user, 3)
    trained = user.run.latest.parameters.tolist()
    LOSSES[action](user)
    user.window.close()
    assert trained in [run.latest.parameters.tolist() for run in kept_runs()]


def test_the_last_trained_run_is_the_one_that_comes_back(tracked):
    user = tracked(3)
    user.recovery.keep_now()
    user.qtbot.keyClick(user.window, Key.Key_N)  # and no waiting
    user.window.close()
    bring_back(again := tracked())
    assert [cursor.whole.epoch for cursor in again.controller.document.cursors] == [0, 3]
    assert again.run.epoch == 3


def test_an_earlier_run_is_in_the_menu_of_runs(tracked):
    user = tracked(3)
    user.click("Moons")
    pages = user.window.body.pages
    assert "restarts from epoch 0" in pages.remark.text()
    assert (pages.remark.isVisible(), pages.train.notice.isVisible()) == (True, False)
    user.menu("Runs", "Reopen an earlier run · Spiral, at epoch 3")
    assert [cursor.whole.epoch for cursor in user.controller.document.cursors] == [0, 3]
    assert user.controller.state.earlier.cursors == ()


def test_typed_weights_a_learners_try_and_a_comparison_survive(tracked):
    user = tracked()
    user.controller.dispatch(SetParameter(user.run.problem.network, 2, 0.625))
    user.controller.dispatch(ChangeSettings({"network.hidden": [3]}))
    user.click("Compare")
    user.press(Key.Key_Space)
    user.qtbot.waitUntil(lambda: bool((found := user.controller.document.comparison) and found.reached > 1))
    user.press(Key.Key_Space)
    reached = user.controller.document.comparison.reached
    user.press(Key.Key_R)
    user.controller.dispatch(EnterStep(course()["tour"], 5))
    user.wait()
    user.controller.dispatch(ChangeSettings({"network.hidden": [7]}))
    user.wait()
    stepped(user, 2)
    user.controller.dispatch(EnterStep(course()["tour"], 0))
    user.window.close()
    runs = kept_runs()
    assert 0.625 in [run.latest.parameters[2] for run in runs]
    assert ((7,), 2) in [(run.config.network.hidden, run.epoch) for run in runs]
    assert reached in [opening(str(each.path)).saved.comparison.reached for each in asides.left_behind()]


def test_a_recovered_file_comes_back_under_its_own_name(tracked, tmp_path):
    write_run(start().trained(2), path := tmp_path / "mine.nnviz")
    open_file((user := tracked()).controller, path)
    user.wait()
    stepped(user, 1)
    user.window.close()
    bring_back(again := tracked())
    assert (again.window.windowTitle()[:4], again.window.isWindowModified()) == ("mine", True)
    again.pick("File", "Save")
    again.window.close()
    assert (nnviz.load(path).epoch, asides.left_behind()) == (3, [])


def test_saving_over_a_file_keeps_its_trained_run_unless_that_was_closed(tracked, tmp_path):
    write_run(start().trained(9), path := tmp_path / "mine.nnviz")
    open_file((user := tracked()).controller, path)
    user.wait()
    user.press(Key.Key_N)
    user.pick("File", "Save")
    assert [cursor.whole.epoch for cursor in opening(str(path)).saved.cursors] == [0, 9]
    assert not user.window.isWindowModified()
    user.menu("Runs", "Earlier 1 · seed 0, at epoch 9")
    user.menu("Runs", "Close Earlier 1")
    user.pick("File", "Save")
    user.window.close()
    assert [cursor.whole.epoch for cursor in opening(str(path)).saved.cursors] == [0]
    assert (9 in [run.epoch for run in kept_runs()], tracked().controller.notice) == (True, None)


def test_typed_text_is_in_what_is_saved_and_kept(tracked, tmp_path):
    user = tracked()
    user.window.file.save_to(path := tmp_path / "mine.nnviz")
    user.wait()
    for text, act in (("5", lambda: user.press(Key.Key_S, CONTROL)), ("6", user.window.close)):
        (entry := user.control("network.hidden").entry).setFocus()
        entry.selectAll()
        user.qtbot.keyClicks(entry, text)
        act()
        user.qtbot.waitUntil(lambda: nnviz.load(path).config.network.hidden == (5,))
    assert [run.config.network.hidden for run in kept_runs()] == [(6,)]


@pytest.mark.parametrize("lock", ["", "4242\nnnviz\nanother-computer\nabc\ndef\n"])
def test_a_lock_that_no_window_holds_hides_nothing(tracked, lock):
    tracked(2).window.close()
    (aside,) = asides.left_behind()
    aside.path.with_name(f"{aside.path.name.split()[0]}.lock").write_text(lock)
    bring_back(user := tracked())
    assert user.run.epoch == 2


def test_two_windows_keep_their_own_drafts(tracked):
    first, second = tracked(), tracked()
    written_step(first, "From the first window")
    written_step(second, "From the second window")
    for user in (first, second):
        user.window.close()
    third = tracked()
    assert third.window.teacher.write().lesson.steps[0].text == "From the second window"
    third.pick("File", "Recover", "Lesson draft")
    assert third.window.teacher.editor.lesson.steps[0].text == "From the first window"


@pytest.mark.parametrize("button", ["Remove", "Undo", "New"])
def test_written_text_survives_any_button_and_closing(tracked, button):
    press(written_step(user := tracked(), "An hour of writing"), button)
    user.window.close()
    assert "An hour of writing" in drafts()


def test_a_draft_that_cannot_be_kept_says_so_at_once_and_at_closing(tracked, own_folder):
    own_folder.write_text("not a folder")
    editor = written_step(user := tracked(), "Precious")
    assert "cannot be kept, so press Save" in editor.message.text()
    assert "not saved" in closed_answering(user, QMessageBox.StandardButton.Cancel)
    assert user.window.isVisible()
    closed_answering(user, QMessageBox.StandardButton.Discard)
    user.window._recovery = None  # the fixture closes it once more


def test_what_is_kept_is_private_and_one_action_deletes_it(tracked, own_folder, tmp_path):
    (table := tmp_path / "ward.csv").write_text(TEXT)
    own_folder.mkdir(0o755)
    open_file((user := tracked()).controller, table)
    user.wait()
    user.click("Use this table")
    stepped(user, 2)
    written_step(user, "On the ward").close()
    user.recovery.keep_now()
    files = [path for path in own_folder.rglob("*") if path.is_file()]
    assert {".nnviz", ".toml", ".ini"} <= {path.suffix for path in files}
    assert not any(b"SECRET" in everything_in(path) for path in files)
    if os.name == "posix":
        assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in (own_folder, *own_folder.rglob("*"))} == {0}
    user.pick("File", "Recover", "Delete all", "Delete it for good")
    press(user.window.teacher.editor, "Remove")
    assert "deleted the copy" in closed_answering(user, QMessageBox.StandardButton.Discard)
    user.window._recovery = None
    assert not any(b"ward" in everything_in(path) for path in own_folder.rglob("*") if path.is_file())


def test_the_window_exports_nothing_over_its_table(tracked, tmp_path):
    (table := tmp_path / "ward.csv").write_text(TEXT)
    user = tracked(run=opening(str(table)).run())
    user.pick("File", "Export numbers", "Metrics")
    (dialog,) = (each for each in QApplication.topLevelWidgets() if each.isVisible() and hasattr(each, "fileSelected"))
    dialog.setOption(dialog.Option.DontConfirmOverwrite)
    user.answer(table)
    assert ("will not write over it" in user.controller.notice.text, table.read_text()) == (True, TEXT)


def test_a_run_that_a_comparison_has_overtaken_is_still_kept(tracked):
    user = tracked(2)
    user.click("Compare")
    user.press(Key.Key_Space)
    user.qtbot.waitUntil(lambda: bool((found := user.controller.document.comparison) and found.reached > 3))
    user.click("Train")
    user.click("Moons")
    assert [cursor.whole.epoch for cursor in user.controller.state.earlier.cursors] == [2]


def test_training_on_past_a_steps_end_is_the_learners_work(tracked):
    lesson, user = Lesson("Two", steps=[LessonStep("One", trained=3), LessonStep("Two", trained=3)]), tracked()
    for number, epochs in ((0, 0), (1, 2), (0, 0)):
        user.controller.dispatch(EnterStep(lesson, number))
        user.wait()
        stepped(user, epochs)
    assert [cursor.whole.epoch for cursor in user.controller.state.earlier.cursors] == [5]


def test_a_table_that_was_given_up_comes_back_as_an_earlier_run_and_stays_out_of_a_save(tracked, tmp_path):
    (table := tmp_path / "ward.csv").write_text(TEXT)
    user = tracked(2, opening(str(table)).run())
    user.click("Spiral")
    stepped(user, 1)
    user.window.close()
    bring_back(again := tracked())
    again.window.file.save_to(path := tmp_path / "spiral.nnviz")
    again.wait()
    assert b"ward" not in everything_in(path)
    again.menu("Runs", "Reopen an earlier run · ward.csv")
    again.menu("Runs", "Run 1 · Spiral")
    again.pick("File", "Save")
    again.wait()
    notice = again.controller.notice
    assert ("For Earlier 1, it also holds 40 rows of ward.csv" in notice.text, notice.tone is Tone.PASSING) == (
        True,
        False,
    )


def test_an_idle_window_does_not_bring_back_what_was_deleted(tracked):
    user = tracked(2)
    user.recovery.keep_now()
    asides.forget_all()
    assert "deleted the copy" in user.recovery.keep_now()
    assert list(asides.folder().glob("*.nnviz")) == []
    stepped(user, 1)
    assert (user.recovery.keep_now(), len(list(asides.folder().glob("*.nnviz")))) == ("", 1)


def test_earlier_runs_that_a_file_never_had_stay_out_of_it_after_recovery(tracked, tmp_path):
    (table := tmp_path / "ward.csv").write_text(TEXT)
    user = tracked(2, opening(str(table)).run())
    user.click("Spiral")
    user.window.file.save_to(path := tmp_path / "clean.nnviz")
    user.wait()
    stepped(user, 1)
    user.window.close()
    bring_back(again := tracked())
    again.pick("File", "Save")
    again.wait()
    assert (nnviz.load(path).epoch, b"ward" in everything_in(path)) == (1, False)
