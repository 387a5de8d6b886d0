"""The `nnviz` command."""

import math
import re
import sys
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
import msgspec

from nnviz.analysis.diagnoses import diagnose
from nnviz.analysis.figures import percent
from nnviz.errors import InputError
from nnviz.settings import assign
from nnviz.training.config import Config
from nnviz.training.experiment import parse_assignments, read_experiment
from nnviz.training.run import Run, train_for
from nnviz.workspace.pace import DEFAULT_SPEED

DEFAULT_EPOCHS = 300
THEMES = ("light", "dark", "contrast")
VIEWS = ("window", "network", "regions", "curves", "surface", "hidden", "backprop")
SMALLEST, LARGEST = 240, 8192


class _Commands(click.Group):
    """Without a command's name, the arguments are the window's."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = bool(args) and args[0] in (*self.commands, "--help", "-h", "--version")
        return super().parse_args(ctx, args if named else ["open", *args])


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="nnviz")
def commands() -> None:
    """Watch a neural network learn.

    Without a command, nnviz opens its window: see "nnviz open --help". SOURCE is an experiment file (.toml).
    """


def _experiment_options(command: Callable[..., None]) -> Callable[..., None]:
    setting = click.option(
        "--set",
        "settings",
        metavar="KEY=VALUE",
        multiple=True,
        help="A setting, such as network.hidden=[16,8]. Repeatable.",
    )
    return click.argument("source", required=False)(setting(command))


def _config(source: str | None, settings: tuple[str, ...]) -> Config:
    if source and not Path(source).suffix and not Path(source).exists():
        raise InputError(f"{source!r} is neither a command ({', '.join(commands.commands)}) nor an experiment file.")
    return assign(read_experiment(Path(source)) if source else Config(), parse_assignments(settings))


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,5})\s*[x×]\s*(\d{1,5})", text.strip().lower())
    if not match or not all(SMALLEST <= int(side) <= LARGEST for side in match.groups()):
        raise click.BadParameter(f"{text!r} is not WIDTHxHEIGHT with each from {SMALLEST} to {LARGEST}, like 1280x720.")
    return int(match[1]), int(match[2])


def _speed(text: str | float) -> float:
    try:
        speed = math.inf if str(text).strip().lower() == "max" else float(text)
    except ValueError:
        speed = math.nan
    if not speed >= 1:
        raise click.BadParameter(f"{text!r} is not max or a number of epochs per second from 1 up.")
    return speed


def _trained(config: Config, epochs: int) -> Run:
    if not sys.stderr.isatty():
        return train_for(config, epochs)
    try:
        return train_for(
            config, epochs, lambda run: click.echo(f"\rEpoch {run.epoch:,} of {epochs:,}", nl=False, err=True)
        )
    finally:
        click.echo("\r\x1b[K", nl=False, err=True)


@commands.command("open")
@_experiment_options
@click.option("--play", is_flag=True, help="Start training at once.")
@click.option("--speed", type=_speed, default=DEFAULT_SPEED, metavar="N|max", help="Epochs per second.")
@click.option("--theme", type=click.Choice(("system", *THEMES), case_sensitive=False), default="system")
@click.option("--size", type=_size, metavar="WxH", help="The window's size.")
def open_command(
    source: str | None, settings: tuple[str, ...], play: bool, speed: float, theme: str, size: tuple[int, int] | None
) -> None:
    """Open the window. This is the default."""
    run = Run.start(_config(source, settings))
    from nnviz.gui.launch import open_window

    open_window(run, play=play, speed=speed, theme=theme, size=size)


@commands.command("train")
@_experiment_options
@click.option("--epochs", type=int, help=f"How many to train.  [default: training.stop_epoch, or {DEFAULT_EPOCHS}]")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def train_command(source: str | None, settings: tuple[str, ...], epochs: int | None, as_json: bool) -> None:
    """Train without a window and print the result."""
    config = _config(source, settings)
    if epochs is None:
        epochs = DEFAULT_EPOCHS if config.training.stop_epoch == "never" else config.training.stop_epoch
    run = _trained(config, epochs)
    if run.halt in ("epoch", "loss") and run.epoch < epochs:
        click.echo(f"Stopped at epoch {run.epoch:,} by training.stop_{run.halt}.", err=True)
    click.echo(msgspec.json.encode(_result(run)) if as_json else _summary(run))


def _result(run: Run) -> dict[str, Any]:
    network = run.problem.network
    return {
        "epoch": run.epoch,
        "status": run.status,
        "layers": network.widths,
        "parameters": network.size,
        **asdict(run.metrics()),  # msgspec writes what is not finite as null
        "diagnoses": [{"kind": found.kind, "message": found.message} for found in diagnose(run)],
    }


def _summary(run: Run) -> str:
    network, metrics = run.problem.network, run.metrics()
    lines = [f"Network {'-'.join(map(str, network.widths))}, {network.size:,} parameters, at epoch {run.epoch:,}"]
    for name, loss, accuracy in (
        ("Train", metrics.train_loss, metrics.train_accuracy),
        ("Test", metrics.test_loss, metrics.test_accuracy),
    ):
        if not math.isnan(loss):
            lines.append(
                f"{name:5} loss {loss:<10.4g}" + ("" if math.isnan(accuracy) else f" accuracy {percent(accuracy)}")
            )
    return "\n".join(line.rstrip() for line in lines + [found.message for found in diagnose(run)])


@commands.command("render")
@_experiment_options
@click.option("--epochs", type=int, default=0, help="How many to train first.")
@click.option("--view", type=click.Choice(VIEWS, case_sensitive=False), default="window")
@click.option("--theme", type=click.Choice(THEMES, case_sensitive=False), default="light")
@click.option("--size", type=_size, metavar="WxH", help="The picture's size in pixels.")
@click.option("-o", "--output", type=click.Path(path_type=Path), required=True, metavar="FILE", help="A .png file.")
def render_command(
    source: str | None,
    settings: tuple[str, ...],
    epochs: int,
    view: str,
    theme: str,
    size: tuple[int, int] | None,
    output: Path,
) -> None:
    """Draw the window, or one view, to a picture. It needs no display."""
    if output.suffix.lower() != ".png":
        raise InputError(f"Cannot write {output}: the name must end in .png.")
    if not output.parent.is_dir():
        raise InputError(f"Cannot write {output}: there is no folder {output.parent}.")
    run = _trained(_config(source, settings), epochs)
    from nnviz.gui.launch import render

    render(run, view, theme, size, output)
    for found in diagnose(run):
        click.echo(found.message, err=True)


def main() -> None:
    try:
        commands.main(prog_name="nnviz", standalone_mode=False)
    except (InputError, click.ClickException) as error:
        click.echo(f"nnviz: {error.format_message() if isinstance(error, click.ClickException) else error}", err=True)
        sys.exit(2)
    except click.Abort:
        sys.exit(130)
