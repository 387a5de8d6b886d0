"""Compared runs are the runs alone, whatever shares their stack."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nnviz.analysis.document import Document
from nnviz.app.rules import applied
from nnviz.app.state import State
from nnviz.errors import InputError
from nnviz.pages.compare.actions import Vary
from nnviz.settings import assign
from nnviz.training.comparison import Comparison
from nnviz.training.config import Config
from nnviz.training.plan import Axis, Plan
from nnviz.training.run import train_for
from nnviz.training.stack import stack_key
from tests.runs import start
from tests.training.test_run import SETTINGS

VARIED = [
    "training.learning_rate=0.001,0.03,30",
    "training.l2=0,0.01",
    "training.l1=0,0.001",
    "training.schedule=constant,linear",
    "training.stop_loss=never,0.6",
    "training.stop_epoch=7,never",
    "network.init=zeros,he",
    "network.hidden=[],[3,3]",
    "training.batch_size=5,full",
]


def comparison_of(base, *varied, seeds=1, epochs=30):
    return Comparison.of(Plan(assign(Config(), base), tuple(map(Axis.parse, varied)), seeds, epochs))


def assert_same_as_alone(run, epochs):
    alone = train_for(run.problem.config, epochs)
    assert (run.epoch, run.halt) == (alone.epoch, alone.halt)
    np.testing.assert_allclose(run.latest.parameters, alone.latest.parameters, rtol=1e-7, atol=1e-10)
    np.testing.assert_allclose(run.history.rows, alone.history.rows, rtol=1e-7, atol=1e-10)
    np.testing.assert_allclose(run.at(run.epoch // 2).parameters, alone.at(run.epoch // 2).parameters, rtol=1e-7)


@settings(max_examples=30)
@given(SETTINGS, st.sampled_from(VARIED), st.booleans())
def test_a_run_in_a_sweep_equals_that_run_alone(base, varied, hurried):
    comparison = comparison_of(base, varied, seeds=2, epochs=12)
    while not comparison.finished:
        comparison = comparison.advanced(5, 0 if hurried else math.inf)
        going = {run.epoch for run in comparison.runs if not comparison.has_ended(run)}
        assert going <= {comparison.position, comparison.position + 1}
    for run in comparison.runs:
        assert_same_as_alone(run, 12)


def test_seeds_and_rates_share_one_stack_and_settings_share_points_and_weights():
    runs = comparison_of({}, "training.learning_rate=0.1,0.2", seeds=2).runs
    assert len({stack_key(run.latest) for run in runs}) == 1
    assert runs[0].problem.data is runs[2].problem.data is not runs[1].problem.data
    np.testing.assert_array_equal(runs[0].latest.parameters, runs[2].latest.parameters)


@pytest.mark.parametrize("kind", ["gate", "drawn"])
def test_a_setting_that_the_data_fixes_cannot_be_raced(kind):
    with pytest.raises(InputError, match=r"no data\.test_share to compare"):
        applied(State(Document.of(start({"data.kind": kind}))), Vary("data.test_share"))


@pytest.mark.parametrize(
    ("varied", "seeds", "epochs", "cause"),
    [
        (["seed=1,2,3"], 2, 1, "not both"),
        (["training.l2=0,1"], 129, 1, "258 runs, and the limit is 256"),
        (["training.l2="], 1, 1, "no values"),
        (["training.l2"], 1, 1, "KEY=A,B,C"),
        (["data.kind=xor", "data=moons"], 1, 1, "varied twice"),
        (["training.optimizer=sgd,adm"], 1, 1, "Did you mean adam"),
        (["network.hidden=[4],[99,99]", "training.optimizer=newton"], 1, 1, r"With network.hidden=\[99, 99\] and"),
        ([], 0, 1, "number of seeds"),
        (["training.optimizer=newton", "training.learning_rate=1,2"], 1, 1, "does not use training.learning_rate"),
        ([], 200, 10**5, "up to 15,000 epochs"),
        ([], 1, -1, "whole number"),
        (["network.hidden=[512,512,512,512,512,512,512,512]"], 200, 1, "parameters in all"),
    ],
)
def test_a_plan_that_cannot_be_run_is_refused_with_the_cause(varied, seeds, epochs, cause):
    with pytest.raises(InputError, match=cause):
        comparison_of({"data.kind": "gate"}, *varied, seeds=seeds, epochs=epochs)
