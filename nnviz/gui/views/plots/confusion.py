"""The confusion matrix."""

from typing import Any

import numpy as np
from PyQt6.QtCore import QRectF
from PyQt6.QtGui import QColor, QPainter
from PyQt6.QtWidgets import QWidget

from nnviz.analysis.snapshot import Snapshot
from nnviz.gui import markers
from nnviz.gui.painting import CENTRE, draw_callout, draw_text
from nnviz.gui.theme import SMALL, TEXT, mix
from nnviz.gui.views.base import PointedCanvas, fitting
from nnviz.gui.views.plots.card import PlotCard, Series
from nnviz.training.run import Run


class ConfusionCanvas(PointedCanvas):
    snapshot: Snapshot | None = None

    def wants(self, visible: bool) -> dict[str, Any]:
        return {"confusion": visible}

    def paint(self, painter: QPainter) -> None:
        if not self.snapshot or (counts := self.snapshot.confusion) is None:
            return
        theme, px, data, size = self.theme, self.theme.px, self.snapshot.run.problem.data, len(counts)
        split = data.judged_on
        if (box := self.area.adjusted(px(58), 0, 0, -px(38))).isEmpty():
            return
        width, height, told = box.width() / size, box.height() / size, None
        painter.setFont(theme.font(TEXT if height > px(22) else 12))
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        for true, answer in np.ndindex(counts.shape):
            cell, count = (
                QRectF(box.left() + answer * width, box.top() + true * height, width - 1, height - 1),
                int(counts[true, answer]),
            )
            depth = 0.1 + 0.45 * shares[true, answer] ** 0.5
            painter.fillRect(
                cell,
                mix(theme.card, theme.accent if true == answer else theme.negative, depth)
                if count
                else QColor(theme.page),
            )
            if height >= px(11) and (count or size < 5):
                painter.setPen(QColor(theme.ink))
                draw_text(
                    painter,
                    cell.center().x(),
                    cell.center().y(),
                    fitting(painter.font(), width, f"{count:,}", ""),
                    CENTRE,
                )
            if self.pointer and cell.adjusted(0, 0, 1, 1).contains(self.pointer):
                told = [
                    f"{count:,} {split} point{'s' * (count != 1)} of class {data.classes[true]}",
                    f"given class {data.classes[answer]}",
                ]
        middles, stamps = (
            np.arange(size) + 0.5,
            markers.class_stamps(theme, round(min(6 * theme.scale, height * 0.4), 1), self.devicePixelRatioF()),
        )
        stamps.stamp(
            painter,
            np.column_stack([np.full(size, box.left() - px(12)), box.top() + middles * height]),
            np.arange(size),
        )
        stamps.stamp(
            painter,
            np.column_stack([box.left() + middles * width, np.full(size, box.bottom() + px(10))]),
            np.arange(size),
        )
        painter.setFont(theme.font(SMALL))
        painter.setPen(QColor(theme.muted))
        draw_text(painter, 0, box.center().y(), "true")
        draw_text(
            painter,
            box.center().x(),
            box.bottom() + px(28),
            fitting(painter.font(), box.width(), f"answer, for {counts.sum():,} {split} points", "answer"),
            CENTRE,
        )
        if told and self.pointer:
            draw_callout(painter, theme, self.pointer, told, self.area)


class ConfusionCard(PlotCard):
    TITLE = "Confusion"
    HELP = "How many points of each true class get each answer."

    @classmethod
    def applies(cls, run: Run) -> bool:
        return bool(run.problem.data.classes)

    def make_body(self) -> QWidget:
        self.canvas = ConfusionCanvas(self.theme, self.controller)
        return self.canvas

    def display(self, snapshot: Snapshot) -> None:
        theme = self.theme
        self.show_legend(
            [
                Series(name, mix(theme.card, colour, 0.55).name())
                for name, colour in (("right", theme.accent), ("wrong", theme.negative))
            ]
        )
        self.canvas.snapshot = snapshot
        self.canvas.update()
