"""The card beside the diagram: a picture of the network's answers, chosen among several, and the headline numbers."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtWidgets import QCheckBox, QPushButton, QWidget

from nnviz.analysis.figures import loss_text, percent
from nnviz.analysis.frame import Frame, Requests
from nnviz.analysis.outputs import gives_probabilities
from nnviz.analysis.pictures import shows_mistakes
from nnviz.analysis.plane import plane_of, with_axis
from nnviz.analysis.view_state import MapState
from nnviz.data.dataset import Dataset
from nnviz.pages.train.compute.metrics import MetricsRequest, SilencedMetricsRequest
from nnviz.pages.train.images import GalleryView, PadView
from nnviz.pages.train.pen import DrawableMap, PenBar
from nnviz.pages.train.pictures import SpaceView, SurfaceView
from nnviz.pages.train.state import TrainState
from nnviz.training.problem import Problem
from nnviz.widgets.class_names import ClassKey
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import STRETCH, check_box, column, explained, icon_button, row
from nnviz.widgets.controls.inputs import Picker
from nnviz.widgets.controls.view_controls import option_segments
from nnviz.widgets.theme import SMALL, Theme
from nnviz.widgets.view import Caption, Card, Readout, View

HIDDEN = ("Hidden space", "The points as a hidden layer sees them.")
PICTURES = {
    "map": ("Map", "What the network answers at every place. Point at one to push it through the network."),
    "surface": ("3D", "The same answers as a landscape."),
    "hidden": HIDDEN,
}
IMAGES = {
    "predictions": ("Gallery", "Some images, each with the network's answer and how sure it is."),
    "mistakes": ("Mistakes", "The images whose true class the network finds least likely."),
    "pad": ("Pad", "Write a digit, and watch the network read it."),
    "hidden": HIDDEN,
}
OTHERS: dict[str, Callable[[Theme, Controller], View]] = {
    "surface": SurfaceView,
    "hidden": SpaceView,
    "gallery": GalleryView,
    "pad": PadView,
}
SWITCHES = {
    "test_points": ("Test points", "Also shows the points that are kept from training."),
    "mistakes": ("Mistakes", "Rings each point on show that the network gets wrong, whatever the colour behind it."),
    "hard": ("Hard colours", "Each place takes its winning class's full colour, however narrow the win."),
}


def _picture(data: Dataset, state: TrainState) -> str:
    if not data.samples.picture:
        return state.picture
    return state.images if state.images in OTHERS else "gallery"


class AxesBar(QWidget):
    """The pickers that choose which two of many columns the pictures show."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        sentence = "A feature for each axis, or the plane along which the points spread most."
        self.pickers = [
            Picker(name, sentence, partial(self._choose, axis)) for axis, name in enumerate(("Map across", "Map up"))
        ]
        self.held = Caption(theme, size=SMALL)
        self.setLayout(column(row(*self.pickers, gap=theme.px(6)), self.held))
        self._state: object = None

    def _axes(self, data: Dataset) -> tuple[int, int] | None:
        lens = plane_of(data, self._controller.views[MapState].axes).lens
        return lens.columns if lens else None

    def _choose(self, axis: int, index: int | None) -> None:
        pair = self._axes(self._controller.run.problem.data) or (0, 0 if index else 1)
        self._controller.set_view(axes=None if index is None else with_axis(pair, axis, index))

    def display(self, frame: Frame) -> None:
        data = frame.run.problem.data
        if self._state == (state := (data, frame.views[MapState].axes)):
            return
        self._state, axes = state, self._axes(data)
        features: list[tuple[str, int | None]] = [(name, index) for index, name in enumerate(data.samples.columns)]
        self.pickers[0].offer([("Projection of all the features", None), *features], axes[0] if axes else None)
        self.pickers[1].offer(features, axes[1] if axes else None)
        self.pickers[1].setVisible(bool(axes))
        if lens := plane_of(data, axes).lens:
            held = lens.held[:1].upper() + lens.held[1:]
            self.held.show_text(held, held.replace(" held", ""), held.replace("the ", "").replace(" held", ""))


