"""What a table's cells mean: its label, its gaps, its categories and the columns that must not be learned."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnviz.analysis.reports import table_result
from nnviz.data.tables.columns import Column, column_from_cells
from nnviz.data.tables.further import values_of
from nnviz.data.tables.reading import infer_schema, read
from nnviz.data.tables.source import Table
from nnviz.data.tables.words import short_names
from nnviz.data.tables.workbook import pasted_workbook, read_workbook
from nnviz.errors import InputError
from nnviz.settings import assign
from nnviz.settings.typed import parse_assignments
from tests.data.test_tables import HEADER, PLAIN, ROWS, assert_is_the_table, reading, table_of, written

COUNT = 120


def amounts(seed):
    return np.random.default_rng(seed).normal(20, 4, COUNT).round(2).tolist()


def wholes(seed, most):
    return np.random.default_rng(seed).integers(0, most, COUNT).tolist()


def drawn(seed, *values):
    return np.random.default_rng(seed).permutation(np.resize(np.array(values, object), COUNT)).tolist()


def with_feature(cells, name="a", **settings):
    return reading(table_of([name, "b", "class"], cells, amounts(1), drawn(2, "p", "q")), **settings)


def with_label(cells, **settings):
    return reading(table_of(["a", "b", "label"], amounts(0), amounts(1), cells), **settings)


def ink(seed):
    return drawn(seed, *[0] * 39, 17 + seed)


LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
LABELS = {
    "a digit before pixels": (None, [drawn(0, *range(10)), *map(ink, range(70)), [0] * COUNT], [1]),
    "a digit after pixels": (None, [[0] * COUNT, *map(ink, range(70)), drawn(0, *range(10))], [72]),
    "a letter before measurements": (None, [drawn(0, *LETTERS), *(wholes(n, 16) for n in range(1, 17))], [1]),
    "a rare class last": (None, [amounts(0), amounts(1), drawn(2, *[0] * 29, 1)], [3]),
    "a category first and a count last": (None, [drawn(0, *"MFI"), amounts(1), amounts(2), wholes(3, 29)], [1, 4, 3]),
    "only letters": (None, [drawn(0, *"ep"), drawn(1, *"xbs"), drawn(2, *"tf"), drawn(3, *"ugmd")], [4, 1, 2]),
    "an amount before a category": (
        ["age", "home_value", "coast"],
        [*map(amounts, (0, 1)), drawn(2, *"uvw")],
        [3, 2, 1],
    ),
    "a price after a subclass": (["SubClass", "area", "SalePrice"], [wholes(0, 5), *map(amounts, (1, 2))], [3]),
    "a profit after a category": (["u", "state", "profit"], [amounts(0), drawn(1, *"uvw"), amounts(2)], [3, 1, 2]),
    "a flag last": (["u", "v", "w", "train"], [*map(amounts, range(3)), drawn(3, *"TTF")], [3]),
    "one amount beside a group": (["waste", "supplier"], [amounts(0), drawn(1, *"uvw")], [2, 1]),
    "a batch last": (["field", "lab", "batch"], [*map(amounts, (0, 1)), drawn(2, *"uvw")], [3, 1, 2]),
    "measurements and a class": (["girth", "height", "tree"], [*map(amounts, (0, 1)), drawn(2, *"uvw")], [3]),
    "the same in few rows": (["girth", "height", "tree"], [amounts(0)[:18], amounts(1)[:18], [*"uvw"] * 6], [3, 1, 2]),
    "a few rows of amounts": (["life", "tv", "doctors"], [amounts(seed)[:30] for seed in range(3)], [3, 1, 2]),
    "a mixed table": (["region", "rain", "oil"], [drawn(0, *"uvw"), amounts(1), drawn(2, *"pq")], [3, 1, 2]),
    "classes that are headed name": (["girth", "height", "Name"], [*map(amounts, (0, 1)), drawn(2, *"uvw")], [3]),
    "two targets": (["u", "target 1", "target 2"], [*map(amounts, range(3))], [3, 2, 1]),
}


@pytest.mark.parametrize("kind", LABELS)
def test_the_label_is_sure_or_has_candidates(kind):
    header, columns, candidates = LABELS[kind]
    found = reading(table_of(header, *columns))
    assert table_result(found)["label_candidates"] == candidates
    assert ("data.label" in found.summary) == (len(candidates) > 1)
    assert all(f"column {position}" in found.summary for position in candidates)
    assert (
        table_result(reading(table_of(header, *columns), label=candidates[-1]))["label_candidates"] == candidates[-1:]
    )


@pytest.mark.parametrize(
    ("cells", "classes"),
    [
        (drawn(0, *range(1, 21)), 20),
        (drawn(0, *range(40)), 40),
        (np.random.default_rng(0).poisson(10, COUNT).tolist(), 0),
        (drawn(0, *range(100, 2100, 100)), 0),
    ],
)
def test_many_whole_numbers_are_classes_if_they_count_evenly(cells, classes):
    assert len(reading(table_of(["u", "v", "y"], amounts(1), amounts(2), cells)).samples.classes) == classes


def test_a_label_may_have_a_hundred_classes():
    assert len(reading(written([n / 7, n * n % 31 / 3, f"k{n % 100}"] for n in range(500))).samples.classes) == 100


@pytest.mark.parametrize(
    ("name", "cells", "kept"),
    [
        ("", [*range(50), *range(30), *range(40)], False),
        ("", drawn(0, *range(40)), False),
        ("Unnamed: 0", [*range(8)] * 15, False),
        ("row.names", [*range(1, 71), *range(1, 51)], False),
        ("X", [*range(1, 71), *range(1, 51)], False),
        ("hour", [*range(24)] * 5, True),
        ("dial", [*range(4)] * 30, True),
        ("part", drawn(0, "Train", "Test", "validation"), False),
        ("Usage", drawn(0, "Training", "PublicTest", "PrivateTest"), False),
        ("part", drawn(0, "tr", "te"), False),
        ("part", drawn(0, "Estimation", "Holdout"), False),
        ("childNum", [1, 2, 3, 4, 1, 2, 3, 1, 2, 3, 4, 5] * 10, True),
        ("is_train", drawn(0, 0, 1), False),
        ("Train or Test", drawn(0, 0, 1), False),
        ("kfold", drawn(0, *range(5)), False),
        ("test", drawn(0, "positive", "negative"), True),
        ("travel", drawn(0, "train", "bus", "car"), True),
    ],
)
def test_an_index_that_restarts_and_a_split_flag_are_not_learned(name, cells, kept):
    assert len(with_feature(cells, name).schema.features) == 1 + kept


@pytest.mark.parametrize(
    "values",
    [
        ["AA"] * 30 + ["Aa"] * 9 + ["aa"],
        ["AABB"] * 9 + ["AaBb", "aabb", "AAbb"],
        ["a", "A", "b", "B"],
        ["Polish", "polish", "wax"],
        ["EU", "NA", "AS"],
        ["CO", "Co", "NO", "No"],
        ["null", "walk", "run"],
        ["1.1", "1.10", "1.2"],
        ["EMEA", "APAC", "NA"],
        ["0", "1", "2", "3+"],
        ["1", "2", "3", "3+"],
        ["<=50K", ">50K"],
        ["<5", "5", "6", ">6"],
        ["12345678901234", "12345678901235"],
    ],
    ids=lambda values: " ".join(dict.fromkeys(values)),
)
def test_different_values_stay_different_classes(values):
    cells = drawn(0, *values)
    samples = with_label(cells).samples
    assert [samples.classes[answer] for answer in samples.targets] == cells
    np.testing.assert_array_equal(values_of(samples.headings[2], cells), samples.targets)


@pytest.mark.parametrize(
    ("values", "classes"),
    [
        (["Yes", "yes", "No", "NO", "Yes", "No"], ("No", "Yes")),
        (["M", "M", "F", "F", "m"], ("F", "M")),
        (["oak"] * 5 + ["Oak", "elm"], ("elm", "oak")),
    ],
)
def test_a_stray_spelling_is_merged_with_a_note(values, classes):
    found = with_label(drawn(0, *values))
    assert (found.samples.classes, "spellings are merged" in found.notes[0]) == (classes, True)


def test_values_that_differ_only_in_case_are_pointed_out():
    assert "'AA', 'Aa', 'aa' differ only in letter case" in with_feature(drawn(0, "AA", "Aa", "aa")).notes[0]


@pytest.mark.parametrize("values", [("male", "female"), ("MALE", "FEMALE"), ("S", "C"), ("Yes", "No")])
def test_na_among_plain_words_is_a_gap(values):
    assert with_label(drawn(0, *values, "NA")).skipped == COUNT / 3


@given(st.lists(st.tuples(*[st.sampled_from(["", "x" * 70, "a", "b", " (2)"])] * 3).map("".join), unique=True))
def test_long_values_keep_different_names(words):
    names = short_names(words)
    assert len(set(names)) == len(words)
    assert all(len(name) < 80 for name in names)


def test_long_categories_are_told_apart_in_further_cells_too():
    words = [f"{'I agree with it ' * 5}{word}{' in all that it says' * 3}" for word in ("now", "later")]
    samples = with_feature(drawn(0, *words)).samples
    assert len(set(samples.names)) == 3
    assert values_of(samples.headings[0], words).tolist() == [1, 0]


@pytest.mark.parametrize(
    ("cell", "value", "times"), [("<0.01", 0.01, 80), ("> 90", 90, 1), ("65+", 65, 9), ("≤2", 2, 3)]
)
def test_a_bound_counts_as_its_number(cell, value, times):
    found = with_feature([cell] * times + amounts(0)[times:])
    assert found.samples.points[:, 0].tolist() == [value] * times + amounts(0)[times:]
    assert found.notes[0].startswith(f"Row 2, column 1 (a): {cell!r} counts as {value}.")


@pytest.mark.parametrize(("code", "is_gap"), [(-999, True), ("-9999.0", True), (-99.9, True), (999, True), (99, False)])
def test_a_code_far_from_all_other_values_is_a_gap(code, is_gap):
    found = with_label([code] * 7 + amounts(3)[7:])
    assert (found.skipped, len(found.samples.points)) == (7 * is_gap, COUNT - 7 * is_gap)
    assert np.isnan(values_of(found.samples.headings[2], [f"{code}"])[0]) == is_gap


def test_a_code_among_values_like_it_is_a_number():
    assert with_label([-999, 999, *(100 * (amount - 20) for amount in amounts(3)[2:])]).skipped == 0


@pytest.mark.parametrize(
    ("typed", "gaps"),
    [
        ("auto", [1, 0, 1, 1, 0]),
        ("[]", [1, 0, 0, 0, 0]),
        ("NA,-999", [1, 0, 1, 1, 0]),
        ("-999", [1, 0, 0, 1, 0]),
        ('[0.5, "unknown"]', [1, 1, 0, 0, 1]),
    ],
)
def test_the_missing_values_can_be_listed(typed, gaps):
    words, values = ["", "unknown", "NA", *drawn(0, "oak", "elm")[3:]], [1, 1, 1, "-999.0", "0.50", *amounts(0)[5:]]
    found = reading(
        table_of(["tree", "b", "class"], words, values, drawn(2, "p", "q")), **parse_assignments([f"missing={typed}"])
    )
    assert np.isnan(found.samples.points[:5]).any(axis=1).tolist() == gaps


def test_na_among_amounts_stays_a_gap_when_it_is_not_listed():
    found = with_feature(["NA"] * 70 + amounts(0)[70:], missing=[])
    assert np.isnan(found.samples.points[:, 0]).sum() == 70


@pytest.mark.parametrize("row", [0, -1])
def test_a_row_at_either_end_is_data_though_its_only_number_is_a_word(row):
    values = amounts(0)
    values[row] = "#DIV/0!"
    found = reading(table_of(["tree", "b", "class"], drawn(0, "oak", "elm"), values, drawn(2, "p", "q")))
    assert (len(found.samples.points), np.isnan(found.samples.points[row, 0])) == (COUNT, True)


OTHER = [["site", "rain", "wind", "sun"], *([f"s{n}", n * 1.5, n % 4, n % 7] for n in range(400))]


@pytest.mark.parametrize(
    ("rows", "settings"),
    [
        ([*OTHER, HEADER, *ROWS], {"first_row": 403}),
        ([*OTHER, HEADER, *ROWS], {"first_row": 402}),
        ([HEADER, *ROWS, *OTHER], {"last_row": 31}),
        ([HEADER, *ROWS * 5], {"first_row": 92, "last_row": 121}),
        ([["A", "B", "C"], HEADER, *ROWS], {"first_row": 2}),
    ],
)
def test_the_first_and_the_last_row_can_be_set(rows, settings):
    found = reading(written(rows), **settings)
    assert_is_the_table(found)
    assert found.samples.columns == ("length", "mass")


def test_rows_that_are_set_are_data_whatever_they_look_like():
    text = written([["name", *HEADER], *([f"n{n}", *row] for n, row in enumerate(ROWS)), ["Max", *ROWS[0]]])
    assert [len(reading(text, last_row=last).samples.points) for last in ("auto", 32, 999)] == [30, 31, 31]
    assert len(reading(written(ROWS), first_row=4).samples.points) == 27
    with pytest.raises(InputError, match=r"numbered 1 to 31.*data\.first_row"):
        reading(PLAIN, first_row=20, last_row=10)


@pytest.mark.parametrize(
    ("header", "columns", "names"),
    [
        (["a", "b"], [drawn(0, 1, 2, 3), amounts(1), amounts(2)], ["column 1", "a", "b"]),
        (["a", "b"], [amounts(1), amounts(2), drawn(0, "p", "q")], ["a", "b", "column 3"]),
    ],
)
def test_a_header_may_be_one_name_short(header, columns, names):
    found = reading(table_of(header, *columns))
    assert [column.name for column in found.schema.grid.columns] == names
    assert "one name too few" in found.notes[0]


def test_unquoted_decimal_commas_are_not_taken_for_a_short_header():
    with pytest.raises(InputError, match="decimal comma"):
        reading("height,class\n" + "".join(f"{n % 5},{n % 9},{'pq'[n % 2]}\n" for n in range(30)))


def test_the_encoding_can_be_set(tmp_path):
    (tmp_path / "a.csv").write_bytes(table_of(["a", "b"], amounts(0), drawn(1, "żuk", "ćma")).encode("cp1250"))
    result = table_result(assign(Table(file=read_workbook(tmp_path / "a.csv")), {"encoding": "cp1250"}).reading())
    assert (result["encoding"], result["classes"]) == ("cp1250", ("ćma", "żuk"))


def test_levels_come_only_from_the_rows_that_are_used():
    found = reading(
        table_of(["tree", "b", "class"], ["yew", *drawn(0, "oak", "elm")[1:]], amounts(1), ["", *"pq" * 60][:-1])
    )
    assert (found.samples.headings[0].levels, found.samples.names) == (("elm", "oak"), ("b", "tree=elm", "tree=oak"))


def test_further_cells_are_read_as_those_of_training_were():
    masses = ["lost", "-999", *(f"{amount} kg".replace(".", ",") for amount in amounts(0)[2:])]
    text = table_of(["mass", "tree", "doors", "class"], masses, drawn(0, "Oak", "Elm"), drawn(1, 2, 4), drawn(2, *"pq"))
    mass, tree, doors, _ = reading(text, categories="doors").samples.headings
    found = values_of(mass, ["1,250 kg", " 7 ", "<2", "", "NA", "-999,0", "lost"])
    np.testing.assert_array_equal(found, [1.25, 7, 2, *[np.nan] * 4])
    np.testing.assert_array_equal(values_of(tree, ["Elm", " oak.", "?"]), [0, 1, np.nan])
    assert values_of(doors, ["4.0", "2"]).tolist() == [1, 0]
    with pytest.raises(InputError, match=r"column tree, 'Yew' is not among .*: Elm, Oak"):
        values_of(tree, ["Yew"])
    with pytest.raises(InputError, match="column mass, '3 lb' is not a number in kg"):
        values_of(mass, ["3 lb"])


@pytest.mark.parametrize("cells", [["$1,200.50", "NA", "$3"], ["b", "a", ""], ["0", "1", "2+"], ["EU", "NA", "AS"]])
def test_a_list_of_cells_is_read_as_a_column_of_a_file_is(cells):
    own, filed = column_from_cells("a", 1, cells * 40), with_feature(cells * 40).schema.grid.columns[0]
    np.testing.assert_array_equal(own.values, filed.values)
    assert (own.kind, own.words, own.gaps, own.unit) == (filed.kind, filed.words, filed.gaps, filed.unit)


def test_a_column_that_was_saved_by_name_alone_cannot_be_used():
    grid = Table(file=pasted_workbook(PLAIN)).grid()
    grid = replace(grid, columns=[*grid.columns, Column("mail", True, 4, "empty", np.full(30, np.nan), withheld=True)])
    for features in (None, [1, 2]):
        assert read(infer_schema(grid, "auto", "auto", features, ())).notes == [
            "Left out: mail (only its name was saved)."
        ]
    for label, features in (("mail", None), (3, ["mail"])):
        with pytest.raises(InputError, match="open the original table"):
            infer_schema(grid, label, "auto", features, ())


def test_pixels_alone_have_no_label():
    found = reading(table_of([f"pixel{n}" for n in range(70)], *(wholes(n, 256) for n in range(70))))
    assert found.schema.rivals
    assert found.notes[0].startswith("No label was found")


def test_an_uneven_code_before_pixels_is_a_class():
    codes = drawn(0, *range(26), *[0] * 20)
    found = reading(table_of(None, codes, *(wholes(n, 256) for n in range(70)), *[[0] * COUNT] * 3))
    assert (found.schema.label.position, len(found.samples.classes)) == (1, 26)


def test_pixels_in_one_cell_are_refused_with_the_cause():
    rows = (f"{n % 7},{' '.join(map(str, wholes(n, 256)))},{('Training', 'PublicTest')[n % 2]}" for n in range(40))
    with pytest.raises(InputError, match=r"\(pixels\) is left out: it has many numbers in each cell"):
        reading("\n".join(["emotion,pixels,Usage", *rows]))


@pytest.mark.parametrize(("name", "features"), [("x", ("x", "z")), ("X", ("z",))])
def test_the_x_of_a_regression_may_count_up(name, features):
    assert reading(table_of([name, "z", "y"], range(COUNT), amounts(0), amounts(1))).samples.names == features


@pytest.mark.parametrize("cells", [[999] * 3 + wholes(0, 150)[3:], [999] * 100 + amounts(0)[100:]])
def test_999_is_a_number_in_a_long_tail_or_in_most_rows(cells):
    found = with_feature(cells)
    assert found.samples.points[:, 0].tolist() == cells
    assert "999 is far from all other values, but counts as a number" in found.notes[0]


@pytest.mark.parametrize("values", [["walk", "run"] * 9 + ["null"], ["yes", "no", "null"], ["Oak", "Elm", "null"]])
def test_null_is_a_gap_if_it_is_rare_or_unlike_the_other_values(values):
    cells = drawn(0, *values)
    assert with_label(cells).skipped == cells.count("null")


def test_row_names_may_have_full_stops():
    found = reading(table_of(["a", "b"], [f"St.Place{n}" for n in range(COUNT)], wholes(0, 900), wholes(1, 900)))
    assert [column.name for column in found.schema.grid.columns] == ["column 1", "a", "b"]


def test_a_stray_word_is_not_kept_and_makes_any_word_a_gap_in_its_column():
    strayed, clean, _ = headings = with_feature([*amounts(0)[:9], "ask Ann", *amounts(0)[10:]]).samples.headings
    assert "Ann" not in repr(headings)
    np.testing.assert_array_equal(values_of(strayed, ["ask Bob", "2"]), [np.nan, 2])
    with pytest.raises(InputError, match="'ask Bob' is not a number"):
        values_of(clean, ["ask Bob"])


@pytest.mark.parametrize(
    ("name", "form", "kept"),
    [
        ("name", "Ann {}", False),
        ("customerName", "Ann {}", False),
        ("login", "ann{}@example.org", False),
        ("phone", "+44 20/555-010{}", False),
        ("phone", "555010{}", False),
        ("home address", "{} High Street", False),
        ("product name", "Soap {}", True),
        ("address", "U{}", True),
        ("phone", "{}", True),
    ],
)
def test_columns_that_identify_people_are_left_out_though_they_repeat(name, form, kept):
    found = with_feature(drawn(0, *map(form.format, range(8))), name)
    assert list(found.schema.reasons.values()) == ([] if kept else ["it identifies people"])
