"""Drawing points on the map: the tools, and the map that takes the pen."""

from functools import partial
from itertools import count

import numpy as np
from PyQt6.QtCore import QEvent, QPointF, QSize, Qt, QTimer
from PyQt6.QtGui import QHideEvent, QIcon, QMouseEvent, QPainter
from PyQt6.QtWidgets import QPushButton, QWidget

from nnviz.analysis.frame import Frame, Requests
from nnviz.analysis.pictures import ProbeRequest
from nnviz.analysis.plane import Plane
from nnviz.analysis.view_state import MapState
from nnviz.app.playback import EndGesture
from nnviz.arrays import Floats
from nnviz.data.source import FEW_CLASSES
from nnviz.pages.train.drawing import AddPoints, ClearDrawing, ErasePoints, MovePoint, PenTip
from nnviz.pages.train.state import TrainState
from nnviz.widgets import markers
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import STRETCH, button, icon_button, row
from nnviz.widgets.controls.inputs import Picker
from nnviz.widgets.map import MapCanvas
from nnviz.widgets.painting import CENTRE, blank, draw_text, pen, text_style
from nnviz.widgets.theme import Theme

TOOLS = {
    "point": ("Draw points", "Click for one point, or drag for a line of them."),
    "spray": ("Spray points", "Hold the button down to scatter points."),
    "move": ("Move a point", "Drag a training point to another place."),
    "erase": ("Erase points", "Rubs out training points."),
}
CLASS_HELP = "The class of the points that you draw."
RADII = {"point": 0, "spray": 34, "move": 14, "erase": 22}
SPACING, SPRAY_MS = 18, 45
_strokes = count()


