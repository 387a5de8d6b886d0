"""For images: a gallery of the network's answers, and a pad to write on."""

import math

import numpy as np
from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter

from nnviz.analysis.figures import percent
from nnviz.analysis.frame import Frame, Requests
from nnviz.analysis.outputs import class_probabilities, gives_probabilities
from nnviz.arrays import Floats
from nnviz.data.source import FEW_CLASSES
from nnviz.pages.train.compute.images import ForwardPassRequest, PredictionsRequest, judged
from nnviz.pages.train.state import TrainState
from nnviz.training.problem import Problem
from nnviz.widgets import colours
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import button, column, row
from nnviz.widgets.painting import CENTRE, RIGHT, draw_curve, draw_text, fill_round, pen, text_style
from nnviz.widgets.theme import SMALL, Theme, tabular
from nnviz.widgets.view import ARROWS, Canvas, Caption, View, fitting

CELL, CAPTION = 84, 22


class GalleryCanvas(Canvas):
    """A grid of images, each with the class that the network predicts for it."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.setAccessibleName("Gallery")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.frame: Frame | None = None
        self._drawn: object = None

    @property
    def _shape(self) -> tuple[int, int]:
        cell = self.theme.px(CELL)
        return max(self.width() // cell, 1), max(self.height() // cell, 1)

    def requests(self) -> Requests:
        state = self.controller.views[TrainState]
        gallery = PredictionsRequest(math.prod(self._shape), state.images == "mistakes", state.switched_off)
        return [gallery, ForwardPassRequest(state)]

    def cell(self, number: int) -> QRectF:
        columns, lines = self._shape
        width, height = self.width() / columns, self.height() / lines
        return QRectF(number % columns * width, number // columns * height, width, height)

    def display(self, frame: Frame) -> None:
        if not (gallery := frame[PredictionsRequest]):
            return
        self.frame, percents = frame, (100 * np.nan_to_num(gallery.confidence)).round().tolist()
        data, forward = frame.run.problem.data, frame[ForwardPassRequest]
        state = (data, gallery.rows.tolist(), gallery.classes.tolist(), percents, forward and forward.row)
        if state != self._drawn:
            self._drawn = state
            self.update()

    def paint(self, painter: QPainter) -> None:
        if not (frame := self.frame) or not (gallery := frame[PredictionsRequest]):
            return
        theme, px, data = self.theme, self.theme.px, frame.run.problem.data
        split, forward = judged(data), frame[ForwardPassRequest]
        painter.setFont(tabular(theme.font(SMALL)))
        for number, (index, predicted, sure) in enumerate(
            zip(gallery.rows.tolist(), gallery.classes.tolist(), gallery.confidence.tolist(), strict=True)
        ):
            cell, truth = self.cell(number).adjusted(px(2), px(2), -px(2), -px(2)), int(split.targets[index])
            side = int(min(cell.width(), cell.height() - px(CAPTION)) - px(4))
            box = QRectF(round(cell.center().x() - side / 2), round(cell.top() + px(3)), side, side)
            colours.draw_image(painter, box, colours.ink_pixels(theme, split.points[index]))
            shown = forward and forward.row == index
            painter.setBrush(Qt.BrushStyle.NoBrush)
            rim = theme.ink if shown else theme.negative if predicted != truth else theme.line
            painter.setPen(pen(rim, 2 * theme.scale if shown or predicted != truth else 1))
            painter.drawRoundedRect(cell, px(7), px(7))
            painter.setPen(QColor(theme.muted if predicted == truth else theme.ink))
            said = data.classes[predicted]
            right = f"{said}  {sure:.0%}" if gives_probabilities(frame.run.problem) else said
            text = right if predicted == truth else f"{said}, not {data.classes[truth]}"
            text = fitting(painter.font(), cell.width(), text, said)
            draw_text(painter, cell.center().x(), cell.bottom() - px(12), text, CENTRE)

    def _show(self, number: int) -> None:
        if self.frame and (gallery := self.frame[PredictionsRequest]) and 0 <= number < len(gallery.rows):
            self.controller.set_view(image=int(gallery.rows[number]))

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        assert event
        self._show(next((n for n in range(math.prod(self._shape)) if self.cell(n).contains(event.position())), -1))

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        assert event
        across, down = ARROWS.get(event.key(), (0, 0))
        gallery = self.frame and self.frame[PredictionsRequest]
        forward = self.frame and self.frame[ForwardPassRequest]
        if (across or down) and gallery and forward:
            self._show(int(np.argmax(gallery.rows == forward.row)) + across + down * self._shape[0])
        else:
            event.ignore()


class GalleryView(View):
    """The gallery of images, under a line that says which ones they are."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.hint, self.canvas = Caption(theme), GalleryCanvas(theme, controller)
        self.setLayout(column(self.hint, self.canvas, gap=theme.px(2)))

    def display(self, frame: Frame) -> None:
        if gallery := frame[PredictionsRequest]:
            data = frame.run.problem.data
            text = f"Some {data.judged_on} images."
            if gallery.wrong is not None:
                text = f"Wrong: {gallery.wrong:,} of {len(judged(data)):,}, the worst first."
            self.hint.show_text(f"{text} Point at one to see it in the network.", text)
            self.canvas.display(frame)


