"""What the first release wrote opens whole. That release made the files in formats/1, and the losses beside them."""

import json
import shutil

import pytest

from nnviz.analysis.view_state import ViewStates
from nnviz.app.edits import RestartRun
from nnviz.app.opening import opening, save
from nnviz.lessons import staging
from nnviz.lessons.reading import course
from nnviz.pages.lessons import progress
from nnviz.pages.lessons.draft import DraftFile
from nnviz.storage.archive import asides
from nnviz.widgets import preferences
from tests.workspaces import FORMATS

FILES = FORMATS / "1"
LOSSES = json.loads((FILES / "losses.json").read_text())


def loss_of(run):
    return pytest.approx(run.metrics().train_loss, 1e-9)


def test_runs_on_tables_train_on_as_they_would_have_also_once_saved_again(tmp_path):
    document = opening(str(FILES / "tables.nnviz")).saved
    save(document, ViewStates(), tmp_path / "again.nnviz")
    for cursor in (*document.cursors, *opening(str(tmp_path / "again.nnviz")).saved.cursors):
        assert LOSSES[cursor.name] == loss_of(cursor.whole.trained(2))


def test_its_tables_are_there_whole_and_a_restart_keeps_their_roles():
    document = opening(str(FILES / "tables.nnviz")).saved
    trees, genes, flag = (RestartRun().applied_to(cursor.whole, lambda: None) for cursor in document.cursors)
    assert (LOSSES["Trees"], LOSSES["Flag"]) == (loss_of(trees.trained(5)), loss_of(flag.trained(5)))
    assert trees.config.data.grid().columns[3].preview[1] == "tree no. 3"
    assert document.shelved.reading().samples.classes == ("p", "q")
    # That release took AA, Aa and aa for one value. A new run tells them apart.
    assert [len(run.problem.data.samples.names) for run in (document.cursors[1].whole, genes)] == [3, 5]


def test_its_runs_predict_raw_rows():
    trees = opening(str(FILES / "tables.nnviz")).saved.cursors[0].whole
    raw, encoded = {"soil": ["sand"], "height": [3.5]}, [[3.5, 0, 0, 1]]
    assert trees.predict_proba(raw).tolist() == trees.predict_proba(encoded).tolist()


@pytest.mark.parametrize(("file", "name"), [("trees.toml", "Trees"), ("playground.toml", "playground")])
def test_an_experiment_means_what_it_meant(file, name):
    assert LOSSES[name] == loss_of(opening(str(FILES / file)).run().trained(5))


def test_a_lesson_and_its_draft_play_as_they_did(own_folder):
    own_folder.mkdir()
    shutil.copy(FILES / "lesson.toml", own_folder / "lesson draft.toml")
    (draft,), file = asides.left_behind(asides.DRAFT), DraftFile()
    for lesson in (opening(str(FILES / "lesson.toml")).lesson, file.resume(draft)):
        assert LOSSES["lesson"] == loss_of(staging.finished(lesson, lesson.steps[0]).cursor.now)
    file.release()


def test_preferences_and_work_that_was_kept_aside_are_found(own_folder):
    (own_folder / "recovery").mkdir(parents=True)
    shutil.copy(FILES / "preferences.ini", own_folder)
    shutil.copy(FORMATS / "1.nnviz", own_folder / "recovery" / "0a1b2c3d Untitled (spiral).nnviz")
    found = preferences.text("theme"), preferences.texts("more"), progress.place_in(course()["tour"])
    assert found == ("dark", ["data", "training"], (1, 3))
    assert [aside.title.partition(",")[0] for aside in asides.left_behind()] == ["Untitled (spiral)"]
