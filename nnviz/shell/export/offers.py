"""The window's ways to a picture: the menus, and a right click on a card."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtCore import QObject, QPoint, Qt
from PyQt6.QtWidgets import QMenu, QWidget

from nnviz.analysis.view_state import SharedState
from nnviz.shell.export.job import ExportJob
from nnviz.shell.export.sheet import ExportSheet
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import add_choice
from nnviz.widgets.offscreen import Exportable, ExportSpec
from nnviz.widgets.theme import Theme
from nnviz.widgets.view import Card, View

MOVING = ("Regions", "Landscape")  # the IDs of the cards that an animation is of at first


def _content_of(card: Card) -> Exportable:
    """As it is laid out now, with a margin."""
    width, height = (round(length / card.theme.scale) + 20 for length in (card.width(), card.height()))
    return Exportable(card.TITLE, type(card), (width, height), (min(width, 480), min(height, 400)))


class Exports(QObject):
    """The window's commands that copy or export a picture or an animation."""

    def __init__(
        self, window: QWidget, controller: Controller, wholes: Callable[[], tuple[Exportable, Exportable]]
    ) -> None:
        """`wholes` gives the page on view and the window."""
        super().__init__(window)
        self._window, self._controller, self._wholes = window, controller, wholes
        self._copying: ExportJob | None = None

    def _cards(self) -> list[Card]:
        return [card for card in self._window.findChildren(Card) if card.isVisible()]

    @property
    def _theme(self) -> Theme:
        return self._window.findChildren(View)[-1].theme

    def ask(self, film: bool, card: Card | None = None) -> None:
        cards = [each for each in self._cards() if each.ID]
        first = next(
            (n for n, each in enumerate(cards) if each is card or (film and not card and each.ID in MOVING)),
            len(cards),
        )
        contents = [*map(_content_of, cards), *self._wholes()]
        sheet = ExportSheet(self._window, self._theme, self._controller, contents, first, film)
        sheet.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        sheet.show()

    def copy(self, card: Card | None = None) -> None:
        self._controller.when_settled(partial(self._copy, _content_of(card) if card else self._wholes()[0]))

    def _copy(self, content: Exportable) -> None:
        controller, size = self._controller, (2 * content.designed[0], 2 * content.designed[1])
        if self._copying:
            self._copying.cancel()
        self._copying = ExportJob(ExportSpec(controller.document, controller.views, content, self._theme, size), None)
        self._copying.finished.connect(self._copied)

    def _copied(self, failure: str) -> None:
        self._controller.remark("Copied the picture.", failure)

    def offer_for(self, widget: QWidget | None, place: QPoint, leave: Callable[[], None] | None) -> None:
        while widget and not isinstance(widget, Card):
            widget = widget.parentWidget()
        if not isinstance(widget, Card):
            return
        card, menu = widget if widget.ID else None, QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if card:
            name = "" if self._controller.views[SharedState].filled else card.ID
            title = "Fill the window" if name else "Show the whole page"
            add_choice(menu, title, partial(self._controller.set_view, filled=name))
        add_choice(menu, "Copy as a picture", partial(self.copy, card))
        add_choice(menu, "Export a picture…", partial(self.ask, False, card))
        add_choice(menu, "Export an animation…", partial(self.ask, True, card))
        if leave:
            add_choice(menu, "Stop presenting", leave)
        menu.popup(place)

    def close(self) -> None:
        for sheet in self._window.findChildren(ExportSheet):
            sheet.close()
        if self._copying:
            self._copying.cancel()
