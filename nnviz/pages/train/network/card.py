"""The card that holds the diagram."""

from PyQt6.QtGui import QResizeEvent

from nnviz.analysis.frame import Frame
from nnviz.pages.train.network.layer_bar import LayerBar
from nnviz.pages.train.network.live import LiveDiagram
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import explained, label, row
from nnviz.widgets.controls.view_controls import option_segments
from nnviz.widgets.network.drawing import Drawing
from nnviz.widgets.theme import Theme
from nnviz.widgets.view import Caption, Card

QUANTITIES = {
    "weights": ("Weights", "Edges show each weight, and dots each bias."),
    "gradients": (
        "Gradients",
        "Edges show how the next batch's loss changes with each weight.\n\ng = ∂L/∂w, with any penalty",
    ),
    "updates": ("Updates", "Edges show how the next step will change each weight."),
}


class NetworkCard(Card):
    """The card that holds the network's diagram, and the controls for its layers."""

    ID, TITLE = "Network", "Network"

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        sentence = "Each square is a neuron, and shows its value at every place on the map."
        self.title = title = explained(label("Network", "title"), "Network", sentence)
        self.subtitle = Caption(theme)
        switch = option_segments(controller, "edges", QUANTITIES)
        self._needed = theme.px(430)  # for the title beside the switch
        self.bar, self.canvas = LayerBar(theme, controller), LiveDiagram(theme, controller)
        self.canvas.laid_out.connect(self._laid_out)
        controller.configured.connect(self._rearrange)  # a refused width must not stay in its box
        self.fill(row(title, self.subtitle, switch, gap=theme.px(10)), self.bar, self.canvas, main=self.canvas)

    def _laid_out(self, drawing: Drawing) -> None:
        network = drawing.problem.network
        size = f"{network.size:,} parameters"
        self.subtitle.show_text(f"{' → '.join(map(str, network.widths))} · {size}", size, "")
        self.bar.arrange(drawing)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self.title.setVisible(self.width() >= self._needed or self.theme.figure)

    def _rearrange(self) -> None:
        if self.canvas.drawing:
            self.bar.arrange(self.canvas.drawing)

    def display(self, frame: Frame) -> None:
        self.canvas.display(frame)
