"""The menu bar. Its keys are the window's own, so an item only names them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from PyQt6.QtGui import QKeySequence, QShortcut
from PyQt6.QtWidgets import QMenu, QMenuBar

from nnviz.gui.actions import Action
from nnviz.gui.controller import Controller
from nnviz.gui.controls.basics import add_choice, explained
from nnviz.gui.desk import preferences, recovery
from nnviz.gui.desk.outside import show_outside
from nnviz.gui.importing import open_file
from nnviz.workspace.notices import Notice


@dataclass(frozen=True)
class Submenu:
    title: str
    fill: Callable[[QMenu], None]  # each time it opens


Items = Sequence[Action | Submenu | None]  # None is a line


def menu_bar(
    menus: dict[str, Items], perform: Callable[[Action], object], allowed: Callable[[Action], bool]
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
    items: Items, perform: Callable[[Action], object], allowed: Callable[[Action], bool], menu: QMenu
) -> None:
    for item in items:
        if isinstance(item, Action):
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


def fill_recovered(controller: Controller, menu: QMenu) -> None:
    def delete() -> None:
        recovery.forget([each.path for each in asides])
        controller.remark("Deleted the work that was kept aside.")

    for aside in (asides := recovery.left_behind()):
        add_choice(menu, aside.title, partial(recovery.bring_back, controller, aside))
    if not _say_if_empty(menu) and (sure := menu.addMenu("Delete all of these")):
        add_choice(sure, "Delete them for good", delete)


def open_log(controller: Controller) -> None:
    path = preferences.log_path()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    show_outside(path)
    controller.notify(Notice(f"The log is {path}."))  # the system may have no program to show it with
