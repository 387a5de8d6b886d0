"""Drawn points are part of a run's history."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnviz.analysis.document import Document
from nnviz.analysis.view_state import ViewStates
from nnviz.app.playback import Seek, StepBatch
from nnviz.app.rules import applied
from nnviz.app.runs import Undo
from nnviz.app.state import State
from nnviz.errors import InputError
from nnviz.pages.train.drawing import AddPoints, ClearDrawing, ErasePoints, MovePoint, PenTip
from nnviz.training.run import train_for
from tests.actions import Train, change
from tests.app.test_rewind import rewound
from tests.frames import every_request, frame_of
from tests.runs import assert_identical, start

PLACES = st.tuples(st.floats(-1, 1), st.floats(-1, 1))


def opened(**settings):
    return State(Document.of(start({f"data.{key}": value for key, value in settings.items()})))


@given(
    st.sampled_from([{"kind": "drawn"}, {"kind": "moons", "points": 60}, {"kind": "curve", "points": 20}]),
    st.lists(
        st.tuples(st.sampled_from(["add", "erase", "shift", "clear", "step", "train", "train"]), PLACES), max_size=14
    ),
)
def test_any_drawing_replays_exactly_and_can_be_shown(data, events):
    state, seen = opened(**data), {}
    for stroke, (kind, place) in enumerate(events):
        if kind in ("step", "train") and not (run := state.document.cursor.now).latest.seen:
            seen[run.epoch] = run
        tip = PenTip(place, (0.9, 0.9))
        move = {
            "add": AddPoints(stroke, np.array([place, place[::-1]]), stroke % 2),
            "erase": ErasePoints(stroke, tip),
            "shift": MovePoint(stroke, tip, (0.1, 0.2)),
            "clear": ClearDrawing(stroke),
            "step": StepBatch(),
            "train": Train(3),
        }
        state = applied(state, move[kind])
        for page in ("train", "backprop"):
            frame_of(state.document, *every_request(ViewStates(page=page, edges="updates", mistakes=True)))
    whole = state.document.cursor.whole
    for epoch, then in seen.items():
        if epoch < whole.epoch:
            past = rewound(whole, epoch).now
            np.testing.assert_array_equal(past.problem.data.train.points, then.problem.data.train.points)
            assert_identical(past, then)


def test_the_boundary_follows_new_points_and_the_weights_carry_on():
    state = applied(opened(kind="blobs"), Train(50))
    before, spot = state.document.cursor.now, np.array([[1.0, 1.0]])
    other = ("ABC".index(before.predict(spot)[0]) + 1) % 3
    state = applied(state, AddPoints(0, spot + np.linspace(0, 0.1, 20)[:, None], other))
    assert state.document.cursor.now.latest.parameters is before.latest.parameters
    assert applied(state, Train(200)).document.cursor.now.predict(spot)[0] == "ABC"[other]
    assert applied(state, Undo()).document.cursor.now is before


def test_one_stroke_is_one_step_and_the_drawing_outlasts_a_new_network():
    points = start().problem.data.train.points
    strokes = [AddPoints(0, np.array([[n / 9, 0.5]]), 2) for n in range(4)] + [
        ErasePoints(1, PenTip(points[0], (1e-9, 1e-9)))
    ]
    state = applied(opened(), *strokes)
    assert len(state.history.undos) == 2
    fresh = applied(state, change(network__hidden=[3])).document.cursor.now.problem.data.train.points
    np.testing.assert_array_equal(fresh, [*points[1:], *([n / 9, 0.5] for n in range(4))])
    assert len(applied(state, change(data__classes=2)).document.cursor.now.problem.data.train) == 300


def test_limits_are_told():
    with pytest.raises(InputError, match="2,000 points"):
        applied(opened(), AddPoints(0, np.zeros((2001, 2)), 0))
    with pytest.raises(InputError, match="plane is blank"):
        train_for(start({"data.kind": "drawn"}).config, 5)


def test_a_restart_in_the_past_keeps_what_was_drawn_later():
    state = opened(kind="drawn")
    for stroke in range(3):
        state = applied(state, AddPoints(stroke, np.array([[stroke / 4, 0.0]]), stroke % 2), Train(5))
    restarted = applied(state, Seek(0), change(seed=3))
    assert len(restarted.document.cursor.now.problem.data.train) == 3
