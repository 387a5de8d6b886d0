"""The card beside the diagram: the map, the 3D surface or the hidden space, and the headline numbers."""

from collections.abc import Callable

from PyQt6.QtWidgets import QCheckBox

from nnviz.analysis.figures import loss_text, percent
from nnviz.analysis.plane import is_line
from nnviz.analysis.snapshot import Snapshot
from nnviz.gui.controller import Controller
from nnviz.gui.controls.basics import STRETCH, check_box, column, explained, label, row, segments
from nnviz.gui.theme import Theme
from nnviz.gui.views.base import Card, Readout, View
from nnviz.gui.views.map import MapCanvas
from nnviz.gui.views.pictures import SpaceView, SurfaceView

PICTURES = {
    "map": ("Map", "What the network answers at every place. Point at one to push it through the network."),
    "surface": ("3D", "The same answers as a landscape."),
    "hidden": ("Hidden space", "The points as a hidden layer sees them."),
}
OTHERS: dict[str, Callable[[Theme, Controller], View]] = {"surface": SurfaceView, "hidden": SpaceView}
SWITCHES = {
    "test_points": ("Test points", "Also shows the points that are kept from training."),
    "mistakes": ("Mistakes", "Rings each point that the network gets wrong."),
    "hard": ("Hard colours", "Each place takes its winning class's full colour, however narrow the win."),
}


class RegionsCard(Card):
    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.title, self.canvas = label("Decision regions", "title"), MapCanvas(theme, controller)
        self.canvas.setAccessibleName("Decision regions")
        self.others: dict[str, View] = {}  # made when first asked for
        picker = segments(PICTURES, controller.options.picture, self._choose)
        self.first = explained(
            Readout(theme, "100.0%"),
            "",
            "The share of points that the network gets right; for a regression, the training loss.",
        )
        self.second = explained(Readout(theme, "100.0%"), "", "The mean loss over these points, without any penalty.")
        self.switches = {name: self._switch(name) for name in SWITCHES}
        footer = row(
            self.first, self.second, column(STRETCH, *self.switches.values(), STRETCH, gap=2), gap=theme.px(10)
        )
        footer.addStrut(3 * self.switches["hard"].sizeHint().height() + 4)
        self._stage = column(self.canvas)
        self.fill(row(self.title, STRETCH, picker), self._stage, footer, main=self._stage)
        self._show(controller.options.picture)

    def _switch(self, name: str) -> QCheckBox:
        controller = self.controller
        return check_box(
            *SWITCHES[name], getattr(controller.options, name), lambda on: controller.look(**{name: on}), "option"
        )

    def _choose(self, picture: str) -> None:
        self.controller.look(picture=picture)
        self._show(picture)
        if isinstance(view := self.others.get(picture), SpaceView):
            view.animation.start()

    def _show(self, picture: str) -> None:
        if picture in OTHERS and picture not in self.others:
            self.others[picture] = OTHERS[picture](self.theme, self.controller)
            self._stage.addWidget(self.others[picture])
        self.canvas.setVisible(picture == "map")
        for name, view in self.others.items():
            view.setVisible(name == picture)

    def display(self, snapshot: Snapshot) -> None:
        data, picture = snapshot.run.problem.data, snapshot.options.picture
        fit = "Decision regions" if data.classes else "Fitted curve" if is_line(data) else "Fitted surface"
        self.title.setText(
            {"map": fit, "surface": "Probabilities" if data.classes else fit, "hidden": "A layer's view"}[picture]
        )
        for name, switch in self.switches.items():
            switch.setVisible(
                (len(data.test) > 0 and picture != "hidden")
                if name == "test_points"
                else (bool(data.classes) and picture == "map")
            )
        self._show_numbers(snapshot)
        self.canvas.display(snapshot)

    def _show_numbers(self, snapshot: Snapshot) -> None:
        data, silenced = snapshot.run.problem.data, snapshot.options.silenced and snapshot.metrics_without
        metrics = silenced or snapshot.metrics
        when = ", neuron off" if silenced else "" if metrics else f", epoch {snapshot.run.epoch:,}"
        metrics = metrics or snapshot.run.recorded_metrics
        split = data.judged_on
        loss = (loss_text(getattr(metrics, f"{split}_loss")), f"{split} loss{when}")
        if data.classes:
            self.first.show_number(percent(getattr(metrics, f"{split}_accuracy")), f"{split} accuracy{when}")
        else:
            self.first.show_number(loss_text(metrics.train_loss), f"train loss{when}")
        self.second.show_number(*(loss if data.classes or len(data.test) else ("", "")))
