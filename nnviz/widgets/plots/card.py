"""The frame of a plot: a title that chooses what to plot, switches, and a legend."""

from dataclasses import dataclass
from typing import ClassVar

from PyQt6.QtCore import QRectF, Qt
from PyQt6.QtGui import QColor, QFontMetricsF, QPainter, QResizeEvent
from PyQt6.QtWidgets import QSizePolicy, QWidget

from nnviz.training.run import Run
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import STRETCH, button, row
from nnviz.widgets.painting import RIGHT, draw_text, fill_round
from nnviz.widgets.theme import SMALL, Theme
from nnviz.widgets.view import Card, OpaqueWidget


@dataclass(frozen=True)
class Series:
    """One line's name and colour in a legend."""

    name: str
    colour: str
    column: str | None = None  # of the history


class Legend(OpaqueWidget):
    """The row that names a plot's lines. It shortens itself to fit."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.series: list[Series] = []
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(theme.px(22))

    def needs(self, series: list[Series]) -> float:
        metrics = QFontMetricsF(self.theme.font(SMALL))
        return sum(metrics.horizontalAdvance(each.name) + self.theme.px(34) for each in series) - self.theme.px(12)

    def versions(self) -> list[list[Series]]:
        """From the longest to the shortest. Layers' colours run in order, so the ends explain the rest."""
        series = self.series
        if len(series) < 3 or series[0].name in ("train", "batch"):
            return [series, series[:2]] if series[2:] and series[-1].column is None else [series]
        numbered = [series[0], *(Series(each.name.removeprefix("hidden "), each.colour) for each in series[1:])]
        return [series, numbered, [Series(series[0].name + " …", series[0].colour), series[-1]]]

    def paint(self, painter: QPainter) -> None:
        px, x, y, versions = self.theme.px, float(self.width()), self.height() / 2, self.versions()
        painter.setFont(self.theme.font(SMALL))
        for each in reversed(next((series for series in versions if self.needs(series) <= self.width()), versions[-1])):
            painter.setPen(QColor(self.theme.muted))
            x -= draw_text(painter, x, y, each.name, RIGHT) + px(22)
            fill_round(painter, QRectF(x, y - 1.5 * self.theme.scale, px(16), 3 * self.theme.scale), 1.5, each.colour)
            x -= px(12)


class PlotCard(Card):
    """A card that holds one plot."""

    HELP: ClassVar[str]

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.title, self.legend = button(self.TITLE, self.HELP, style="chooser"), Legend(theme)
        self.title.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # an icon goes after the text
        self._fixed = [self.title, *self.switches()]
        self._header, self._second_line = row(*self._fixed, STRETCH, gap=theme.px(5)), row()
        self._header.addStrut(theme.px(28))
        self._header.addWidget(self.legend, 100)
        body = self.make_body()
        body.setAccessibleName(f"Plot of {self.TITLE.lower()}")
        self.fill(self._header, self._second_line, body, main=body)

    @classmethod
    def applies(cls, run: Run) -> bool:
        return True

    def switches(self) -> list[QWidget]:
        return []

    def make_body(self) -> QWidget:
        raise NotImplementedError

    def show_legend(self, series: list[Series]) -> None:
        if series != self.legend.series:
            self.legend.series = series
            self.legend.update()
            self._place_legend()

    def _place_legend(self) -> None:
        """Beside the title where it fits, and else below it."""
        px = self.theme.px
        room = self.width() - px(36) - sum(widget.sizeHint().width() + px(5) for widget in self._fixed)
        wanted, other = self._header, self._second_line
        if self.legend.series and min(map(self.legend.needs, self.legend.versions())) > room:
            wanted, other = other, wanted
        if wanted.indexOf(self.legend) < 0:
            other.removeWidget(self.legend)
            wanted.addWidget(self.legend, 100)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._place_legend()
