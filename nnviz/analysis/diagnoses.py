"""What is going wrong with a run, and what to try."""

from dataclasses import dataclass
from typing import Any

from nnviz.analysis.figures import figure
from nnviz.training.run import Run


@dataclass(frozen=True)
class Diagnosis:
    kind: str
    message: str
    mend_title: str
    mend: dict[str, Any]  # settings to start again with


def diagnose(run: Run) -> list[Diagnosis]:
    return [_diverged(run)] if run.status == "diverged" else []


def _diverged(run: Run) -> Diagnosis:
    rate = run.config.training.learning_rate
    lower = float(f"{min(rate / 10, 0.1):.3g}")
    raw = "" if run.config.data.standardize else ", or standardize the data"
    return Diagnosis(
        "diverged",
        f"Training diverged in epoch {run.epoch + 1:,}: the steps overshot until the numbers ran away, so the run "
        f"rests on its last finite state. Try a learning rate below {figure(rate)}{raw}.",
        f"Restart at rate {figure(lower)}",
        {"training.learning_rate": lower},
    )
