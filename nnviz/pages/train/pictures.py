"""The 3D surface and the hidden space, each under a row of its own controls."""

from PyQt6.QtGui import QHideEvent

from nnviz.analysis.edges import layer_name
from nnviz.analysis.frame import Frame
from nnviz.data.source import FEW_CLASSES
from nnviz.pages.train.compute.hidden_space import SpaceRequest
from nnviz.pages.train.hidden_space import SpaceCanvas
from nnviz.pages.train.state import TrainState
from nnviz.pages.train.surface import SurfaceCanvas
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import column, explained, icon_button, row
from nnviz.widgets.controls.inputs import Picker, Slider
from nnviz.widgets.theme import Theme
from nnviz.widgets.view import Caption, View, tween

MORPH_STEPS = 200


class SurfaceView(View):
    """The 3D surface, under the picker that chooses its class."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.canvas, self.hint = SurfaceCanvas(theme, controller), Caption(theme)
        self.which = Picker("Class", "Whose output is the height.", lambda k: controller.set_view(relief_class=k))
        self.hint.show_text("Drag to turn, and scroll to zoom.", "Drag to turn.")
        self.setLayout(column(row(self.which, self.hint, gap=theme.px(12)), self.canvas, gap=theme.px(4)))

    def display(self, frame: Frame) -> None:
        data = frame.run.problem.data
        self.which.setVisible(bool(data.classes))
        self.which.setFixedWidth(self.theme.px(250 if len(data.classes) > FEW_CLASSES else 150))
        classes = [(f"Class {name}", number) for number, name in enumerate(data.classes)]
        self.which.offer([("All classes", None), *classes], frame.views[TrainState].relief_class)
        self.canvas.display(frame)


class SpaceView(View):
    """The picture of a hidden layer's space, with the controls that choose the layer and play the morph."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.canvas = SpaceCanvas(theme, controller)
        self.layer = Picker("Layer", "Whose values place the points.", lambda n: controller.set_view(space_layer=n))
        sentence = "A neuron for each axis, or the plane in which the points spread most."
        self.across = Picker("Across", sentence, lambda index: self._choose(0, index))
        self.up = Picker("Up", sentence, lambda index: self._choose(1, index))
        sentence = "From the input plane on the left to this layer's view on the right."
        self.slider = explained(Slider(MORPH_STEPS + 1), "Morph", sentence)
        self.slider.setValue(MORPH_STEPS)
        self.slider.valueChanged.connect(self._dragged)
        self.animation = tween(self, 1800, self._animated)
        sentence = "Morphs the input plane into this layer's view."
        play = icon_button("play", theme.accent, theme.px(28), "Play the morph", sentence, self.animation.start)
        gap = theme.px(6)
        pickers = row(self.layer, self.across, self.up, gap=gap)
        self.setLayout(column(pickers, self.canvas, row(play, self.slider, gap=gap), gap=theme.px(4)))

    def _choose(self, axis: int, index: int | None) -> None:
        space = self.canvas.space
        pair = list(space.neurons if space and space.neurons else (0, 0 if index else 1))
        pair[axis] = index or 0
        self.controller.set_view(space_neurons=None if index is None else tuple(pair))

    def _dragged(self, stop: int) -> None:
        self.animation.stop()
        self.canvas.set_morph(stop / MORPH_STEPS)

    def _animated(self, share: float) -> None:
        self.slider.show_stop(round(share * MORPH_STEPS))
        self.canvas.set_morph(share)

    def hideEvent(self, event: QHideEvent | None) -> None:
        self.animation.stop()
        self._animated(1.0)

    def display(self, frame: Frame) -> None:
        if not (space := frame[SpaceRequest]):
            return
        network = space.problem.network
        width, layers = network.widths[space.layer], range(1, len(network.widths))
        names = [(layer_name(network, layer).capitalize().replace("Output", "Output sums"), layer) for layer in layers]
        self.layer.offer(names, space.layer)
        neurons: list[tuple[str, int | None]] = [(f"Neuron {index + 1}", index) for index in range(width)]
        self.across.offer([("Projection", None)] * (width > 2) + neurons, space.neurons[0] if space.neurons else None)
        self.up.setVisible(bool(space.neurons) and width > 1)
        self.up.offer(neurons, space.neurons[1] if space.neurons else None)
        self.canvas.display(frame)
