"""The commands that write pictures, animations and other files."""

from dataclasses import replace
from pathlib import Path

import click

from nnviz.analysis.diagnoses import diagnose
from nnviz.analysis.document import Document
from nnviz.analysis.draft import Draft
from nnviz.analysis.view_state import ViewStates
from nnviz.app.observing import observed
from nnviz.app.opening import Opening
from nnviz.app.rules import applied
from nnviz.app.state import State
from nnviz.app.teaching import EnterStep
from nnviz.cli import common
from nnviz.data.tables.source import Tabular
from nnviz.errors import InputError
from nnviz.files import check_destination
from nnviz.lessons import staging
from nnviz.lessons.schema import Lesson
from nnviz.nn.surfaces import SURFACES
from nnviz.pages.landscape.state import LandscapeState
from nnviz.shell import launch
from nnviz.shell.start import Rendering
from nnviz.storage.archive.schema import SUFFIX
from nnviz.storage.exports.catalogue import EXPORTS, FILMS, FRAMES, MOST_FRAMES, STILLS, size_of
from nnviz.training.comparison import Comparison
from nnviz.training.plan import Axis, Plan, default_epochs
from nnviz.training.race import FIRST_LENGTH, Race

VIEWS = ("window", "network", "regions", "curves", "surface", "hidden", "backprop", "compare", "landscape", "table")
LANDSCAPES = (*SURFACES, "weights", "paths")
RACE = "training.optimizer=sgd,momentum,rmsprop,adam"
output_option = click.option(
    "-o", "--output", type=common.FILE, required=True, metavar="FILE", help="Its ending picks the format."
)


def _check_suffix(path: Path, suffixes: list[str]) -> None:
    if path.suffix.lower() not in suffixes:
        raise InputError(f"Cannot write {path}: the name must end in {', '.join(suffixes[:-1])} or {suffixes[-1]}.")
    check_destination(path)


def _compared(found: Opening, varied: tuple[str, ...], seeds: int, epochs: int | None) -> Document:
    """A saved comparison is shown as it is, unless another is asked for."""
    document = found.document()
    if (old := document.comparison) and not varied and seeds == 1:
        return replace(
            document, comparison=common.compared(replace(old, length=old.position + epochs)) if epochs else old
        )
    axes = tuple(map(Axis.parse, varied or (RACE,) * (seeds == 1)))
    plan = Plan(
        found.config, axes, seeds, default_epochs(found.config) if epochs is None else epochs, changes=found.changes
    )
    return replace(document, comparison=common.compared(Comparison.of(plan, document.cursor.now)))


def _in_lesson(lesson: Lesson, number: int, epochs: int) -> State:
    state, step = applied(State(Opening().document()), EnterStep(lesson, number)), lesson.steps[number]
    state = replace(state, document=staging.played(state.document, step, min(step.trained + epochs, step.end)))
    return replace(state, open_lesson=observed(state))


