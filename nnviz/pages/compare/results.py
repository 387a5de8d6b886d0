"""Each entry's result at a glance: as bars, or where two settings vary, as a heat map."""

import math

import numpy as np
from PyQt6.QtCore import QRectF
from PyQt6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter

from nnviz.analysis.compare.standings import Standing, measure_text
from nnviz.analysis.figures import round_up
from nnviz.analysis.frame import Frame
from nnviz.pages.compare.actions import OpenComparedRun
from nnviz.pages.compare.card import BoardCard
from nnviz.pages.compare.compute.board import Board, BoardRequest
from nnviz.pages.compare.state import CompareState
from nnviz.widgets import markers
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import row
from nnviz.widgets.controls.view_controls import option_segments
from nnviz.widgets.painting import CENTRE, RIGHT, draw_callout, draw_text, fill_round
from nnviz.widgets.theme import SMALL, Theme, mix
from nnviz.widgets.view import Caption, PointedCanvas, fitting

FORMS = {
    True: ("Heat map", "One cell for each pair of values."),
    False: ("Bars", "One bar for each, with a dot per seed."),
}


class ResultsCanvas(PointedCanvas):
    """A bar chart or a heat map of each entry's result."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.setAccessibleName("Results")
        self.board: Board | None = None
        self.heat_map = False
        self.boxes: list[tuple[QRectF, Standing]] = []

    def _text(self, board: Board, standing: Standing) -> str:
        lost = standing.diverged == len(standing.entry.runs)
        return "diverged" if lost else measure_text(board.score, standing.median(board.score))

    def paint(self, painter: QPainter) -> None:
        if not (board := self.board):
            return
        painter.setFont(self.theme.font(SMALL))
        self.boxes = self._draw_heat_map(painter, board) if self.heat_map else self._draw_bars(painter, board)
        for box, standing in self.boxes:
            if self.pointer and box.contains(self.pointer):
                lines = [standing.entry.name, self._text(board, standing)]
                draw_callout(painter, self.theme, self.pointer, lines, self.area)

    def _draw_bars(self, painter: QPainter, board: Board) -> list[tuple[QRectF, Standing]]:
        theme, px, metrics, standings = self.theme, self.theme.px, QFontMetricsF(painter.font()), board.standings
        columns = min(math.ceil(len(standings) * px(17) / self.height()), max(self.width() // px(230), 1))
        lines, pitch = math.ceil(len(standings) / columns), (self.width() + px(14)) / columns
        step, width = min(self.height() / lines, px(44)), pitch - px(14)
        worded = step >= px(15)
        names = min(max(metrics.horizontalAdvance(each.entry.short) for each in standings), width * 0.55)
        values = [value for each in standings for value in each.values[board.score]]
        full = 1.0 if board.has_classes else round_up(max(values, default=1.0))
        boxes, dots = [], []
        for number, standing in enumerate(standings):
            box, entry = QRectF(number // lines * pitch, number % lines * step, width, step), standing.entry
            left, right = (box.left() + names + px(10), box.right() - px(62)) if worded else (box.left(), box.right())
            y, thick = box.center().y(), step * 0.62 if worded else max(step - 1, 1)
            share = np.nan_to_num(standing.median(board.score)) / full
            fill_round(painter, QRectF(left, y - thick / 2, right - left, thick), min(px(4), thick / 2), theme.page)
            bar = QRectF(left, y - thick / 2, (right - left) * share, thick)
            fill_round(painter, bar, min(px(4), thick / 2), theme.run_colour(entry.colour, entry.shade))
            if worded:
                painter.setPen(QColor(theme.ink))
                draw_text(painter, left - px(10), y, fitting(painter.font(), names + 1, entry.short), RIGHT)
                draw_text(painter, box.right(), y, self._text(board, standing), RIGHT)
                dots += [
                    (left + (right - left) * v / full, y) for v in standing.values[board.score] if len(entry.runs) > 1
                ]
            boxes.append((box, standing))
        stamps = markers.value_stamps(theme, 3.2 * theme.scale, self.devicePixelRatioF(), theme.ink)
        stamps.stamp(painter, np.reshape(dots, (-1, 2)), np.full(len(dots), markers.VALUE_LEVELS // 2))
        return boxes

    def _draw_heat_map(self, painter: QPainter, board: Board) -> list[tuple[QRectF, Standing]]:
        """The first setting runs down and the second across. The better a result, the deeper its colour."""
        theme, px, metrics = self.theme, self.theme.px, QFontMetricsF(painter.font())
        cells = [each for each in board.standings if each.entry.cell]
        lines, columns = (1 + place for place in cells[-1].entry.cell)
        left = min(max(metrics.horizontalAdvance(each.entry.values[0]) for each in cells), self.width() / 3) + px(8)
        width, height = (self.width() - left) / columns, (self.height() - px(42)) / lines
        merits = np.array([each.median(board.score) for each in cells])
        merits = merits if board.has_classes else -np.log(merits + 1e-12)
        known = merits[np.isfinite(merits)]
        depths = (merits - known.min()) / (np.ptp(known) or 1) if len(known) else merits
        boxes = []
        for standing, depth in zip(cells, depths.tolist(), strict=True):
            line, column = standing.entry.cell
            box = QRectF(left + column * width, line * height, width - 1, height - 1)
            shade = QColor(theme.notice) if math.isnan(depth) else mix(theme.card, theme.accent, 0.05 + 0.5 * depth)
            painter.fillRect(box, shade)
            painter.setPen(QColor(theme.ink))
            if height >= px(15):
                text = self._text(board, standing)
                shorter = "!" if math.isnan(depth) else text.split(".")[0] if board.has_classes else text[:4]
                text = fitting(painter.font(), width - 3, text, shorter, "")
                draw_text(painter, box.center().x(), box.center().y(), text, CENTRE)
            painter.setPen(QColor(theme.muted))
            if not column and line % math.ceil(px(15) / height) == 0:
                name = fitting(painter.font(), left - px(7), standing.entry.values[0])
                draw_text(painter, left - px(8), box.center().y(), name, RIGHT)
            if not line and column % (every := math.ceil(px(44) / width)) == 0:
                room = min(every * width, 2 * (self.width() - box.center().x()))
                name = fitting(painter.font(), room, standing.entry.values[1])
                draw_text(painter, box.center().x(), self.height() - px(30), name, CENTRE)
            boxes.append((box, standing))
        down, across = (title.lower() for title in board.lineup.titles)
        caption = fitting(painter.font(), self.width(), f"{down} down, {across} across", across)
        draw_text(painter, self.width(), self.height() - px(9), caption, RIGHT)
        return boxes

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        for box, standing in self.boxes:
            if event and box.contains(event.position()):
                self.pointer = None
                self.controller.dispatch(OpenComparedRun(standing.entry.runs[0]))


class ResultsCard(BoardCard):
    """The card that holds the chart of results."""

    ID, TITLE = "Results", "Results"

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.title, self.canvas = Caption(theme, heading=True), ResultsCanvas(theme, controller)
        self.forms = option_segments(controller, "heat_map", FORMS)
        header = row(self.title, self.forms)
        header.addStrut(self.forms.sizeHint().height())
        self.fill(header, self.canvas, main=self.canvas)

    def display(self, frame: Frame) -> None:
        if (board := frame[BoardRequest]) and self.is_due(frame, board):
            name, paired = board.score.replace("_", " "), len(board.lineup.titles) == 2
            final = f"Final {name}" if board.comparison.finished else name.capitalize()
            self.title.show_text(final, name.capitalize(), name.split()[1].capitalize(), "")
            self.forms.setVisible(paired)
            self.canvas.board, self.canvas.heat_map = board, paired and frame.views[CompareState].heat_map
            self.canvas.update()
