"""What a sequence of actions does must not depend on how long the computing takes.

For a long run: `EXAMPLES=2000 python3 main.py --test tests/app/test_update.py`
"""

import os
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from nnviz.app.action import Action, Together
from nnviz.app.edits import NewSeed
from nnviz.app.frames import FrameJob
from nnviz.app.playback import Pause, Play, Seek, SetSpeed, ShowPage, StepBack, StepBatch, StepEpoch
from nnviz.app.runs import CloseRun, Fork, Redo, SwitchRun, Undo
from nnviz.app.state import Playback, Tone
from nnviz.app.teaching import EnterStep, GoBack, GoOn, LeaveLesson
from nnviz.app.update import Cancel, Model, TaskComputed, update
from nnviz.errors import InputError
from nnviz.lessons.reading import course
from nnviz.pages.compare.actions import ClearComparison, CompareSetting, PinRuns, PlayOrPause
from nnviz.pages.landscape.actions import StartAt
from nnviz.pages.resetting import Reset
from nnviz.pages.train.drawing import AddPoints
from nnviz.training.cursor import RunCursor
from nnviz.training.metrics import never
from tests.actions import change, state_of
from tests.runs import start

FIRST = state_of(start({"data.points": 20, "network.hidden": [2]}).trained(3))
LESSON, COMPARE = EnterStep(course()["perceptron"]), CompareSetting("training.l2")
RATES = [change(training__learning_rate=rate) for rate in (0.5, 0.25, 0.125)]
COMMON = [*RATES, COMPARE, Undo(), Undo(), Pause(), Pause(), Play(), GoOn(), StepEpoch()]
OTHERS = [
    *(change(network__hidden=[3]), change(training__learning_rate=-1), NewSeed(1), Reset(), Redo()),
    *(PlayOrPause(), SetSpeed(5), Seek(1), Seek(2, held=True), StepBack(), StepBatch()),
    *(Fork(), SwitchRun("Run 1"), CloseRun("Run 2"), PinRuns(("Run 1",)), ClearComparison(), StartAt(x=1)),
    *(LESSON, GoBack(), LeaveLesson(), AddPoints(0, np.array([[0.1, 0.2]]), 1)),
    *(ShowPage(page) for page in ("train", "compare", "landscape", "backprop")),
]


def answer_to(task):
    try:
        return TaskComputed(task, task.run())
    except InputError as error:
        return TaskComputed(task, error)


def settled(model):
    while model.task:
        model, _ = update(model, answer_to(model.task))
    return model


def next_frame(model, epochs):
    return FrameJob(model.revision, model.state, epochs=epochs).run(never)


def one_at_a_time(events, state=FIRST):
    """Each action is over before the next is made. A number stands for a frame that trains so many epochs."""
    model = Model(state)
    for event in events:
        model = settled(update(model, event if isinstance(event, Action) else next_frame(model, event))[0])
    return model.state


def all_at_once(actions, state=FIRST):
    """The worker answers only after the last action has been made."""
    model = Model(state)
    for action in actions:
        model, _ = update(model, action)
    return settled(model).state


def outcome(state):
    document, lesson, comparison = state.document, state.open_lesson, state.document.comparison
    return {
        "runs": [(each.name, repr(each.whole.config), each.whole.position, each.position) for each in document.cursors],
        "weights": [each.whole.latest.parameters.tobytes() for each in document.cursors],
        "on view": (document.current, state.playback_target),
        "comparison": comparison and (repr(comparison.plan), len(comparison.pins), comparison.position),
        "race": (document.race.start, document.race.position),
        "undo": [[step.title for step in steps] for steps in (state.history.undos, state.history.redos)],
        "playback": (state.playback, state.speed),
        "lesson": lesson and (lesson.number, lesson.presses, outcome(lesson.home)),
    }


