"""The controls above a table's cells, which override each guess at how it is read."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QFrame, QSizePolicy, QStyleOptionComboBox, QWidget

from nnviz.analysis.draft import Draft, changes_for
from nnviz.data.tables.labels import MOST_CANDIDATES
from nnviz.widgets.controls.basics import button, column, explained, frame, label, row, tooltip
from nnviz.widgets.controls.inputs import Entry, Picker
from nnviz.widgets.theme import Theme

Revise = Callable[[Mapping[str, Any]], None]
Choices = list[tuple[str, Any]]

PICKERS = {
    "label": ("Label", "The column that the network learns to predict."),
    "task": ("Task", "Whether the label's values are classes or amounts."),
    "sheet": ("Sheet", "Which of the spreadsheet's sheets to read."),
    "encoding": ("Encoding", "The file is not Unicode. Choose the encoding in which its letters look right."),
    "header": ("Header", "Whether the table has a row of column names."),
    "decimal": ("Decimal mark", "Settles numbers such as 1,234 that could be read two ways."),
}
ENTRIES = {
    "first_row": ("First row", "The first row of data, by its number in the file. Empty the box to have it guessed."),
    "last_row": ("Last row", "The last row of data, by its number in the file. Empty the box to have it guessed."),
    "missing": (
        "Missing values",
        "The cells that mean a gap, with commas between them, as in NA, -999. An empty cell always does. "
        "Type [] for no others, or empty the box to have them guessed.",
    ),
}
# Each line's controls, with their shares of its width.
MEANING = {"label": 3, "task": 3, "sheet": 4, "encoding": 4}
CELLS = {"header": 5, "first_row": 3, "last_row": 3, "missing": 5, "decimal": 5}


class EncodingPicker(Picker):
    """A dropdown of encodings. Its list shows a line as each reads it, and its box shows just the name."""

    def initStyleOption(self, option: QStyleOptionComboBox | None) -> None:
        super().initStyleOption(option)
        assert option
        option.currentText = self.currentText().partition(": ")[0]

    def showPopup(self) -> None:
        view, window = self.view(), self.window()
        assert view
        assert window
        view.setMinimumWidth(min(view.sizeHintForColumn(0) + self.height(), window.width() // 2))
        super().showPopup()


class ReadingControls(QWidget):
    """The controls that override each guess about how a table is read."""

    def __init__(self, theme: Theme, revise: Revise) -> None:
        super().__init__()
        px, self._revise = theme.px, revise
        self.pickers = {
            key: (EncodingPicker if key == "encoding" else Picker)(*about, partial(self._set, key))
            for key, about in PICKERS.items()
        }
        self.entries = {key: explained(Entry(), *about) for key, about in ENTRIES.items()}
        for key, entry in self.entries.items():
            entry.entered.connect(partial(self._set, key))
        self._groups = dict[str, QWidget]()
        for key, control in (*self.pickers.items(), *self.entries.items()):
            self._groups[key] = frame("", column(label(control.accessibleName(), "note"), control, gap=px(2)))
            self._groups[key].setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        meaning = row(*(self._groups[key] for key in MEANING), gap=px(10), stretch=tuple(MEANING.values()))
        cells = row(*(self._groups[key] for key in CELLS), gap=px(10), stretch=tuple(CELLS.values()))
        self._cells = frame("", cells)
        self.setLayout(column(meaning, self._cells, gap=px(6)))

    def _set(self, key: str, value: Any) -> None:
        self._revise(changes_for(key, value))

    def display(self, draft: Draft) -> None:
        source, schema, grid = draft.source, draft.schema, draft.schema.grid
        sheets = list(source.workbook().sheets)
        labels = dict.fromkeys([*draft.candidates, *(each for each in grid.columns if not each.withheld)])
        offers: dict[str, tuple[Choices, Any]] = {
            "label": ([(each.name, each.position) for each in labels], schema.label.position),
            "task": (
                [("Classification", "classification"), ("Regression", "regression")],
                "classification" if schema.classifies else "regression",
            ),
            "sheet": ([(name, name) for name in sheets], grid.sheet),
            "encoding": (draft.encodings, grid.encoding),
            "header": ([("Has names", True), ("No names", False)], grid.has_header),
            "decimal": ([("Automatic", "auto"), ("Point: 1.5", "point"), ("Comma: 1,5", "comma")], source.decimal),
        }
        for key, (choices, current) in offers.items():
            self.pickers[key].offer(choices, current)
        self._groups["sheet"].setVisible(source.has_cells and len(sheets) > 1)
        self._groups["encoding"].setVisible(bool(draft.encodings))
        self._groups["header"].setVisible(not draft.is_declared)
        self._cells.setVisible(source.has_cells)
        guesses = {"first_row": grid.row_numbers[0], "last_row": grid.row_numbers[-1], "missing": "Automatic"}
        for key, entry in self.entries.items():
            entry.setPlaceholderText(f"{guesses[key]}")
            entry.show_text(draft.typed(key))


class LabelQuestion(QFrame):
    """The bar that asks which column is the label. It stays once answered, so that each can be tried."""

    def __init__(self, theme: Theme, revise: Revise) -> None:
        super().__init__()
        self.setObjectName("notice")
        px, self._theme, self._revise = theme.px, theme, revise
        self._positions: list[int] = []
        self.buttons = [button("", "", partial(self._answer, place), "chip") for place in range(MOST_CANDIDATES)]
        for each in self.buttons:
            each.setCheckable(True)
            each.setMinimumHeight(px(30))
        question = label("Which column do you want to predict?", wrap=True)
        self.setLayout(row(question, *self.buttons, gap=px(8), margins=(px(12), px(6)), stretch=(1,)))
        self.hide()  # until there is something to ask

    def _answer(self, place: int) -> None:
        self._revise(changes_for("label", self._positions[place]))

    def display(self, draft: Draft) -> None:
        self._positions = [candidate.position for candidate in draft.candidates]
        self.setVisible(bool(draft.candidates))
        is_answered = not draft.schema.rivals
        self.setStyleSheet(f"#notice {{ background: {self._theme.card}; }}" if is_answered else "")
        for place, each in enumerate(self.buttons):
            each.setVisible(place < len(draft.candidates))
        for each, candidate in zip(self.buttons, draft.candidates, strict=False):
            shown = each.fontMetrics().elidedText(candidate.name, Qt.TextElideMode.ElideRight, self._theme.px(125))
            each.setText(shown.replace("&", "&&"))
            each.setAccessibleName(f"Predict {candidate.name}")
            each.setToolTip(tooltip(f"Makes {candidate.cited} the label. For any other column, use Label below."))
            each.setChecked(candidate is draft.schema.label)
