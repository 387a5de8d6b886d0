"""Python prepares data as the window and the command line do, and predicts raw rows."""

import io

import numpy as np
import pandas as pd
import pytest

import nnviz
from nnviz.app.opening import opening, pasted
from nnviz.assets import resources
from nnviz.storage.archive.writer import write_run
from tests.runs import assert_identical

PENGUINS = resources() / "data" / "penguins.csv"
AS_THE_WINDOW = {"hidden": (8, 8), "activation": "tanh", "batch_size": 32, "test_share": 0.25}


@pytest.fixture(scope="module")
def penguins():
    frame = pd.read_csv(PENGUINS)
    return frame, nnviz.train(frame.drop(columns="species"), frame.species, epochs=20, **AS_THE_WINDOW)


def test_a_frame_trains_as_its_file_does(penguins):
    frame, run = penguins
    assert_identical(run, from_file := opening(str(PENGUINS)).run().trained(20))
    assert run.problem.data.samples.names == from_file.problem.data.samples.names
    for other in (frame, frame.convert_dtypes(), frame.astype({"sex": "category"}), frame.to_dict("records")):
        assert_identical(nnviz.train(other, "species", epochs=20, **AS_THE_WINDOW), run)


def test_unscaled_data_is_learned_by_default():
    random = np.random.default_rng(0)
    X = random.normal(size=(200, 2)) * (1e4, 1e-2) + (1e6, 3)
    y = X[:, 0] / 10 + X[:, 1] * 1e5
    assert 1 - np.mean((nnviz.train(X, y).predict(X) - y) ** 2) / y.var() > 0.99


def test_raw_rows_get_the_answers_of_training_in_any_form(penguins, tmp_path):
    frame, run = penguins
    write_run(opening(str(PENGUINS)).run().trained(20), tmp_path / "file.nnviz")
    write_run(run, tmp_path / "frame.nnviz")
    data, features = run.problem.data, frame.drop(columns="species")
    expected = np.empty((len(frame), 3))
    tested = data.held_out["test"]
    expected[~tested], expected[tested] = (run.predict_proba(s.points) for s in (data.train, data.test))
    cells = [line.split(",")[1:] for line in PENGUINS.read_text().split()[1:]]
    shouted = features.rename(columns=str.upper)
    for each in (run, nnviz.load(tmp_path / "file.nnviz"), nnviz.load(tmp_path / "frame.nnviz")):
        for rows in (frame[frame.columns[::-1]], features.to_numpy(), features.to_dict("list"), cells, shouted):
            np.testing.assert_allclose(each.predict_proba(rows), expected, atol=1e-12)
    assert (run.predict(frame) == frame.species).mean() > 0.97
    assert run.predict(features.iloc[0].to_dict()).tolist() == ["Adelie"]


def test_what_cannot_be_predicted_is_named(penguins):
    frame, run = penguins
    for rows, said in (
        (frame.replace("Dream", "Atlantis"), "island, 'Atlantis' is not among .*Biscoe"),
        (frame.drop(columns="sex"), "no column sex"),
        (frame.assign(year="soon"), "year, 'soon' is not a number"),
        ([[1, 2]], "2 columns, but this network was trained on 7"),
    ):
        with pytest.raises(nnviz.InputError, match=said):
            run.predict(rows)


@pytest.mark.parametrize("wrap", [list, np.array, pd.Series, lambda y: np.array(y, object)])
def test_a_nan_among_labels_is_a_row_without_one(wrap, caplog):
    y = ["a", "b", float("nan"), "a", "b", "a"]
    run = nnviz.train(np.arange(12.0).reshape(6, 2) % 5, wrap(y), epochs=1)
    assert (run.problem.data.classes, len(run.problem.data.train)) == (("a", "b"), 5)
    assert "Skipped for having no label" in caplog.text


