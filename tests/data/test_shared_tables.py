"""Tables as courses ship them, which are kept beside the checkout with what each must give."""

import csv
from pathlib import Path

import numpy as np
import pytest

from nnviz.analysis.reports import table_result
from nnviz.data.tables.source import Table
from nnviz.data.tables.workbook import read_workbook
from nnviz.errors import InputError
from nnviz.settings import assign
from nnviz.settings.typed import parse_assignments

SHARED = Path(__file__).parents[3] / "shared"


def expected(folder):
    path = SHARED / folder / "expected.tsv"
    rows = csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t") if path.exists() else []
    return [pytest.param(SHARED / folder / row["file"], row, id=row["file"]) for row in rows]


def read(path, setting=""):
    settings = parse_assignments([setting.removeprefix("data.")] if setting else [])
    return assign(Table.of(read_workbook(path)), settings).reading()


@pytest.mark.parametrize(("path", "row"), expected("cases") + expected("tables"))
def test_each_gives_what_is_expected(path, row):
    remark = row.get("point") or row["quirk"]
    if row["rows"] == "refused":
        with pytest.raises(InputError, match=remark.removeprefix("The message says ").split()[0].strip(",.")):
            read(path)
        return
    found = read(path, row.get("set"))
    result = table_result(found)
    assert result["rows"] == int(row["rows"])
    if row["label_position"] == "unsure":
        right = int(remark.partition("Column ")[2].split()[0])
        assert right in result["label_candidates"]
        assert 2 <= len(result["label_candidates"]) <= 3
        assert "data.label" in found.summary
        return
    assert result["label_candidates"][0] == result["label_position"] == int(row["label_position"])
    assert len(result["label_candidates"]) == 1 or "assumed" in remark
    assert str(len(result["classes"]) or "regression") == row["classes"]
    left_out = [column.name for column in found.schema.reasons if len(np.unique(column.values)) > 1]
    assert left_out == row["not_features"].replace("(unnamed first)", "column 1").split(",") or (
        (left_out, row["not_features"]) == ([], "-")
    )
