"""A quiet table of live numbers, with a colour at the start of each row."""

from collections.abc import Sequence

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QFontMetrics, QIcon, QPainter, QResizeEvent
from PyQt6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem

from nnviz.widgets.controls.basics import tooltip
from nnviz.widgets.painting import LEFT, RIGHT, blank, fill_round, smooth
from nnviz.widgets.theme import Theme, tabular


class LiveTable(QTableWidget):
    """A table of changing numbers. Each column is as wide as its sample, and the first takes the room that is left.

    Where that is too little for the names, the `spare` columns go, a group at a time.
    """

    def __init__(self, theme: Theme, samples: Sequence[str], spare: Sequence[tuple[int, ...]]) -> None:
        super().__init__(0, len(samples) + 1)
        self.theme, self._colours = theme, list[str]()
        self.setFont(tabular(theme.font()))
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setIconSize(QSize(theme.px(12), theme.px(12)))
        header, side = self.horizontalHeader(), self.verticalHeader()
        assert header is not None
        assert side is not None
        self.header = header
        side.hide()
        side.setDefaultSectionSize(theme.px(32))
        self.header.setHighlightSections(False)
        self.header.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._metrics, self._spare, self._names = QFontMetrics(tabular(theme.font())), spare, list[str]()
        self._widths = {n: self._metrics.horizontalAdvance(text) + theme.px(16) for n, text in enumerate(samples, 1)}
        self.without: tuple[int, ...] = ()  # columns that do not apply
        self.header.setMinimumSectionSize(theme.px(20))
        for column, width in self._widths.items():
            self.setColumnWidth(column, width)

    def _fit(self) -> None:
        px, hidden = self.theme.px, set(self.without)
        needed = min(max(map(self._metrics.horizontalAdvance, self._names), default=0) + px(46), px(190))
        for group in self._spare:
            if needed + sum(width for column, width in self._widths.items() if column not in hidden) > self.width():
                hidden |= set(group)
        for column in self._widths:
            self.setColumnHidden(column, column in hidden)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._fit()
        super().resizeEvent(event)

    def show_header(self, titles: Sequence[str], tips: Sequence[str]) -> None:
        for column, (title, tip) in enumerate(zip(titles, tips, strict=True)):
            if not (item := self.horizontalHeaderItem(column)):
                self.setHorizontalHeaderItem(column, item := QTableWidgetItem())
                item.setTextAlignment(RIGHT if column else LEFT)
            item.setText(title)
            item.setToolTip(tooltip(tip))

    def show_rows(self, rows: Sequence[Sequence[str]], colours: Sequence[str]) -> None:
        self.setRowCount(len(rows))
        self._names = [max((row[0] for row in rows), key=len, default="")]
        self._fit()
        self._colours = (self._colours + [""] * len(rows))[: len(rows)]
        for line, (texts, colour) in enumerate(zip(rows, colours, strict=True)):
            for column, text in enumerate(texts):
                if not (item := self.item(line, column)):
                    self.setItem(line, column, item := QTableWidgetItem())
                    item.setTextAlignment(RIGHT if column else LEFT)
                item.setText(text)
                if not column and (colour != self._colours[line] or item.toolTip() != tooltip(text)):
                    self._colours[line] = colour
                    item.setIcon(self._dot(colour))
                    item.setToolTip(tooltip(text))

    def _dot(self, colour: str) -> QIcon:
        pixmap = blank(QSize(48, 48), 1.0)
        with QPainter(pixmap) as painter:
            smooth(painter)
            fill_round(painter, pixmap.rect().toRectF(), 24, colour)
        dot = QIcon(pixmap)
        dot.addPixmap(pixmap, QIcon.Mode.Selected)
        return dot

    def texts(self) -> list[list[str]]:
        cells = ([self.item(line, column) for column in range(self.columnCount())] for line in range(self.rowCount()))
        return [[item.text() if item else "" for item in line] for line in cells]
