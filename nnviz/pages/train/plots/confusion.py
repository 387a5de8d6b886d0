"""The confusion matrix."""

import math

import numpy as np
from PyQt6.QtCore import QLineF, QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QFont, QFontMetricsF, QMouseEvent, QPainter
from PyQt6.QtWidgets import QWidget

from nnviz.analysis.frame import Frame, Requests
from nnviz.arrays import Array, Ints
from nnviz.data.source import FEW_CLASSES
from nnviz.pages.train.compute.metrics import ConfusionRequest
from nnviz.pages.train.state import TrainState
from nnviz.training.run import Run
from nnviz.widgets import colours, markers
from nnviz.widgets.class_names import shortened
from nnviz.widgets.controller import Controller
from nnviz.widgets.painting import CENTRE, RIGHT, Overlay, draw_callout, draw_text, pen, text_style
from nnviz.widgets.plots.card import PlotCard, Series
from nnviz.widgets.theme import DIMMED, SMALL, TEXT, Theme, mix
from nnviz.widgets.view import PointedCanvas, fitting

SMALLEST_TEXT = 12


class ConfusionCanvas(PointedCanvas):
    """A confusion matrix, with a row for each true class and a column for each predicted one."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.frame: Frame | None = None
        self.box = QRectF()  # around the cells
        self._axes = Overlay(self)
        self._laid_out: object = None

    def requests(self) -> Requests:
        return [ConfusionRequest(self.controller.views[TrainState].switched_off)]

    @property
    def _names(self) -> tuple[str, ...]:
        return self.frame.run.problem.data.classes if self.frame else ()

    @property
    def _mark_room(self) -> int:
        """A few classes have their marks beside their names."""
        return self.theme.px(17) if len(self._names) <= FEW_CLASSES else 0

    def _cell_at(self, at: QPointF | None) -> tuple[int, int] | None:
        """The true class and the answer."""
        if at is None or self.box.isEmpty():
            return None
        size = len(self._names)
        true = math.floor((at.y() - self.box.top()) / self.box.height() * size)
        answer = math.floor((at.x() - self.box.left()) / self.box.width() * size)
        return (true, answer) if 0 <= true < size and 0 <= answer < size else None

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        super().mouseMoveEvent(event)
        cell = self._cell_at(self.pointer)
        self.controller.set_view(lit_class=cell[0] if cell and len(self._names) > FEW_CLASSES else None)

    def paint(self, painter: QPainter) -> None:
        if not self.frame or (counts := self.frame[ConfusionRequest]) is None:
            return
        px, names, split = self.theme.px, self._names, self.frame.run.problem.data.judged_on
        roomy = (self.height() - px(38)) / len(names) > px(18)
        font = self.theme.font(SMALL if roomy else SMALLEST_TEXT)
        if self._laid_out != (state := (names, self.size())):
            self._laid_out = state
            longest = min(max(map(QFontMetricsF(font).horizontalAdvance, names)) + 1, self.width() / 4)
            self.box = self.area.adjusted(round(px(42) + longest + self._mark_room), 0, 0, -px(38))
        if self.box.isEmpty():
            return
        self._draw_cells(painter, counts, self.frame.lit_class)
        self._axes.paint(painter, names, lambda own: self._draw_axes(own, font))
        text_style(painter, self.theme.font(SMALL), self.theme.muted)
        draw_text(painter, 0, self.box.center().y(), "true")
        title = fitting(painter.font(), self.box.width(), f"answer, for {counts.sum():,} {split} points", "answer")
        draw_text(painter, self.box.center().x(), self.box.bottom() + px(28), title, CENTRE)
        if self.pointer and (cell := self._cell_at(self.pointer)):
            count, (true, answer) = int(counts[cell]), cell
            points = f"{count:,} {split} point{'s' * (count != 1)}"
            lines = [points, f"of class {names[true]}", f"given class {names[answer]}"]
            draw_callout(painter, self.theme, self.pointer, lines, self.area)

    def _shades(self, counts: Ints) -> Array:
        """The larger a cell's share of its row, the deeper its colour. Tiny cells need more of it to be seen."""
        theme, shares = self.theme, counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        faintest, deepest = (0.1, 0.55) if self._has_numbers(len(counts)) or len(counts) <= FEW_CLASSES else (0.25, 1.0)
        depths = faintest + (deepest - faintest) * np.sqrt(shares)
        right, wrong = (
            colours.ramp(theme, colour, 1.0).take(colours.levels(depths, 0, 1, colours.SHADES))
            for colour in (theme.accent, theme.negative)
        )
        filled = np.where(np.eye(len(counts), dtype=bool), right, wrong)
        return np.where(counts > 0, filled, np.uint32(QColor(theme.page).rgb()))

    def _has_numbers(self, size: int) -> bool:
        return self.box.height() / size >= self.theme.px(11)

    def _draw_cells(self, painter: QPainter, counts: Ints, lit: int | None) -> None:
        theme, box, size, shades = self.theme, self.box, len(counts), self._shades(counts)
        width, height = box.width() / size, box.height() / size
        if self._has_numbers(size) or size <= FEW_CLASSES:
            text_style(painter, theme.font(TEXT if height > theme.px(22) else SMALLEST_TEXT), theme.ink)
            if size > FEW_CLASSES:  # the empty cells are too many to draw one by one
                painter.fillRect(box, QColor(theme.page))
            for true, answer in np.argwhere((counts > 0) | (size <= FEW_CLASSES)).tolist():
                cell = QRectF(box.left() + answer * width, box.top() + true * height, width - 1, height - 1)
                painter.fillRect(cell, QColor(int(shades[true, answer])))
                if self._has_numbers(size) and (counts[true, answer] or size < 5):
                    text = fitting(painter.font(), width, f"{counts[true, answer]:,}", "")
                    draw_text(painter, cell.center().x(), cell.center().y(), text, CENTRE)
        else:
            colours.draw_image(painter, box, shades)
        if lit is not None:
            self._light(painter, QRectF(box.left() + lit * width, box.top() + lit * height, width, height))

    def _light(self, painter: QPainter, own: QRectF) -> None:
        """Dims all but the row and the column that cross in a class's own cell."""
        box, veil = self.box, QColor(self.theme.card)
        veil.setAlphaF(1 - 2 * DIMMED)
        for corner in ("topLeft", "topRight", "bottomLeft", "bottomRight"):
            painter.fillRect(QRectF(getattr(box, corner)(), getattr(own, corner)()).normalized(), veil)
        painter.setPen(pen(self.theme.muted))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(QRectF(box.left(), own.top(), box.width(), own.height()).adjusted(0, -1.5, -0.5, 1.5))

    def _draw_axes(self, painter: QPainter, font: QFont) -> None:
        """Where there is no room for every name, every second or third one is written, like the ticks of an axis."""
        theme, px, box, names, mark = self.theme, self.theme.px, self.box, self._names, self._mark_room
        metrics, numbers = QFontMetricsF(font), np.arange(len(names))
        width, height = box.width() / len(names), box.height() / len(names)
        xs, ys = box.left() + (numbers + 0.5) * width, box.top() + (numbers + 0.5) * height
        below = box.bottom() + px(10)
        text_style(painter, font, theme.ink)
        every = math.ceil((0.85 if mark else 1.1) * font.pixelSize() / height)
        for number in numbers[every // 2 :: every].tolist():
            name = shortened(metrics, names[number], box.left() - mark - px(41))
            draw_text(painter, box.left() - mark - px(5), ys[number], name, RIGHT)
            if every > 1:
                painter.drawLine(QLineF(box.left() - px(3), ys[number], box.left(), ys[number]))
        longest = max(map(metrics.horizontalAdvance, names))
        if not mark:
            room = min(longest, box.width() / 3) + px(8)
            every = math.ceil(room / width)
            for number in numbers[every // 2 :: every].tolist():
                if xs[number] + room / 2 - px(4) <= self.width():
                    draw_text(painter, xs[number], below, shortened(metrics, names[number], room - px(7)), CENTRE)
                    painter.drawLine(QLineF(xs[number], box.bottom(), xs[number], box.bottom() + px(3)))
            return
        if (room := width - mark - px(3)) >= min(longest, px(40)):  # else the marks stand for the rows' names
            for number, name in enumerate(shortened(metrics, name, room) for name in names):
                xs[number] -= draw_text(painter, xs[number] + mark / 2, below, name, CENTRE) / 2
        stamps = markers.class_stamps(theme, round(min(6 * theme.scale, height * 0.4), 1), self.devicePixelRatioF())
        stamps.stamp(painter, np.column_stack([np.full(len(names), box.left() - px(12)), ys]), numbers)
        stamps.stamp(painter, np.column_stack([xs, np.full(len(names), below)]), numbers)


class ConfusionCard(PlotCard):
    """The card that holds the confusion matrix."""

    ID, TITLE = "Confusion", "Confusion"
    HELP = "How many points of each true class get each answer."

    @classmethod
    def applies(cls, run: Run) -> bool:
        return bool(run.problem.data.classes)

    def make_body(self) -> QWidget:
        self.canvas = ConfusionCanvas(self.theme, self.controller)
        return self.canvas

    def display(self, frame: Frame) -> None:
        theme = self.theme
        right, wrong = (mix(theme.card, colour, 0.55).name() for colour in (theme.accent, theme.negative))
        self.show_legend([Series("right", right), Series("wrong", wrong)])
        self.canvas.frame = frame
        self.canvas.update()
