"""What `nnviz render` draws, without a display."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtCore import QEvent, QEventLoop

from nnviz.analysis.document import Document
from nnviz.analysis.view_state import ViewStates
from nnviz.analysis.walk import FIRST_WEIGHT, Walk
from nnviz.errors import InputError
from nnviz.lessons.schema import Lesson
from nnviz.pages.backprop.actions import choose
from nnviz.pages.backprop.state import BackpropState
from nnviz.pages.lessons.handout import Handout
from nnviz.pages.train.network.card import NetworkCard
from nnviz.pages.train.plots.row import Plots
from nnviz.pages.train.regions import RegionsCard
from nnviz.shell.app import in_charge
from nnviz.shell.export.job import ExportJob
from nnviz.shell.pages import PAGES
from nnviz.shell.start import Rendering
from nnviz.shell.window import WHOLE_WINDOW
from nnviz.widgets.offscreen import Exportable, ExportSpec
from nnviz.widgets.theme import THEMES

REGIONS = Exportable("", RegionsCard, (720, 820), (470, 470))
VIEWS = {
    "window": WHOLE_WINDOW,
    "network": Exportable("", NetworkCard, (1200, 760), (480, 400)),
    "curves": Exportable("", Plots, (1600, 400), (800, 240)),
    **dict.fromkeys(("regions", "surface", "hidden"), REGIONS),
    **PAGES,
}


def _looking_at(view: str, document: Document, views: ViewStates) -> ViewStates:
    if view != "window":
        views = views.changed(page=view if view in PAGES else "train")
    if view in ("regions", "surface", "hidden"):
        picture = "map" if view == "regions" else view
        views = views.changed(picture=picture, images="hidden" if view == "hidden" else "predictions")
    if view == "backprop" and views[BackpropState].walk == Walk():  # It goes to the stage that shows the most.
        views = views.changed(walk=choose(document.cursor.now, Walk(), FIRST_WEIGHT))
    return views


def _carry_out(make: Callable[[], ExportJob | Handout], report: Callable[[int], None] | None = None) -> None:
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


def render_to(wanted: Rendering, path: Path, report: Callable[[int], None] | None) -> None:
    content, views = VIEWS[wanted.view], _looking_at(wanted.view, wanted.document, wanted.views)
    spec = ExportSpec(
        wanted.document, views, content, THEMES[wanted.theme], wanted.size or content.designed, wanted.open_lesson
    )
    _carry_out(lambda: ExportJob(spec, path, wanted.frames), report)


def print_handout(lesson: Lesson, answers: bool, path: Path) -> None:
    _carry_out(lambda: Handout(lesson, answers, PAGES, path))