@click.command("render")
@common.source_options
@common.sweep_options
@click.option(
    "--epochs", type=int, help="How many to train first.  [default: none, except for a new comparison or animation]"
)
@click.option("--view", type=click.Choice(VIEWS, case_sensitive=False), default="window")
@click.option("--landscape", type=click.Choice(LANDSCAPES, case_sensitive=False), help="For that view.")
@click.option("--theme", type=click.Choice(common.THEMES, case_sensitive=False), default="light")
@click.option("--size", type=size_of, metavar="WxH", help="The picture's size in pixels.")
@click.option("--frames", type=click.IntRange(2, MOST_FRAMES), default=FRAMES, help="Of an animation, at most.")
@common.step_option
@output_option
def render(
    source: str | None,
    settings: tuple[str, ...],
    varied: tuple[str, ...],
    seeds: int,
    epochs: int | None,
    view: str,
    landscape: str | None,
    theme: str,
    size: tuple[int, int] | None,
    frames: int,
    step: int,
    output: Path,
) -> None:
    """Draw the window, or one view, as a picture or an animation. It needs no display."""
    _check_suffix(output, [*STILLS, *FILMS])
    if landscape and view != "landscape":
        raise InputError("--landscape goes with --view landscape.")
    comparing = view == "compare" or landscape == "paths"
    if (varied or seeds != 1) and not comparing:
        raise InputError("--vary and --seeds go with --view compare, or with --view landscape --landscape paths.")
    found = common.opened(source, settings, step=step)
    common.check_is_no_input(output, source, found)
    if found.lesson and view == "window" and not settings:
        shown = _in_lesson(found.lesson, step - 1, epochs or 0)
        launch.render(Rendering(shown.document, shown.views, view, theme, size, frames, shown.open_lesson), output)
        return
    views, fresh_film = ViewStates(**found.view), output.suffix.lower() in FILMS and not found.saved
    if landscape:
        views = views.changed(landscape="surface" if landscape in SURFACES else landscape)
    racing = view == "landscape" and views[LandscapeState].landscape == "surface"
    if comparing:
        document = _compared(found, varied, seeds, epochs)
    elif racing:
        document = found.document()
        race = Race.on(landscape) if landscape else document.race
        document = replace(document, race=race.run_for(FIRST_LENGTH * fresh_film if epochs is None else epochs))
    else:
        document = common.trained(found, epochs, common.usual_epochs if fresh_film else common.catching_up)
    if view == "table":
        if not isinstance(found.config.data, Tabular):
            raise InputError("--view table needs a table as its SOURCE.")
        document = replace(document, draft=Draft.of(found.config.data))
    with common.progress(frames, "Frame") as report:
        launch.render(Rendering(document, views, view, theme, size, frames), output, report)
    for diagnosis in [] if comparing or racing else diagnose(document.cursor.now):
        click.echo(diagnosis.message, err=True)


@click.command("export")
@common.source_options
@click.option(
    "--epochs", type=int, help="How many to train first.  [default: none for a workspace, and else as for train]"
)
@click.option(
    "--what",
    type=click.Choice(("metrics", "data", "comparison"), case_sensitive=False),
    help="For CSV.  [default: metrics]",
)
@click.option("--answers", is_flag=True, help="For a lesson's handout, which is a .pdf.")
@output_option
def export(
    source: str | None, settings: tuple[str, ...], epochs: int | None, what: str | None, answers: bool, output: Path
) -> None:
    """Write a run as CSV, as weights (.npz), as a NumPy script (.py), as an experiment (.toml), or as a picture."""
    suffix = output.suffix.lower()
    _check_suffix(output, [*dict.fromkeys(each.suffix for each in EXPORTS.values()), SUFFIX, *STILLS, *FILMS])
    if what and suffix != ".csv":
        raise InputError("--what chooses among the CSV files, so the name must end in .csv.")
    found = common.opened(source, settings)
    if suffix != SUFFIX:
        common.check_is_no_input(output, source, found)
    if found.lesson and suffix == ".pdf":
        launch.hand_out(found.lesson, answers, output)
        return
    if answers:
        raise InputError("--answers goes with a lesson, and a name that ends in .pdf.")
    untrained = found.saved or suffix == ".toml" or what in ("data", "comparison")
    document = common.trained(found, epochs, common.catching_up if untrained else common.usual_epochs)
    views = ViewStates(**found.view)
    if suffix == SUFFIX:
        common.save_workspace(document, found, output)
    elif suffix in (*STILLS, *FILMS):
        launch.render(Rendering(document, views, "regions" if suffix in FILMS else "window"), output)
    else:
        kind = EXPORTS[what] if what else next(each for each in EXPORTS.values() if each.suffix == suffix)
        if said := kind.write(document, output):
            click.echo(f"Exported {output.name}. {said}", err=True)


COMMANDS = (render, export)
