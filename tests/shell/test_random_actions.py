"""A seeded user who does anything at all, while the window trains.

For a long run: `ACTIONS=2000 SEEDS=50 python3 main.py --test tests/shell/test_random_actions.py`
"""

import gc
import itertools
import os
import random
import shutil
import threading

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
from nnviz.shell.export.sheet import ExportSheet
from nnviz.training.metrics import computing, measure, never
from nnviz.widgets.controls.inputs import Entry
from nnviz.widgets.importing import open_file
from nnviz.widgets.view import Surface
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


class Monkey:
    def __init__(self, user, seed, folder):
        self.user, self.window, self.qtbot, self.folder = user, user.window, user.qtbot, folder
        self.chance, self.names = random.Random(seed), itertools.count()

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
        if surfaces := self.usable(self.window, Surface):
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
        key = QKeySequence(self.chance.choice(KEYS))[0]
        self.qtbot.keyClick(self.window.focusWidget() or self.window, key.key(), key.keyboardModifiers())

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
        }
        (way,) = self.chance.choices(list(ways), list(ways.values()))
        way()
        self.qtbot.wait(self.chance.choice([0, 1, 2, 15]))
        self.answer_dialogs()

    def check(self):
        """What is on view is what replaying the run gives."""
        controller, window = self.user.controller, self.window
        playing, before = controller.playing, controller.snapshot
        controller.pause()
        controller.reconfigure()
        self.qtbot.waitUntil(
            lambda: controller.snapshot is not before and controller.document.cursor.goal is None, timeout=60_000
        )
        snapshot = controller.snapshot
        run, whole = snapshot.run, snapshot.document.cursor.whole
        start = next(
            (kept for kept in whole.checkpoints if kept.step >= run.latest.step - LONGEST_REPLAY), whole.checkpoints[-1]
        )
        start = start if start.step <= run.latest.step else whole.stored(run.epoch)
        replayed = whole.replay(start, run.epoch + 1, run.latest.step)[0]
        # A loaded run may come from another machine, where sums are rounded otherwise.
        np.testing.assert_allclose(run.latest.parameters, replayed.parameters, rtol=1e-6, atol=1e-9)
        if (
            window.body.transport.isVisible()
            and snapshot.document.playback_target(snapshot.options) == PlaybackTarget.RUN
        ):
            assert window.body.transport.epoch.number == f"{run.epoch:,}"
        if (card := window.body.pages.train.regions).isVisible() and card.second.name == "test loss":
            with computing():
                assert card.second.number == loss_text(measure(run.latest, never).test_loss)
        controller.set_playing(playing or self.chance.random() < 0.5)


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + SEEDS))
def test_nothing_that_a_user_does_breaks_the_window(open_window, tmp_path, seed):
    threads = set(threading.enumerate())
    user = open_window()
    user.window.keep_track()
    shutil.copy(FORMATS / "1.nnviz", tmp_path / "rich.nnviz")  # it will be saved over
    monkey = Monkey(user, seed, tmp_path)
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
