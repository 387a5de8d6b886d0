"""What the window tells the user without interrupting."""

from dataclasses import dataclass

from nnviz.analysis.diagnoses import Diagnosis, diagnose
from nnviz.analysis.figures import figure
from nnviz.training.run import Run
from nnviz.workspace.commands import Command, change


@dataclass(frozen=True)
class Notice:
    text: str
    offer: str = ""  # the title of a button that carries out `command`
    command: Command | None = None
    routine: bool = False  # it gives way to a diagnosis, and to another page


def diagnosis_notice(found: Diagnosis) -> Notice:
    return Notice(found.message, found.mend_title, change(found.mend, restart=True))


def halt_notice(run: Run) -> Notice | None:
    """Why training should pause here, if it should."""
    if run.halt == "diverged":
        return diagnosis_notice(diagnose(run)[0])
    if not run.latest.rate(run.epoch):
        text = f"Stopped at epoch {run.epoch:,}: the schedule has brought the learning rate down to 0."
        return Notice(text, "Go on at a constant rate", change({"training.schedule": "constant"}))
    if run.halt == "loss":
        loss = figure(run.recorded_metrics.train_loss)
        return Notice(
            f"Stopped at epoch {run.epoch:,}: the training loss has fallen to {loss}. Play goes on from here.",
            routine=True,
        )
    return (
        Notice(f"Stopped at epoch {run.epoch:,}, as set. Play goes on from here.", routine=True) if run.halt else None
    )
