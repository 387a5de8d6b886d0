"""The arguments that commands share, and what they stand for."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import click

import nnviz.pages  # noqa: F401 - It registers the view states, which files and lessons name.
from nnviz.analysis.document import Document
from nnviz.analysis.view_state import ViewStates
from nnviz.app import saving
from nnviz.app.edits import rereading_remark
from nnviz.app.opening import Opening, of_lesson, opening
from nnviz.data.tables.source import Table
from nnviz.errors import InputError
from nnviz.lessons.reading import of_course
from nnviz.settings.typed import parse_assignments
from nnviz.storage.keeping import has_work, is_same_file
from nnviz.storage.links import is_link
from nnviz.storage.sources import check_is_no_source, sources_of
from nnviz.training.comparison import Comparison
from nnviz.training.config import Config
from nnviz.training.plan import DEFAULT_EPOCHS, default_epochs
from nnviz.training.run import planned

Function = Callable[..., None]
THEMES = ("light", "dark", "contrast")

EPOCHS_HELP = f"How many to train.  [default: up to training.stop_epoch, or {DEFAULT_EPOCHS}]"
FILE = click.Path(path_type=Path)

settings_option = click.option(
    "--set",
    "settings",
    metavar="KEY=VALUE",
    multiple=True,
    help="A setting, such as network.hidden=[16,8]. Repeatable.",
)


step_option = click.option("--step", type=click.IntRange(1), default=1, help="Of a lesson.")


def source_options(command: Function) -> Function:
    return click.argument("source", required=False)(settings_option(command))


def sweep_options(command: Function) -> Function:
    sentence = "A setting and the values to try, such as training.optimizer=sgd,adam. Repeatable."
    vary = click.option("--vary", "varied", metavar="KEY=A,B,C", multiple=True, help=sentence)
    seeds = click.option("--seeds", type=int, default=1, help="How many seeds for each, counting up from seed.")
    return vary(seeds(command))


def opened(source: str | None, settings: tuple[str, ...] = (), quietly: bool = False, step: int = 1) -> Opening:
    if source and not (is_link(source) or Path(source).suffix or Path(source).exists() or of_course(source)):
        group = click.get_current_context().find_root().command
        raise InputError(
            f"{source!r} is neither a command ({', '.join(getattr(group, 'commands', ()))}), a lesson, nor a file."
        )
    found = opening(source)
    if step > (count := len(found.lesson.steps) if found.lesson else 1):
        raise InputError(f"That lesson has {count} steps." if found.lesson else "--step goes with a lesson.")
    given = of_lesson(found.lesson, step - 1) if found.lesson else found
    found = given.adjusted(parse_assignments(settings))
    if quietly:
        return found
    if found.remark:
        click.echo(found.remark, err=True)
    if found.changes != given.changes:
        click.echo("The typed weights do not fit a network of this shape, so they are left out.", err=True)
    if found.restarted and found.saved and (said := rereading_remark(found.restarted, found.saved.cursor.now)):
        click.echo(said, err=True)
    if not found.saved:
        tell_of_table(found.config)
    if found.restarted and has_work(found.restarted):
        click.echo(
            f"With these settings the run restarts from epoch 0. It was at epoch {found.restarted.epoch:,}.", err=True
        )
    return found


def check_is_no_input(output: Path, source: str | None, found: Opening) -> None:
    if source and not is_link(source) and is_same_file(output, Path(source)):
        raise InputError(f"{output} is what nnviz reads from, so it will not write over it. Choose another name.")
    check_is_no_source(output, [found.config.data, *(sources_of(found.saved) if found.saved else ())])


def save_workspace(document: Document, found: Opening, path: Path) -> None:
    click.echo(saving.save_workspace(document, ViewStates(**found.view), path).said, err=True)


def tell_of_table(config: Config) -> None:
    """What was made of a table is never left unsaid."""
    if isinstance(config.data, Table):
        reading = config.data.reading()
        click.echo("\n".join([f"{config.data.name}: {reading.summary}", *reading.notes]), err=True)


@contextmanager
def progress(total: int, unit: str = "Epoch") -> Iterator[Callable[[int], None] | None]:
    """Something to tell how many are done, if there is a terminal to show it on."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield None
        return
    try:
        yield lambda done: click.echo(f"\r{unit} {done:,} of {total:,}", nl=False, err=True)
    finally:
        click.echo("\r\x1b[K", nl=False, err=True)


def usual_epochs(found: Opening) -> int:
    if found.end:
        return found.end.epoch + (found.end.step is not None)
    left = default_epochs(found.config) - (found.saved.cursor.now.epoch if found.saved else 0)
    return left if left > 0 and found.config.training.stop_epoch != "never" else DEFAULT_EPOCHS


def catching_up(found: Opening) -> int:
    """A saved run that other settings have restarted is trained as far as it had been."""
    epochs = found.restarted.epoch if found.restarted else 0
    if epochs:
        click.echo(f"It is trained to epoch {epochs:,} again.", err=True)
    return epochs


def trained(found: Opening, asked: int | None, usual: Callable[[Opening], int] = usual_epochs) -> Document:
    """For the epochs asked for, which override an experiment's own end, or else for the usual number."""
    epochs, found = (usual(found), found) if asked is None else (asked, replace(found, end=None))
    planned(found.config, epochs)
    document = found.document(epochs)
    with progress(epochs) as report:
        return document.with_playable(document.cursor.played(epochs, report))


def compared(comparison: Comparison) -> Comparison:
    with progress(comparison.length) as report:
        return comparison.completed(report)
