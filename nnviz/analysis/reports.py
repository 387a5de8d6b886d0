"""Results as the command line gives them: objects for JSON, rows for CSV, and text."""

import math
from typing import Any

from nnviz.analysis.compare.entries import lineup_of
from nnviz.analysis.compare.standings import default_goal, measure_text, standings_of
from nnviz.analysis.diagnoses import diagnose
from nnviz.analysis.figures import figure
from nnviz.analysis.names import literal
from nnviz.data.tables.reading import Reading
from nnviz.training.comparison import Comparison
from nnviz.training.run import Run


def result(run: Run) -> dict[str, Any]:
    network = run.problem.network
    return {
        "epoch": run.epoch,
        "status": run.status,
        "layers": network.widths,
        "parameters": network.size,
        **run.metrics(),  # msgspec writes what is not finite as null
        "diagnoses": [{"kind": found.kind, "message": found.message} for found in diagnose(run)],
    }


def summary(run: Run) -> str:
    network, metrics = run.problem.network, run.metrics()
    lines = [f"Network {'-'.join(map(str, network.widths))}, {network.size:,} parameters, at epoch {run.epoch:,}"]
    data = run.problem.data
    width = max(map(len, data.splits))
    for split in data.splits:
        if not math.isnan(loss := metrics[f"{split}_loss"]):
            others = [f"{name} {measure_text(name, metrics[f'{split}_{name}'])}" for name in run.problem.task.metrics]
            lines.append(" ".join([f"{split.capitalize():{width}} loss {loss:<10.4g}", *others]))
    if data.encoding.target and run.status == "ok":
        judged = data.splits[data.judged_on]
        error = math.sqrt(((run.predict(judged.points) - judged.targets) ** 2).mean())
        lines.append(
            f"The losses are of the standardized {data.samples.target_name}. In its own units, the {data.judged_on} "
            f"error is {figure(error, 4)} (root mean square)."
        )
    return "\n".join(line.rstrip() for line in lines + [found.message for found in diagnose(run)])


def sweep_results(comparison: Comparison) -> list[dict[str, Any]]:
    plan, results = comparison.plan, []
    if plan:
        combinations = [values for values in plan.combinations() for _ in range(plan.seeds)]
        results = [
            {"settings": plan.settings(run.problem.config, values), **result(run)}
            for run, values in zip(comparison.varied, combinations, strict=True)
        ]
    return results + [
        {"settings": {"pin": pin.name, "seed": pin.run.config.seed}, **result(pin.run)} for pin in comparison.pins
    ]


def sweep_rows(results: list[dict[str, Any]]) -> list[list[Any]]:
    """A header, and a row for each run."""
    keys = list(dict.fromkeys(key for each in results for key in each["settings"]))
    columns = list(dict.fromkeys(name for each in results for name in each if name not in ("settings", "diagnoses")))
    rows = [[*keys, *columns, "diagnoses"]]
    for each in results:
        values = [each["settings"].get(key, "") for key in keys]
        settings = [value if type(value) in (int, float, str) else literal(value) for value in values]
        cells = each | {"layers": literal(list(each["layers"]))}
        kinds = " ".join(found["kind"] for found in each["diagnoses"])
        rows.append([*settings, *(cells.get(name, math.nan) for name in columns), kinds])
    return rows


def sweep_summary(comparison: Comparison) -> str:
    """One line for each combination of settings, with medians over its seeds."""
    lineup, goal = lineup_of(comparison), default_goal(comparison)
    standings = standings_of(comparison, lineup, goal)
    measures = [name for name in standings[0].values if any(each.values[name] for each in standings)]
    rows = [[*lineup.titles, *(name.replace("_", " ").capitalize() for name in measures), "Solved", "At epoch", ""]]
    for each in standings:
        numbers = [measure_text(name, each.median(name)) for name in measures]
        solved = [f"{len(each.solved)} of {len(each.entry.runs)}", f"{each.epochs_to_goal:,}" if each.solved else "–"]
        rows.append([*each.entry.values, *numbers, *solved, f"{each.diverged} diverged" * bool(each.diverged)])
    lines = _aligned(rows)
    seeds = len(lineup.entries[0].runs)
    medians = f", as medians of {seeds} seeds" * (seeds > 1)
    return "\n".join([*lines, f"At epoch {comparison.position:,}{medians}. Solved means that it reached {goal.text}."])


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["   ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows]


def table_result(reading: Reading) -> dict[str, Any]:
    schema = reading.schema
    return {
        "rows": len(reading.samples.points),
        "skipped": reading.skipped,
        "label": schema.label.name,
        "label_position": schema.label.position,
        "label_candidates": [column.position for column in (schema.label, *schema.rivals)],
        "encoding": schema.grid.encoding or None,
        "task": "classification" if schema.classifies else "regression",
        "classes": reading.samples.classes,
        "features": [column.name for column in schema.features],
        "notes": reading.notes,
    }


def table_summary(reading: Reading) -> str:
    schema, rows = reading.schema, [["", "Column", "Role", "Values"]]
    for column, role in schema.roles.items():
        levels = role == "category" or (role == "label" and schema.classifies)
        if role == "unused":
            held = schema.reasons[column]
        elif levels:
            held = ", ".join(map(column.name_of, column.distinct[:10].tolist()))
            held += ", …" if len(column.distinct) > 10 else ""
        else:
            held = f"{column.distinct[0]:.12g} to {column.distinct[-1]:.12g}"
        rows.append([f"{column.position}", column.name, role, held])
    return "\n".join([reading.summary, *_aligned(rows), *reading.notes])
