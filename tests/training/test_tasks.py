"""New tasks, splits and data sets, each of which is defined here and nowhere in the package."""

import csv
import shutil
import subprocess
import sys

import numpy as np
import pytest

from nnviz.analysis import reports
from nnviz.data.source import NO_LABELS, Samples, Source
from nnviz.errors import InputError
from nnviz.nn.activations import softplus
from nnviz.nn.losses import LinearSquaredError, SigmoidCrossEntropy
from nnviz.settings import assign
from nnviz.training.config import Config
from nnviz.training.run import Run, train_for, trained_together
from nnviz.training.tasks.task import Task
from tests.cli.test_cli import NO_DISPLAY, strict_json
from tests.docs import DOCS


class Reconstruction(Task):
    name = "test reconstruction"

    @classmethod
    def output_count(cls, samples):
        return samples.points.shape[1]

    def targets(self, split):
        return split.inputs[:, :-1].T

    def loss_function(self, loss):
        return LinearSquaredError()

    def predictions(self, logits):
        return self.data.encoding.inputs.undo(logits.T)


class SeveralTargets(Reconstruction):
    name = "test targets"
    standardizes_targets = True

    @classmethod
    def output_count(cls, samples):
        return samples.targets.shape[1]

    def targets(self, split):
        return self.data.encoding.target.apply(split.targets).T

    def predictions(self, logits):
        return self.data.encoding.target.undo(logits.T)


class IndependentSigmoids(SigmoidCrossEntropy):
    def losses(self, z, y):
        return softplus((1 - 2 * y) * z).sum(axis=-2)


class Tagging(Task):
    name = "test tagging"
    metrics = ("hamming",)

    @classmethod
    def output_count(cls, samples):
        return samples.targets.shape[1]

    def targets(self, split):
        return split.targets.T

    def loss_function(self, loss):
        return IndependentSigmoids()

    def measure(self, logits, split):
        return {"hamming": ((logits > 0) != split.targets.T).mean(axis=(-2, -1))}

    def predictions(self, logits):
        return logits.T > 0


def signs(points):
    return points > 0


def amounts(points):
    return points @ [[100, 0, 1], [0, 5, 1]] + 7


def config_for(task, truth, **settings):
    class Square(Source, frozen=True):
        def samples(self, random):
            points = random.uniform(-1, 1, (200, 2))
            return Samples(points, truth(points), NO_LABELS)

        def task_name(self, samples):
            return task.name

    return assign(Config(data=Square()), settings)


@pytest.mark.parametrize(("task", "truth"), [(Reconstruction, np.copy), (SeveralTargets, amounts), (Tagging, signs)])
def test_a_new_task_is_one_class(task, truth):
    run = train_for(config_for(task, truth), 200)
    points = np.array([[0.5, -0.5], [-0.4, 0.3], [0.2, 0.6]])
    expected = truth(points).astype(float)
    assert (np.abs(run.predict(points) - expected) < 0.1 * np.ptp(expected, axis=0)).all()
    assert run.history["test_loss"][-1] < 0.2 * run.history["test_loss"][0]
    assert reports.result(run)["diagnoses"] == []
    with pytest.raises(InputError, match="no class probabilities"):
        run.predict_proba(points)


def test_a_new_tasks_own_metric_is_recorded_and_reported():
    run = train_for(config_for(Tagging, signs), 2)
    test = run.problem.data.test
    wrong = (run.predict(test.points) != test.targets).mean()
    assert run.history["test_hamming"][-1] == reports.result(run)["test_hamming"] == wrong > 0
    assert np.isnan(run.history["test_accuracy"]).all()
    assert "hamming" in reports.summary(run)


THIRD_SPLIT = '''
from nnviz.data.generators import Spiral


class Validated(Spiral, frozen=True, tag="validated"):
    """A spiral with a third split."""

    title = "Validated"

    def held_out_shares(self):
        return super().held_out_shares() | {"validation": 0.25}
'''


def test_a_data_set_with_a_third_split_is_one_new_file(tmp_path):
    def nnviz(*arguments):
        own = NO_DISPLAY | {"PYTHONPATH": str(tmp_path)}
        command = [sys.executable, "-m", "nnviz", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=own, check=True, stdout=subprocess.PIPE).stdout

    for folder in ("nnviz", "resources"):
        shutil.copytree(DOCS.parent / folder, tmp_path / folder)
    (tmp_path / "nnviz/data/validated.py").write_text(THIRD_SPLIT, "utf-8")
    result = strict_json(nnviz("train", "--set=data.kind=validated", "--epochs=5", "--save=a.nnviz", "--json"))
    nnviz("export", "a.nnviz", "-o", "a.csv")
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    for name in ("validation_loss", "validation_accuracy"):
        assert float(rows[5][name]) == result[name] > 0
    assert result["validation_loss"] not in (result["train_loss"], result["test_loss"])
    assert b"Validation loss" in nnviz("train", "a.nnviz", "--epochs=1")


class ThreeWays(Source, frozen=True):
    def samples(self, random):
        points = random.normal(size=(200, 2))
        return Samples(points, (points.prod(axis=1) > 0).astype(int), np.array([0, 1]))

    def held_out_shares(self):
        return {"test": 0.4, "validation": 0.25}


@pytest.mark.parametrize("batch_size", [16, "full"])
def test_each_split_has_its_own_points_and_is_measured_on_them(batch_size):
    configs = [assign(Config(seed, ThreeWays()), {"training.batch_size": batch_size}) for seed in range(2)]
    for run in trained_together([Run.start(config) for config in configs], 7):
        splits = run.problem.data.splits
        assert {name: len(split) for name, split in splits.items()} == {"train": 90, "test": 80, "validation": 30}
        assert len(np.unique(np.vstack([split.points for split in splits.values()]), axis=0)) == 200
        for name, split in splits.items():
            right = run.predict_proba(split.points)[np.arange(len(split)), split.targets]
            assert run.history[f"{name}_loss"][7] == pytest.approx(-np.log(right).mean())
            assert run.metrics()[f"{name}_accuracy"] == (right > 0.5).mean()
