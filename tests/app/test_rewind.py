"""Rewinding, forking and undoing, without a window."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nnviz.analysis.document import Document
from nnviz.analysis.view_state import ViewStates
from nnviz.app import undo
from nnviz.app.edits import SetParameter
from nnviz.app.frames import FrameJob
from nnviz.app.playback import Seek
from nnviz.app.rules import applied
from nnviz.app.runs import Redo, Undo
from nnviz.app.state import State
from nnviz.errors import InputError
from nnviz.pages.train.compute.metrics import BatchLossesRequest
from nnviz.pages.train.compute.spreads import SpreadsRequest
from nnviz.training.cursor import RunCursor
from nnviz.training.metrics import never
from tests.actions import Train, change
from tests.frames import answer, frame_of
from tests.runs import assert_identical, retuned, start
from tests.training.test_run import SETTINGS


def rewound(run, epoch):
    return RunCursor.of(run).sought(epoch).settled(math.inf, never)


@given(SETTINGS, st.integers(0, 69))
def test_the_past_is_the_run_as_it_was_and_a_fork_of_it_is_bit_identical(settings, epoch):
    parent = start(settings).trained(70)
    past = rewound(parent, epoch).now
    assert_identical(past, start(settings).trained(epoch))
    assert_identical(past.trained(70 - epoch), parent)


@given(SETTINGS, st.lists(st.integers(0, 40), max_size=5))
def test_a_hurried_replay_shows_only_true_states_and_arrives(settings, epochs):
    run = retuned(start(settings).trained(steps=13), learning_rate=0.003, batch_size=5).trained(40)
    cursor = RunCursor.of(run)
    for epoch in epochs:
        cursor = cursor.sought(epoch).settled(0, never)
        while cursor.goal is not None:
            truth, _ = run.replay(run.checkpoints[0], run.epoch, cursor.now.latest.step)
            np.testing.assert_array_equal(cursor.now.latest.parameters, truth.parameters)
            cursor = cursor.settled(0, never)
        np.testing.assert_array_equal(cursor.now.latest.parameters, run.at(epoch).parameters)


def test_playing_and_stepping_in_the_past_follow_its_changes_and_then_train_on():
    run = retuned(start().trained(5), optimizer="sgd").trained(3)
    cursor = rewound(run, 4).stepped(never)
    assert (cursor.now.latest.step, cursor.whole) == (41, run)
    for _ in range(6):
        cursor = cursor.advanced(1, math.inf, never)
    assert_identical(cursor.now, run.trained(2))


def test_batch_losses_long_forgotten_are_replayed():
    past = rewound(start().trained(300), 30).now
    assert not past.batch_losses.size
    request = BatchLossesRequest()
    np.testing.assert_allclose(answer(past, request), answer(start().trained(30), request, fine=False))


def test_a_change_in_the_past_forks_and_keeps_the_original():
    run = start().trained(50)
    document = applied(
        State(Document.of(run)),
        Seek(20),
        change(training__learning_rate=0.1),
        Train(30),
    ).document
    assert (document.cursors[0].whole, document.cursor.parent, document.cursor.faint) == (
        run,
        ("Run 1", 20),
        run.history,
    )
    assert_identical(document.cursor.whole, retuned(start().trained(20), learning_rate=0.1).trained(30))
    assert_identical(run, start().trained(50))


def test_a_forks_views_forget_what_only_its_parent_did():
    request, parent = SpreadsRequest(), start().trained(30)
    fork = retuned(rewound(parent, 10).now, learning_rate=0.3).trained(20)
    after, alone = (
        frame_of(fork, request, before=shown)[SpreadsRequest].moments for shown in (frame_of(parent, request), None)
    )
    np.testing.assert_array_equal(after[25], alone[25])


def test_undo_and_redo_bring_back_trained_networks():
    run = start().trained(20)
    state = applied(State(Document.of(run)), change(network__hidden=[3]), Train(5))
    small = state.document.cursor.whole
    assert state.document.cursor.faint is run.history
    assert applied(state, Undo()).document.cursor.whole is run
    assert applied(state, Undo(), Undo(), Redo(), Redo()).document.cursor.whole is small


def test_a_change_after_an_undo_loses_nothing_that_was_trained():
    state = applied(State(Document.of(start())), change(network__hidden=[3]), Train(5))
    small = state.document.cursor.whole
    state = applied(state, Undo(), change(data__noise=0.3), Undo(), Undo())
    assert state.document.cursor.whole is small


def test_dragging_a_slider_is_one_step_and_keeps_the_trained_curve():
    run = start().trained(20)
    drag = [move for noise in (0.2, 0.25, 0.3) for move in (change(data__noise=noise), Train(1))]
    state = applied(State(Document.of(run)), *drag)
    assert (len(state.history.undos), state.document.cursor.faint) == (1, run.history)


@pytest.mark.parametrize(("hidden", "count"), [([1], undo.MOST_STEPS + 30), ([512, 512, 512], 14)])
def test_undo_has_a_budget_that_never_takes_the_last_trained_network(hidden, count):
    run = start({"data.kind": "gate", "network.hidden": hidden}).trained(2)
    slips = [change(seed=n + 1) if n % 2 else change(network__start_bias=n + 1) for n in range(count)]
    state = applied(State(Document.of(run)), *slips)
    assert len(state.history.undos) <= min(count, undo.MOST_STEPS + 1)
    assert applied(state, *[Undo()] * count).document.cursor.whole is run
    state = applied(state, Train(1), change(network__init="he"))
    assert sum(each.nbytes for step in state.history.undos for each in step.runs) <= undo.UNDO_BYTES


def test_a_weight_of_an_earlier_network_is_not_set_in_a_later_one():
    typed = SetParameter(start().problem.network, 2, 0.5)
    with pytest.raises(InputError, match="network has changed"):
        applied(State(Document.of(start())), change(network__hidden=[3]), typed)


def test_a_rewind_is_completed_while_another_page_plays():
    cursor = RunCursor.of(start().trained(50)).sought(21)
    document = FrameJob(0, State(Document((cursor,)), ViewStates(page="landscape")), epochs=1).run(never).document
    assert (document.race.position, document.cursor.goal, document.cursor.now.epoch) == (1, None, 21)
