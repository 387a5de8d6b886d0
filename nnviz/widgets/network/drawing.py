"""Draws a network: edges, a tile for each neuron, biases and labels."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

import numpy as np
from PyQt6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PyQt6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPen

from nnviz.analysis.edges import Target, input_labels
from nnviz.analysis.fields import Neuron
from nnviz.analysis.figures import short
from nnviz.analysis.outputs import class_probabilities, gives_probabilities
from nnviz.arrays import Array, Floats, Ints
from nnviz.data.source import FEW_CLASSES
from nnviz.training.problem import Problem
from nnviz.widgets import colours, markers
from nnviz.widgets.network.geometry import Geometry, LayerPlace
from nnviz.widgets.network.outputs import ManyOutputs
from nnviz.widgets.network.tiles import layer_pixels, weight_pixels
from nnviz.widgets.painting import CENTRE, RIGHT, Stamps, draw_cells, draw_lines, draw_text, pen, text_style
from nnviz.widgets.theme import SMALL, TITLE, Theme, mix, tabular
from nnviz.widgets.view import fitting

EDGE_LEVELS = 14
ANSWER_DEPTH = 0.55  # pale enough to write a number on
SMALLEST_FRAMED = 17  # on a smaller tile, outlines would hide the picture
TALLEST_SHEET = 30_000  # Qt's painter cannot reach further into a pixmap


@cache
def _edge_pens(theme: Theme, thickest: float, faded: bool) -> list[QPen]:
    """Negative and positive by turns, from weak to strong. Opaque pens draw faster than see-through ones."""
    pens = []
    for level in range(EDGE_LEVELS):
        size = level / (EDGE_LEVELS - 1)
        depth = max(size**0.5, 0.12) * (0.26 if faded else 1)
        width = max(1.0, thickest * size)
        pens += [pen(mix(theme.card, colour, depth), width) for colour in (theme.negative, theme.positive)]
    return pens


@lru_cache(maxsize=32)
def _frame_stamp(theme: Theme, tile: float, ratio: float) -> Stamps:
    """Rounds a tile's corners and outlines it."""

    def draw(painter: QPainter, _: int) -> None:
        square, rounded, box = QPainterPath(), QPainterPath(), QRectF(-tile / 2, -tile / 2, tile, tile)
        square.addRect(box)
        rounded.addRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), tile / 8, tile / 8)
        painter.fillPath(square.subtracted(rounded), QColor(theme.card))
        painter.strokePath(rounded, pen(mix(theme.card, theme.ink, 0.75 if tile > 24 else 0.35), max(1, tile / 46)))

    return Stamps(1, tile, ratio, draw)


