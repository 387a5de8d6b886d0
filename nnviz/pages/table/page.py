"""The preview of a table: how it is read, its cells and their roles, a scatter plot, and what was found."""

from collections.abc import Mapping
from typing import Any

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QPlainTextEdit

from nnviz.analysis.frame import Frame
from nnviz.pages.table.actions import DiscardTable, ReviseTable, SetRole, UseTable
from nnviz.pages.table.cells import CellTable
from nnviz.pages.table.controls import LabelQuestion, ReadingControls
from nnviz.pages.table.scatter import ScatterCard
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import STRETCH, button, column, explained, row
from nnviz.widgets.controls.notice import NoticeBar
from nnviz.widgets.theme import Theme
from nnviz.widgets.view import Caption, Card, View


class ReadingCard(Card):
    """The card that shows a table's cells, under the controls for reading it."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.title, self.count = Caption(theme, heading=True), Caption(theme)
        self.question, self.controls = LabelQuestion(theme, self._change), ReadingControls(theme, self._change)
        self.table = CellTable(theme, lambda position, role: controller.dispatch(SetRole(position, role)))
        self.fill(self.title, self.question, self.controls, self.table, self.count, main=self.table, gap=8)

    def _change(self, values: Mapping[str, Any]) -> None:
        self.controller.dispatch(ReviseTable(values))

    def display(self, frame: Frame) -> None:
        if not (draft := frame.document.draft):
            return
        schema, grid = draft.schema, draft.schema.grid
        self.question.display(draft)
        self.controls.display(draft)
        self.title.show_text(draft.source.name)
        shown, rows = max(len(each.preview) for each in grid.columns), len(grid.row_numbers)
        extent = f"The first {shown:,} of {rows:,} rows." if shown < rows else f"{rows:,} row{'s' * (rows > 1)} in all."
        self.count.show_text(f"{extent} Click a heading to change its role. Tinted cells count as missing.", extent)
        self.table.display(schema)


class FindingsCard(Card):
    """The card that says what was made of the table, with the buttons that use it or cancel."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.text = explained(QPlainTextEdit(), "Findings", "All that is left out, skipped or filled in.")
        self.text.setReadOnly(True)
        self.text.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        sentence = "Starts a new run on it. (Enter)"
        self.use = button("Use this table", sentence, lambda: controller.dispatch(UseTable()), "primary")
        cancel = button(
            "Cancel", "Goes back to the run, which is untouched. (Esc)", lambda: controller.dispatch(DiscardTable())
        )
        self.use.setMinimumHeight(theme.px(38))
        self.fill(self.text, row(STRETCH, cancel, self.use, gap=theme.px(8)), main=self.text)

    def display(self, frame: Frame) -> None:
        if draft := frame.document.draft:
            if (text := "\n\n".join(draft.findings)) != self.text.toPlainText():
                self.text.setPlainText(text)
                self.text.setStyleSheet("" if draft.reading else f"background: {self.theme.notice}")
            self.use.setEnabled(bool(draft.reading))


class PreviewPage(View):
    """The page on which the user looks a table over before training on it."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        self.setObjectName("page")
        gap = theme.px(14)
        self.reading, self.scatter = ReadingCard(theme, controller), ScatterCard(theme, controller)
        self.findings, self.notice = FindingsCard(theme, controller), NoticeBar(theme, controller, diagnosing=False)
        beside = column(self.scatter, self.findings, gap=gap, stretch=(58, 42))
        cards = row(self.reading, beside, gap=gap, stretch=(62, 38))
        self.setLayout(column(cards, self.notice, gap=theme.px(8), margins=(gap,), stretch=(1, 0)))
