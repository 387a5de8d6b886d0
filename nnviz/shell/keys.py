"""Which key does what, here and now."""

from functools import partial

from PyQt6.QtCore import QObject, Qt
from PyQt6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PyQt6.QtWidgets import QAbstractButton, QLineEdit, QMenuBar

from nnviz.analysis.view_state import SharedState
from nnviz.app.state import WITHOUT_RUN
from nnviz.pages.table.actions import DiscardTable, UseTable
from nnviz.pages.train.state import TrainState
from nnviz.shell.controls.top_bar import TABS
from nnviz.shell.frame import Shell
from nnviz.shell.menu_items import menus_of
from nnviz.shell.menus import menu_bar
from nnviz.shell.shortcuts import SHORTCUTS
from nnviz.widgets.controls.basics import in_reading_order
from nnviz.widgets.controls.inputs import commit_typing
from nnviz.widgets.controls.refusals import Refusals
from nnviz.widgets.shortcut import Shortcut, dispatching

OWN_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down)


class Keys(QObject):
    """The window's keyboard handling, which picks the shortcut that a key means on the page on view."""

    def __init__(self, window: Shell) -> None:
        super().__init__(window)
        self._window, self._controller, self._menus = window, window.controller, menus_of(window, self.show_list)
        Refusals(window, window.controller)
        self._actions = [
            *SHORTCUTS,
            Shortcut("Autoplay", ("A",), "", lambda _: window.body.pages.backprop.working.autoplay.click(), "backprop"),
            Shortcut("Draw points", ("P",), "", lambda _: window.body.pages.train.regions.toggle_pen(), "train"),
            Shortcut("Use this table", ("Return", "Ctrl+Return"), "", dispatching(UseTable()), "table"),
            Shortcut(
                "Leave a control, the inspector or a notice", ("Esc",), "", lambda _: self._escape(), anywhere=True
            ),
            Shortcut("Go into the diagram", ("D",), "", lambda _: window.body.pages.enter_diagram()),
            *(item for items in self._menus.values() for item in items if isinstance(item, Shortcut)),
        ]
        for key in {key for action in self._actions for key in action.keys}:
            QShortcut(QKeySequence(key), window).activated.connect(partial(self._press, key))

    def menu_bar(self) -> QMenuBar:
        return menu_bar(self._menus, self._perform, self._allows)

    def _perform(self, action: Shortcut) -> None:
        commit_typing()  # the system's own menu bar, as on macOS, sends no click
        action.perform(self._controller)

    def _allows(self, action: Shortcut) -> bool:
        if action.in_lesson and not self._controller.state.open_lesson:
            return False
        return action.anywhere or bool(action.page) or self._controller.views.page not in WITHOUT_RUN

    def _in_force(self) -> dict[str, Shortcut]:
        """A page's own use of a key comes before the usual one, and a lesson's before both."""
        page = self._controller.views.page
        usable = [action for action in self._actions if action.page in ("", page) and self._allows(action)]
        ranked = sorted(usable, key=lambda action: (action.in_lesson, bool(action.page)))
        return {key: action for action in ranked for key in action.keys}

    def _press(self, key: str) -> None:
        if (blank := self._window.presenter.blank).isVisible():  # any key brings the picture back, and does no more
            blank.hide()
            return
        commit_typing()
        meanings = [each for each in self._actions if key in each.keys]
        if self._controller.model.is_reading:
            meanings = [each for each in meanings if self._allows(each)]
        if meanings and all(each.anywhere and not each.in_lesson for each in meanings):
            self._perform_key(key)  # Esc, Quit and the pages' keys must not wait for a long file.
        else:  # What the key means depends on the page that the actions before it lead to.
            self._controller.when_settled(partial(self._perform_key, key))

    def _perform_key(self, key: str) -> None:
        if action := self._in_force().get(key):
            action.perform(self._controller)

    def show_list(self) -> None:
        """Without those of the File and Edit menus, which name their own, and with the pages' as one."""
        named = [*self._menus["File"], *self._menus["Edit"], *self._menus["View"][: len(TABS)]]
        keys = [
            (key, each.title) for key, each in self._in_force().items() if key == each.keys[0] and each not in named
        ]
        self._window.body.top.show_keys([*keys, (f"1 to {len(TABS)}", "The pages")])

    def _escape(self) -> None:
        if self._window.focusWidget() not in (None, self._window):
            self._window.setFocus()
        elif self._controller.keeps_the_user_waiting:
            self._controller.dismiss()
        else:
            self._controller.when_settled(self._leave)

    def _leave(self) -> None:
        controller, presenter = self._controller, self._window.presenter
        if controller.document.draft and not controller.notice:
            controller.dispatch(DiscardTable())
        elif controller.views[TrainState].selected:
            controller.select(None)
        elif controller.views[SharedState].filled:
            controller.set_view(filled="")
        elif presenter.spotlight.isVisible():
            presenter.spotlight.toggle()
        elif presenter.on and not controller.notice:
            presenter.stop()
        else:
            controller.dismiss()

    def is_for_the_control(self, event: QKeyEvent) -> bool:
        """A control that was reached with Tab gets the keys that work it, in place of the transport."""
        focused = self._window.focusWidget()
        presses = event.key() == Qt.Key.Key_Space and isinstance(focused, QAbstractButton)
        edits = event.key() == Qt.Key.Key_Escape and isinstance(focused, QLineEdit)
        return (
            presses
            or edits
            or (
                event.key() in OWN_KEYS
                and not event.modifiers() & Qt.KeyboardModifier.ControlModifier
                and focused not in (None, self._window)
            )
        )

    def tab(self, forward: bool) -> bool:
        """It follows the layout, in whatever order the widgets were made."""
        able = (each for each in in_reading_order(self._window) if each.isEnabled() and not each.focusProxy())
        if not (stops := [each for each in able if each.focusPolicy() & Qt.FocusPolicy.TabFocus]):
            return False  # the widgets are being replaced
        place = stops.index(now) if (now := self._window.focusWidget()) in stops else -int(forward)
        stop = stops[(place + (1 if forward else -1)) % len(stops)]
        stop.setFocus(Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
        return True