def test_what_a_file_would_leave_out_is_left_out_and_told(caplog):
    rows = (f"{n},Person {n},{n * 7 % 31 + 0.5 if n % 9 else -999},{n % 4},{n * 5 % 3}" for n in range(60))
    text = "id,name,size,zone,label\n" + "\n".join(rows)
    frame = pd.read_csv(io.StringIO(text))
    run = nnviz.train(frame, "label", epochs=2, **AS_THE_WINDOW)
    assert_identical(run, pasted(text).run().trained(2))
    assert ("Left out: id, name" in caplog.text, run.predict(frame).dtype.kind) == (True, "i")
    np.testing.assert_array_equal(run.predict_proba(frame), run.predict_proba(frame.replace(-999, np.nan)))
    chosen = nnviz.train(
        frame, "label", epochs=0, settings={"data.features": ["id", "zone"], "data.categories": "zone"}
    )
    assert chosen.problem.data.samples.names == ("id", "zone=0", "zone=1", "zone=2", "zone=3")


def test_a_bare_array_keeps_every_column_and_may_have_gaps():
    X = np.column_stack([np.arange(30.0), np.ones(30), np.arange(30) % 7])
    X[3, 2] = np.nan
    run = nnviz.train(pd.DataFrame(X), np.arange(30) % 2, epochs=2)
    assert run.problem.network.widths[0] == 3
    np.testing.assert_allclose(run.predict_proba(X), run.predict_proba(np.nan_to_num(X, nan=np.nanmean(X[:, 2]))))


def test_many_whole_numbers_are_judged_as_in_a_file():
    X = np.random.default_rng(0).normal(size=(260, 2))
    assert len(nnviz.train(X, np.arange(260) % 26, epochs=0).problem.data.classes) == 26
    assert nnviz.train(X, np.arange(260) * 7 + 100, epochs=0).problem.data.classes == ()


def test_raw_numbers_are_not_taken_for_inputs_that_are_as_wide():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"size": random.normal(size=90), "group": random.integers(1, 4, 90)})
    frame["label"] = (frame.group == 2).astype(int) ^ (frame["size"] > 1)
    frame.insert(0, "id", range(90))
    run = nnviz.train(frame, "label", epochs=5, settings={"data.categories": ["group"]})
    assert run.problem.network.widths[0] == frame.shape[1]
    np.testing.assert_array_equal(run.predict_proba(frame.to_numpy()), run.predict_proba(frame))


def test_numbered_columns_tuples_and_single_rows_are_matched_too(penguins):
    numbered = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 4)))
    for run in (nnviz.train(numbered[[0, 1, 2]], numbered[3], epochs=2), nnviz.train(numbered, 0, epochs=2)):
        np.testing.assert_array_equal(run.predict(numbered[[3, 1, 0, 2]]), run.predict(numbered[[0, 1, 3, 2]]))
    frame, run = penguins
    rows = list(frame[frame.columns[::-1]].itertuples(index=False))
    assert [*run.predict(rows), *run.predict(frame.iloc[300])] == [*run.predict(frame), "Chinstrap"]
    first, second = frame.to_dict("records")[:2]
    second["isle"] = second.pop("island")
    with pytest.raises(nnviz.InputError, match=r"'isle' where X.0. has 'island'"):
        run.predict([first, second])


def test_a_categorical_columns_levels_are_never_gaps():
    frame = pd.DataFrame({"kind": pd.Categorical(["null", "some", "many", None] * 5)})
    names = nnviz.train(frame, np.arange(20) % 3, epochs=0).problem.data.samples.names
    assert names == ("kind=many", "kind=null", "kind=some")


def test_truth_values_are_read_as_text_too():
    frame = pd.DataFrame({"size": np.arange(20) * 7 % 11 + 0.5, "ok": np.arange(20) % 3 == 0})
    run = nnviz.train(frame, np.arange(20) % 2, epochs=2)
    np.testing.assert_array_equal(run.predict_proba(frame.astype(str)), run.predict_proba(frame))