class Drawing:
    """The painter of one network's diagram, laid out for one size."""

    def __init__(self, theme: Theme, problem: Problem, size: QSize, ratio: float, wide: bool) -> None:
        self.theme, self.problem, self.size, self.ratio = theme, problem, size, ratio
        network, px = problem.network, theme.px
        self._font = theme.font(TITLE if size.width() > px(600) else SMALL)
        metrics, longest = QFontMetricsF(self._font), size.width() / 7
        picture = problem.data.samples.picture
        named = network.widths[0] * px(20) <= size.height() and not picture
        labels = input_labels(problem, primed=True) if named else []
        self._inputs = [fitting(self._font, size.width() / 5, name, re.sub(r"^.*=", "…=", name)) for name in labels]
        classes = problem.data.classes
        self._outputs = [fitting(self._font, longest, name) for name in classes] or ["ŷ"]
        self.many = ManyOutputs(theme, classes, size, ratio) if len(classes) > FEW_CLASSES else None
        left = max(map(metrics.horizontalAdvance, self._inputs), default=0) + px(14)
        right = max(map(metrics.horizontalAdvance, self._outputs)) + px(36 if classes else 14)
        if self.many:
            right = self.many.width
        spare = max(size.width() / (3.5 * len(network.widths)) - px(30), 0) * (not picture and left < px(100))
        ends, side = (left + spare, size.width() - right - spare / 2), picture.side if picture else 0
        self.geometry = Geometry(network, *ends, size.height(), theme.scale, wide, side)

    def edges(self, painter: QPainter, edges: Ints, values: Floats, limit: float, faded: bool = False) -> None:
        """Colour gives the sign; depth and thickness give the size."""
        chosen = values[edges]
        numbers = 2 * colours.levels(np.abs(chosen), 0, limit, EDGE_LEVELS) + (chosen > 0)
        thickest = self.theme.scale * (5.0 if len(edges) <= 150 else 3.2)
        draw_lines(painter, self.geometry.ends(edges), numbers, _edge_pens(self.theme, thickest, faded))

    def tiles(self, painter: QPainter, fields: list[Floats]) -> None:
        for number, (layer, values) in enumerate(zip(self.geometry.layers, fields, strict=True)):
            pixels = layer_pixels(self.theme, self.problem, number, values, 0, colours.FIELD_DEPTH, values.shape[-1])
            self._draw_framed(painter, layer, pixels)

    def weight_images(self, painter: QPainter, values: Floats) -> None:
        """Each first-layer neuron's weights, or their gradients or updates, laid out like the image."""
        self._draw_framed(painter, self.geometry.layers[1], weight_pixels(self.theme, self.problem, values))

    def image(self, painter: QPainter, pixels: Array) -> None:
        """In the place of the inputs."""
        box = self.geometry.box(Neuron(0, 0)).united(self.geometry.box(Neuron(0, self.problem.network.widths[0] - 1)))
        colours.draw_image(painter, box, pixels)
        painter.setPen(pen(self.theme.muted))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box.adjusted(-0.5, -0.5, 0.5, 0.5))

    def _draw_framed(self, painter: QPainter, layer: LayerPlace, pixels: Array) -> None:
        self._draw_sheet(painter, layer, pixels)
        if layer.tile >= SMALLEST_FRAMED:
            _frame_stamp(self.theme, layer.tile, self.ratio).stamp(painter, layer.centres, np.zeros(len(pixels)))

    def _draw_sheet(self, painter: QPainter, layer: LayerPlace, pixels: Array) -> None:
        """A square picture in each neuron."""
        if layer.tile < SMALLEST_FRAMED:
            reach = layer.tile / 2 + 1
            corners = (layer.centres.min(axis=0) - reach, layer.centres.max(axis=0) + reach)
            painter.fillRect(
                QRectF(*(QPointF(*corner.tolist()) for corner in corners)), mix(self.theme.card, self.theme.ink, 0.14)
            )
        side = pixels.shape[-1]
        for first in range(0, len(pixels), TALLEST_SHEET // side):
            part = slice(first, first + TALLEST_SHEET // side)
            sheet, centres = colours.as_pixmap(pixels[part].reshape(-1, side)), layer.centres[part]
            draw_cells(painter, sheet, side, np.arange(len(centres)), centres, layer.tile)

    def cells(
        self,
        painter: QPainter,
        layer: int,
        values: Floats | None,
        reach: float,
        middle: float = 0.0,
        answer: bool = False,
    ) -> None:
        """A layer's neurons, each with its value as a colour and, where there is room, as a number."""
        theme, place = self.theme, self.geometry.layers[layer]
        table, of_classes = colours.signed_table(theme, 0.5), answer and bool(self.problem.data.classes)
        known = np.zeros(len(place.centres)) if values is None else values
        shades = table.take(colours.levels(known, middle - reach, middle + reach, len(table)))
        if of_classes:
            shades = self._answer_shades(known)
        if layer == 0 and (picture := self.problem.data.samples.picture):
            self.image(painter, shades.reshape(picture.side, -1))
            return
        digits = 4 if place.width > place.tile else 2
        size = min(20, place.tile * 0.66 / theme.scale, place.width / (2.0 + 0.7 * digits) / theme.scale)
        if place.tile < SMALLEST_FRAMED or (place.block and size < 9):  # no room for numbers
            self._draw_framed(painter, place, shades[:, None, None])
            return
        painter.setFont(tabular(theme.font(int(size))))
        as_percent = of_classes and gives_probabilities(self.problem)
        for index, (value, shade) in enumerate(zip(known.tolist(), shades.tolist(), strict=True)):
            box = self.geometry.box(Neuron(layer, index), -0.5)
            painter.setPen(pen(theme.line if values is None else theme.muted))
            painter.setBrush(QColor(shade))
            painter.drawRoundedRect(box, place.tile / 7, place.tile / 7)
            if values is not None and size >= 9:
                painter.setPen(QColor(theme.ink))
                text = f"{value:.0%}" if as_percent else short(value, digits)
                draw_text(painter, box.center().x(), box.center().y(), text, CENTRE)

    def _answer_shades(self, outputs: Floats) -> Array:
        """Each output has its class's colour. A lone one has the predicted class's, as deep as its lead."""
        if len(outputs) > 1:
            return colours.class_pixels(self.theme, np.arange(len(outputs)), outputs, ANSWER_DEPTH)
        lead = np.diff(class_probabilities(self.problem, outputs))
        return colours.class_pixels(self.theme, lead > 0, np.abs(lead), ANSWER_DEPTH)

    def highlight(self, painter: QPainter, targets: Iterable[Target]) -> None:
        geometry = self.geometry
        painter.setPen(pen(self.theme.ink, 2.5 * self.theme.scale))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for target in targets:
            if isinstance(target, Neuron):
                box = geometry.box(target, 1.5)
                painter.drawRoundedRect(box, box.height() / 6, box.height() / 6)
            elif target.source is None:
                radius = geometry.layers[target.neuron.layer].bias_radius + 1.5
                painter.drawEllipse(QPointF(*geometry.place(target).tolist()), radius, radius)
            else:
                painter.drawLine(QLineF(*geometry.ends(np.array([target.index(geometry.network)]))[0].tolist()))

    def warnings(self, painter: QPainter, neurons: tuple[Neuron, ...]) -> None:
        """A badge on each neuron that a diagnosis concerns."""
        for number, layer in enumerate(self.geometry.layers):
            if marked := [neuron.index for neuron in neurons if neuron.layer == number]:
                radius = min(round(layer.tile * 0.3, 1), 9 * self.theme.scale)
                corners = layer.centres[marked] + (layer.tile / 2 - radius / 2) * np.array([1, -1])
                markers.warning_stamp(self.theme, radius, self.ratio).stamp(painter, corners, np.zeros(len(marked)))

    def cross_out(self, painter: QPainter, neuron: Neuron) -> None:
        box = self.geometry.box(neuron)
        painter.setPen(pen(self.theme.ink, 2.5 * self.theme.scale))
        painter.drawLines([QLineF(box.topLeft(), box.bottomRight()), QLineF(box.topRight(), box.bottomLeft())])

    def biases(self, painter: QPainter, values: Floats, limit: float) -> None:
        for layer, (_, biases) in zip(
            self.geometry.layers[1:], self.problem.network.weights_and_biases(values), strict=True
        ):
            rim = self.theme.muted if layer.tile >= SMALLEST_FRAMED else ""
            stamps = markers.value_stamps(self.theme, layer.bias_radius, self.ratio, rim, sizes=True)
            stamps.stamp(painter, layer.biases, colours.levels(biases, -limit, limit, markers.VALUE_LEVELS))

    def labels(self, painter: QPainter, lit: int | None) -> None:
        px, first, last = self.theme.px, self.geometry.layers[0], self.geometry.layers[-1]
        text_style(painter, self._font, self.theme.ink)
        for name, y in zip(self._inputs, first.ports.tolist(), strict=False):
            draw_text(painter, first.left - px(12), y, name, RIGHT)
        if not self.problem.data.classes:
            draw_text(painter, last.right + px(12), last.ports[0], self._outputs[0])
            return
        if self.many:
            self.many.paint(painter, last, lit)
            return
        # One output tells two classes apart: its high end is the upper, and its low end the lower.
        heights = last.ports if len(last.ports) > 1 else last.ports[0] + np.array([px(12), -px(12)])
        centres = np.column_stack([np.full(len(heights), last.right + px(18)), heights])
        markers.class_stamps(self.theme, 6.5 * self.theme.scale, self.ratio).stamp(
            painter, centres, np.arange(len(heights))
        )
        for name, y in zip(self._outputs, heights.tolist(), strict=True):
            draw_text(painter, last.right + px(32), y, name)
