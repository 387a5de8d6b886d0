"""A seeded user who does anything at all while the window trains, and never waits for it.

For a long run: `ACTIONS=2000 SEEDS=50 python3 main.py --test tests/shell/test_random_actions.py`
"""

import gc
import itertools
import os
import random
import shutil
import threading
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pytest
from PyQt6 import sip
from PyQt6.QtCore import QEvent, QPoint, Qt
from PyQt6.QtGui import QGuiApplication, QKeySequence
from PyQt6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QSlider,
)

from nnviz.analysis.document import PlaybackTarget
from nnviz.analysis.figures import loss_text
from nnviz.app.action import Action
from nnviz.app.playback import EndGesture, Pause, Play
from nnviz.app.state import WITHOUT_RUN, Playback, Tone
from nnviz.shell.export.sheet import ExportSheet
from nnviz.training.metrics import computing, measure, never
from nnviz.widgets.controls.inputs import Entry
from nnviz.widgets.importing import open_file
from nnviz.widgets.view import OpaqueWidget
from nnviz.widgets.worker import Worker
from tests.data.test_tables import PLAIN
from tests.workspaces import FORMATS

ACTIONS, SEEDS = int(os.environ.get("ACTIONS", "400")), int(os.environ.get("SEEDS", "3"))
FIRST_SEED = int(os.environ.get("FIRST_SEED", "0"))
KEYS = [
    *("Space", "Space", "Right", "Left", "Shift+Right", "Home", "End", "Up", "Down", "Esc", "Return", "Tab", "PgUp"),
    *("PgDown", "PgDown", "Ctrl+Z", "Ctrl+Z", "Ctrl+Y", "Ctrl+S", "Ctrl+V", "Ctrl+Return", *"FRN+-1112345DPZSALB"),
]
TYPED = ["0", "1", "3", "40", "1e6", "1e-9", "-2", "x", "1000", "0,5", "2,2,2", "", "full", "[4], [3,3]"]
PASTED = [
    PLAIN,
    "seed = 4\ndata.kind = 'curve'",
    "#dataset=xor&playButton_hide=true",
    "nonsense",
    "x,y\n1,2\n2,3.5\n3,4.1",
]
LEFT, LONGEST_REPLAY = Qt.MouseButton.LeftButton, 3000  # steps


@dataclass(frozen=True)
class Witness(Action):
    """Takes its turn among the user's actions, and sees the state as it is there."""

    see: Callable
    clears_notice = False
    continuous = True

    def apply(self, state, context):
        self.see(state)
        return state


def is_refused(state):
    return bool(state.notice and state.notice.tone is Tone.REFUSAL)


def settings_in(state):
    comparison = state.document.comparison
    return [cursor.whole.config for cursor in state.document.cursors], comparison and comparison.plan


