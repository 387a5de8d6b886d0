"""The files that a document's data came from, which no export may replace."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from nnviz.analysis.document import Document
from nnviz.data.source import Source
from nnviz.data.tables.source import Table
from nnviz.errors import InputError
from nnviz.storage.experiment import is_file_of
from nnviz.storage.keeping import is_same_file, runs_of

OWN_OUTPUTS = (b"epoch,train_loss,", b",epoch,status,layers,")  # in a CSV's first line


def sources_of(document: Document) -> list[Source]:
    runs = [*runs_of(document), *(cursor.whole for cursor in document.filed)]
    aside = [document.shelved, document.draft.source if document.draft else None]
    return [*(run.config.data for run in runs), *filter(None, aside)]


def check_is_no_source(output: Path, sources: Iterable[Source]) -> None:
    """A table is known by its place, its bytes, or its name: a workspace may have moved, and the table been edited."""
    for workbook in {source.file for source in sources if isinstance(source, Table)}:
        if workbook.sheets and workbook.path:  # it was read from there just now
            is_source = is_same_file(output, workbook.path)
        else:
            is_source = output.name.casefold() == workbook.name.casefold() and _is_foreign(output)
        if is_source or is_file_of(workbook, output):
            raise InputError(
                f"{output} is the table that the data came from, so nnviz will not write over it. Choose another name."
            )


def _is_foreign(path: Path) -> bool:
    """Whether there is a file, and it is not just an earlier export of results."""
    with suppress(OSError), path.open("rb") as file:
        line = file.readline(10_000)
        return not any(part in line for part in OWN_OUTPUTS)
    return False
