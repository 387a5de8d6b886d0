"""One small table, saved in the many ways that people save tables, must always read the same."""

import csv
import io

import numpy as np
import openpyxl
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st
from odf import opendocument, table, text

from nnviz.app.opening import opening, pasted
from nnviz.data.tables import sheet
from nnviz.data.tables.numbers import read_number
from nnviz.data.tables.source import Table
from nnviz.data.tables.workbook import pasted_workbook, read_workbook
from nnviz.errors import InputError
from nnviz.settings import assign
from nnviz.training.config import Config
from nnviz.training.problem import Problem

RANDOM = np.random.default_rng(0)
POINTS = np.column_stack([RANDOM.integers(-900, 900, 30) / 100, RANDOM.integers(100, 9_000_000, 30) / 100])
KINDS = ["grün", "red fox", "blue"] * 10
HEADER = ["length", "mass", "colour"]
ROWS = [[f"{a:.2f}", f"{b:.2f}", kind] for (a, b), kind in zip(POINTS, KINDS, strict=True)]
COMMAS = [[a.replace(".", ","), b.replace(".", ","), kind] for a, b, kind in ROWS]
TOTALS = [f"{total:.2f}" for total in POINTS.sum(axis=0)]


def written(rows, delimiter=",", **options):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, **options).writerows(rows)
    return out.getvalue()


def aligned(rows, gap="  "):
    return "\n".join(f"{a:>7}{gap}{b:>9}{gap}{kind}" for a, b, kind in rows)


def with_mass(form):
    return [HEADER, *([a, form(float(b)), kind] for a, b, kind in ROWS)]


def reading(content, **settings):
    return assign(Table(file=pasted_workbook(content)), settings).reading()


def assert_is_the_table(found):
    np.testing.assert_array_equal(found.samples.points, POINTS)
    assert [found.samples.classes[answer] for answer in found.samples.targets] == KINDS
    assert found.skipped == 0


