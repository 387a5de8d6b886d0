"""The one function that changes the application's state. It runs on the window's thread, and never waits.

Actions take effect strictly in the order in which the user made them. One that needs something slow stays at the head
of the queue while the worker computes it, and those after it wait their turn. So what a sequence of actions does is
the same however long the computing takes.
"""

from dataclasses import dataclass, replace
from typing import Any

from nnviz.app.action import Action, Context, Effect, Task
from nnviz.app.frames import FrameComputed
from nnviz.app.importing import OpenFile, Paste
from nnviz.app.notices import paused_if_due
from nnviz.app.playback import ShowPage
from nnviz.app.rules import performed
from nnviz.app.state import Notice, State, Tone
from nnviz.errors import InputError


@dataclass(frozen=True, eq=False)
class Model:
    """The state, and the actions that have yet to be applied to it."""

    state: State
    queue: tuple[Action, ...] = ()
    results: tuple[Any, ...] = ()  # of the tasks that the first action has asked for so far
    task: Task | None = None  # that it is waiting for now
    revision: int = 0  # rises with each change that would make a frame in flight stale
    edits: int = 0  # how many actions the controls have had to follow

    @property
    def is_reading(self) -> bool:
        """Whether a file or some pasted text is being read."""
        return bool(self.task and self.task.title and isinstance(self.queue[0], OpenFile | Paste))


@dataclass(frozen=True)
class TaskComputed:
    """The worker's answer to a task."""

    task: Task
    result: Any  # or the `InputError` that it raised


@dataclass(frozen=True)
class Cancel:
    """Pauses, and gives up the actions that are waiting."""


Event = Action | TaskComputed | FrameComputed | Cancel


class _Waiting(Exception):
    """Unwinds an action that needs a result which is not there yet."""

    def __init__(self, task: Task) -> None:
        self.task = task


def update(model: Model, event: Event) -> tuple[Model, list[Effect]]:
    state = model.state
    if isinstance(event, TaskComputed):
        if event.task is not model.task:
            return model, []
        return _advanced(replace(model, results=(*model.results, event.result), task=None))
    if isinstance(event, FrameComputed):
        if event.revision != model.revision:
            return model, []
        moved = replace(state, document=event.document, open_lesson=event.open_lesson)
        state = paused_if_due(moved) if event.trained else moved
        return _advanced(replace(model, state=state, results=(), task=None, revision=model.revision + 1))
    if isinstance(event, Cancel):
        return Model(state.paused(), revision=model.revision + 1, edits=model.edits + 1), []
    if event.clears_notice and state.notice and state.notice.tone is not Tone.PASSING:
        state = replace(state, notice=None)
    if goes_ahead(model, event):
        return replace(model, state=event.apply(state, Context(event.time))), []
    return _advanced(replace(model, state=state, queue=(*model.queue, event)))


def goes_ahead(model: Model, action: Action) -> bool:
    """Turning the page does not wait for a file, or it would close a table's preview that the user has yet to see."""
    return action.jumps_queue or (isinstance(action, ShowPage) and model.is_reading)


def _advanced(model: Model) -> tuple[Model, list[Effect]]:
    """With as many of the queue's actions applied as can be."""
    effects: list[Effect] = []
    while model.queue and not model.task:
        action, before = model.queue[0], model.state
        try:
            after = performed(before, action, context := _context(action, model.results))
            effects += context.effects
        except _Waiting as waiting:
            return replace(model, task=waiting.task), effects
        except InputError as error:
            after = replace(before, notice=Notice(str(error), Tone.REFUSAL))
        changed = any(
            getattr(after, part) is not getattr(before, part) for part in ("document", "open_lesson", "playback")
        )
        model = Model(
            after, model.queue[1:], revision=model.revision + changed, edits=model.edits + (not action.continuous)
        )
    return model, effects


def _context(action: Action, results: tuple[Any, ...]) -> Context:
    """An action asks for the same tasks each time that it is tried, so their results can be handed back in order."""
    known = list(results)

    def result_of(task: Task) -> Any:
        if not known:
            raise _Waiting(task)
        if isinstance(result := known.pop(0), InputError):
            raise result
        return result

    return Context(action.time, result_of)
