"""What Newton's method goes by: its damping, and the Hessian's eigenvalues."""

import numpy as np
from PyQt6.QtCore import QLineF
from PyQt6.QtGui import QColor, QPainter
from PyQt6.QtWidgets import QWidget

from nnviz.analysis import curves
from nnviz.analysis.figures import figure
from nnviz.analysis.frame import Frame, Requests
from nnviz.nn.newton import Newton
from nnviz.pages.train.compute.spectrum import Spectrum, SpectrumRequest
from nnviz.pages.train.plots.lines import LineCard
from nnviz.training.run import Run
from nnviz.widgets.painting import RIGHT, draw_callout, draw_lines, draw_text, pen, text_style
from nnviz.widgets.plots.card import PlotCard, Series
from nnviz.widgets.plots.plot import Scale, short_number
from nnviz.widgets.theme import SMALL
from nnviz.widgets.view import PointedCanvas, fitting

DECADES = 6  # on each side of zero


class DampingCard(LineCard):
    """The plot of the damping λ of Newton's method."""

    ID, TITLE = "Damping", "Damping"
    HELP = "The λ that each step needed. Large, the step is a short one downhill; small, it is Newton's own."

    @classmethod
    def applies(cls, run: Run) -> bool:
        return isinstance(optimizer := run.latest.training.optimizer, Newton) and optimizer.damped

    def series(self, frame: Frame) -> list[Series]:
        now = frame.run.latest
        optimizer, state = now.training.optimizer, now.optimizer_state
        value = "stalled" if optimizer.stalled(state) else figure(optimizer.damping(state), 2)
        return [Series(f"λ {value}", self.theme.ink, "damping")]

    def scaled(self, frame: Frame, lines: list[curves.Line]) -> Scale:
        return self.scale.covering(lines, log=True)


class SpectrumCanvas(PointedCanvas):
    """A bar chart of eigenvalues, largest first, on a scale that is logarithmic on both sides of zero."""

    spectrum: Spectrum | None = None
    epoch = 0  # of the run on view

    def requests(self) -> Requests:
        return [SpectrumRequest()]

    def paint(self, painter: QPainter) -> None:
        theme, px = self.theme, self.theme.px
        text_style(painter, theme.font(SMALL), theme.muted)
        if not self.spectrum or not len(values := self.spectrum.values):
            draw_text(painter, 0, self.height() / 2, "Working them out…")
            return
        if (box := self.area.adjusted(px(56), px(8), 0, -px(26))).isEmpty():
            return
        top = 10.0 ** np.ceil(np.log10(np.abs(values).max() or 1))
        for share, value in ((1, top), (0.5, top / 1000), (0, 0), (-0.5, -top / 1000), (-1, -top)):
            y = round(box.center().y() - share * box.height() / 2)
            painter.setPen(pen(theme.line))
            painter.drawLine(QLineF(box.left(), y, box.right(), y))
            painter.setPen(QColor(theme.muted))
            if share % 1 == 0 or box.height() > px(80):
                draw_text(painter, box.left() - px(6), y, short_number(value), RIGHT)
        when = f"at epoch {self.spectrum.moment.epoch:,}" * (self.spectrum.moment.epoch != self.epoch)
        caption = fitting(painter.font(), box.width(), when or f"{len(values):,} directions, largest first", "")
        draw_text(painter, box.right(), box.bottom() + px(16), caption, RIGHT)
        shown = values[np.linspace(0, len(values) - 1, min(len(values), int(box.width()))).round().astype(int)]
        heights = np.sign(shown) * (1 + np.log10(np.maximum(np.abs(shown) / top, 10.0**-DECADES)) / DECADES)
        step = box.width() / len(shown)
        x, middle = box.left() + step * (np.arange(len(shown)) + 0.5), np.full(len(shown), box.center().y())
        pens = [pen(colour, step - 1 if step > 5 else step + 0.5) for colour in (theme.positive, theme.negative)]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        draw_lines(painter, np.column_stack([x, middle, x, middle - heights * box.height() / 2]), (shown < 0) * 1, pens)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.pointer:
            rank = int(np.clip((self.pointer.x() - box.left()) / box.width() * len(values), 0, len(values) - 1))
            lines = [f"Eigenvalue {rank + 1:,} of {len(values):,}", figure(float(values[rank]), 5)]
            draw_callout(painter, theme, self.pointer, lines, self.area)


class SpectrumCard(PlotCard):
    """The card that holds the chart of the Hessian's eigenvalues."""

    ID, TITLE = "Eigenvalues", "Eigenvalues"
    HELP = "Of the Hessian: how sharply the loss curves up, or down, along each of its principal directions."

    @classmethod
    def applies(cls, run: Run) -> bool:
        return run.latest.training.optimizer.second_order

    def make_body(self) -> QWidget:
        self.canvas = SpectrumCanvas(self.theme, self.controller)
        return self.canvas

    def display(self, frame: Frame) -> None:
        if spectrum := frame[SpectrumRequest]:
            up, down = (spectrum.values > 0).sum(), (spectrum.values < 0).sum()
            self.show_legend([Series(f"{up} up", self.theme.positive), Series(f"{down} down", self.theme.negative)])
            self.canvas.spectrum, self.canvas.epoch = spectrum, frame.run.epoch
            self.canvas.update()
