"""A file that is made for passing on holds only the data that its runs use, and replaces none of it."""

import zipfile

import numpy as np
import openpyxl
import pytest

import nnviz
from nnviz.analysis.document import Document
from nnviz.analysis.view_state import ViewStates
from nnviz.app.opening import opening, save
from nnviz.app.rules import applied
from nnviz.app.state import State
from nnviz.errors import InputError
from nnviz.lessons import staging
from nnviz.lessons.capturing import self_contained, with_captured
from nnviz.lessons.reading import lesson_text, parse_lesson
from nnviz.lessons.schema import Lesson, LessonStep
from nnviz.pages.compare.actions import Vary
from nnviz.storage.archive.writer import write_run
from nnviz.storage.exports.catalogue import EXPORTS
from tests.actions import change
from tests.cli.test_cli import nnviz as command
from tests.runs import assert_identical

ROWS = [
    ["SECRET study of the ward"],
    ["patient_id", "name", "age", "pressure", "ward", "grade", "outcome"],
    *(
        [7000 + n, f"SECRET {n}", 20 + n * 7 % 50, 100.25 + n * 11 % 37, "ABC"[n % 3], n % 4, ["ill", "well"][n % 2]]
        for n in range(40)
    ),
    [7040, "SECRET 40", 31, 77777.5, "SECRET ward", 1, ""],
]
TEXT = "\n".join(",".join(map(str, row)) for row in ROWS)


def everything_in(path):
    if not zipfile.is_zipfile(path):
        return path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist()))


@pytest.fixture(params=["csv", "xlsx"])
def table(request, tmp_path):
    path = tmp_path / f"ward.{request.param}"
    if request.param == "csv":
        path.write_text(TEXT)
    else:
        workbook = openpyxl.Workbook()
        for row in ROWS:
            workbook.active.append(row)
        workbook.create_sheet("SECRET sheet").append(["SECRET address", "SECRET phone"])
        workbook.save(path)
    return path


def test_no_file_holds_a_column_a_row_or_a_sheet_that_was_left_out(table, tmp_path):
    (out := tmp_path / "out").mkdir()
    workspace = applied(State(Document.of(opening(str(table)).run().trained(2))), Vary("training.l2"))
    save(workspace.document, ViewStates(), out / "a.nnviz")
    for document in (workspace.document, opening(str(out / "a.nnviz")).saved):
        for name, kind in EXPORTS.items():
            kind.write(document, out / f"{name}{kind.suffix}")
        for page in ("train", "compare"):
            (out / f"{page}.toml").write_text(
                lesson_text(with_captured(Lesson("Mine"), document, ViewStates(page=page))[0])
            )
        for path in out.iterdir():
            whole = everything_in(path)
            secrets = (b"SECRET", b"7039,", np.float64(77777.5).tobytes(), bytes(tmp_path))
            assert [each for each in secrets if each in whole] == [], path.name


def test_a_saved_table_keeps_its_roles_and_the_others_names(table, tmp_path):
    found = opening(str(table)).adjusted({"data.categories": ["grade"], "data.first_row": 4})
    write_run(found.run(), path := tmp_path / "a.nnviz")
    table.unlink()
    saved = opening(str(path))
    names = [column.name for column in saved.config.data.grid().columns]
    assert names == ROWS[1]
    for values in ({"seed": 5}, {"data.features": ["age", "grade"]}):
        assert_identical(
            saved.adjusted(values).document().cursor.now.trained(2), found.adjusted(values).run().trained(2)
        )
    relabelled = saved.adjusted({"data.label": "age"}).document().cursor.now.problem.data.samples
    assert (relabelled.target_name, relabelled.classes, relabelled.names[-1]) == ("age", (), "outcome=well")
    with pytest.raises(InputError, match="open the original table"):
        saved.adjusted({"data.features": ["name"]})
    with pytest.raises(InputError, match=r"data\.header cannot change"):
        saved.adjusted({"data.header": False})


