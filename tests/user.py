import pytest
from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtWidgets import QFileDialog, QLineEdit, QWidget

from nnviz.shell.window import Window
from nnviz.training.run import Run
from nnviz.widgets.controller import Controller
from nnviz.widgets.theme import load_fonts
from tests.actions import state_of
from tests.runs import start
from tests.settling import settle


class User:
    """Works a real window with the mouse and the keys, and waits for it after each move."""

    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.controller = qtbot, window, window.controller

    @property
    def run(self):
        return self.controller.run

    def wait(self):
        self.window.file.background.wait()
        settle(self.controller)
        self.window.file.background.wait()  # Saving waits for the actions before it.

    def find(self, name, kind=QWidget):
        """A visible widget, by the name that a screen reader would give it."""
        return next(w for w in self.window.findChildren(kind) if w.accessibleName() == name and w.isVisible())

    def click(self, widget, at=None):
        widget = self.find(widget) if isinstance(widget, str) else widget
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=at or widget.rect().center())
        self.wait()

    def point(self, widget, place):
        at = QPoint(*map(round, place))
        self.qtbot.mouseMove(self.window.windowHandle(), widget.mapTo(self.window, at))
        self.wait()
        return at

    def press(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        self.qtbot.keyClick(self.window.focusWidget() or self.window, key, modifier)
        self.wait()

    def type(self, entry, text):
        entry.setFocus()
        entry.selectAll()
        self.qtbot.keyClicks(entry, text)
        self.press(Qt.Key.Key_Return)

    def menu(self, name, title):
        menu = self.find(name).menu()
        menu.aboutToShow.emit()  # showing it would block until it closes
        next(action for action in menu.actions() if action.text().startswith(title)).trigger()
        self.wait()

    def pick(self, *titles):
        """An item of the menu bar."""
        menu = self.window.body.top.menus
        for title in titles:
            action = next(each for each in menu.actions() if each.text().split("\t")[0].startswith(title))
            if menu := action.menu():
                menu.aboutToShow.emit()
        action.trigger()
        self.wait()

    def answer(self, path):
        """The file dialog that is open."""
        dialog = next(each for each in self.window.findChildren(QFileDialog) if each.isVisible())
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.qtbot.waitUntil(lambda: not self.window.findChildren(QFileDialog))
        self.window.activateWindow()
        self.wait()

    def control(self, key):
        return self.window.findChild(QWidget, key)

    def choose(self, key, value):
        dropdown = self.control(key).dropdown
        dropdown.showPopup()
        dropdown.view().setCurrentIndex(dropdown.model().index(dropdown.findData(value), 0))
        self.qtbot.keyClick(dropdown.view(), Qt.Key.Key_Return)
        self.wait()


@pytest.fixture(scope="session")
def fonts(qapp):
    qapp.setStyle("Fusion")
    load_fonts()


@pytest.fixture
def open_window(qtbot, fonts):
    windows = []

    def open_window(run=None, size=(1920, 1080), theme="light"):
        window = Window(Controller(state_of(run if isinstance(run, Run) else start(run))), theme)
        windows.append(window)
        window.resize(*size)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        settle(window.controller)
        return User(qtbot, window)

    yield open_window
    for window in windows:
        window.close()
        window.deleteLater()


@pytest.fixture
def user(open_window):
    return open_window()
