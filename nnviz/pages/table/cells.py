"""The table's first rows, under headings that give each column's role and change it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PyQt6.QtCore import QAbstractTableModel, QModelIndex, QPoint, Qt
from PyQt6.QtGui import QColor
from PyQt6.QtWidgets import QAbstractItemView, QMenu, QTableView

from nnviz.data.source import Role
from nnviz.data.tables.columns import Column
from nnviz.data.tables.reading import TableSchema
from nnviz.widgets.controls.basics import add_choice, explained, tooltip
from nnviz.widgets.painting import LEFT, RIGHT
from nnviz.widgets.theme import Theme, mix, tabular

Item = Qt.ItemDataRole
ROLES: dict[Role, tuple[str, str]] = {
    "label": ("Label", "What the network learns to predict."),
    "number": ("Number", "A feature that enters as one input."),
    "category": ("Category", "A feature that enters as one input of 0 or 1 for each of its values."),
    "unused": ("Left out", "The network does not see it."),
}


class CellModel(QAbstractTableModel):
    """Qt's model of a table's first rows, with each column's role in its heading."""

    def __init__(self, theme: Theme, schema: TableSchema) -> None:
        super().__init__()
        self._theme, self.schema, self.columns = theme, schema, schema.grid.columns
        self._rows = max(len(column.preview) for column in self.columns)

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return self._rows

    def columnCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.columns)

    def data(self, index: QModelIndex, role: int = Item.DisplayRole) -> Any:
        theme, column = self._theme, self.columns[index.column()]
        if index.row() >= len(column.preview):  # A column that was saved by name alone has no cells.
            return None
        part, gap = self.schema.roles[column], np.isnan(column.values[index.row()])
        if role == Item.DisplayRole:
            return column.preview[index.row()][:200]
        if role == Item.TextAlignmentRole:
            return RIGHT if column.kind == "number" else LEFT
        if role == Item.ForegroundRole:
            return mix(theme.card, theme.muted, 0.75) if part == "unused" else QColor(theme.ink)
        if role == Item.BackgroundRole and part != "unused" and (gap or part == "label"):
            return QColor(theme.notice) if gap else mix(theme.card, theme.accent, 0.1)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Item.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return f"{self.schema.grid.row_numbers[section]}" if role == Item.DisplayRole else None
        column = self.columns[section]
        title, sentence = ROLES[self.schema.roles[column]]
        if column.withheld:
            tip = tooltip(f"{column.name}. Only its name was saved. To use it, open the original table.")
            return {Item.ToolTipRole: tip, Item.DisplayRole: f"{column.name}\nNot saved"}.get(Item(role))
        if role == Item.ToolTipRole:
            why = f"Left out, because {self.schema.reasons[column]}." if column in self.schema.reasons else sentence
            return tooltip(f"{column.name}. {why} Click to change its role.")
        return f"{column.name}\n{title} ▾" if role == Item.DisplayRole else None


class CellTable(QTableView):
    """The view of a table's first rows. A click on a heading opens the menu of roles."""

    def __init__(self, theme: Theme, recast: Callable[[int, Role], None]) -> None:
        super().__init__()
        self._theme, self._recast = theme, recast
        self.cells: CellModel | None = None
        self.setObjectName("cells")
        explained(self, "The table", "Its first rows. Click a heading, or press Enter, to change a column's role.")
        self.setFont(tabular(theme.font()))
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        header, side = self.horizontalHeader(), self.verticalHeader()
        assert header is not None
        assert side is not None
        self.header = header
        side.setDefaultSectionSize(theme.px(30))
        side.setDefaultAlignment(RIGHT)
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(12)
        header.setMaximumSectionSize(theme.px(220))
        header.sectionClicked.connect(self._ask)
        self.activated.connect(lambda index: self._ask(index.column()))

    def display(self, schema: TableSchema) -> None:
        if self.cells and self.cells.schema is schema:
            return
        bar = self.horizontalScrollBar()
        assert bar
        place, same = bar.value(), self.cells and self.cells.schema.grid is schema.grid
        self.setModel(cells := CellModel(self._theme, schema))
        self.cells = cells
        self.header.setDefaultSectionSize(self._theme.px(110))
        for section in range(min(len(cells.columns), 60)):
            self.resizeColumnToContents(section)
        self.updateGeometries()
        bar.setValue(place if same else 0)
        if not same:
            self.scrollTo(cells.index(0, schema.label.position - 1))

    def role_menu(self, column: Column) -> QMenu:
        assert self.cells
        menu, now = QMenu(self), self.cells.schema.roles[column]
        menu.setToolTipsVisible(True)
        for role, (title, sentence) in ROLES.items():
            # There is always a label: it changes when another column is given that role.
            may_change = now != "label" and not column.withheld
            if role == now or (may_change and (role != "number" or column.kind == "number")):
                add_choice(menu, title, partial(self._recast, column.position, role), sentence, role == now)
        return menu

    def _ask(self, section: int) -> None:
        if self.cells and not self.cells.columns[section].withheld:
            menu = self.role_menu(self.cells.columns[section])
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.popup(
                self.header.mapToGlobal(QPoint(self.header.sectionViewportPosition(section), self.header.height()))
            )
