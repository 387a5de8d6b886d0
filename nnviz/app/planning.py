"""Starting a comparison. Its page does that, and so does any change of the settings that its runs share."""

from nnviz.app.action import Context
from nnviz.app.state import State
from nnviz.app.undo import Gesture
from nnviz.errors import InputError
from nnviz.training.comparison import Comparison
from nnviz.training.plan import MAX_RUNS, Plan
from nnviz.training.run import Run


def check_room(comparison: Comparison) -> None:
    if (count := len(comparison.runs)) > MAX_RUNS:
        raise InputError(f"With the pinned ones that makes {count} runs, and the limit is {MAX_RUNS}.")


def with_plan(
    state: State, context: Context, plan: Plan, base: Run, title: str, gesture: Gesture | None = None
) -> State:
    """All its runs start afresh, and pinned runs stay."""
    old = state.document.comparison
    check_room(comparison := context.compute(Comparison.of, plan, base, old.pins if old else ()))
    state = state.edited(title, gesture, comparison=comparison)
    if (before := state.history.undos[-1].parts["comparison"]) and before.plan and before.reached:
        said = f"The comparison restarts from epoch 0. Undo brings it back as it was, at epoch {before.reached:,}."
        return state.remarking(said)
    return state