class Monkey:
    def __init__(self, user, seed, folder):
        self.user, self.window, self.qtbot, self.folder = user, user.window, user.qtbot, folder
        self.chance, self.names = random.Random(seed), itertools.count()
        self.controller, self.intentions, self.checked = user.controller, [], Counter()

    def intend(self, move, verify):
        """Makes a move whose meaning is known. Its result is verified later, so that nothing waits for it."""
        states = []
        self.controller.dispatch(Witness(states.append))
        move()
        self.controller.dispatch(Witness(states.append))
        self.intentions.append((verify, states))

    def key(self, name):
        key = QKeySequence(name)[0]
        self.qtbot.keyClick(self.window.focusWidget() or self.window, key.key(), key.keyboardModifiers())

    def rate_entry(self):
        control = self.user.control("training.learning_rate")
        return control.findChild(Entry) if control and control.isVisible() and control.isEnabled() else None

    def set_the_rate(self):
        rate = self.chance.randrange(1, 500) / 1000

        def only_what_is_on_view_gets_the_rate(before, after):
            if is_refused(after):
                return
            assert after.settings_run.config.training.learning_rate == rate
            untouched = 0 if before.edits_comparison else 1
            assert settings_in(after)[untouched] == settings_in(before)[untouched]

        if entry := self.rate_entry():
            self.intend(lambda: entry.entered.emit(str(rate)), only_what_is_on_view_gets_the_rate)

    def use_keys(self, keys, verify):
        if QApplication.activeWindow() is self.window and not self.window.presenter.blank.isVisible():
            (self.window.focusWidget() or self.window).clearFocus()
            self.intend(lambda: [self.key(key) for key in keys], verify)

    def play_or_pause(self):
        def space_turns_playing_on_or_off(before, after):
            if before.views.page not in WITHOUT_RUN and not (before.open_lesson or is_refused(after)):
                assert (after.playback is Playback.PLAYING) != (before.playback is Playback.PLAYING)

        self.use_keys(["Space"], space_turns_playing_on_or_off)

    def undo_and_redo(self):
        def redo_takes_undo_back(before, after):
            if before.history.undos:
                assert settings_in(after) == settings_in(before)

        self.use_keys(["Ctrl+Z", "Ctrl+Y"], redo_takes_undo_back)

    def usable(self, parent, kinds):
        return [
            w
            for w in parent.findChildren(kinds)
            if w.isEnabled() and w.window() is parent and not w.visibleRegion().isEmpty()
        ]

    def place(self, widget):
        return QPoint(self.chance.randrange(max(widget.width(), 1)), self.chance.randrange(max(widget.height(), 1)))

    def choose_from(self, menu):
        if isinstance(menu, QMenu):
            menu.aboutToShow.emit()
        offered = [
            a
            for a in menu.actions()
            if a.isEnabled() and not a.isSeparator() and not a.text().startswith(("Quit", "Open the log"))
        ]
        if offered:
            action = self.chance.choice(offered)
            self.choose_from(action.menu()) if action.menu() else action.trigger()

    def work_a_control(self, parent=None):
        if not (
            controls := self.usable(
                parent or self.window, (QAbstractButton, QSlider, QComboBox, QLineEdit, QAbstractItemView)
            )
        ):
            return
        control = self.chance.choice(controls)
        if getattr(control, "menu", bool)():
            self.choose_from(control.menu())
        elif isinstance(control, QComboBox):
            control.count() and control.activated.emit(self.chance.randrange(control.count()))
        elif isinstance(control, QLineEdit):
            (control.entered if isinstance(control, Entry) else control.textEdited).emit(self.chance.choice(TYPED))
        else:
            target = control.viewport() if isinstance(control, QAbstractItemView) else control
            self.qtbot.mouseClick(target, LEFT, pos=self.place(target))

    def drag(self):
        """On the timeline, the map, the diagram or any other picture."""
        if surfaces := self.usable(self.window, OpaqueWidget):
            surface = self.chance.choice([each for each in surfaces if each.hasMouseTracking()] or surfaces)
            for event, *button in [
                (self.qtbot.mousePress, LEFT),
                *[(self.qtbot.mouseMove,)] * self.chance.choice([0, 3]),
                (self.qtbot.mouseRelease, LEFT),
            ]:
                if not sip.isdeleted(surface):
                    event(surface, *button, pos=self.place(surface))
                    QApplication.processEvents()

    def point(self):
        self.qtbot.mouseMove(self.window.windowHandle(), self.place(self.window.windowHandle()))

    def press(self):
        QGuiApplication.clipboard().setText(self.chance.choice(PASTED))
        self.key(self.chance.choice(KEYS))

    def use_the_menus(self):
        self.choose_from(self.window.body.top.menus)

    def resize(self):
        self.window.resize(self.chance.randrange(960, 2000), self.chance.randrange(640, 1100))

    def load(self):
        open_file(self.user.controller, self.chance.choice(sorted(self.folder.glob("*.*"))))

    def answer_dialogs(self):
        for popup in QApplication.topLevelWidgets():
            if popup.isVisible() and popup.windowType() == Qt.WindowType.Popup:
                popup.close()
        for dialog in [each for each in self.window.findChildren(QDialog) if each.isVisible()][::-1]:
            if isinstance(dialog, QFileDialog):
                if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
                    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(self.folder / f"{next(self.names)}"))
                    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)  # Qt would wait for the answer
                    dialog.accept()
                dialog.close()
            elif self.chance.random() < 0.15:
                dialog.close()
            else:
                if isinstance(dialog, ExportSheet):
                    dialog.size_entry.setText("400x300")
                self.work_a_control(dialog)
        self.window.activateWindow()

    def act(self):
        ways = {
            self.work_a_control: 40,
            self.drag: 18,
            self.press: 26,
            self.point: 10,
            self.use_the_menus: 4,
            self.resize: 1,
            self.load: 1,
            self.set_the_rate: 4,
            self.play_or_pause: 3,
            self.undo_and_redo: 2,
        }
        (way,) = self.chance.choices(list(ways), list(ways.values()))
        way()
        if self.chance.random() < 0.7:
            QApplication.processEvents()
        self.answer_dialogs()

    def check(self):
        """Each intention came true, Pause pauses, and what is on view is what replaying the run gives."""
        controller, window, last = self.controller, self.window, []
        controller.dispatch(Witness(last.append), Pause(), EndGesture())
        deadline = time.monotonic() + 60
        while not (controller.caught_up and controller.frame.document is controller.document) or (
            controller.document.cursor.goal is not None
        ):
            assert time.monotonic() < deadline
            self.qtbot.wait(1)
        for verify, states in self.intentions:
            if len(states) == 2:  # Esc and Cancel give up the actions that are waiting.
                verify(*states)
                self.checked[verify.__name__] += 1
        self.intentions.clear()
        playing = bool(last) and last[0].playback is Playback.PLAYING
        frame = controller.frame
        run, whole = frame.run, frame.document.cursor.whole
        start = next(
            (kept for kept in whole.checkpoints if kept.step >= run.latest.step - LONGEST_REPLAY), whole.checkpoints[-1]
        )
        start = start if start.step <= run.latest.step else whole.stored(run.epoch)
        replayed = whole.replay(start, run.epoch + 1, run.latest.step)[0]
        # A loaded run may come from another machine, where sums are rounded otherwise.
        np.testing.assert_allclose(run.latest.parameters, replayed.parameters, rtol=1e-6, atol=1e-9)
        if window.body.transport.isVisible() and frame.views.playback_target(frame.document) == PlaybackTarget.RUN:
            assert window.body.transport.epoch.number == f"{run.epoch:,}"
        if (card := window.body.pages.train.regions).isVisible() and card.second.name == "test loss":
            with computing():
                assert card.second.number == loss_text(measure(run.latest, never).test_loss)
            self.checked["loss"] += 1
        if (entry := self.rate_entry()) and not entry.isModified():
            assert float(entry.text().replace("−", "-").replace(",", "")) == pytest.approx(
                controller.state.settings_run.config.training.learning_rate, 0.01
            )
        controller.dispatch(Play() if playing or self.chance.random() < 0.5 else Pause())


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + SEEDS))
def test_nothing_that_a_user_does_breaks_the_window(open_window, tmp_path, seed):
    threads = set(threading.enumerate())
    user = open_window()
    user.window.keep_track()
    shutil.copy(FORMATS / "1.nnviz", tmp_path / "rich.nnviz")  # it will be saved over
    monkey = Monkey(user, seed, tmp_path)
    user.click("Play or pause")
    for move in (monkey.set_the_rate, monkey.play_or_pause, monkey.undo_and_redo, monkey.check):
        move()
    assert len(monkey.checked) == 4  # so that no check can stop unnoticed
    for count in range(ACTIONS):
        monkey.act()
        if count % 25 == 24:
            monkey.check()
    user.window.close()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert [each for each in set(threading.enumerate()) - threads if not isinstance(each, threading._DummyThread)] == []
    trainers = [each for each in gc.get_objects() if type(each) is Worker and not sip.isdeleted(each)]
    assert [each for each in trainers if each.isRunning()] == []
    assert [each for each in QApplication.topLevelWidgets() if each.isVisible()] == []
