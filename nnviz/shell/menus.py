"""The menu bar. Its keys are the window's own, so an item only names them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from PyQt6.QtGui import QKeySequence, QShortcut
from PyQt6.QtWidgets import QMenu, QMenuBar

from nnviz.app.state import Notice
from nnviz.private import log_path, make_private
from nnviz.shell.outside import show_outside
from nnviz.storage.archive import asides
from nnviz.storage.archive.asides import RecoveryFile
from nnviz.widgets import preferences
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import add_choice, explained
from nnviz.widgets.importing import open_file
from nnviz.widgets.shortcut import Shortcut


@dataclass(frozen=True)
class Submenu:
    """A menu item that opens another menu."""

    title: str
    fill: Callable[[QMenu], None]  # each time it opens


Items = Sequence[Shortcut | Submenu | None]  # None is a line


def menu_bar(
    menus: dict[str, Items], perform: Callable[[Shortcut], object], allowed: Callable[[Shortcut], bool]
) -> QMenuBar:
    bar = explained(QMenuBar(), "Menus", "")
    bar.setToolTip("")
    for title, items in menus.items():
        menu = bar.addMenu(title)
        assert menu
        # An ampersand would do the same, but underline the letter for good.
        QShortcut(QKeySequence.mnemonic(f"&{title}"), bar).activated.connect(
            partial(bar.setActiveAction, menu.menuAction())
        )
        refresh = partial(_refill, menu, partial(add_items, items, perform, allowed))
        menu.aboutToShow.connect(refresh)
        refresh()  # macOS hides a menu that is empty
    return bar


def _refill(menu: QMenu, fill: Callable[[QMenu], None]) -> None:
    for old in menu.findChildren(QMenu):
        old.deleteLater()
    menu.clear()
    fill(menu)


def add_items(
    items: Items, perform: Callable[[Shortcut], object], allowed: Callable[[Shortcut], bool], menu: QMenu
) -> None:
    for item in items:
        if isinstance(item, Shortcut):
            keys = "".join(
                f"\t{QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)}" for key in item.keys[:1]
            )
            add_choice(menu, item.title + keys, partial(perform, item), item.help)
            menu.actions()[-1].setEnabled(allowed(item))
        elif item and (submenu := menu.addMenu(item.title)):
            submenu.aboutToShow.connect(partial(_refill, submenu, item.fill))
        else:
            menu.addSeparator()


def _say_if_empty(menu: QMenu) -> bool:
    if menu.isEmpty():
        add_choice(menu, "None yet", str)
        menu.actions()[-1].setEnabled(False)
        return True
    menu.addSeparator()
    return False


def fill_recent(controller: Controller, menu: QMenu) -> None:
    menu.setToolTipsVisible(True)
    for path in preferences.recent():
        add_choice(
            menu, f"{path.name}, in {path.parent.name or path.parent}", partial(open_file, controller, path), str(path)
        )
    if not _say_if_empty(menu):
        add_choice(menu, "Clear this list", partial(preferences.remember, "recent", []))


def fill_recovered(
    controller: Controller, resume: Callable[[RecoveryFile], object], forget_all: Callable[[], object], menu: QMenu
) -> None:
    for aside in asides.left_behind():
        add_choice(menu, aside.title, partial(open_file, controller, aside.path))
    for aside in asides.left_behind(asides.DRAFT):
        add_choice(menu, aside.title, partial(resume, aside))
    _say_if_empty(menu)
    if sure := menu.addMenu("Delete all that nnviz has kept"):
        sure.setToolTipsVisible(True)
        sentence = "Unsaved work, lesson drafts, the log, the recent files, lesson progress and other preferences."
        add_choice(sure, "Delete it for good", forget_all, sentence)


def open_log(controller: Controller) -> None:
    with suppress(OSError):
        make_private(path := log_path()).touch(0o600)
    show_outside(path)
    controller.notify(Notice(f"The log is {path}."))  # the system may have no program to show it with
