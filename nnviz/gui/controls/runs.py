"""Undo, redo, and the menu of the open runs."""

from functools import partial

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QMenu, QWidget

from nnviz.analysis.names import described, tape_names
from nnviz.gui import actions
from nnviz.gui.controller import Controller
from nnviz.gui.controls.basics import add_choice, attach_menu, button, icon_button, row, tooltip
from nnviz.gui.theme import Theme, icon
from nnviz.gui.views.base import fitting
from nnviz.training.tape import Tape
from nnviz.workspace import commands, comparing, earlier, moves


class RunsBar(QWidget):
    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__()
        self._theme, self._controller = theme, controller
        self.undo, self.redo = (
            icon_button(picture, theme.ink, theme.px(36), action.title, action.tip, partial(action.perform, controller))
            for picture, action in (("undo", actions.UNDO), ("redo", actions.REDO))
        )
        self.runs = button("Runs", "Switches between the open runs and forks, and compares them.")
        self.runs.setIcon(icon("chevron"))
        self.runs.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # an icon goes after the text
        attach_menu(self.runs, self._fill)
        self.setLayout(row(self.undo, self.redo, theme.px(6), self.runs))
        controller.configured.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        workspace, scene = self._controller.workspace, self._controller.scene
        for widget, action, steps in (
            (self.undo, actions.UNDO, workspace.undos),
            (self.redo, actions.REDO, workspace.redos),
        ):
            widget.setEnabled(bool(steps))
            widget.setToolTip(tooltip(f"{action.title} {steps[-1].title}. ({action.keys[0]})" if steps else action.tip))
        name = fitting(self._theme.font(), self._theme.px(84), scene.tape.name).replace("&", "&&")
        self.runs.setText(name)

    def _fill(self, menu: QMenu) -> None:
        controller, scene = self._controller, self._controller.scene
        for number, (tape, name) in enumerate(zip(scene.tapes, tape_names(scene.tapes), strict=True)):
            title = f"{name}, at epoch {tape.whole.epoch:,}"
            tip = "Forked from {} at epoch {:,.0f}.".format(*tape.parent) if tape.parent else ""
            add_choice(menu, title, partial(self._switch, number), tip, tape is scene.tape)
        for tape in reversed(controller.workspace.earlier.tapes):
            _, name = described(
                [scene.tape.name, "Reopen an earlier run"], [scene.tape.whole.config, tape.whole.config]
            )
            sentence = "Something has taken this run's place. This opens it again, beside the others."
            add_choice(menu, f"{name}, at epoch {tape.whole.epoch:,}", partial(self._reopen, tape), sentence)
        menu.addSeparator()
        add_choice(menu, "Fork", partial(actions.FORK.perform, controller), actions.FORK.tip)
        add_choice(menu, "Pin to Compare", partial(self._pin, scene.current), "Adds this run to the comparison.")
        if len(scene.tapes) > 1:
            everyone = range(len(scene.tapes))
            add_choice(menu, "Compare all of these", partial(self._pin, *everyone), "Pins every open run.")
            add_choice(menu, f"Close {scene.tape.name}", lambda: controller.move(moves.close_run()), "Undo reopens it.")
        if scene.tape.now.typed_start:
            restart = moves.edit(commands.forget_typed())
            add_choice(menu, "Restart without the typed weights", lambda: controller.move(restart))
        if scene.tape.faint:
            add_choice(menu, "Hide the earlier run's curves", lambda: controller.move(moves.hide_faint()))

    def _reopen(self, tape: Tape) -> None:
        self._show_after(earlier.reopen(tape))

    def _switch(self, number: int) -> None:
        self._show_after(moves.switch_to(number))

    def _show_after(self, move: moves.Move) -> None:
        self._controller.pause()
        self._controller.move(move)
        if self._controller.subject != "tape" or self._controller.options.page == "compare":
            self._controller.page_wanted.emit("train")

    def _pin(self, *numbers: int) -> None:
        self._controller.move(comparing.pin(*numbers))
        self._controller.page_wanted.emit("compare")
