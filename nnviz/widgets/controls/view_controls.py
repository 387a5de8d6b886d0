"""Controls for fields of the view states. They follow them too, since a lesson or a file may change one."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from PyQt6.QtCore import QObject
from PyQt6.QtWidgets import QAbstractButton, QFrame, QPushButton, QWidget

from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import chip, segments

B = TypeVar("B", bound=QAbstractButton)


class _Follower(QObject):
    """It goes with its widget, which a lambda on the controller's signal would outlive."""

    def __init__(self, widget: QWidget, controller: Controller, option: str, show: Callable[[Any], None]) -> None:
        super().__init__(widget)
        self._controller, self._option, self._show = controller, option, show
        controller.view_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self._show(self._controller.views.value(self._option))


def following(switch: B, controller: Controller, option: str) -> B:
    _Follower(switch, controller, option, switch.setChecked)
    return switch


def option_chip(controller: Controller, option: str, text: str, sentence: str) -> QPushButton:
    return following(chip(text, sentence, False, lambda on: controller.set_view(**{option: on})), controller, option)


def option_segments(
    controller: Controller,
    option: str,
    choices: Mapping[Any, tuple[str, str]],
    chosen: Callable[[Any], object] | None = None,
) -> QFrame:
    widget = segments(choices, "", chosen or (lambda value: controller.set_view(**{option: value})))
    buttons = dict(zip(choices, widget.findChildren(QPushButton), strict=True))
    _Follower(widget, controller, option, lambda value: buttons[value].setChecked(True))
    return widget
