"""The commands that open the window, that put it in the system's menu, and that delete what it has kept."""

import math
from dataclasses import replace
from pathlib import Path

import click

from nnviz import registration
from nnviz.analysis.draft import Draft
from nnviz.analysis.view_state import ViewStates
from nnviz.app.opening import Opening
from nnviz.app.pace import DEFAULT_SPEED
from nnviz.cli import common
from nnviz.data.tables.source import Table
from nnviz.errors import InputError
from nnviz.shell import launch
from nnviz.shell.start import Start
from nnviz.storage.archive import asides
from nnviz.storage.exports.catalogue import size_of
from nnviz.storage.links import is_link


def _speed(text: str | float) -> float:
    try:
        speed = math.inf if str(text).strip().lower() == "max" else float(text)
    except ValueError:
        speed = math.nan
    if not speed >= 1:
        raise click.BadParameter(f"{text!r} is not max or a number of epochs per second from 1 up.")
    return speed


def _is_in_doubt(table: Table) -> bool:
    """Whether the preview has something to ask: which column is the label, or which encoding is right."""
    return bool(table.schema().rivals or (table.encoding == "auto" and table.file.other_readings()))


@click.command("open")
@common.source_options
@click.option("--play", is_flag=True, help="Start training at once.")
@click.option("--speed", type=_speed, default=DEFAULT_SPEED, metavar="N|max", help="Epochs per second.")
@click.option(
    "--theme", type=click.Choice(("system", *common.THEMES), case_sensitive=False), help="[default: the last used]"
)
@click.option("--size", type=size_of, metavar="WxH", help="The window's size.  [default: the last used]")
@click.option("--present", is_flag=True, help="Start in presenter mode.")
@common.step_option
@click.option("--desktop", is_flag=True, hidden=True)
def open_window(
    source: str | None,
    settings: tuple[str, ...],
    play: bool,
    speed: float,
    theme: str | None,
    size: tuple[int, int] | None,
    present: bool,
    step: int,
    desktop: bool,
) -> None:
    """Open the window. This is the default."""
    # A double click has no terminal for a message, so there the window opens the file itself.
    found = Opening() if desktop else common.opened(source, settings, step=step)
    if found.lesson and settings:
        raise InputError("A lesson has its own settings. Change them in the window, or in its file.")
    path = Path(source) if source and not is_link(source) and (desktop or Path(source).is_file()) else None
    document = (Opening() if found.lesson else found).document()
    if found.bare_table and not play and isinstance(table := found.config.data, Table) and _is_in_doubt(table):
        document = replace(document, draft=Draft.of(table))
    views = ViewStates(**found.view)
    start = Start(document, views, play, speed, theme, size, path, not desktop, present, found.lesson, step - 1)
    launch.open_window(start)


@click.command("register")
def register() -> None:
    """Add nnviz to this user's menu, and open .nnviz files with it."""
    click.echo("\n".join(f"Wrote {place}" for place in registration.register()))


@click.command("unregister")
def unregister() -> None:
    """Take away what register added."""
    click.echo("\n".join(f"Removed {place}" for place in registration.unregister()) or "nnviz was not registered.")


@click.command("forget")
def forget() -> None:
    """Delete all that nnviz has kept for this user: unsaved work, lesson drafts, the log and the preferences."""
    asides.forget_all()
    click.echo("Deleted all that nnviz had kept.")


COMMANDS = (open_window, register, unregister, forget)
