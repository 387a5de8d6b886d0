"""Where each neuron and edge of the diagram lies."""

from dataclasses import dataclass

import numpy as np
from PyQt6.QtCore import QRectF

from nnviz.analysis.edges import Parameter
from nnviz.analysis.fields import Neuron
from nnviz.arrays import Floats, Ints
from nnviz.data.source import FEW_CLASSES
from nnviz.nn.network import Network

LARGEST_TILE = 58
WIDE_CELL = 100  # a neuron that holds a number rather than a picture
SMALLEST_ROW = 20  # below this, a layer becomes a block of several columns
SMALLEST_NAMED_ROW = 15  # the outputs stay in one column for longer, to keep their names beside them


@dataclass(frozen=True, eq=False)
class LayerPlace:
    """The place and the size of one layer's neurons in the diagram, in pixels."""

    tile: float  # a neuron's height
    width: float
    centres: Floats  # (neurons, 2)
    ports: Floats  # the height at which each neuron's edges meet the layer
    left: float
    right: float
    block: bool

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @property
    def bias_radius(self) -> float:
        return min(round(self.tile * 0.17 + 2.4) / 2, 0.19 * self.tile)

    @property
    def biases(self) -> Floats:
        """Each bias is a dot on its neuron's lower left corner."""
        reach = np.array([self.width, self.tile]) / 2 - self.bias_radius * (0.8 if self.block else 0.3)
        dots: Floats = self.centres + reach * (-1, 1)
        return dots


def is_named_column(outputs: int, height: float, scale: float) -> bool:
    return height / outputs >= SMALLEST_NAMED_ROW * scale


def _column(neurons: int, room: float, height: float, scale: float) -> tuple[int, float, float]:
    largest = min(LARGEST_TILE * scale, room * 0.9)
    pitch = min(height / neurons, 2.1 * LARGEST_TILE * scale)
    return 1, pitch, max(int(min(largest, pitch * 0.86)), 1)


def _arrangement(
    neurons: int, room: float, height: float, scale: float, roomy: bool = False
) -> tuple[int, float, float]:
    """Columns, the distance between rows, and the tile's size. A `roomy` layer makes its tiles as large as it can."""
    if neurons < 8 or (height / neurons >= SMALLEST_ROW * scale and not roomy):
        return _column(neurons, room, height, scale)
    options = np.arange(1, neurons + 1)
    pitches = np.minimum(np.minimum(height / np.ceil(neurons / options), room / options), (76 if roomy else 30) * scale)
    pitch = float(pitches.max())
    pitch = float(int(pitch)) or pitch
    return int(pitches.argmax()) + 1, pitch, pitch - (2 if pitch > 14 else 1 if pitch > 3 else 0)


class Geometry:
    """The places of all the neurons and edges in a diagram."""

    def __init__(
        self, network: Network, left: float, right: float, height: float, scale: float, wide: bool, side: int = 0
    ) -> None:
        """With a `side`, the inputs are the pixels of a square image."""
        self.network = network
        widths, span, height = network.widths, max(right - left, 1.0), max(height, 1.0)
        plans = [_arrangement(neurons, 0.62 * span / len(widths), height, scale) for neurons in widths]
        if side:
            pitch = max(float(int(min(0.2 * span, 0.6 * height) / side)), 1.0)
            plans[0] = (side, pitch, pitch)
        if side and not wide and len(widths) > 2:
            room = 0.2 * span / (len(widths) - 2)
            plans[1:] = [
                _arrangement(n, room if k else 0.34 * span, height, scale, not k) for k, n in enumerate(widths[1:])
            ]
        if widths[-1] > FEW_CLASSES:
            arrange = _column if is_named_column(widths[-1], height, scale) else _arrangement
            plans[-1] = arrange(widths[-1], 0.9 * span / len(widths), height, scale)
        cell = int(min(WIDE_CELL * scale, 0.5 * span / len(widths))) if wide else 0
        breadths = [max(tile, cell) if columns == 1 else (columns - 1) * pitch + tile for columns, pitch, tile in plans]
        gap = (span - sum(breadths)) / (len(widths) - 1)
        self.layers: list[LayerPlace] = []
        for neurons, (columns, pitch, tile), breadth in zip(widths, plans, breadths, strict=True):
            rows, (row, column) = -(-neurons // columns), np.divmod(np.arange(neurons), columns)
            corners = np.column_stack(
                [round(left) + column * pitch, (height - tile) / 2 + (row - (rows - 1) / 2) * pitch]
            )
            width = breadth if columns == 1 else tile
            centres = np.round(corners) + np.array([width, tile]) / 2
            ports = centres[:, 1] + ((column + 0.5) / columns - 0.5) * tile
            self.layers.append(LayerPlace(tile, width, centres, ports, round(left), round(left) + breadth, columns > 1))
            left += breadth + gap
        self._first = np.cumsum([0, *widths])
        self._ports = np.concatenate([layer.ports for layer in self.layers])
        self._sides = np.array([(layer.left, layer.right) for layer in self.layers])

    def box(self, neuron: Neuron, margin: float = 0.0) -> QRectF:
        layer = self.layers[neuron.layer]
        (x, y), width, height = layer.centres[neuron.index].tolist(), layer.width + 2 * margin, layer.tile + 2 * margin
        return QRectF(x - width / 2, y - height / 2, width, height)

    def ends(self, edges: Ints) -> Floats:
        """Rows of x, y, x, y for these flat indices of weights."""
        offsets, widths = np.array(self.network.offsets), np.array(self.network.widths)
        layer = np.searchsorted(offsets, edges, "right") - 1
        target, source = np.divmod(edges - offsets[layer], widths[layer] + 1)
        start, end = self._ports[self._first[layer] + source], self._ports[self._first[layer + 1] + target]
        return np.column_stack([self._sides[layer, 1], start, self._sides[layer + 1, 0], end])

    def place(self, target: Neuron | Parameter) -> Floats:
        if isinstance(target, Neuron):
            centre: Floats = self.layers[target.layer].centres[target.index]
            return centre
        if target.source is None:
            dot: Floats = self.layers[target.neuron.layer].biases[target.neuron.index]
            return dot
        middle: Floats = self.ends(np.array([target.index(self.network)])).reshape(2, 2).mean(axis=0)
        return middle

    def target_at(self, point: Floats, edges: Ints, reach: float) -> Neuron | Parameter | None:
        """The bias, neuron or edge under a point, in that order."""
        for number, layer in enumerate(self.layers):
            distances = np.hypot(*(layer.biases - point).T)
            if number and distances.min() <= layer.bias_radius * 1.35:
                return Parameter(Neuron(number, int(distances.argmin())), None)
            distances = (np.abs(layer.centres - point) - (layer.width / 2, layer.tile / 2)).max(axis=1)
            if distances.min() <= 1:
                return Neuron(number, int(distances.argmin()))
        ends = self.ends(edges)
        start, along = ends[:, :2], ends[:, 2:] - ends[:, :2]
        share = np.clip(((point - start) * along).sum(axis=1) / np.maximum((along * along).sum(axis=1), 1e-9), 0, 1)
        distances = np.hypot(*(start + share[:, None] * along - point).T)
        return Parameter.at(self.network, int(edges[distances.argmin()])) if distances.min() <= reach else None
