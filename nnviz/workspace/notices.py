"""What the window tells the user without interrupting."""

from dataclasses import dataclass

from nnviz.analysis.diagnoses import diagnose
from nnviz.analysis.figures import figure
from nnviz.training.run import Run
from nnviz.workspace.commands import Command, change


@dataclass(frozen=True)
class Notice:
    text: str
    offer: str = ""  # the title of a button that carries out `command`
    command: Command | None = None


def halt_notice(run: Run) -> Notice | None:
    """Why training paused by itself."""
    if run.halt == "diverged":
        found = diagnose(run)[0]
        return Notice(found.message, found.mend_title, change(found.mend, restart=True))
    if run.halt == "loss":
        loss = figure(run.recorded_metrics.train_loss)
        return Notice(
            f"Stopped at epoch {run.epoch:,}: the training loss has fallen to {loss}. Play goes on from here."
        )
    return Notice(f"Stopped at epoch {run.epoch:,}, as set. Play goes on from here.") if run.halt else None
