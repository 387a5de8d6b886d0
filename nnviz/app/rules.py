"""What holds after every action, so that no action has to see to it by itself."""

from dataclasses import replace

from nnviz.analysis.view_state import PER_DATA, PER_RUN
from nnviz.app.action import Action, Composite, Context, DocumentReplaced
from nnviz.app.earlier import losing_nothing
from nnviz.app.edits import is_same_data
from nnviz.app.observing import observed
from nnviz.app.state import State


def performed(state: State, action: Action, context: Context) -> State:
    if isinstance(action, Composite):
        for part in action.parts(state):
            state = performed(state, part, context)
        return state
    after = action.apply(state, context)
    if after.own.document.identity is not state.own.document.identity:
        context.effects.insert(0, DocumentReplaced(state))
    after = with_fitting_view(losing_nothing(state, after), state)
    if after.playback_target is not state.playback_target:  # Play meant what was on view then.
        after = after.paused()
    if after.open_lesson and after.document is not state.document and not action.continuous:
        after = replace(after, open_lesson=context.compute(observed, after))
    return after


def applied(state: State, *actions: Action) -> State:
    """Without a window, where computing can take its time on this very thread."""
    for action in actions:
        state = performed(state, action, Context(action.time))
    return state


def with_fitting_view(state: State, before: State | None = None) -> State:
    """A table's preview is on view while there is one, and what was chosen within another run is let go of."""
    run = state.run
    if bool(state.document.draft) != (state.views.page == "table"):
        state = state.on_page("table" if state.document.draft else "train")
    if before and run.problem.origin is before.run.problem.origin:
        return state
    if run.problem.empty:
        state = state.viewing(pen="point")
    if not before:
        return state
    state = state.viewing(dismissed=frozenset())
    if state.document.identity is not before.document.identity:  # it has brought its own view
        return state
    return state.forgetting(PER_RUN) if is_same_data(run, before.run) else state.forgetting(PER_RUN, PER_DATA)
