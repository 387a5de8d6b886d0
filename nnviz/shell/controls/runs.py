"""Undo, redo, and the menu of the open runs."""

from functools import partial

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QMenu, QWidget

from nnviz.analysis.document import PlaybackTarget
from nnviz.analysis.names import cursor_names, described
from nnviz.app import commands, comparing, earlier, moves
from nnviz.training.cursor import RunCursor
from nnviz.widgets import shortcuts
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import add_choice, attach_menu, button, icon_button, row, tooltip
from nnviz.widgets.theme import Theme, icon
from nnviz.widgets.view import fitting


class RunsBar(QWidget):
    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__()
        self._theme, self._controller = theme, controller
        self.undo, self.redo = (
            icon_button(picture, theme.ink, theme.px(36), action.title, action.tip, partial(action.perform, controller))
            for picture, action in (("undo", shortcuts.UNDO), ("redo", shortcuts.REDO))
        )
        self.runs = button("Runs", "Switches between the open runs and forks, and compares them.")
        self.runs.setIcon(icon("chevron"))
        self.runs.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # an icon goes after the text
        attach_menu(self.runs, self._fill)
        self.setLayout(row(self.undo, self.redo, theme.px(6), self.runs))
        controller.configured.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        workspace, document = self._controller.workspace, self._controller.document
        for widget, action, steps in (
            (self.undo, shortcuts.UNDO, workspace.undos),
            (self.redo, shortcuts.REDO, workspace.redos),
        ):
            widget.setEnabled(bool(steps))
            widget.setToolTip(tooltip(f"{action.title} {steps[-1].title}. ({action.keys[0]})" if steps else action.tip))
        name = fitting(self._theme.font(), self._theme.px(84), document.cursor.name).replace("&", "&&")
        self.runs.setText(name)

    def _fill(self, menu: QMenu) -> None:
        controller, document = self._controller, self._controller.document
        for number, (cursor, name) in enumerate(zip(document.cursors, cursor_names(document.cursors), strict=True)):
            title = f"{name}, at epoch {cursor.whole.epoch:,}"
            tip = "Forked from {} at epoch {:,.0f}.".format(*cursor.parent) if cursor.parent else ""
            add_choice(menu, title, partial(self._switch, number), tip, cursor is document.cursor)
        for cursor in reversed(controller.workspace.earlier.cursors):
            _, name = described(
                [document.cursor.name, "Reopen an earlier run"], [document.cursor.whole.config, cursor.whole.config]
            )
            sentence = "Something has taken this run's place. This opens it again, beside the others."
            add_choice(menu, f"{name}, at epoch {cursor.whole.epoch:,}", partial(self._reopen, cursor), sentence)
        menu.addSeparator()
        add_choice(menu, "Fork", partial(shortcuts.FORK.perform, controller), shortcuts.FORK.tip)
        add_choice(menu, "Pin to Compare", partial(self._pin, document.current), "Adds this run to the comparison.")
        if len(document.cursors) > 1:
            everyone = range(len(document.cursors))
            add_choice(menu, "Compare all of these", partial(self._pin, *everyone), "Pins every open run.")
            add_choice(
                menu, f"Close {document.cursor.name}", lambda: controller.move(moves.close_run()), "Undo reopens it."
            )
        if document.cursor.now.typed_start:
            restart = moves.edit(commands.forget_typed())
            add_choice(menu, "Restart without the typed weights", lambda: controller.move(restart))
        if document.cursor.faint:
            add_choice(menu, "Hide the earlier run's curves", lambda: controller.move(moves.hide_faint()))

    def _reopen(self, cursor: RunCursor) -> None:
        self._show_after(earlier.reopen(cursor))

    def _switch(self, number: int) -> None:
        self._show_after(moves.switch_to(number))

    def _show_after(self, move: moves.Move) -> None:
        self._controller.pause()
        self._controller.move(move)
        if self._controller.playback_target != PlaybackTarget.RUN or self._controller.options.page == "compare":
            self._controller.page_wanted.emit("train")

    def _pin(self, *numbers: int) -> None:
        self._controller.move(comparing.pin(*numbers))
        self._controller.page_wanted.emit("compare")
