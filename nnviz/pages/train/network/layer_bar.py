"""The headings over the diagram's layers, with the buttons that add and remove neurons and layers."""

from functools import partial
from itertools import pairwise

from PyQt6.QtGui import QFontMetrics
from PyQt6.QtWidgets import QMenu, QWidget

from nnviz.nn.activations import Activation
from nnviz.pages.train.network.actions import AddLayer, RepeatLayer, SetActivation, SetWidth, WidenLayer
from nnviz.training.config import MAX_LAYERS
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import add_choice, attach_menu, button, explained, frame, icon_button, label, row
from nnviz.widgets.controls.fields import typed_number
from nnviz.widgets.controls.inputs import Entry
from nnviz.widgets.network.drawing import Drawing
from nnviz.widgets.painting import Align
from nnviz.widgets.theme import SMALL, Theme
from nnviz.widgets.view import fitting

TITLE_HEIGHT, STEPPER_HEIGHT, STEPPER_WIDTH = 26, 30, 96


class LayerBar(QWidget):
    """The row of headings above the diagram, with the buttons that add and remove neurons and layers."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__()
        self._theme, self._width, self._controller = theme, 0, controller
        self.setFixedHeight(theme.px(TITLE_HEIGHT + STEPPER_HEIGHT + 3))
        sentence = "What the network is told. A prime marks a standardized input."
        self._inputs = explained(label("", "note"), "Inputs", sentence)
        self._output = explained(label("", "note"), "Output", "The layer that gives the network's answer.")
        self.add = button("+ layer", "Adds a hidden layer.", lambda: controller.dispatch(AddLayer()), "add")
        self.headings = [_Heading(theme, controller, layer, self) for layer in range(MAX_LAYERS)]
        for widget in (self._inputs, self._output, self.add):
            widget.setParent(self)

    def arrange(self, drawing: Drawing) -> None:
        px, network = self._theme.px, drawing.problem.network
        middles = [layer.middle for layer in drawing.geometry.layers]
        room = max(int(min(right - left for left, right in pairwise(middles))) - 2, 1)
        self._width = drawing.size.width()  # the bar itself may not have been resized yet
        for heading in self.headings:
            shown = heading.layer < len(network.activations)
            heading.title.setVisible(shown)
            heading.stepper.setVisible(shown)
            if shown:
                heading.display(network.widths[heading.layer + 1], network.activations[heading.layer], room)
                self._put(heading.title, middles[heading.layer + 1], 0)
                self._put(heading.stepper, middles[heading.layer + 1], px(TITLE_HEIGHT + 1))
        output = drawing.problem.loss_function(drawing.problem.config.training).output_name
        last_room = min(room, drawing.size.width() - middles[-1] + room / 2 - 2)
        font = self._theme.font(SMALL)
        self._inputs.setText(fitting(font, room, "Inputs", "In"))
        self._output.setText(fitting(font, last_room - px(4), f"Output · {output}", output, "Out"))
        for heading_label, middle in ((self._inputs, middles[0]), (self._output, middles[-1])):
            heading_label.setFixedSize(QFontMetrics(font).horizontalAdvance(heading_label.text()) + 2, px(TITLE_HEIGHT))
            self._put(heading_label, middle, 0)
        between = room >= px(STEPPER_WIDTH + 90)
        self.add.setText("+ layer" if room >= px(90) else "+")
        self.add.setFixedSize(px(70 if room >= px(90) else 28), px(STEPPER_HEIGHT - 2))
        is_hidden = "network.hidden" in self._controller.document.cursor.hidden
        self.add.setVisible(len(network.activations) < MAX_LAYERS and not is_hidden)
        self._put(self.add, (middles[-2] + middles[-1]) / 2 if between else middles[-1], px(TITLE_HEIGHT + 2))

    def _put(self, widget: QWidget, middle: float, top: int) -> None:
        widget.move(max(min(round(middle - widget.width() / 2), self._width - widget.width()), 0), top)


class _Heading:
    """A hidden layer's name, which opens its menu, and its number of neurons."""

    def __init__(self, theme: Theme, controller: Controller, layer: int, bar: QWidget) -> None:
        self._theme, self._controller, self.layer = theme, controller, layer
        name, size = f"hidden layer {layer + 1}", theme.px(STEPPER_HEIGHT - 2)
        self.title = button("", "Opens this layer's menu: its activation, and adding or removing it.", style="flat")
        self.title.setAccessibleName(f"Menu of {name}")
        attach_menu(self.title, self._fill_menu)
        narrow, widen = (partial(controller.dispatch, WidenLayer(layer, by)) for by in (-1, 1))
        sentence = "Removes a neuron. With the last one goes the layer."
        self.fewer = icon_button("minus", theme.ink, size, f"Narrow {name}", sentence, narrow)
        self.more = icon_button("plus", theme.ink, size, f"Widen {name}", "Adds a neuron.", widen)
        sentence = "Type the number of neurons; 0 removes the layer."
        self.count = explained(Entry(align=Align.AlignCenter), f"Neurons in {name}", sentence)
        self.count.entered.connect(lambda text: controller.dispatch(SetWidth(layer, typed_number(text, True))))
        self.stepper = frame("stepper", row(self.fewer, self.count, self.more, margins=(1,)))
        self.title.setParent(bar)
        self.stepper.setParent(bar)
        self._activation: Activation | None = None

    def display(self, width: int, activation: Activation, room: int) -> None:
        px, font, number = self._theme.px, self._theme.font(SMALL), self.layer + 1
        self._activation = activation
        versions = (f"Hidden {number} · {activation.title}", f"{number} · {activation.title}", activation.title)
        self.title.setText(fitting(font, room - px(14), *versions, str(number)))
        needed = QFontMetrics(font).horizontalAdvance(self.title.text()) + px(14)
        self.title.setFixedSize(min(needed, room), px(TITLE_HEIGHT))
        self.count.show_text(str(width))
        roomy = room >= px(STEPPER_WIDTH)
        self.fewer.setVisible(roomy)
        self.more.setVisible(roomy)
        self.stepper.setFixedSize(px(STEPPER_WIDTH) if roomy else max(min(room, px(48)), 1), px(STEPPER_HEIGHT))

    def _fill_menu(self, menu: QMenu) -> None:
        dispatch, layer = self._controller.dispatch, self.layer
        for title, action in (
            ("Add a neuron", WidenLayer(layer, 1)),
            ("Remove a neuron", WidenLayer(layer, -1)),
            ("Repeat this layer", RepeatLayer(layer)),
            ("Remove this layer", SetWidth(layer, 0)),
        ):
            add_choice(menu, title, partial(dispatch, action))
        menu.addSeparator()
        for kind in Activation.family().values():
            current = self._activation if isinstance(self._activation, kind) else None
            choice = SetActivation(layer, current or kind())
            add_choice(menu, kind.title, partial(dispatch, choice), kind.help(), current is not None)
