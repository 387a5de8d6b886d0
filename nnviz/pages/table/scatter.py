"""A scatter plot of two of a table's inputs, coloured by the label."""

from functools import partial

import numpy as np
from PyQt6.QtCore import QEvent
from PyQt6.QtGui import QMouseEvent, QPainter

from nnviz.analysis.frame import Frame
from nnviz.analysis.plane import framing
from nnviz.arrays import Array, Floats
from nnviz.data.source import FEW_CLASSES, Samples
from nnviz.widgets import colours, markers
from nnviz.widgets.axes import draw_axes
from nnviz.widgets.class_names import cloud_places, draw_names
from nnviz.widgets.class_pointer import ClassPointer
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import label, row
from nnviz.widgets.controls.inputs import Picker
from nnviz.widgets.painting import fill_round
from nnviz.widgets.plots.card import Legend, Series
from nnviz.widgets.theme import SMALL, Theme
from nnviz.widgets.view import Canvas, Caption, Card

MOST_POINTS = 1500
TARGET = -1  # as an axis


class ScatterCanvas(Canvas):
    """A scatter plot of two of a table's columns, coloured by the label."""

    samples: Samples | None = None
    axes = (0, 1)

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.pointing = ClassPointer(self)

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        self.pointing.move(event.position() if event else None)

    def leaveEvent(self, event: QEvent | None) -> None:
        self.mouseMoveEvent(None)

    def paint(self, painter: QPainter) -> None:
        theme = self.theme
        fill_round(painter, self.area, theme.px(8), theme.page)
        if not (samples := self.samples):
            return
        self.pointing.forget(samples.classes)
        rows = slice(None, None, -(-len(samples.points) // MOST_POINTS))
        targets = samples.targets[rows]
        places = np.column_stack([targets if axis == TARGET else samples.points[rows, axis] for axis in self.axes])
        if not (known := np.isfinite(places).all(axis=1)).any():
            return
        plane, ratio = framing(places[known], same_units=False), self.devicePixelRatioF()
        pixels = plane.to_pixels(places[known], self.width(), self.height())
        radius = markers.point_radius(self, len(places))
        if samples.classes:
            self._draw_classes(painter, samples.classes, pixels, targets[known], radius)
        else:
            shades = colours.levels(targets[known], targets.min(), targets.max() + 1e-12, markers.VALUE_LEVELS)
            markers.value_stamps(theme, radius, ratio, theme.muted).stamp(painter, pixels, shades)
        names = [samples.target_name if axis == TARGET else samples.columns[axis] for axis in self.axes]
        draw_axes(painter, theme, self.area, plane, names)
        self.pointing.paint(painter)

    def _draw_classes(
        self, painter: QPainter, names: tuple[str, ...], pixels: Floats, classes: Array, radius: float
    ) -> None:
        theme, ratio, lit = self.theme, self.devicePixelRatioF(), self.pointing.number
        markers.stamp_classes(painter, markers.class_stamps(theme, radius, ratio), pixels, classes, lit)
        self.pointing.watch(pixels, classes)
        if len(names) > FEW_CLASSES:
            draw_names(painter, theme, ratio, names, cloud_places(theme, names, pixels, classes, self.area), lit)


class ScatterCard(Card):
    """The card that holds the scatter plot, and the pickers for its axes."""

    ID, TITLE = "Scatter plot", "Scatter plot"

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.canvas, self.legend = ScatterCanvas(theme, controller), Legend(theme)
        self.canvas.setAccessibleName("Scatter plot")
        self.pickers = [
            Picker(name, "What the plot shows along this axis.", partial(self._choose, axis))
            for axis, name in enumerate(("Plot across", "Plot up"))
        ]
        header = row(self.pickers[1], label("against", "label"), self.pickers[0], gap=theme.px(8), stretch=(1, 0, 1))
        self.count = Caption(theme, size=SMALL)  # in place of a legend that would be too long
        self.count.hide()
        self.fill(header, self.canvas, self.legend, self.count, main=self.canvas)

    def _choose(self, axis: int, index: int) -> None:
        self.canvas.axes = (self.canvas.axes[0], index) if axis else (index, self.canvas.axes[1])
        self.canvas.update()

    def display(self, frame: Frame) -> None:
        draft, canvas, theme = frame.document.draft, self.canvas, self.theme
        samples = draft.reading.samples if draft and draft.reading else None
        if samples is canvas.samples:
            return
        canvas.samples, self.legend.series = samples, []
        if samples:
            canvas.axes = (0, 1 if samples.classes and len(samples.columns) > 1 else TARGET)
            ends = [Series(f"low {samples.target_name}", theme.negative), Series("high", theme.positive)]
            self.legend.series = list(map(Series, samples.classes, theme.classes)) or ends
        classes = len(samples.classes) if samples else 0
        self.count.show_text(f"{classes} classes. Point at a point for its class.", f"{classes} classes")
        self.count.setVisible(classes > FEW_CLASSES)
        self.legend.setVisible(classes <= FEW_CLASSES)
        choices = [(name, index) for index, name in enumerate(samples.columns)] if samples else []
        if samples:
            choices.append((samples.target_name, TARGET))
        for picker, axis in zip(self.pickers, canvas.axes, strict=True):
            picker.offer(choices, axis)
        canvas.update()
        self.legend.update()
