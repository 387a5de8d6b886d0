"""What is in the menus."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtCore import QTimer
from PyQt6.QtGui import QGuiApplication
from PyQt6.QtWidgets import QMenu

from nnviz.app import importing
from nnviz.shell.about import show_about
from nnviz.shell.controls.top_bar import TABS
from nnviz.shell.frame import Frame
from nnviz.shell.menus import Items, Submenu, fill_recent, fill_recovered, open_log
from nnviz.storage.exports.catalogue import EXPORTS
from nnviz.widgets import shortcuts
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import add_choice
from nnviz.widgets.importing import choose_file, paste
from nnviz.widgets.shortcuts import Action
from nnviz.widgets.theme import LIGHT, THEME_TITLES


def _turn_to(page: str, controller: Controller) -> None:
    controller.page_wanted.emit(page)


def _later(act: Callable[[], object]) -> Callable[..., None]:
    """For what replaces the very menu that it is in."""
    return lambda *_: QTimer.singleShot(0, act)


def menus_of(window: Frame, show_keys: Callable[[], object]) -> dict[str, Items]:
    controller, file, exports = window.controller, window.file, window.exports
    presenter, teacher = window.presenter, window.teacher

    def fill_exports(menu: QMenu) -> None:
        menu.setToolTipsVisible(True)
        for name, kind in EXPORTS.items():
            add_choice(menu, f"{kind.title} ({kind.suffix})…", partial(file.export, kind), kind.help)
            menu.actions()[-1].setEnabled(name != "comparison" or bool(controller.document.comparison))

    def fill_themes(menu: QMenu) -> None:
        for name, title in THEME_TITLES.items():
            add_choice(menu, title, _later(partial(window.set_theme, name)), current=name == window.chosen_theme)

    def blank(_: Controller) -> None:
        controller.pause()
        presenter.blank.toggle()

    def fill_displays(menu: QMenu) -> None:
        for screen in QGuiApplication.screens():
            title = f"{screen.name() or 'Display'}, {screen.size().width()} × {screen.size().height()}"
            add_choice(menu, title, _later(partial(presenter.start, screen)))

    return {
        "File": [
            Action("New", ("Ctrl+N",), "", lambda _: controller.move(importing.afresh())),
            Action("Open…", ("Ctrl+O",), "", partial(choose_file, parent=window), anywhere=True),
            Submenu("Open recent", partial(fill_recent, controller)),
            Submenu("Recover", partial(fill_recovered, controller, teacher.resume, window.forget_all)),
            None,
            Action("Save", ("Ctrl+S",), "", lambda _: file.save()),
            Action("Save as…", ("Ctrl+Shift+S",), "", lambda _: file.save_as()),
            None,
            Action("Export a picture…", ("Ctrl+E",), "", lambda _: exports.ask(film=False), anywhere=True),
            Action("Export an animation…", ("Ctrl+Shift+E",), "", lambda _: exports.ask(film=True)),
            Submenu("Export numbers or code", fill_exports),
            None,
            Action("Quit", ("Ctrl+Q", "Ctrl+W"), "", _later(window.close), anywhere=True),
        ],
        "Edit": [
            shortcuts.UNDO,
            shortcuts.REDO,
            None,
            Action("Copy the experiment", ("Ctrl+C",), "", lambda _: file.copy_experiment()),
            Action("Copy a picture of the page", ("Ctrl+Shift+C",), "", lambda _: exports.copy(), anywhere=True),
            Action("Paste a table, an experiment or a link", ("Ctrl+V",), "", paste, anywhere=True),
        ],
        "View": [
            *(
                Action(f"The {title} page", (f"{number}",), "", partial(_turn_to, name), anywhere=True)
                for number, (name, (title, _)) in enumerate(TABS.items(), 1)
            ),
            None,
            Action("Show or hide the settings", ("S",), "", lambda _: window.body.fold()),
            Action("Fill the window with the next card", ("Z",), "", lambda _: window.body.pages.fill_next()),
            Action("Larger", ("Ctrl++", "Ctrl+="), "", _later(partial(window.zoom, 1)), anywhere=True),
            Action("Smaller", ("Ctrl+-",), "", _later(partial(window.zoom, -1)), anywhere=True),
            Action("Usual size", ("Ctrl+0",), "", _later(partial(window.zoom, 0)), anywhere=True),
            Submenu("Theme", fill_themes),
        ],
        "Teach": [
            Action("Present, or stop", ("F5", "Shift+F5", "F11"), "", _later(presenter.toggle), anywhere=True),
            Submenu("Present on", fill_displays),
            Action("Blank the screen", ("B", "."), "", blank, anywhere=True),
            Action("Spotlight", ("L",), "", lambda _: presenter.spotlight.toggle(), anywhere=True),
            None,
            Action("Add this as a step", ("Ctrl+T",), "", lambda _: controller.when_settled(teacher.add_step)),
            Action("Write a lesson…", (), "", lambda _: teacher.write(), anywhere=True),
            Action("Edit a copy of this lesson…", (), "", lambda _: teacher.edit_this(), in_lesson=True),
            Action("Export a handout…", (), "", lambda _: teacher.hand_out(False), in_lesson=True),
            Action("Export a handout with the answers…", (), "", lambda _: teacher.hand_out(True), in_lesson=True),
        ],
        "Help": [
            Action("List the keys", ("?", "F1"), "", lambda _: show_keys(), anywhere=True),
            Action("Open the log", (), "", open_log, anywhere=True),
            Action("About nnviz", (), "", lambda _: show_about(window, window.theme or LIGHT), anywhere=True),
        ],
    }