class PadCanvas(Canvas):
    """A pad to write a digit on, beside a bar for the probability of each class."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.setAccessibleName("Pad")
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.frame: Frame | None = None
        self._writing = False

    def requests(self) -> Requests:
        return [ForwardPassRequest(self.controller.views[TrainState])]

    @property
    def pad(self) -> QRectF:
        side = min(self.height(), self.width() * 0.64) - 2
        return QRectF(1, (self.height() - side) / 2, side, side)

    def paint(self, painter: QPainter) -> None:
        theme, px, pad, strokes = self.theme, self.theme.px, self.pad, self.controller.views[TrainState].strokes
        fill_round(painter, pad, px(10), theme.page)
        text_style(painter, theme.font(), theme.muted)
        if not strokes:
            draw_text(painter, pad.center().x(), pad.center().y(), "Write a digit here.", CENTRE)
        for stroke in strokes:
            points = np.array([*stroke, np.add(stroke[-1], 1e-4)]) * pad.width() + (pad.left(), pad.top())
            draw_curve(painter, points, pen(theme.ink, pad.width() / 22), Qt.PenCapStyle.RoundCap)
        if self.frame and (forward := self.frame[ForwardPassRequest]) and forward.row is None:
            problem = self.frame.run.problem
            probabilities = np.nan_to_num(class_probabilities(problem, forward.layers[-1]))
            self._draw_answer(painter, problem, probabilities * bool(strokes))

    def _draw_answer(self, painter: QPainter, problem: Problem, probabilities: Floats) -> None:
        """Of many classes, the likeliest have a bar."""
        theme, px, pad = self.theme, self.theme.px, self.pad
        listed = sorted(np.argsort(-probabilities, kind="stable")[:FEW_CLASSES].tolist())
        step, left, right = pad.height() / len(listed), pad.right() + px(40), self.width() - px(62)
        painter.setFont(tabular(theme.font(SMALL)))
        for row_number, number in enumerate(listed):
            name, share = fitting(painter.font(), px(28), problem.data.classes[number]), float(probabilities[number])
            y, thick = pad.top() + (row_number + 0.5) * step, min(step * 0.6, px(20))
            fill_round(painter, QRectF(left, y - thick / 2, right - left, thick), px(4), theme.page)
            bar = QRectF(left, y - thick / 2, (right - left) * share, thick)
            fill_round(painter, bar, px(4), theme.class_colour(number))
            painter.setPen(QColor(theme.ink if share == probabilities.max() > 0 else theme.muted))
            draw_text(painter, left - px(10), y, name, RIGHT)
            if probabilities.any() and gives_probabilities(problem):
                draw_text(painter, self.width(), y, percent(share), RIGHT)

    def _point(self, at: QPointF) -> tuple[float, float]:
        place = np.array([at.x() - self.pad.left(), at.y() - self.pad.top()]) / self.pad.width()
        x, y = np.clip(place, 0.025, 0.975).tolist()
        return x, y

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        assert event
        self._writing = event.button() == Qt.MouseButton.LeftButton and self.pad.contains(event.position())
        if self._writing:
            stroke = (self._point(event.position()),)
            self.controller.set_view(strokes=(*self.controller.views[TrainState].strokes, stroke))

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        assert event
        if self._writing and event.buttons() and (strokes := self.controller.views[TrainState].strokes):
            *done, last = strokes
            if math.dist(point := self._point(event.position()), last[-1]) > 0.012:
                self.controller.set_view(strokes=(*done, (*last, point)))


class PadView(View):
    """The writing pad, under the button that wipes it."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        hint, self.canvas = Caption(theme), PadCanvas(theme, controller)
        sentence = "The diagram shows it centred and scaled, as the network gets it."
        hint.show_text(sentence, "It is centred and scaled first.", "")
        wipe = button("Wipe", "Empties the pad. ", lambda: controller.set_view(strokes=()), "chip")
        self.setLayout(column(row(wipe, hint, gap=theme.px(10)), self.canvas, gap=theme.px(6)))

    def display(self, frame: Frame) -> None:
        self.canvas.frame = frame
        self.canvas.update()
