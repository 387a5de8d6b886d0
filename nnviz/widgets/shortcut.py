"""Something that a key, a button and a menu item all do, declared once."""

from collections.abc import Callable
from dataclasses import dataclass

from PyQt6.QtWidgets import QPushButton

from nnviz.app.action import Action
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import icon_button


@dataclass(frozen=True)
class Shortcut:
    """A command that keys, a button or a menu item can give: its title, its keys, and what it does."""

    title: str
    keys: tuple[str, ...]
    help: str
    perform: Callable[[Controller], object]
    page: str = ""  # the only page on which its keys work, where they come before any other use
    anywhere: bool = False  # also on the pages where the run is out of sight
    in_lesson: bool = False  # only there, and before any other use

    @property
    def tip(self) -> str:
        return f"{self.help} ({self.keys[0]})"

    def button(self, controller: Controller, picture: str, colour: str, size: int) -> QPushButton:
        return icon_button(picture, colour, size, self.title, self.tip, lambda: self.perform(controller))


def dispatching(*actions: Action) -> Callable[[Controller], None]:
    return lambda controller: controller.dispatch(*actions)