class SlowWorker(RuleBasedStateMachine):
    """A user who never waits, and a worker whose results come late, twice, or never."""

    def __init__(self):
        super().__init__()
        self.model, self.clock, self.events, self.results = Model(FIRST), 0.0, [], []
        self.expected = FIRST  # before the events

    @initialize(first=st.sampled_from([Pause(), COMPARE, LESSON]))
    def begin(self, first):
        self.act([(first, 0)])
        self.model = settled(self.model)

    @rule(
        actions=st.lists(
            st.tuples(st.sampled_from(COMMON) | st.sampled_from(OTHERS), st.sampled_from([1, 0.1])),
            min_size=2,
            max_size=5,
        )
    )
    def act(self, actions):
        for action, seconds_later in actions:
            self.clock += seconds_later
            self.events.append(action := replace(action, time=self.clock))
            self.model, _ = update(self.model, action)

    @precondition(lambda self: self.model.task)
    @rule(at_once=st.booleans())
    def compute_the_task(self, at_once):
        self.results.append((answer_to(self.model.task), None))
        if at_once:
            self.deliver(-1)

    @rule(at_once=st.booleans())
    def compute_a_frame(self, at_once):
        epochs = int(self.model.state.playback is Playback.PLAYING)
        self.results.append((next_frame(self.model, epochs), epochs))
        if at_once:
            self.deliver(-1)

    @precondition(lambda self: self.results)
    @rule(number=st.integers(0, 5))
    def deliver(self, number):
        result, epochs = self.results[number % len(self.results)]
        before, (self.model, _) = self.model, update(self.model, result)
        if epochs is not None and self.model is not before:  # The waiting actions come after the frame on view.
            self.events.insert(len(self.events) - len(before.queue), epochs)

    @precondition(lambda self: self.results)
    @rule()
    def drop_the_results(self):
        self.results.clear()

    @rule()
    def wait(self):
        self.model = settled(self.model)

    @invariant()
    def ends_as_if_the_user_had_waited(self):
        assert outcome(settled(self.model).state) == outcome(one_at_a_time(self.events, self.expected))
        if not self.model.queue:
            self.expected, self.events = one_at_a_time(self.events, self.expected), []


TestSlowWorker = SlowWorker.TestCase
TestSlowWorker.settings = settings(max_examples=int(os.environ.get("EXAMPLES", "100")), stateful_step_count=15)


def rate_of(run):
    return run.config.training.learning_rate


@pytest.mark.parametrize("carried_out", [one_at_a_time, all_at_once])
class TestAnActionSeesWhatTheOneBeforeDid:
    def test_a_rate_set_after_starting_a_comparison_is_the_comparisons(self, carried_out):
        state = carried_out([COMPARE, RATES[0]])
        assert ({rate_of(run) for run in state.document.comparison.runs}, state.run) == ({0.5}, FIRST.run)

    def test_a_rate_set_after_undoing_a_comparison_is_the_runs(self, carried_out):
        state = carried_out([StepEpoch(), Undo(), RATES[0]], one_at_a_time([COMPARE]))
        assert (rate_of(state.run), state.document.comparison, state.playback) == (0.5, None, Playback.PAUSED)

    def test_pause_after_a_lessons_next_pauses(self, carried_out):
        number = next(number for number, step in enumerate(LESSON.lesson.steps) if step.plays)
        entered = one_at_a_time([replace(LESSON, number=number)])
        assert carried_out([GoOn()], entered).playback is Playback.PLAYING
        assert carried_out([GoOn(), Pause()], entered).playback is Playback.PAUSED

    @pytest.mark.parametrize(("seconds_apart", "steps"), [(1, 2), (0.1, 1)])
    def test_edits_are_one_step_to_undo_only_if_they_were_made_together(self, carried_out, seconds_apart, steps):
        state = carried_out([replace(RATES[0], time=0), replace(RATES[1], time=seconds_apart)])
        assert len(state.history.undos) == steps

    def test_a_refusal_takes_back_the_actions_made_together_with_it_and_no_others(self, carried_out):
        state = carried_out([RATES[0], Together((RATES[1], change(training__l2=-1)))])
        assert (rate_of(state.run), state.notice.tone) == (0.5, Tone.REFUSAL)


def test_a_comparison_gets_the_rate_even_when_it_shares_its_start_with_the_open_run():
    compared = one_at_a_time([COMPARE])
    shared = compared.with_playable(RunCursor.of(compared.document.comparison.base))  # as a saved file has them
    state = one_at_a_time([RATES[0]], shared)
    assert ({rate_of(run) for run in state.document.comparison.runs}, state.run) == ({0.5}, shared.run)


def test_cancelling_gives_up_what_is_waiting_even_if_its_result_comes():
    waiting, _ = update(Model(FIRST), RATES[0])
    cancelled, _ = update(waiting, Cancel())
    assert outcome(update(cancelled, answer_to(waiting.task))[0].state) == outcome(FIRST)
