"""The Landscape page: the landscape, and beside it the racers or the network at the pointer, and the losses."""

import math
from functools import partial

from PyQt6.QtCore import QRectF
from PyQt6.QtGui import QPainter
from PyQt6.QtWidgets import QSizePolicy

from nnviz.analysis import curves
from nnviz.analysis.figures import figure, loss_text, percent
from nnviz.analysis.frame import Frame, Requests
from nnviz.analysis.plane import with_axis
from nnviz.nn.surfaces import SURFACES
from nnviz.pages.landscape.actions import ChooseSurface
from nnviz.pages.landscape.canvas import LandscapeCanvas, height_table
from nnviz.pages.landscape.compute.loss_landscape import LossLandscape, Viewpoint
from nnviz.pages.landscape.compute.network import chosen_weights, weight_choices
from nnviz.pages.landscape.compute.requests import LandscapeRequest, Spot, SpotRequest
from nnviz.pages.landscape.state import LandscapeState
from nnviz.widgets import colours
from nnviz.widgets.class_names import ClassKey, RegionNames
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import STRETCH, check_box, column, explained, frame, label, row
from nnviz.widgets.controls.inputs import Picker
from nnviz.widgets.controls.notice import NoticeBar
from nnviz.widgets.controls.view_controls import following, option_segments
from nnviz.widgets.plots.card import Legend, Series
from nnviz.widgets.plots.plot import Plot, Scale, Stroke
from nnviz.widgets.table import LiveTable
from nnviz.widgets.theme import Theme
from nnviz.widgets.thumbnail import draw_over_thumbnail, name_regions, thumbnail_pixmap
from nnviz.widgets.view import Canvas, Caption, Card, OpaqueWidget, Readout, View

SOURCES = {
    "surface": ("Test surface", "Optimizers race down a loss of just two weights. Click to move the start."),
    "weights": ("Two weights", "The open network's loss as two of its parameters vary."),
    "paths": ("Paths", "The loss around the compared runs' paths, or the open run's, on the plane closest to them."),
}
FORMS = {False: ("Contours", "Seen from above."), True: ("3D", "Drag to turn it, and scroll to zoom.")}


class HeightScale(OpaqueWidget):
    """The colour scale under the landscape."""

    ends: tuple[float, float] | None = None

    def paint(self, painter: QPainter) -> None:
        if self.ends:
            theme = self.theme
            table, y = height_table(theme), self.height() / 2
            colours.draw_scale(painter, theme, self.width(), y, "loss", table, self.ends, theme.px(70))


class LandscapeCard(Card):
    """The card that holds the landscape, and the controls that choose it."""

    ID, TITLE = "Landscape", "Landscape"

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        set_view, px = controller.set_view, theme.px
        self.canvas, self.note = LandscapeCanvas(theme, controller), Caption(theme)
        self.scale = explained(HeightScale(theme), "Scale", "The colours and the heights are logarithmic in the loss.")
        self.scale.setFixedSize(px(250), px(26))
        sentence = "Solid: straight downhill, against the gradient. Dotted: where the momentum carries it."
        self.arrows = check_box("Gradient and momentum", sentence, False, lambda on: set_view(arrows=on), "option")
        following(self.arrows, controller, "arrows")
        self.weights = [
            Picker(name, "The parameter along this axis.", partial(self._choose, axis))
            for axis, name in enumerate(("Parameter across", "Parameter up"))
        ]
        across, up = self.weights
        self.pickers = frame("", row(label("u", "label"), across, px(8), label("v", "label"), up, gap=px(6)))
        for picker in self.weights:
            picker.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        sources = option_segments(controller, "landscape", SOURCES, lambda name: set_view(landscape=name, spot=None))
        forms = option_segments(controller, "land_in_3d", FORMS)
        self.surface = Picker("Surface", "The loss to descend.", lambda name: controller.dispatch(ChooseSurface(name)))
        self.surface.setFixedWidth(px(164))
        self.progress = Caption(theme)
        footer = row(self.arrows, self.progress, self.scale)
        header, caption = row(sources, STRETCH, forms), row(self.surface, self.note, gap=px(12))
        self.fill(header, self.pickers, caption, self.canvas, footer, main=self.canvas)

    def _choose(self, axis: int, index: int) -> None:
        pair = chosen_weights(self.controller.run, self.controller.views[LandscapeState])
        self.controller.set_view(land_weights=with_axis(pair, axis, index))

    def display(self, frame: Frame) -> None:
        state = frame.views[LandscapeState]
        self.pickers.setVisible(state.landscape == "weights")
        for widget in (self.surface, self.arrows):
            widget.setVisible(state.landscape == "surface")
        self.surface.offer([(surface.title, name) for name, surface in SURFACES.items()], frame.document.race.name)
        if state.landscape == "weights":
            for picker, index in zip(self.weights, chosen_weights(frame.run, state), strict=True):
                picker.offer(weight_choices(frame.run.problem), index)
        if not (landscape := frame[LandscapeRequest]):
            return
        self.note.show_text(*landscape.notes)
        filling = landscape.study.survey if landscape.study and frame.fine and frame.unfinished else None
        self.progress.show_text(f"Filling in… {filling.progress:.0%}" if filling else "")
        if landscape.ground and self.scale.ends != (
            ends := (landscape.ground.levels.low, landscape.ground.levels.high)
        ):
            self.scale.ends = ends
            self.scale.update()
        self.canvas.display(landscape)


