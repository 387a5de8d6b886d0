"""What is in the menus."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtCore import QTimer
from PyQt6.QtGui import QGuiApplication
from PyQt6.QtWidgets import QMenu

from nnviz.app.importing import NewWorkspace
from nnviz.app.playback import Pause, ShowPage
from nnviz.shell import shortcuts
from nnviz.shell.about import show_about
from nnviz.shell.controls.top_bar import TABS
from nnviz.shell.frame import Shell
from nnviz.shell.menus import Items, Submenu, fill_recent, fill_recovered, open_log
from nnviz.storage.exports.catalogue import EXPORTS
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import add_choice
from nnviz.widgets.importing import choose_file, paste
from nnviz.widgets.shortcut import Shortcut, dispatching
from nnviz.widgets.theme import LIGHT, THEME_TITLES


def _later(act: Callable[[], object]) -> Callable[..., None]:
    """For what replaces the very menu that it is in."""
    return lambda *_: QTimer.singleShot(0, act)


def menus_of(window: Shell, show_keys: Callable[[], object]) -> dict[str, Items]:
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
        controller.dispatch(Pause())
        presenter.blank.toggle()

    def fill_displays(menu: QMenu) -> None:
        for screen in QGuiApplication.screens():
            title = f"{screen.name() or 'Display'}, {screen.size().width()} × {screen.size().height()}"
            add_choice(menu, title, _later(partial(presenter.start, screen)))

    return {
        "File": [
            Shortcut("New", ("Ctrl+N",), "", dispatching(NewWorkspace())),
            Shortcut("Open…", ("Ctrl+O",), "", partial(choose_file, parent=window), anywhere=True),
            Submenu("Open recent", partial(fill_recent, controller)),
            Submenu("Recover", partial(fill_recovered, controller, teacher.resume, window.forget_all)),
            None,
            Shortcut("Save", ("Ctrl+S",), "", lambda _: file.save()),
            Shortcut("Save as…", ("Ctrl+Shift+S",), "", lambda _: file.save_as()),
            None,
            Shortcut("Export a picture…", ("Ctrl+E",), "", lambda _: exports.ask(film=False), anywhere=True),
            Shortcut("Export an animation…", ("Ctrl+Shift+E",), "", lambda _: exports.ask(film=True)),
            Submenu("Export numbers or code", fill_exports),
            None,
            Shortcut("Quit", ("Ctrl+Q", "Ctrl+W"), "", _later(window.close), anywhere=True),
        ],
        "Edit": [
            shortcuts.UNDO,
            shortcuts.REDO,
            None,
            Shortcut("Copy the experiment", ("Ctrl+C",), "", lambda _: file.copy_experiment()),
            Shortcut("Copy a picture of the page", ("Ctrl+Shift+C",), "", lambda _: exports.copy(), anywhere=True),
            Shortcut("Paste a table, an experiment or a link", ("Ctrl+V",), "", paste, anywhere=True),
        ],
        "View": [
            *(
                Shortcut(f"The {title} page", (f"{number}",), "", dispatching(ShowPage(name)), anywhere=True)
                for number, (name, (title, _)) in enumerate(TABS.items(), 1)
            ),
            None,
            Shortcut("Show or hide the settings", ("S",), "", lambda _: window.body.fold()),
            Shortcut("Fill the window with the next card", ("Z",), "", lambda _: window.body.pages.fill_next()),
            Shortcut("Larger", ("Ctrl++", "Ctrl+="), "", _later(partial(window.zoom, 1)), anywhere=True),
            Shortcut("Smaller", ("Ctrl+-",), "", _later(partial(window.zoom, -1)), anywhere=True),
            Shortcut("Usual size", ("Ctrl+0",), "", _later(partial(window.zoom, 0)), anywhere=True),
            Submenu("Theme", fill_themes),
        ],
        "Teach": [
            Shortcut("Present, or stop", ("F5", "Shift+F5", "F11"), "", _later(presenter.toggle), anywhere=True),
            Submenu("Present on", fill_displays),
            Shortcut("Blank the screen", ("B", "."), "", blank, anywhere=True),
            Shortcut("Spotlight", ("L",), "", lambda _: presenter.spotlight.toggle(), anywhere=True),
            None,
            Shortcut("Add this as a step", ("Ctrl+T",), "", lambda _: controller.when_settled(teacher.add_step)),
            Shortcut("Write a lesson…", (), "", lambda _: teacher.write(), anywhere=True),
            Shortcut("Edit a copy of this lesson…", (), "", lambda _: teacher.edit_this(), in_lesson=True),
            Shortcut("Export a handout…", (), "", lambda _: teacher.hand_out(False), in_lesson=True),
            Shortcut("Export a handout with the answers…", (), "", lambda _: teacher.hand_out(True), in_lesson=True),
        ],
        "Help": [
            Shortcut("List the keys", ("?", "F1"), "", lambda _: show_keys(), anywhere=True),
            Shortcut("Open the log", (), "", open_log, anywhere=True),
            Shortcut("About nnviz", (), "", lambda _: show_about(window, window.theme or LIGHT), anywhere=True),
        ],
    }
