"""Every compared run's decision regions, grouped by entry."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import partial

import numpy as np
from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QMouseEvent, QPainter, QPixmap

from nnviz.analysis.compare.entries import Lineup
from nnviz.analysis.compare.standings import has_diverged, measure_text, row_at
from nnviz.analysis.fields import Regions
from nnviz.analysis.frame import Frame, Requests
from nnviz.analysis.thumbnails import Thumbnail
from nnviz.data.source import FEW_CLASSES
from nnviz.pages.compare.actions import OpenComparedRun
from nnviz.pages.compare.card import BoardCard
from nnviz.pages.compare.compute.board import Board, BoardRequest
from nnviz.pages.compare.compute.tiles import GridRequest, Tile, Tiles
from nnviz.widgets import markers
from nnviz.widgets.class_names import ClassKey, RegionNames
from nnviz.widgets.class_pointer import cell_at
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import label, row
from nnviz.widgets.painting import CENTRE, Overlay, draw_callout, draw_text, fill_round, pen, text_style
from nnviz.widgets.theme import SMALL, Theme
from nnviz.widgets.thumbnail import draw_over_thumbnail, name_regions, thumbnail_pixmap
from nnviz.widgets.view import Caption, PointedCanvas, fitting


@dataclass(frozen=True)
class Arrangement:
    """The sizes and counts by which the grid lays out its tiles."""

    side: int  # of a tile
    across: int  # tiles in an entry's block
    columns: int  # of blocks
    heading: int  # the height of a block's name, or 0


def arrangement(theme: Theme, lineup: Lineup, width: int, height: int) -> Arrangement:
    """The one with the largest tiles. One that keeps names, or has a column per second value, may be a bit smaller."""
    px, count, seeds = theme.px, len(lineup.entries), max(len(entry.runs) for entry in lineup.entries)
    natural = max((entry.cell[1] + 1 for entry in lineup.entries if len(entry.cell) > 1), default=0)
    choices = []
    for heading, gap in ((px(24), px(10)), (0, px(3))):
        for across in range(1, seeds + 1):
            for columns in range(1, count + 1):
                lines, down = math.ceil(count / columns), math.ceil(seeds / across)
                wide, tall = (width + gap) / columns - gap, (height + gap) / lines - gap - heading
                side = int(min(wide / across, tall / down))
                named = heading and side * across >= px(64) and side >= px(24)
                if named or not heading:
                    merit = side * (2.0 if named else 1.0) * (1.3 if columns == natural else 1.0)
                    choices.append((merit, Arrangement(max(side - 2, 2), across, columns, heading)))
    return max(choices, key=lambda choice: choice[0])[1]


class GridCanvas(PointedCanvas):
    """A grid with a picture of each compared run. A click opens that run."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.setAccessibleName("Compared regions")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.board: Board | None = None
        self.tiles: list[Tile | None] = []
        self.boxes: list[QRectF] = []  # one per run
        self._headings: list[QRectF] = []
        self._pictures: dict[Thumbnail, QPixmap] = {}
        self._overlay = Overlay(self)
        self._names = defaultdict[int, RegionNames](partial(RegionNames, theme, controller))  # for each run
        self._laid_out: object = None

    def reshape(self) -> None:
        self._lay_out()
        super().reshape()

    def requests(self) -> Requests:
        side = self.boxes[0].width() if self.boxes else 64
        return [GridRequest(max(round(side * self.devicePixelRatioF()), 8))]

    def _lay_out(self) -> None:
        if not self.board or self._laid_out == (state := (self.board.lineup, self.size())):
            return
        self._laid_out, entries = state, self.board.lineup.entries
        plan = arrangement(self.theme, self.board.lineup, self.width(), self.height())
        step, gap = plan.side + 2, self.theme.px(10 if plan.heading else 3)
        down = math.ceil(max(len(entry.runs) for entry in entries) / plan.across)
        width, height = plan.across * step + gap, down * step + plan.heading + gap
        # Spare width goes between the blocks, up to a point, which gives their names more room.
        width = max(width, min((self.width() + gap) // plan.columns, width + self.theme.px(70) * bool(plan.heading)))
        left = (self.width() + width - plan.across * step - plan.columns * width) // 2
        left = min(left, max(self.width() + gap - plan.columns * width, 0))
        top = (self.height() + gap - math.ceil(len(entries) / plan.columns) * height) // 2
        self.boxes, self._headings = [], []
        for number, entry in enumerate(entries):
            x, y = left + number % plan.columns * width, top + number // plan.columns * height
            self._headings.append(QRectF(x, y, width - gap, plan.heading))
            self.boxes += [
                QRectF(x + k % plan.across * step, y + plan.heading + k // plan.across * step, plan.side, plan.side)
                for k in range(len(entry.runs))
            ]

    def display(self, board: Board, grid: Tiles | None) -> None:
        old, self.board, self.tiles = self.board, board, grid[0] if grid else []
        if not old or old.lineup != board.lineup:
            self.reshape()
        pictures = [tile.picture if tile else None for tile in self.tiles]
        fresh = [box for box, each in zip(self.boxes, pictures, strict=False) if each and each not in self._pictures]
        self._pictures = {
            each: self._pictures.get(each) or thumbnail_pixmap(self.theme, each) for each in pictures if each
        }
        if self.pointer or not old or old.lineup != board.lineup or self._diverged(old) != self._diverged(board):
            self.update()
        for box in fresh:
            self.update(box.toAlignedRect())

    @staticmethod
    def _diverged(board: Board) -> list[int]:
        comparison = board.comparison
        return [number for number, run in enumerate(comparison.runs) if has_diverged(run, comparison.position)]

    def paint(self, painter: QPainter) -> None:
        if not (board := self.board):
            return
        theme, px = self.theme, self.theme.px
        for box, tile in zip(self.boxes, self.tiles, strict=False):
            if tile:
                picture = self._pictures[tile.picture]
                painter.drawPixmap(box, picture, QRectF(picture.rect()))
        data = [tile and tile.picture.problem.data for tile in self.tiles]
        self._overlay.paint(painter, (self._laid_out, data), partial(self._draw_overlay, board))
        for number, (box, tile) in enumerate(zip(self.boxes, self.tiles, strict=False)):
            if tile:
                name_regions(painter, self, box, tile.picture, self._names[number])
        for number in self._diverged(board):
            self._draw_diverged(painter, self.boxes[number])
        if self.pointer and (number := self._run_at(self.pointer)) >= 0:
            painter.setPen(pen(theme.ink, 2 * theme.scale))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(self.boxes[number].adjusted(1, 1, -1, -1), px(4), px(4))
            draw_callout(painter, theme, self.pointer, self.describe(board, number), self.area)

    def _draw_diverged(self, painter: QPainter, box: QRectF) -> None:
        theme, veil = self.theme, QColor(self.theme.card)
        veil.setAlphaF(0.75)
        painter.fillRect(box, veil)
        worded = box.width() > theme.px(72)
        badge = markers.warning_stamp(theme, min(theme.px(11), round(box.width() / 3)), self.devicePixelRatioF())
        badge.stamp(painter, np.array([[box.center().x(), box.center().y() - theme.px(12) * worded]]), np.zeros(1))
        if worded:
            text_style(painter, theme.font(SMALL), theme.ink)
            draw_text(painter, box.center().x(), box.center().y() + theme.px(14), "diverged", CENTRE)

    def _draw_overlay(self, board: Board, painter: QPainter) -> None:
        theme, px = self.theme, self.theme.px
        for box, tile in zip(self.boxes, self.tiles, strict=False):
            if tile:
                draw_over_thumbnail(painter, self, box, tile.picture)
        painter.setFont(theme.font(SMALL))
        names = [entry.name for entry in board.lineup.entries if entry.values]
        roomy = all(fitting(painter.font(), self._headings[0].width() - px(15), name) == name for name in names)
        for box, entry in zip(self._headings, board.lineup.entries, strict=True):
            if box.height():
                y = box.center().y() - px(1)
                dot = QRectF(box.left(), y - px(5), px(10), px(10))
                fill_round(painter, dot, px(5), theme.run_colour(entry.colour, entry.shade))
                painter.setPen(QColor(theme.ink))
                name = fitting(painter.font(), box.width() - px(15), entry.name if roomy else entry.short)
                draw_text(painter, box.left() + px(15), y, name)

    def describe(self, board: Board, number: int) -> list[str]:
        run, epoch = board.comparison.runs[number], board.comparison.position
        lines = [f"{board.lineup.entry_of(number).name} · seed {run.config.seed}"]
        if has_diverged(run, epoch):
            return [*lines, f"diverged in epoch {run.epoch + 1:,}"]
        tile, classes = self.tiles[number] if number < len(self.tiles) else None, run.problem.data.classes
        if len(classes) > FEW_CLASSES and self.pointer and tile and isinstance(field := tile.picture.field, Regions):
            lines.append(f"region of class {classes[cell_at(field.classes, self.boxes[number], self.pointer)]}")
        for measure in [f"{board.split}_loss"] + [f"{board.split}_accuracy"] * ("accuracy" in run.problem.task.metrics):
            value = run.history[measure][row_at(run, epoch)]
            lines.append(f"{measure.replace('_', ' ')}  {measure_text(measure, value)}")
        return lines + [f"at epoch {run.epoch:,}"] * (run.epoch < epoch)

    def _run_at(self, place: QPointF) -> int:
        return next((number for number, box in enumerate(self.boxes) if box.contains(place)), -1)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and (number := self._run_at(event.position())) >= 0:
            self.pointer = None
            self.controller.dispatch(OpenComparedRun(number))


class GridCard(BoardCard):
    """The card that holds the grid of compared runs."""

    ID, TITLE = "Regions", "Regions"

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.title, hint, self.canvas = label("", "title"), Caption(theme), GridCanvas(theme, controller)
        hint.show_text("Click one to open it on the Train page.", "Click to open.", "")
        self.key = ClassKey(theme)
        self.fill(row(self.title, hint, gap=theme.px(10)), self.canvas, self.key, main=self.canvas)

    def display(self, frame: Frame) -> None:
        if board := frame[BoardRequest]:
            sliced = any(len(run.problem.data.samples.columns) > 2 for run in board.comparison.runs)
            self.title.setText(("Decision regions" if board.has_classes else "Fits") + ", projected" * sliced)
            classes = {run.problem.data.classes for run in board.comparison.runs}
            self.key.show_names(classes.pop() if len(classes) == 1 else ())
            self.canvas.display(board, frame[GridRequest])