class RegionsCard(Card):
    """The card that shows a picture of the network's predictions, with its accuracy and loss below."""

    ID, TITLE = "Regions", "Regions"

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.title, self.canvas = Caption(theme, heading=True), DrawableMap(theme, controller)
        self.canvas.setAccessibleName("Decision regions")
        self.others: dict[str, View] = {}  # made when first asked for
        self._pickers = [
            option_segments(controller, name, choices, partial(self._choose, name))
            for name, choices in (("picture", PICTURES), ("images", IMAGES))
        ]
        sentence = "Draws, moves and erases training points, also while the network learns. (P)"
        self.draw: QPushButton = icon_button("point", theme.ink, theme.px(30), "Draw", sentence, self.toggle_pen)
        self.draw.setCheckable(True)
        self.pen_bar: PenBar | None = None
        self.axes = AxesBar(theme, controller)
        sentence = "The share of points that the network gets right; for a regression, the training loss."
        self.first = explained(Readout(theme, "100.0%"), "", sentence)
        sentence = "The mean loss over these points, without any penalty. A regression's is of the standardized label."
        self.second = explained(Readout(theme, "100.0%"), "", sentence)
        self.switches = {name: self._switch(name) for name in SWITCHES}
        switches = column(STRETCH, *self.switches.values(), STRETCH, gap=2)
        footer = row(self.first, self.second, switches, gap=theme.px(10))
        footer.addStrut(3 * self.switches["hard"].sizeHint().height() + 4)
        self._stage = column(self.axes, self.canvas, gap=theme.px(5))
        self.key = ClassKey(theme)
        header = row(self.title, self.draw, *self._pickers, gap=theme.px(4))
        self.fill(header, self._stage, self.key, footer, main=self._stage)
        self._arranged: object = None
        self._arrange(controller.run.problem)

    def _switch(self, name: str) -> QCheckBox:
        return check_box(*SWITCHES[name], False, lambda on: self.controller.set_view(**{name: on}), "option")

    def toggle_pen(self) -> None:
        if self.draw.isVisible():
            pen = "" if self.controller.views[MapState].pen else "point"
            self.controller.set_view(pen=pen, probe=None, lit_class=None)

    def _choose(self, option: str, picture: str) -> None:
        self.controller.set_view(**{option: picture}, image=None)
        self._arrange(self.controller.run.problem)
        if isinstance(view := self.others.get(picture), SpaceView):
            view.animation.start()

    def _arrange(self, problem: Problem) -> None:
        data, chosen, hidden = problem.data, self.controller.views[MapState], self.controller.document.cursor.hidden
        picture, images = _picture(data, self.controller.views[TrainState]), bool(data.samples.picture)
        values = (chosen.test_points, shows_mistakes(data, chosen.mistakes), chosen.hard)
        if self._arranged == (state := (problem.origin, picture, chosen.pen, hidden, values)):
            return
        self._arranged = state
        if picture in OTHERS and picture not in self.others:
            self.others[picture] = OTHERS[picture](self.theme, self.controller)
            self._stage.addWidget(self.others[picture])
        drawable = data.drawable and picture == "map"
        if drawable and chosen.pen and not self.pen_bar:
            self.pen_bar = PenBar(self.theme, self.controller)
            self._stage.insertWidget(0, self.pen_bar)
        if self.pen_bar:
            self.pen_bar.setVisible(drawable and bool(chosen.pen))
        self.key.show_names(data.classes if picture in PICTURES else ())
        self.draw.setVisible(drawable)
        self.draw.setChecked(bool(chosen.pen))
        self.axes.setVisible(len(data.samples.columns) > 2 and not images)
        self.canvas.setVisible(picture == "map")
        for name, view in self.others.items():
            view.setVisible(name == picture)
        for for_images, picker in enumerate(self._pickers):
            picker.setVisible(for_images == images)
        applies = (len(data.test) > 0 and picture in ("map", "surface"), *[bool(data.classes) and picture == "map"] * 2)
        for (name, switch), on, shown in zip(self.switches.items(), values, applies, strict=True):
            switch.setChecked(on)
            switch.setVisible(shown and name not in hidden)
        fit = "Decision regions" if data.classes else "Fitted curve" if data.is_line else "Fitted surface"
        heights = "Probabilities" if gives_probabilities(problem) else "Outputs"
        surface = heights if data.classes else fit
        titles = {"surface": surface, "hidden": "A layer's view", "gallery": "Answers", "pad": "Your digit"}
        self.title.show_text(titles.get(picture, fit), "Regions" * (picture == "map" and bool(data.classes)), "")

    def requests(self) -> Requests:
        return [MetricsRequest(), SilencedMetricsRequest(self.controller.views[TrainState].selected)]

    def display(self, frame: Frame) -> None:
        self._arrange(frame.run.problem)
        self._show_numbers(frame)
        for bar in (self.axes, self.pen_bar):
            if bar and bar.isVisible():
                bar.display(frame)
        self.canvas.display(frame)

    def _show_numbers(self, frame: Frame) -> None:
        data = frame.run.problem.data
        silenced = frame[SilencedMetricsRequest] if frame.views[TrainState].silenced else None
        metrics = silenced or frame[MetricsRequest]
        when = ", neuron off" if silenced else "" if metrics else f", epoch {frame.run.epoch:,}"
        metrics = metrics or frame.run.recorded_metrics
        split = data.judged_on
        when = when or ", scaled" * bool(data.encoding.target and data.samples.names)
        loss = (loss_text(metrics[f"{split}_loss"]), f"{split} loss{when}")
        if "accuracy" in frame.run.problem.task.metrics:
            self.first.show_number(percent(metrics[f"{split}_accuracy"]), f"{split} accuracy{when}")
        else:
            self.first.show_number(loss_text(metrics.train_loss), f"train loss{when}")
        self.second.show_number(*(loss if data.classes or len(data.test) else ("", "")))
