"""The keys of the transport, which its buttons and the menus share."""

import math

from nnviz.app.edits import NewSeed
from nnviz.app.playback import Seek, ShiftSpeed, StepBack, StepBatch, StepEpoch
from nnviz.app.runs import Fork, Redo, Undo
from nnviz.app.teaching import GoBack, GoOn
from nnviz.pages.backprop import shortcuts as backprop
from nnviz.pages.compare.actions import PlayOrPause
from nnviz.pages.resetting import Reset
from nnviz.widgets.shortcut import Shortcut, dispatching

PLAY = Shortcut("Play or pause", ("Space", "PgDown"), "Starts or pauses training.", dispatching(PlayOrPause()))
STEP_EPOCH = Shortcut(
    "Step an epoch", ("Right",), "Trains for one epoch: once through the points.", dispatching(StepEpoch())
)
STEP_BATCH = Shortcut("Step a batch", ("Shift+Right",), "Takes one step, on one batch.", dispatching(StepBatch()))
STEP_BACK = Shortcut("Step back", ("Left",), "Goes back one epoch.", dispatching(StepBack()))
FORK = Shortcut(
    "Fork", ("F",), "Continues from the epoch on view as a new run, and keeps this one.", dispatching(Fork())
)
UNDO = Shortcut("Undo", ("Ctrl+Z",), "Takes back the last change.", dispatching(Undo()))
REDO = Shortcut("Redo", ("Ctrl+Shift+Z", "Ctrl+Y"), "Makes an undone change again.", dispatching(Redo()))
RESET = Shortcut("Reset", ("R",), "Goes back to epoch 0, to replay from the same start.", dispatching(Reset()))
NEW_SEED = Shortcut(
    "New seed", ("N",), "Starts again with other points and start weights.", lambda c: c.dispatch(NewSeed())
)
SHORTCUTS = (
    Shortcut("Go on in the lesson", ("PgDown",), "", dispatching(GoOn()), in_lesson=True),
    Shortcut("Go back in the lesson", ("PgUp",), "", dispatching(GoBack()), in_lesson=True),
    *(PLAY, STEP_EPOCH, STEP_BATCH, STEP_BACK),
    Shortcut("Go to the start", ("Home", "PgUp"), "Goes back to epoch 0.", dispatching(Seek(0))),
    Shortcut("Go to the end", ("End",), "Goes to the latest epoch.", dispatching(Seek(math.inf))),
    *(FORK, UNDO, REDO, RESET, NEW_SEED),
    Shortcut("Faster", ("+", "="), "Raises the speed.", dispatching(ShiftSpeed(faster=True))),
    Shortcut("Slower", ("-",), "Lowers the speed.", dispatching(ShiftSpeed(faster=False))),
    *backprop.SHORTCUTS,
)
