"""Acting on the state without a window."""

from dataclasses import dataclass

from nnviz.analysis.document import Document
from nnviz.app.action import Action
from nnviz.app.edits import ChangeSettings
from nnviz.app.frames import FrameJob
from nnviz.app.state import State
from nnviz.training.metrics import never


def state_of(run):
    return State(Document.of(run))


def change(**values):
    return ChangeSettings({key.replace("__", "."): value for key, value in values.items()})


@dataclass(frozen=True)
class Train(Action):
    """What a frame of playing does."""

    epochs: int

    def apply(self, state, context):
        frame = FrameJob(0, state, epochs=self.epochs).run(never)
        return State(**vars(state) | {"document": frame.document, "open_lesson": frame.open_lesson})


def told(state):
    return state.notice.text if state.notice else ""
