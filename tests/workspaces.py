"""A workspace with something of everything. `python -m tests.workspaces` keeps one for a new format version."""

from pathlib import Path

import numpy as np

from nnviz.analysis.document import Document
from nnviz.analysis.view_state import ViewStates
from nnviz.app.edits import SetParameter
from nnviz.app.opening import pasted, save
from nnviz.app.playback import Seek, StepBatch
from nnviz.app.rules import applied
from nnviz.app.runs import with_opened
from nnviz.app.state import State
from nnviz.pages.backprop.actions import StepOnPoint
from nnviz.pages.compare.actions import PinRuns, SetPlan, Vary
from nnviz.pages.train.drawing import AddPoints
from nnviz.storage.archive.schema import VERSION
from nnviz.training.cursor import RunCursor
from nnviz.training.metrics import never
from nnviz.training.run import Run
from tests.actions import Train, change
from tests.data.test_tables import PLAIN
from tests.runs import start

FORMATS = Path(__file__).parent / "formats"


def rich_document():
    first = start({"data.points": 60, "network.hidden": [4]})
    state = applied(
        State(Document.of(first)),
        Train(5),
        change(training__optimizer="momentum"),
        Train(3),
        SetParameter(first.problem.network, 2, 0.5),
        AddPoints(0, np.array([[0.1, 0.2]]), 1),
        StepOnPoint(3),
        Train(4),
        StepBatch(),
        Seek(6),
        change(training__learning_rate=0.1),
        Train(4),
        Vary("training.optimizer"),
        SetPlan({"epochs": 6, "seeds": 2}),
        PinRuns(("Run 1",)),
    )
    table = Run.start(pasted(PLAIN).config).trained(9)
    document = with_opened(state, RunCursor(table, table, "Table").sought(4).settled(np.inf, never), "").document
    return Document(document.cursors, document.current, document.comparison.completed(), document.race.run_for(30))


if __name__ == "__main__" and not (path := FORMATS / f"{VERSION}.nnviz").exists():
    save(rich_document(), ViewStates(page="compare", edges="gradients"), path)
