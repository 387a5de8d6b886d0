"""All that is in the window, for one theme and scale: the bars, the side panels, and the page between them."""

from PyQt6.QtWidgets import QFrame, QMenuBar

from nnviz.analysis.view_state import SharedState
from nnviz.app.playback import ShowPage
from nnviz.app.state import WITHOUT_RUN
from nnviz.pages.lessons.panel import LessonPanel
from nnviz.pages.lessons.ring import Ring
from nnviz.shell.controls.sidebar import Folds, Sidebar
from nnviz.shell.controls.top_bar import TopBar
from nnviz.shell.controls.transport import Transport
from nnviz.shell.pages import Pages
from nnviz.shell.presenter import Presenter
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import column, discard, row
from nnviz.widgets.theme import Theme

# Widths at scale 1.
ROOM_FOR_SETTINGS = 1400  # in a narrower window they start folded away
ROOM_FOR_BOTH = 1700  # for the settings beside a lesson


class Body(QFrame):
    """The contents of the window for one theme and scale: the bars, the side panels, and the page between them."""

    def __init__(
        self, theme: Theme, controller: Controller, menus: QMenuBar, folds: Folds, presenter: Presenter
    ) -> None:
        super().__init__()
        self._theme, self._controller, self._folds, self._presenter = theme, controller, folds, presenter
        self.top, self.sidebar = TopBar(theme, controller, menus, self.fold), Sidebar(theme, controller, folds)
        self.pages, self.transport = Pages(theme, controller), Transport(theme, controller)
        self.panel: LessonPanel | None = None  # made when first needed
        self._ring: Ring | None = None
        self._page = ""
        self._middle = row(self.sidebar, self.pages)
        self.setLayout(column(self.top, self._middle, self.transport, stretch=(0, 1, 0)))
        self.setFont(theme.font())
        self.top.page_chosen.connect(self._turn_to)
        self._links = [
            (signal, signal.connect(slot))
            for signal, slot in (
                (controller.configured, self.arrange),
                (controller.view_changed, self._follow_view),
                (controller.drawn, self._point_out),
            )
        ]

    def retire(self) -> None:
        """Qt deletes it only later, and it must not answer meanwhile."""
        for signal, link in self._links:
            signal.disconnect(link)
        discard(self)

    def _turn_to(self, name: str) -> None:
        self._controller.dispatch(ShowPage(name))
        self.show_page()  # A tab that is clicked must not look chosen before its page is there.

    def show_page(self) -> None:
        name = self._controller.views.page
        if window := self.window():
            window.setFocus()
        self._page = name
        self.arrange()
        self.pages.arrange()
        for own, tab in self.top.tabs.items():
            tab.setChecked(own == name)

    @property
    def _focused(self) -> bool:
        """Whether the class is to look at one thing, so that the settings stay away until they are asked for."""
        return self._presenter.on or bool(self._controller.state.open_lesson)

    def fold(self) -> None:
        if self._focused:
            self._folds.asked = not self._folds.asked
        else:
            self._folds.sidebar = not self.sidebar.isVisible()
        self.arrange()

    def arrange(self) -> None:
        folds, window = self._folds, self.window()
        assert window
        room, framed = window.size() / self._theme.scale, self._controller.views.page not in WITHOUT_RUN
        folds.asked &= self._focused
        usual = room.width() >= ROOM_FOR_SETTINGS if folds.sidebar is None else folds.sidebar
        settings = framed and (folds.asked if self._focused else usual)
        has_room = not settings or room.width() >= ROOM_FOR_BOTH
        teaching = framed and bool(self._controller.state.open_lesson) and has_room
        if teaching and not self.panel:
            self.panel = LessonPanel(self._theme, self._controller, tall=room.height() > 880)
            self._middle.insertWidget(0, self.panel)
        if self.panel:
            self.panel.setVisible(teaching)
        self.sidebar.setVisible(settings)
        self.top.setVisible(not self._presenter.on or folds.asked or not framed)
        self.transport.setVisible(framed)

    def _follow_view(self) -> None:
        if self._page == self._controller.views.page:
            self.pages.arrange()
        else:
            self.show_page()

    def _point_out(self) -> None:
        """Rings what the lesson's step says to watch."""
        open_lesson, ring = self._controller.state.open_lesson, self._ring
        shared = self._controller.views[SharedState]
        is_on_view = open_lesson and not shared.filled and open_lesson.step.shown_page == shared.page
        name = open_lesson.step.watch if open_lesson and is_on_view else ""
        if (not ring and not name) or (ring and ring.objectName() == name and ring.isVisible()):
            return
        if ring:
            discard(ring)
        targets = {"timeline": self.transport} | {card.ID.lower(): card for card in self.pages.cards()}
        self._ring = Ring(self._theme, targets[name]) if name in targets and targets[name].isVisible() else None
        if self._ring:
            self._ring.setObjectName(name)
