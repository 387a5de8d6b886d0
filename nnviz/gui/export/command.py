"""What `nnviz render` draws, without a display."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PyQt6.QtCore import QEvent, QEventLoop

from nnviz.analysis.backprop.walk import FIRST_WEIGHT, Walk
from nnviz.analysis.options import Options
from nnviz.analysis.scene import Scene
from nnviz.errors import InputError
from nnviz.gui.app import in_charge
from nnviz.gui.classroom.handout import Handout
from nnviz.gui.export.shoot import Shoot
from nnviz.gui.export.stage import Shot, Subject
from nnviz.gui.launch import Rendering
from nnviz.gui.pages import PAGES
from nnviz.gui.theme import THEMES
from nnviz.gui.views.network.card import NetworkCard
from nnviz.gui.views.plots.row import Plots
from nnviz.gui.views.regions import RegionsCard
from nnviz.gui.window import WHOLE_WINDOW
from nnviz.lessons.schema import Lesson
from nnviz.workspace.walking import choose

REGIONS = Subject("", RegionsCard, (720, 820), (470, 470))
VIEWS = {
    "window": WHOLE_WINDOW,
    "network": Subject("", NetworkCard, (1200, 760), (480, 400)),
    "curves": Subject("", Plots, (1600, 400), (800, 240)),
    **dict.fromkeys(("regions", "surface", "hidden"), REGIONS),
    **PAGES,
}


def _looking_at(view: str, scene: Scene, options: Options) -> Options:
    if view != "window":
        options = replace(options, page=view if view in PAGES else "train")
    if view in ("regions", "surface", "hidden"):
        picture = "map" if view == "regions" else view
        options = replace(options, picture=picture, images="hidden" if view == "hidden" else "predictions")
    # At the stage that shows the most.
    return (
        replace(options, walk=choose(scene.tape.now, Walk(), FIRST_WEIGHT))
        if view == "backprop" and options.walk == Walk()
        else options
    )


def _carry_out(make: Callable[[], Shoot | Handout], report: Callable[[int], None] | None = None) -> None:
    failures: list[str] = []
    with in_charge("-platform", "offscreen") as (app, interruption):
        work, loop = make(), QEventLoop()
        work.progressed.connect(lambda done, _: report(done) if report else None)
        work.finished.connect(failures.append)
        try:
            while not (failures or interruption.noted):
                loop.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        finally:
            work.cancel()
            app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    if any(failures):
        raise InputError(failures[0])


def render(wanted: Rendering, path: Path, report: Callable[[int], None] | None) -> None:
    subject, options = VIEWS[wanted.view], _looking_at(wanted.view, wanted.scene, wanted.options)
    shot = Shot(wanted.scene, options, subject, THEMES[wanted.theme], wanted.size or subject.designed, wanted.visit)
    _carry_out(lambda: Shoot(shot, path, wanted.frames), report)


def hand_out(lesson: Lesson, answers: bool, path: Path) -> None:
    _carry_out(lambda: Handout(lesson, answers, PAGES, path))