def test_saving_says_what_goes_in_and_a_table_that_no_run_uses_does_not(tmp_path):
    (table := tmp_path / "ward.csv").write_text(TEXT)
    first, second = tmp_path / "a.nnviz", tmp_path / "b.nnviz"
    said = command("train", table, "--epochs", 2, "--save", first).stderr
    assert "40 rows of ward.csv, with 5 columns (age, pressure, ward, grade, outcome)" in said
    assert "only the headings of patient_id, name" in said
    said = command("train", first, "--set", "data.kind=spiral", "--epochs", 2, "--save", second).stderr
    assert ("no data of your own" in said, b"ward" in everything_in(second)) == (True, False)


def test_a_comparison_of_labels_is_saved_without_the_table(table, tmp_path):
    step = LessonStep("Labels", table="t", vary={"data.label": ["outcome", "ward"]}, epochs=2)
    document = staging.finished(Lesson("Mine", steps=[step], tables={"t": TEXT}), step)
    save(document, ViewStates(), path := tmp_path / "a.nnviz")
    back = opening(str(path)).saved.comparison
    assert [run.problem.data.samples.target_name for run in back.runs] == ["outcome", "ward"]
    assert b"SECRET 1" not in everything_in(path)


def test_a_copy_of_a_lesson_with_a_whole_table_keeps_only_what_its_steps_use():
    old = Lesson(
        "Old", steps=[LessonStep("One", table="t", epochs=3, settings={"data.label": "outcome"})], tables={"t": TEXT}
    )
    new = parse_lesson(text := lesson_text(self_contained(old)))
    assert "SECRET" not in text
    assert_identical(*(staging.finished(each, each.steps[0]).cursor.now for each in (old, new)))


def test_no_output_replaces_the_table_behind_a_workspace(tmp_path):
    (table := tmp_path / "ward.csv").write_text(TEXT)
    (tmp_path / "elsewhere").mkdir()
    write_run(opening(str(table)).run(), saved := tmp_path / "elsewhere" / "a.nnviz")
    (renamed := tmp_path / "renamed.csv").write_text(TEXT)
    table.write_text(edited := TEXT + "\n7041,SECRET 41,3,4,A,1,ill")
    for arguments in (
        ("export", saved, "-o", table),
        ("export", saved, "-o", renamed),
        ("sweep", saved, "--csv", table),
    ):
        done = command(*arguments)
        assert (done.returncode, "will not write over it" in done.stderr) == (2, True)
    assert (table.read_text(), renamed.read_text()) == (edited, TEXT)
    results = tmp_path / "elsewhere" / "ward.csv"
    assert [command("export", saved, "-o", results).returncode for _ in range(2)] == [0, 0]


def test_weights_do_not_replace_the_arrays_that_they_were_learned_from(tmp_path):
    np.savez(path := tmp_path / "xy.npz", X=np.random.default_rng(0).normal(size=(30, 2)), y=np.arange(30) % 2)
    assert "will not write over it" in command("export", path, "-o", path).stderr


def test_a_table_whose_name_is_not_unicode_is_saved(tmp_path):
    try:
        (table := tmp_path / "gr\udcf6\udcdfe.csv").write_text(TEXT)
    except (OSError, UnicodeError):
        pytest.skip("This file system takes only Unicode names.")
    saved = table.with_suffix(".nnviz")
    for arguments in (
        ("train", table, "--save", saved),
        ("train", table, "--save", saved),
        ("export", table, "-o", tmp_path / "a.toml"),
        ("train", tmp_path / "a.toml"),
    ):
        assert command(*arguments, "--epochs", 1).returncode == 0
    assert nnviz.load(saved).config.data.name == "größe.csv"


def test_a_table_that_is_given_up_is_not_in_a_later_save(table, tmp_path):
    workspace = applied(State(Document.of(opening(str(table)).run().trained(2))), change(data="moons"))
    save(workspace.document, ViewStates(), path := tmp_path / "a.nnviz")
    assert b"ward" not in everything_in(path)