class _PathsCard(Card):
    """A card that shows the paths, and so needs the landscape even when it fills the window alone."""

    def requests(self) -> Requests:
        return [LandscapeRequest(self.controller.views[LandscapeState], Viewpoint((64, 64), None))]


class RacersCard(_PathsCard):
    """The card that lists each optimizer's place on the test surface, and the loss there."""

    ID, TITLE = "Racers", "Racers"

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        table = LiveTable(theme, ["−0.000000"] * 2 + ["0.000000"], [(1, 2)])
        self.table = explained(table, "Racers", "Where each optimizer is.")
        self.table.show_header(["", "x", "y", "loss"], ["Where each optimizer is, and the loss there."] * 4)
        self.fill(label("Where they are", "title"), self.table, main=self.table)

    def display(self, frame: Frame) -> None:
        if not (landscape := frame[LandscapeRequest]) or landscape.study:
            return
        surface, rows = frame.document.race.surface, []
        for path in landscape.paths:
            x, y = path.places[-1].tolist()
            numbers = [figure(v, 3) if abs(v) >= 10 else f"{round(v, 6) + 0.0:.6f}".replace("-", "−") for v in (x, y)]
            numbers.append(figure(float(surface.height(x, y)), 3, zeros=True))
            rows.append([path.name, *(["", "", "diverged"] if path.diverged else numbers)])
        self.table.show_rows(rows, [self.theme.run_colour(path.colour) for path in landscape.paths])


class SpotCanvas(Canvas):
    """A picture of the predictions of the network at one place of the landscape."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.spot: Spot | None = None
        self._names = RegionNames(theme, controller)

    def requests(self) -> Requests:
        return [SpotRequest(self.controller.views[LandscapeState].spot, min(self.pixels))]

    def paint(self, painter: QPainter) -> None:
        if self.spot:
            side, picture = min(self.width(), self.height()), thumbnail_pixmap(self.theme, self.spot.picture)
            box = QRectF((self.width() - side) // 2, (self.height() - side) // 2, side, side)
            painter.drawPixmap(box, picture, QRectF(picture.rect()))
            draw_over_thumbnail(painter, self, box, self.spot.picture)
            name_regions(painter, self, box, self.spot.picture, self._names)


class SpotCard(Card):
    """The card that shows the network at the pointer, or else at the end of the best path."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.title, self.canvas = Caption(theme, heading=True), SpotCanvas(theme, controller)
        sentence = "Point at the landscape to see what the network there answers."
        explained(self.canvas, "Network at the pointer", sentence)
        sentence = "The training loss of the network at this place on the plane."
        self.loss = explained(Readout(theme, "0.0000"), "", sentence)
        sentence = "The share of the paths' movement that lies along the plane. The rest leaves it, unseen."
        self.captured = explained(Readout(theme, "100.0%"), "", sentence)
        self.key = ClassKey(theme)
        self.fill(self.title, self.canvas, self.key, row(self.loss, self.captured), main=self.canvas)

    def display(self, frame: Frame) -> None:
        if (landscape := frame[LandscapeRequest]) and (spot := frame[SpotRequest]):
            end = f"Where the path of {landscape.best.name} ends"
            is_pointing = frame.views[LandscapeState].spot is not None
            self.title.show_text(*(["The network at the pointer"] if is_pointing else [end, "At the path's end"]))
            self.loss.show_number(loss_text(spot.loss), "train loss there")
            self.captured.show_number(percent(landscape.captured), "plane captures")
            if spot is not self.canvas.spot:
                self.canvas.spot = spot
                self.key.show_names(spot.picture.problem.data.classes)
                self.canvas.update()