class PenBar(QWidget):
    """The row of buttons that choose a drawing tool, and the class to draw."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__()
        self._controller, size = controller, theme.px(28)
        self.tools = {
            tool: icon_button(tool, theme.ink, size, *words, partial(self._choose, pen=tool))
            for tool, words in TOOLS.items()
        }
        self.classes = [self._class_button(theme, number) for number in range(FEW_CLASSES)]
        self.named = Picker("Class to draw", CLASS_HELP, lambda number: self._choose(pen_class=number))
        self.named.setFixedWidth(theme.px(200))
        for each in (*self.tools.values(), *self.classes):
            each.setCheckable(True)
        sentence = "Takes away all that was drawn, and brings back what was erased."
        self.clear = icon_button("reset", theme.ink, size, "Clear the drawing", sentence, self._clear)
        self.setLayout(row(*self.tools.values(), theme.px(6), *self.classes, self.named, STRETCH, self.clear))

    def _class_button(self, theme: Theme, number: int) -> QPushButton:
        each = button("", CLASS_HELP, partial(self._choose, pen_class=number), "icon")
        each.setAccessibleName(f"Draw class {number + 1}")
        each.setFixedSize(theme.px(26), theme.px(28))
        each.setIconSize(QSize(theme.px(22), theme.px(22)))
        pixmap = blank(each.iconSize(), 2.0)
        with QPainter(pixmap) as painter:
            centre = np.full((1, 2), theme.px(22) / 2)
            markers.class_stamps(theme, 6 * theme.scale, 2.0, rim=False).stamp(painter, centre, np.array([number]))
        each.setIcon(QIcon(pixmap))
        return each

    def _choose(self, pen: str = "", pen_class: int | None = None) -> None:
        views = self._controller.views
        if pen_class is None:
            self._controller.set_view(pen=pen)
        else:
            self._controller.set_view(pen_class=pen_class, pen="spray" if views[MapState].pen == "spray" else "point")
        if self._controller.frame:
            self.display(self._controller.frame)

    def _clear(self) -> None:
        self._controller.dispatch(ClearDrawing(next(_strokes)))

    def display(self, frame: Frame) -> None:
        views, names = self._controller.views, frame.run.problem.data.classes
        chosen, many = min(views[TrainState].pen_class, len(names) - 1), len(names) > FEW_CLASSES
        for tool, each in self.tools.items():
            each.setChecked(tool == views[MapState].pen)
        for number, each in enumerate(self.classes):
            each.setVisible(number < len(names) and not many)
            each.setChecked(number == chosen)
        self.named.setVisible(many)
        if many:
            self.named.offer([(f"Class {name}", number) for number, name in enumerate(names)], chosen)
        self.clear.setEnabled(bool(frame.run.problem.config.data.sketch))


class DrawableMap(MapCanvas):
    """The map of the Train page, on which points can be drawn, moved and erased."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self._pointer: QPointF | None = None
        self._last: QPointF | None = None  # where the stroke last did something
        self._stroke, self._random = 0, np.random.default_rng()
        self._sprayer = QTimer(self)
        self._sprayer.timeout.connect(self._spray)

    def requests(self) -> Requests:
        state, without = self.controller.views[MapState], self.controller.views[TrainState].switched_off
        return [self.map_request(without, of_images=False), ProbeRequest(state.probe, state.axes, without)]

    @property
    def _tool(self) -> str:
        drawable = self.frame and self.frame.run.problem.data.drawable
        return self.controller.views[MapState].pen if drawable else ""

    @property
    def _plane(self) -> Plane:
        assert self.map
        return self.map.plane

    def _place(self, at: QPointF) -> tuple[float, float]:
        x, y = min(max(at.x(), 0), self.width()), min(max(at.y(), 0), self.height())
        return self._plane.at_pixel(x, y, self.width(), self.height())

    def _tip(self, at: QPointF, radius: float) -> PenTip:
        across, up = self._plane.reach
        return PenTip(self._place(at), (2 * radius * across / self.width(), 2 * radius * up / self.height()))

    def _add(self, pixels: Floats) -> None:
        places = [self._place(at) for x, y in pixels.tolist() if self.area.contains(at := QPointF(x, y))]
        classes = len(self.controller.run.problem.data.classes)
        if places:
            of_class = min(self.controller.views[TrainState].pen_class, max(classes - 1, 0))
            self.controller.dispatch(AddPoints(self._stroke, np.array(places), of_class))

    def _spray(self) -> None:
        if self._pointer and self._tool:
            scatter = self._random.normal(0, self.theme.px(RADII["spray"]) / 2, (2, 2))
            self._add(scatter + np.array([self._pointer.x(), self._pointer.y()]))

    def _use(self, at: QPointF) -> None:
        tool, last, px, dispatch = self._tool, self._last, self.theme.px, self.controller.dispatch
        way = np.array([at.x() - last.x(), at.y() - last.y()]) if last else np.zeros(2)
        steps = int(np.hypot(*way) // px(SPACING))
        if tool == "point" and last and steps:
            start = np.array([last.x(), last.y()])
            pixels = start + way * (px(SPACING) / np.hypot(*way)) * np.arange(1, steps + 1)[:, None]
            self._add(pixels)
            self._last = QPointF(*pixels[-1].tolist())
        elif tool == "point" and not last:
            self._add(np.array([[at.x(), at.y()]]))
            self._last = at
        elif tool == "erase":
            for step in range(steps + 1):  # a quick hand skips many pixels between two events
                place = at - QPointF(*(way * step / (steps + 1)).tolist())
                dispatch(ErasePoints(self._stroke, self._tip(place, px(RADII[tool]))))
            self._last = at
        elif tool == "move":
            tip = self._tip(last, 1e-3) if last else self._tip(at, px(RADII[tool]))
            dispatch(MovePoint(self._stroke, tip, self._place(at)))
            self._last = at

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        assert event
        if not self._tool or event.button() != Qt.MouseButton.LeftButton:
            event.ignore()
            return
        self._stroke, self._last, self._pointer = next(_strokes), None, event.position()
        self._use(event.position())
        if self._tool == "spray":
            self._spray()
            self._sprayer.start(SPRAY_MS)

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        assert event
        if not self._tool:
            super().mouseMoveEvent(event)
            return
        self._pointer = event.position()
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._use(event.position())
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        self._sprayer.stop()
        if self._tool:
            self.controller.dispatch(EndGesture())

    def hideEvent(self, event: QHideEvent | None) -> None:
        self._sprayer.stop()

    def leaveEvent(self, event: QEvent | None) -> None:
        self._pointer = None
        self.update()
        super().leaveEvent(event)

    def paint(self, painter: QPainter) -> None:
        super().paint(painter)
        theme = self.theme
        if self.frame and self.frame.run.problem.empty:
            text_style(painter, theme.font(), theme.ink)
            draw_text(painter, self.width() / 2, self.height() / 2, "Draw points of two or more classes here.", CENTRE)
        if self._pointer and (radius := theme.px(RADII.get(self._tool, 0))):
            painter.setPen(pen(theme.ink, 1.5 * theme.scale, Qt.PenStyle.DashLine))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(self._pointer, radius, radius)
