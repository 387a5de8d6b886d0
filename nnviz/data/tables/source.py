"""A table as a source of data, with the settings that override each guess."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, TypeVar

import numpy as np

from nnviz.data.source import Samples, Source, TestShare
from nnviz.data.tables.columns import columns_of, gaps_set
from nnviz.data.tables.layout import Layout, layout_of
from nnviz.data.tables.reading import Grid, Reading, TableSchema, infer_schema, read
from nnviz.data.tables.sheet import Report, unheard
from nnviz.data.tables.workbook import Workbook
from nnviz.errors import InputError
from nnviz.settings import About

T = TypeVar("T")
FEW_ROWS = 20


class Tabular(Source, frozen=True):
    """Rows of a table, with one column as the label."""

    test_share: TestShare = 0.25
    label: Annotated[
        int | str, About("Label", "The column to predict, by name or by position from 1.", in_panel=False)
    ] = "auto"
    task: Annotated[
        Literal["auto", "classification", "regression"],
        About("Task", "If automatic, text and a few whole numbers are classes.", in_panel=False),
    ] = "auto"
    features: Annotated[
        tuple[int | str, ...],
        About(
            "Features",
            "The columns to learn from, by name or position; if automatic, all that are fit.",
            in_panel=False,
        ),
    ] = ("auto",)
    categories: Annotated[
        tuple[int | str, ...], About("Categories", "Columns of numbers that stand for categories.", in_panel=False)
    ] = ()
    header: Annotated[
        bool | Literal["auto"], About("Header", "Whether the table has a row of column names.", in_panel=False)
    ] = "auto"
    sheet: Annotated[
        int | str, About("Sheet", "A spreadsheet's, by name or position; if automatic, the largest.", in_panel=False)
    ] = "auto"
    decimal: Annotated[
        Literal["auto", "point", "comma"],
        About("Decimal mark", "Settles numbers such as 1,234 that could be read two ways.", in_panel=False),
    ] = "auto"
    encoding: Annotated[
        str, About("Encoding", "A text file's, by the name of a Python codec such as cp1250.", in_panel=False)
    ] = "auto"
    missing: Annotated[
        tuple[int | float | str, ...],
        About("Missing", "The cells that mean a gap, besides an empty one; if automatic, guessed.", in_panel=False),
    ] = ("auto",)
    first_row: Annotated[
        int | Literal["auto"],
        About("First row", "The first row of data, by its number in the file.", 1, in_panel=False),
    ] = "auto"
    last_row: Annotated[
        int | Literal["auto"], About("Last row", "The last row of data, by its number in the file.", 1, in_panel=False)
    ] = "auto"

    def workbook(self) -> Workbook:
        raise NotImplementedError

    @property
    def has_cells(self) -> bool:
        """Whether the file's own cells are at hand, so that they can be read in another way."""
        return True

    def decoded_workbook(self, report: Report = unheard) -> Workbook:
        """In the encoding that is set."""
        return self.workbook().read_as(self.encoding, report)

    def samples(self, random: np.random.Generator) -> Samples:
        return self.reading().samples

    def reading(self) -> Reading:
        schema = self.schema()
        return self._remembered("reading", schema, lambda: read(schema))

    @property
    def chosen_features(self) -> tuple[int | str, ...] | None:
        """None if they are to be guessed."""
        return None if [str(each).lower() for each in self.features] == ["auto"] else self.features

    def schema(self) -> TableSchema:
        state = (self.grid(), self.label, self.task, self.chosen_features, self.categories)
        return self._remembered("schema", state, lambda: infer_schema(*state))

    def grid(self, report: Report = unheard) -> Grid:
        def make() -> Grid:
            sheet = workbook.sheets[name]
            layout = layout_of(sheet, None if self.header == "auto" else self.header, first, last, missing)
            columns = columns_of(sheet, layout, self.decimal, report, missing)
            notes = [*sheet.notes, *layout.notes]
            if len(workbook.sheets) > 1:
                notes.insert(0, f"Of {len(workbook.sheets)} sheets, {name!r} is read.")
            has_header = layout.names is not None
            numbers = sheet.numbers[layout.rows]
            return Grid(name, has_header, columns, numbers, layout.broken, notes, workbook.encoding, layout.problem)

        if self.workbook().refusal and self.encoding.lower() == "auto" and self.workbook().other_readings():
            return self._remembered("grid", "undecoded", self._undecoded)
        workbook, name, missing = self.decoded_workbook(report), self._sheet_name(), gaps_set(self.missing)
        first, last = (None if row == "auto" else row for row in (self.first_row, self.last_row))
        return self._remembered("grid", (self.encoding, name, self.header, self.decimal, missing, first, last), make)

    def _undecoded(self) -> Grid:
        """The file's first lines, to be shown while the user looks for its encoding."""
        workbook = self.workbook()
        (sheet,) = workbook.sheets.values()
        columns = columns_of(sheet, Layout(None, 1, np.arange(len(sheet)), 0, []), "auto", unheard)
        return Grid("", False, columns, sheet.numbers, 0, [], problem=workbook.refusal)

    def _sheet_name(self) -> str:
        sheets = self.decoded_workbook().sheets
        names = {name.casefold(): name for name in sheets} | {
            str(n): name for n, name in enumerate(sheets, 1) if str(n) not in sheets
        }
        if (wanted := str(self.sheet).casefold()) in names:
            return names[wanted]
        if wanted != "auto":
            names_of_sheets = f"Its sheets with data are: {', '.join(sheets)}."
            offer = "Only spreadsheets have sheets." if "" in sheets else names_of_sheets
            raise InputError(f"{self.workbook().name} has no sheet {self.sheet!r}. {offer}")
        return max(sheets, key=lambda name: int(sheets[name].filled[sheets[name].filled > 1].sum()))

    def _remembered(self, stage: str, state: Any, make: Callable[[], T]) -> T:
        """Each stage's latest result stays with the workbook, since any change of a setting asks for it again."""
        workbook = self.workbook()
        latest: tuple[Any, T] | None = workbook.memo.get(stage)  # Read once, since another thread may replace it.
        if latest is None or latest[0] != state:
            try:
                latest = workbook.memo[stage] = (state, make())
            except InputError as error:
                raise InputError(f"{workbook.name}: {error}") from None
        return latest[1]


class Table(Tabular, frozen=True, kw_only=True):
    """A table that was opened or pasted."""

    title = "Your table"

    file: Workbook

    @classmethod
    def of(cls, workbook: Workbook) -> "Table":
        """Of a table as short as a truth table, no row can be spared for testing."""
        short = max(map(len, workbook.sheets.values())) <= FEW_ROWS
        return cls(file=workbook, test_share=0.0) if short else cls(file=workbook)

    def workbook(self) -> Workbook:
        return self.file

    @property
    def name(self) -> str:
        return self.file.name
