"""Undo, redo, and the menu of the open runs."""

from functools import partial

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QMenu, QWidget

from nnviz.analysis.names import cursor_names, described
from nnviz.app.action import Action
from nnviz.app.edits import RestartRun
from nnviz.app.runs import CloseRun, Fork, HideEarlierCurves, ReopenRun, SwitchRun
from nnviz.pages.compare.actions import PinRuns
from nnviz.shell import shortcuts
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import add_choice, attach_menu, button, row, tooltip
from nnviz.widgets.theme import Theme, icon
from nnviz.widgets.view import fitting


class RunsBar(QWidget):
    """The buttons for Undo and Redo, and the menu of the open runs."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__()
        self._theme, self._controller = theme, controller
        self.undo = shortcuts.UNDO.button(controller, "undo", theme.ink, theme.px(36))
        self.redo = shortcuts.REDO.button(controller, "redo", theme.ink, theme.px(36))
        self.runs = button("Runs", "Switches between the open runs and forks, and compares them.")
        self.runs.setIcon(icon("chevron"))
        self.runs.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # an icon goes after the text
        attach_menu(self.runs, self._fill)
        self.setLayout(row(self.undo, self.redo, theme.px(6), self.runs))
        controller.configured.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        history, document = self._controller.state.history, self._controller.document
        for widget, action, steps in (
            (self.undo, shortcuts.UNDO, history.undos),
            (self.redo, shortcuts.REDO, history.redos),
        ):
            widget.setEnabled(bool(steps))
            widget.setToolTip(tooltip(f"{action.title} {steps[-1].title}. ({action.keys[0]})" if steps else action.tip))
        name = fitting(self._theme.font(), self._theme.px(84), document.cursor.name).replace("&", "&&")
        self.runs.setText(name)

    def _fill(self, menu: QMenu) -> None:
        state, document = self._controller.state, self._controller.document
        current, names = document.cursor, tuple(cursor.name for cursor in document.cursors)

        def offer(title: str, action: Action, tip: str = "", is_current: bool = False) -> None:
            add_choice(menu, title, partial(self._controller.dispatch, action), tip, is_current)

        for cursor, name in zip(document.cursors, cursor_names(document.cursors), strict=True):
            tip = "Forked from {} at epoch {:,.0f}.".format(*cursor.parent) if cursor.parent else ""
            offer(f"{name}, at epoch {cursor.whole.epoch:,}", SwitchRun(cursor.name), tip, cursor is current)
        for cursor in reversed(state.earlier.cursors):
            _, name = described([current.name, "Reopen an earlier run"], [current.whole.config, cursor.whole.config])
            tip = "Something has taken this run's place. This opens it again, beside the others."
            offer(f"{name}, at epoch {cursor.whole.epoch:,}", ReopenRun(cursor), tip)
        menu.addSeparator()
        offer("Fork", Fork(), shortcuts.FORK.tip)
        offer("Pin to Compare", PinRuns((current.name,)), "Adds this run to the comparison.")
        if len(names) > 1:
            offer("Compare all of these", PinRuns(names), "Pins every open run.")
            offer(f"Close {current.name}", CloseRun(current.name), "Undo reopens it.")
        if current.now.typed_start:
            offer("Restart without the typed weights", RestartRun(keep_typed=False))
        if current.faint:
            offer("Hide the earlier run's curves", HideEarlierCurves())
