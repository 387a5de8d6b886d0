"""Plain widgets, set up the way the whole window wants them."""

import html
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QCheckBox,
    QFrame,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QWidget,
)

from nnviz.widgets.theme import icon

W = TypeVar("W", bound=QWidget)
Item = QWidget | QLayout | int | None
STRETCH = None


def tooltip(text: str) -> str:
    """Tooltips are HTML: this keeps the text as text, and lets the sentence wrap but not the formulas below it."""
    sentence, *formulas = html.escape(text).split("\n\n")
    return f"<p>{sentence}</p>" + "".join(f'<p style="white-space: pre">{formula}</p>' for formula in formulas)


def explained(widget: W, name: str, sentence: str) -> W:
    widget.setAccessibleName(name)
    widget.setToolTip(tooltip(sentence))
    if widget.focusPolicy() != Qt.FocusPolicy.NoFocus and not isinstance(widget, QLineEdit | QPlainTextEdit):
        widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves Space and the arrows to the transport
    return widget


def label(text: str, style: str = "", wrap: bool = False) -> QLabel:
    widget = QLabel(text)
    widget.setWordWrap(wrap)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setObjectName(style)
    return widget


def button(text: str, sentence: str, pressed: Callable[[], object] | None = None, style: str = "") -> QPushButton:
    widget = explained(QPushButton(text.replace("&", "&&")), text, sentence)
    widget.setObjectName(style)
    widget.setCursor(Qt.CursorShape.PointingHandCursor)
    widget.setAutoDefault(True)  # Enter presses it too
    if pressed:
        widget.clicked.connect(lambda: pressed())
    return widget


def icon_button(
    picture: str, colour: str, size: int, name: str, sentence: str, pressed: Callable[[], object]
) -> QPushButton:
    widget = button("", sentence, pressed, "icon")
    widget.setAccessibleName(name)
    widget.setIcon(icon(picture, colour))
    widget.setIconSize(QSize(size, size) * 0.64)
    widget.setFixedSize(size, size)
    return widget


def chip(text: str, sentence: str, on: bool, toggled: Callable[[bool], object]) -> QPushButton:
    widget = button(text, sentence, style="chip")
    widget.setCheckable(True)
    widget.setChecked(on)
    widget.clicked.connect(toggled)
    return widget


def check_box(text: str, sentence: str, on: bool, toggled: Callable[[bool], object], style: str = "") -> QCheckBox:
    widget = explained(QCheckBox(text), text, sentence)
    widget.setObjectName(style)
    widget.setChecked(on)
    widget.clicked.connect(toggled)
    return widget


def attach_menu(widget: QPushButton, fill: Callable[[QMenu], None]) -> None:
    """A menu that `fill` writes anew each time it opens."""
    menu = QMenu(widget)
    menu.setToolTipsVisible(True)
    menu.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
    menu.aboutToShow.connect(menu.clear)
    menu.aboutToShow.connect(lambda: fill(menu))
    # The button never hears that the pointer has left it for the menu.
    menu.aboutToHide.connect(lambda: widget.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False))
    widget.setMenu(menu)


def add_choice(menu: QMenu, title: str, chosen: Callable[[], object], tip: str = "", current: bool = False) -> None:
    action = menu.addAction(title.replace("&", "&&"))
    assert action
    action.setToolTip(tooltip(tip) if tip else "")
    action.setCheckable(current)
    action.setChecked(current)
    action.triggered.connect(lambda: chosen())


def _box(
    direction: QBoxLayout.Direction, items: Iterable[Item], gap: int, margins: tuple[int, ...], stretch: tuple[int, ...]
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setSpacing(gap)
    layout.setContentsMargins(*(margins * 4)[:4])
    for item in items:
        if isinstance(item, QWidget):
            layout.addWidget(item)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        elif item is STRETCH:
            layout.addStretch(1)
        else:
            layout.addSpacing(item)
    for place, factor in enumerate(stretch):
        layout.setStretch(place, factor)
    return layout


def row(*items: Item, gap: int = 0, margins: tuple[int, ...] = (0,), stretch: tuple[int, ...] = ()) -> QBoxLayout:
    """Numbers are spaces. Margins are left, top, right, bottom, repeated if fewer. `stretch` shares out spare room."""
    return _box(QBoxLayout.Direction.LeftToRight, items, gap, margins, stretch)


def column(*items: Item, gap: int = 0, margins: tuple[int, ...] = (0,), stretch: tuple[int, ...] = ()) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, gap, margins, stretch)


def frame(style: str, layout: QLayout) -> QFrame:
    widget = QFrame()
    widget.setObjectName(style)
    widget.setLayout(layout)
    return widget


def discard(widget: QWidget) -> None:
    """Qt deletes a widget only later. Until then it must be neither seen nor found by its name."""
    widget.hide()
    widget.setObjectName("")
    widget.deleteLater()


def dash(name: str, sentence: str, pressed: Callable[[], object]) -> QPushButton:
    """One piece of a strip that shows how far the user is in a series, and goes to a place in it."""
    widget = explained(button("", "", pressed, "dash"), name, sentence)
    widget.setCheckable(True)
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return widget


def segments(options: Mapping[Any, tuple[str, str]], current: Any, chosen: Callable[[Any], object]) -> QFrame:
    """A few choices side by side. `options` gives each value's title and tooltip."""
    buttons = {value: button(title, tip, style="segment") for value, (title, tip) in options.items()}
    widget = frame("segments", row(*buttons.values(), margins=(3,)))
    group = QButtonGroup(widget)
    for number, (value, each) in enumerate(buttons.items()):
        each.setCheckable(True)
        each.setChecked(value == current)
        group.addButton(each, number)
    group.idClicked.connect(lambda number: chosen(list(options)[number]))
    return widget


def _laid_out(layout: QLayout) -> Iterator[QWidget]:
    for item in filter(None, map(layout.itemAt, range(layout.count()))):
        if widget := item.widget():
            yield widget
        elif inner := item.layout():
            yield from _laid_out(inner)


def in_reading_order(parent: QWidget) -> Iterator[QWidget]:
    """All within it that is not hidden: as its layouts list them, and any others from left to right."""
    laid = list(_laid_out(layout)) if (layout := parent.layout()) else []
    own = parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    loose = sorted(
        (each for each in own if each not in laid), key=lambda each: (each.geometry().center().x() // 40, each.y())
    )
    for child in (*laid, *loose):
        if not child.isHidden() and not child.isWindow():
            yield child
            yield from in_reading_order(child)
