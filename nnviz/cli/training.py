"""The commands that train, or read a table, and print the result."""

from dataclasses import replace
from pathlib import Path

import click
import msgspec

from nnviz.analysis import reports
from nnviz.cli import common
from nnviz.data.tables.source import Tabular
from nnviz.errors import InputError
from nnviz.files import check_destination, write_csv
from nnviz.settings.typed import parse_assignments
from nnviz.storage.archive.writer import check_name
from nnviz.training.comparison import Comparison
from nnviz.training.plan import Axis, Plan, default_epochs


@click.command("train")
@common.source_options
@click.option("--epochs", type=int, help=common.EPOCHS_HELP)
@click.option("--save", "path", type=common.FILE, metavar="FILE.nnviz", help="Save the result as a workspace.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def train(source: str | None, settings: tuple[str, ...], epochs: int | None, path: Path | None, as_json: bool) -> None:
    """Train without a window and print the result."""
    if path:
        check_name(path)
        check_destination(path)
    found = common.opened(source, settings)
    document = common.trained(found, epochs)
    epochs = common.usual_epochs(found) if epochs is None else epochs
    last = epochs + (found.saved.cursor.now.epoch if found.saved else 0)
    run = document.cursor.now
    if path:
        common.save_workspace(document, found, path)
    if run.halt in ("epoch", "loss") and run.epoch < last and not run.latest.seen:
        click.echo(f"Stopped at epoch {run.epoch:,} by training.stop_{run.halt}.", err=True)
    if epochs and found.saved and not run.latest.rate(max(last - epochs, 0)):
        click.echo("Nothing was learned: the schedule had run out. Add --set training.schedule=constant.", err=True)
    if run.latest.training.optimizer.stalled(run.latest.optimizer_state):
        click.echo("Newton's method has stalled: no step that it tries lowers the loss any further.", err=True)
    click.echo(msgspec.json.encode(reports.result(run)) if as_json else reports.summary(run))


@click.command("sweep")
@common.source_options
@common.sweep_options
@click.option("--epochs", type=int, help=common.EPOCHS_HELP)
@click.option("--json", "as_json", is_flag=True, help="Print each run's result as JSON.")
@click.option("--csv", "table", type=common.FILE, metavar="FILE", help="Also write a row per run.")
def sweep(
    source: str | None,
    settings: tuple[str, ...],
    varied: tuple[str, ...],
    seeds: int,
    epochs: int | None,
    as_json: bool,
    table: Path | None,
) -> None:
    """Train every combination of some settings' values, without a window."""
    found = common.opened(source, quietly=True)
    if table:
        check_destination(table)
        common.check_is_no_input(table, source, found)
    plan = Plan(
        found.config, tuple(map(Axis.parse, varied)), seeds, epochs or 0, parse_assignments(settings), found.changes
    )
    if found.saved and found.saved.cursor.now.epoch:
        click.echo("Each run starts from epoch 0, with the settings that the workspace has in force.", err=True)
    common.tell_of_table(plan.configs()[0])
    if epochs is None:
        plan = replace(plan, epochs=found.end.epoch if found.end else max(map(default_epochs, plan.configs())))
    comparison = common.compared(Comparison.of(plan, budget=0))  # nothing will be rewound
    results = reports.sweep_results(comparison) if as_json or table else []
    if table:  # first, since nobody may be reading what is printed
        write_csv(table, reports.sweep_rows(results))
    click.echo(msgspec.json.encode(results) if as_json else reports.sweep_summary(comparison))


@click.command("table")
@click.argument("file")
@common.settings_option
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def table(file: str, settings: tuple[str, ...], as_json: bool) -> None:
    """Say what nnviz makes of a table: its rows, label and features, and all that it skips or fills in."""
    source = common.opened(file, settings, quietly=True).config.data
    if not isinstance(source, Tabular):
        raise InputError(f"{file} names no table.")
    reading = source.reading()
    click.echo(msgspec.json.encode(reports.table_result(reading)) if as_json else reports.table_summary(reading))


COMMANDS = (train, sweep, table)