class DescentCard(_PathsCard):
    """The card that plots the loss along each path."""

    ID, TITLE = "Loss", "Loss"

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.landscape: LossLandscape | None = None
        self.title, self.legend, self.plot = label("", "title"), Legend(theme), Plot(theme, self.describe)
        self.plot.setAccessibleName("Plot of the descent")
        self._scale = Scale()
        self.fill(self.title, self.legend, self.plot, main=self.plot)

    def display(self, frame: Frame) -> None:
        if not (landscape := frame[LandscapeRequest]):
            return
        self.landscape, toy = landscape, not landscape.study
        of_surface = "Loss above the lowest" if frame.document.race.surface.lowest else "Loss"
        self.title.setText(of_surface if toy else "Train loss")
        strokes = [Stroke(path.losses, self.theme.run_colour(path.colour, path.shade)) for path in landscape.paths]
        series = [Series(path.name, stroke.colour) for path, stroke in zip(landscape.paths, strokes, strict=True)]
        self.legend.setVisible(not toy and len(series) > 1)
        if series != self.legend.series:
            self.legend.series = series
            self.legend.update()
        self._scale = self._scale.covering(curves.tamed([stroke.line for stroke in strokes], 300), log=True)
        self.plot.draw(strokes, (0.0, landscape.limit), self._scale, unit="step" if toy else "epoch")

    def describe(self, position: float) -> tuple[float, list[str]] | None:
        if not self.landscape or not self.landscape.paths:
            return None
        longest = max((path.losses[0] for path in self.landscape.paths), key=len)
        position = float(longest[curves.nearest(longest, position)])
        values = [
            (path.name, y[curves.nearest(x, position)] if position <= x[-1] else math.nan)
            for path in self.landscape.paths[:9]
            for x, y in [path.losses]
        ]
        heading = f"{'Epoch' if self.landscape.study else 'Step'} {position:,.0f}"
        return position, [heading, *(f"{name}  {figure(value, 5)}" for name, value in values)]


class LandscapePage(View):
    """The page on which optimizers descend a loss landscape."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.setObjectName("page")
        gap = theme.px(14)
        self.notice, self.landscape = NoticeBar(theme, controller, diagnosing=False), LandscapeCard(theme, controller)
        self.racers, self.spot = RacersCard(theme, controller), SpotCard(theme, controller)
        self.descent = DescentCard(theme, controller)
        beside = column(self.racers, self.spot, self.descent, gap=gap, stretch=(45, 75, 55))
        self.landscape.setMinimumWidth(theme.px(530))
        cards = row(self.landscape, beside, gap=gap, stretch=(60, 40))
        self.setLayout(column(cards, self.notice, gap=theme.px(8), margins=(gap,), stretch=(1, 0)))
        self._arrange(controller.views[LandscapeState].landscape)

    def _arrange(self, source: str) -> None:
        self.racers.setVisible(source == "surface")
        self.spot.setVisible(source != "surface")

    def display(self, frame: Frame) -> None:
        self._arrange(frame.views[LandscapeState].landscape)
