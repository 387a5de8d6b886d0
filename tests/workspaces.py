"""A workspace with something of everything. `python -m tests.workspaces` keeps one for a new format version."""

from pathlib import Path

import numpy as np

from nnviz.analysis.document import Document, PlaybackTarget
from nnviz.analysis.options import Options
from nnviz.app import commands, comparing, moves
from nnviz.app.opening import pasted, save
from nnviz.app.state import Workspace
from nnviz.pages.train import drawing
from nnviz.storage.archive.schema import VERSION
from nnviz.training.cursor import RunCursor
from nnviz.training.metrics import never
from nnviz.training.run import Run
from tests.app.test_rewind import change, moved, train
from tests.data.test_tables import PLAIN
from tests.runs import start

FORMATS = Path(__file__).parent / "formats"


def rich_document():
    workspace = moved(
        Workspace(Document.of(start({"data.points": 60, "network.hidden": [4]}))),
        train(5),
        change(training__optimizer="momentum"),
        train(3),
        moves.edit(lambda run, _: run.with_parameter(2, 0.5)),
        drawing.add(0, np.array([[0.1, 0.2]]), 1),
        moves.edit(commands.step_on(3)),
        train(4),
        moves.step_batch(),
        moves.seek(PlaybackTarget.RUN, lambda _: 6),
        change(training__learning_rate=0.1),
        train(4),
        comparing.vary("training.optimizer"),
        comparing.set_plan(epochs=6, seeds=2),
        comparing.pin(0),
    )
    table = Run.start(pasted(PLAIN).config).trained(9)
    document = moves.with_opened(
        workspace, RunCursor(table, table, "Table").sought(4).settled(np.inf, never), ""
    ).document
    return Document(document.cursors, document.current, document.comparison.completed(), document.race.run_for(30))


if __name__ == "__main__" and not (path := FORMATS / f"{VERSION}.nnviz").exists():
    save(rich_document(), Options(page="compare", edges="gradients"), path)