PLAIN = written([HEADER, *ROWS])
FORMS = {
    "numbers as headings": written([["400", "-950", "colour"], *ROWS]),
    "printed by pandas": "        length       mass   colour\n"
    + "".join(f"{n:<4}{a:>10} {b:>10} {kind:>8}\n" for n, (a, b, kind) in enumerate(ROWS))
    + "\n[30 rows x 3 columns]",
    "plain": PLAIN,
    "no header": written(ROWS),
    "tabs": written([HEADER, *ROWS], "\t"),
    "doubled tabs": written([HEADER, *ROWS], "\t").replace("\t", "\t\t", 7),
    "bars": written([HEADER, *ROWS], "|"),
    "markdown": "\n".join(f"| {' | '.join(row)} |" for row in [HEADER, ["---"] * 3, *ROWS]),
    "spaces after commas": PLAIN.replace(",", ", "),
    "all quoted": written([HEADER, *ROWS], quoting=csv.QUOTE_ALL),
    "old Mac lines": PLAIN.replace("\n", ""),
    "doubled returns": PLAIN.replace("\r", "\r\r"),
    "semicolons": written([HEADER, *COMMAS], ";"),
    "semicolons, no header": written(COMMAS, ";"),
    "semicolons, announced": "sep=;\n" + written([HEADER, *COMMAS], ";"),
    "trailing semicolons": written([[*row, ""] for row in [HEADER, *COMMAS]], ";"),
    "quoted decimal commas": written([HEADER, *COMMAS]),
    "aligned": aligned([HEADER, *ROWS]),
    "aligned, decimal commas": aligned(COMMAS),
    "aligned, quoted": aligned([[a, b, f'"{kind}"'] for a, b, kind in ROWS], " "),
    "aligned under a title": "Foxes seen in May\n\n" + aligned([HEADER, ["-----"] * 3, *ROWS]),
    "thousands": written(with_mass("{:,.2f}".format)),
    "spaced thousands": written(with_mass(lambda b: f"{b:,.2f}".replace(",", "\u202f").replace(".", ",")), ";"),
    "currency": written(with_mass("${:,.2f}".format)),
    "units": written(with_mass("{:.2f} kg".format)),
    "exponents": written(with_mass("{:.8E}".format)),
    "true minus": PLAIN.replace("-", "−"),
    "title": "Survey, spring\n\n" + PLAIN,
    "padded title and details": written([["Survey", "", ""], ["Count:", "30", ""], ["", "", ""], HEADER, *ROWS]),
    "comments": "# made by, a logger, v2\n# second line\n" + PLAIN,
    "commented header": "# " + PLAIN,
    "unit row": written([HEADER, ["cm", "g", ""], *ROWS]),
    "group row": written([["sizes", "", "kind"], HEADER, *ROWS]),
    "blank rows": PLAIN.replace("\n", "\n\n,,\n", 9),
    "repeated header": written([HEADER, *ROWS[:9], HEADER, *ROWS[9:]]),
    "totals": written([HEADER, *ROWS, ["Total", TOTALS[1], "30"]]),
    "totals, named last": written([HEADER, *ROWS, [*TOTALS, "Sum"]]),
    "totals, unnamed": written([HEADER, *ROWS, [*TOTALS, ""]]),
    "footnotes": PLAIN + "\nSource: a survey, 2020\nAll rights reserved\n",
    "row names": written([HEADER, *([n, *row] for n, row in enumerate(ROWS, 1))]),
    "index": written([["", *HEADER], *([n, *row] for n, row in enumerate(ROWS))]),
    "numbered header": written([[0, 1, 2], *ROWS]),
    "letter case": PLAIN.replace("blue", " Blue", 2).replace("grün", "gru\u0308n.", 1),
    "ARFF": "% note\n@relation r\n@attribute 'the length' real\n@attribute mass numeric\n"
    + "@attribute class {grün, red fox, blue}\n@data\n"
    + "\n".join(f"{a},{b},'{kind}'" for a, b, kind in ROWS),
    "sparse ARFF": "@relation r\n@attribute a real\n@attribute b real\n"
    + "@attribute class {blue,grün,'red fox'}\n@data\n"
    + "\n".join(f"{{0 {a}, 1 {b}" + f", 2 '{kind}'" * (kind != "blue") + "}" for a, b, kind in ROWS),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_the_same(form):
    assert_is_the_table(reading(FORMS[form]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_every_encoding_reads_the_same(tmp_path, encoding):
    (tmp_path / "a.data").write_bytes(PLAIN.replace("-", "−" if encoding == "utf-8" else "-").encode(encoding))
    assert_is_the_table(Table(file=read_workbook(tmp_path / "a.data")).reading())


def save_workbook(path, sheets):
    if path.suffix == ".xlsx":
        workbook = openpyxl.Workbook()
        for name, rows in sheets.items():
            page = workbook.create_sheet(name)
            for row in rows:
                page.append(row)
    elif path.suffix == ".xls":
        workbook = xlwt.Workbook()
        for name, rows in sheets.items():
            page = workbook.add_sheet(name)
            for y, x, value in ((y, x, v) for y, row in enumerate(rows) for x, v in enumerate(row) if v is not None):
                page.write(y, x, value)
    else:
        workbook = opendocument.OpenDocumentSpreadsheet()
        for name, rows in sheets.items():
            workbook.spreadsheet.addElement(page := table.Table(name=name))
            for row in rows:
                page.addElement(line := table.TableRow())
                for value in row:
                    kind = (
                        {"valuetype": "float", "value": value} if isinstance(value, float) else {"valuetype": "string"}
                    )
                    line.addElement(cell := table.TableCell(**kind))
                    cell.addElement(text.P(text=value or ""))
    workbook.save(str(path))


@pytest.mark.parametrize("suffix", [".xlsx", ".xls", ".ods"])
def test_spreadsheets_read_the_same_and_a_sheet_can_be_chosen(tmp_path, suffix):
    cells = [
        [None, *row] for row in [HEADER, *([*point, kind] for point, kind in zip(POINTS.tolist(), KINDS, strict=True))]
    ]
    small = [["x", "y"], *([n / 8 + 1, n / 4] for n in range(5))]
    save_workbook(path := tmp_path / f"a{suffix}", {"Read me": small, "Data": [[None, "Survey"], [None], *cells]})
    source = Table(file=read_workbook(path))
    assert_is_the_table(source.reading())
    assert source.grid().row_numbers[0] == 4
    other = assign(source, {"sheet": "read ME"}).reading()
    assert (other.samples.points[1, 0], len(other.notes)) == (1.125, 1)


def test_a_class_merged_down_its_rows_counts_for_each(tmp_path):
    workbook = openpyxl.Workbook()
    for row in [[], [None, "x", "class"], *([None, n * n / 7, {0: "a", 4: "b"}.get(n)] for n in range(7))]:
        workbook.active.append(row)
    workbook.active.merge_cells("C3:C6")
    workbook.active.merge_cells("C7:C9")
    workbook.save(tmp_path / "a.xlsx")
    assert Table(file=read_workbook(tmp_path / "a.xlsx")).reading().samples.targets.tolist() == [0] * 4 + [1] * 3


@given(st.integers(-(10**9), 10**9), st.sampled_from(["{:,.2f}", "{:.2f}", "€{:,.2f}", "{:.2f}%"]), st.booleans())
def test_a_written_number_reads_back(cents, form, continental):
    spelled = form.format(cents / 100)
    spelled = spelled.translate(str.maketrans(".,", ",.")) if continental else spelled
    assert [read_number(spelled, mark)[0] for mark in ".,"] == [cents / 100] * 2


@pytest.mark.parametrize("word", ["1,2,3", "1.2.2020", "12-3", "1_000", "inf", "1e99", "(5", "3,", "1 2", "0x10"])
def test_these_are_not_numbers(word):
    rows = [HEADER, *ROWS[:4], [word, *ROWS[4][1:]], *ROWS[5:]]
    found = reading(written(rows))
    assert np.isnan(found.samples.points[4, 0])
    assert f"Row 6, column 1 (length): {word!r} is not a number, and counts as missing." in found.notes


def test_a_number_that_reads_two_ways_is_never_guessed_silently():
    rows = [["price", "age", "kind"], *([f"{n + 1},{250 + 7 * n}", n * n % 17, "ab"[n % 2]] for n in range(12))]
    with pytest.raises(InputError, match=r"Row 2, column 1 \(price\): '1,250' could mean 1.250 or 1250.*data.decimal"):
        reading(written(rows), label="kind")
    assert [reading(written(rows), label="kind", decimal=mark).samples.points[0, 0] for mark in ("point", "comma")] == [
        1250,
        1.25,
    ]
    for age, price in (("0.5", 1250), ("0,5", 1.25)):
        rows[1][1] = age
        found = reading(written(rows), label="kind")
        assert (found.samples.points[0, 0], found.notes[0][:24]) == (price, "Row 2, column 1 (price):")


def test_what_would_give_the_class_away_is_left_out_and_named():
    rows = [["Id", "tag", "seen", "day", "remark", "site", "code", "size", "class"]]
    for n in range(40):
        extras = [f"T-{n * 7}", f"{n % 28 + 1} Mar 2020", 20200101 + n % 9, f"note {n % 31}", "here", n // 20]
        rows.append([n, *extras, n * 37 % 11, "ab"[n // 20]])
    found = reading(written(rows))
    assert found.samples.columns == ("size",)
    assert all(any(name in note for note in found.notes) for name in rows[0][:7])
    assert reading(written(rows), features="ID, Size").samples.columns == ("Id", "size")


@pytest.mark.parametrize(
    ("columns", "label", "classifies"),
    [
        ({"a": "amounts", "b": "amounts", "c": "levels"}, "c", True),
        ({"Species": "words", "a": "amounts", "year": "years"}, "Species", True),
        ({"kind": "levels", "a": "amounts", "b": "amounts"}, "kind", True),
        ({"sex": "words", "smoker": "levels", "age": "amounts", "cost": "amounts"}, "cost", False),
        ({"x": "amounts", "y": "amounts", "z": "amounts"}, "z", False),
        ({"y": "amounts", "x1": "amounts", "x2": "amounts"}, "y", False),
        ({"x": "count", "y": "amounts"}, "y", False),
        ({"a": "amounts", "b": "words", "id": "count"}, "b", True),
        ({"cap": "words", "edible": "words"}, "edible", True),
    ],
)
def test_the_label_and_the_task_are_guessed(columns, label, classifies):
    random = np.random.default_rng(1)
    makers = {
        "amounts": lambda: random.normal(size=40).round(2),
        "levels": lambda: random.integers(0, 3, 40),
        "years": lambda: random.integers(2007, 2010, 40),
        "words": lambda: random.choice(["p", "q"], 40),
        "count": lambda: np.arange(40),
    }
    schema = reading(written([list(columns), *zip(*(makers[kind]() for kind in columns.values()), strict=True)])).schema
    assert (schema.label.name, schema.classifies, bool(schema.features)) == (label, classifies, True)


def table_of(header, *columns):
    return written([header] * bool(header) + list(zip(*columns, strict=True)))


@pytest.mark.parametrize(
    ("name", "values", "kept"),
    [
        ("Dose", range(1, 31), True),
        ("age", range(1, 31), True),
        ("Load (N)", range(30), True),
        ("Student", range(1, 31), False),
        ("", RANDOM.permutation(900)[:30], False),
        ("Zip code", RANDOM.integers(10_000, 99_999, 30), False),
        ("Phone", RANDOM.integers(5 * 10**9, 6 * 10**9, 30), False),
        ("Phone", RANDOM.integers(0, 300, 30), True),
        (None, RANDOM.integers(10**6, 10**7, 30), False),
        (None, RANDOM.permutation(900)[:30] * 1000 + 10**6, True),
    ],
)
def test_a_measurement_that_counts_up_is_kept_and_a_code_is_not(name, values, kept):
    found = reading(table_of(name is not None and [name, *HEADER], values, *zip(*ROWS, strict=True)))
    assert len(found.schema.features) == 2 + kept


def test_statistics_below_the_rows_are_left_out_whatever_they_are_called():
    below = [[name, "1", "2", ""] for name in ("Average", "St. dev.", "Skew", "Max")]
    found = reading(written([["plant", *HEADER], *([f"P{n}", *row] for n, row in enumerate(ROWS)), *below]), label=2)
    assert len(found.samples.points) == 30


def test_numbers_that_an_arff_file_declares_nominal_are_categories():
    head = "@relation cars\n@attribute doors {2,4,5}\n@attribute sold {no,yes}\n@data\n"
    assert reading(head + "2,no\n4,yes\n5,no\n4,no").samples.names == ("doors=2", "doors=4", "doors=5")


def test_a_truth_table_is_learned_whole():
    assert len(Problem.of(pasted("0,0,0\n0,1,1\n1,0,1\n1,1,0").config).data.train) == 4


def test_gaps_are_filled_and_scaled_from_the_training_rows_alone_and_classes_split_evenly():
    rows = [["x", "site", "class"], *([n * n % 23 if n % 5 else "NA", "uv?"[n % 3], "ab"[n // 30]] for n in range(40))]
    source = Table(file=pasted_workbook(written([*rows, [1, "u", ""]])))
    found, data = source.reading(), Problem.of(Config(data=source)).data
    assert (found.skipped, found.samples.columns) == (1, ("x", "site=u", "site=v"))
    assert found.notes[-1].endswith("21 (8 in x, 13 in site).")
    filled = np.vstack([data.train.points, data.test.points])[:, 0]
    np.testing.assert_allclose(filled[filled % 1 > 0], [data.train.points[:, 0].mean()] * 8)
    np.testing.assert_allclose(data.train.inputs[:, :-1].mean(axis=0), 0, atol=1e-12)
    assert np.bincount(data.test.targets).tolist() == [8, 2]


def test_a_row_that_does_not_line_up_is_skipped_and_named():
    found = reading(written([HEADER, *ROWS[:9], ["1", "5", "2.5", "blue"], *ROWS[9:]]))
    assert (found.skipped, found.notes[0][:18]) == (1, "Row 11 has 4 cells")


def test_an_empty_cell_among_aligned_columns_is_missing():
    found = reading(aligned([HEADER, *([a, b * (n % 4 > 0), kind] for n, (a, b, kind) in enumerate(ROWS))]))
    np.testing.assert_array_equal(found.samples.points[:, 1], np.where(np.arange(30) % 4, POINTS[:, 1], np.nan))


@pytest.mark.parametrize(
    ("content", "settings", "cause"),
    [
        (b"", {}, "It is empty"),
        (b" \n\n,,\n", {}, "It is empty"),
        (b"a,b,c\n", {}, "a header but no rows"),
        (b"1,2,c\n", {}, "only one row"),
        (b"1\n2\n3\n", {}, "only one column"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, {}, "neither text nor a spreadsheet"),
        (b"PK\x03\x04 and no more", {}, "damaged"),
        (b'[{"a": 1, "b": 2}]', {}, "JSON"),
        (PLAIN.replace("red fox", "blue").replace("grün", "blue"), {}, "only the one value 'blue'"),
        ("x,class\n" + "1,a\n1,b\n" * 9, {}, "No column is left.*the same in every row"),
        (written([["x", "class"], *([n / 3, f"c{n % 101}"] for n in range(404))]), {}, "101 classes.*limit is 100"),
        (
            written([n, n * n] for n in range(120)),
            {"task": "classification", "features": 1},
            "120 classes.*make the task a regression",
        ),
        (PLAIN, {"task": "regression"}, "needs numbers"),
        (PLAIN, {"label": "color"}, "Did you mean colour"),
        (PLAIN, {"label": 4}, "position from 1 to 3"),
        (PLAIN, {"sheet": "Two"}, "Only spreadsheets have sheets"),
        (",".join(HEADER) + "\n" + "\n".join(map(",".join, COMMAS)), {}, "Row 2 has 5 cells.*decimal comma"),
        (PLAIN + '1,2,"open\n' + PLAIN * 3, {}, "Row 32 opens a quotation mark"),
        (b"1,2\n" * (sheet.MAX_ROWS + 1), {}, "the limit is 2,000,000"),
        (b"1," * 3000 + b"\n", {}, "the limit is 2,000"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_what_cannot_be_used_is_refused_with_the_cause(tmp_path, content, settings, cause):
    (tmp_path / "a.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(InputError, match=cause):
        assign(Table(file=read_workbook(tmp_path / "a.csv")), settings).reading()


@given(
    st.lists(
        st.lists(
            st.sampled_from(["", "1", "2.5", "1,234", "a", "B", "NA", "Total", "#", '"', "2020", " "]), max_size=5
        ),
        max_size=12,
    ),
    st.sampled_from(",;\t "),
)
def test_any_jumble_gives_a_reading_or_a_message(rows, separator):
    try:
        samples = reading("\n".join(map(separator.join, rows))).samples
    except InputError:
        return
    assert len(samples.points) == len(samples.targets) >= 2


def test_an_experiment_can_name_a_table(tmp_path):
    (tmp_path / "foxes.csv").write_text(PLAIN, "utf-8")
    (tmp_path / "a.toml").write_text('[data]\nfile = "foxes.csv"\nlabel = "Mass"\n')
    assert Problem.of(opening(str(tmp_path / "a.toml")).config).network.widths == (4, 8, 8, 1)
