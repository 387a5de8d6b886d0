"""An experiment is TOML text that repeats a run."""

import hashlib
import os
import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import tomli_w

from nnviz.data.given import Given
from nnviz.data.source import Samples, Source
from nnviz.data.tables.embedded import EmbeddedTable
from nnviz.data.tables.saved import SavedTable, contents_text, roles_of
from nnviz.data.tables.source import Table
from nnviz.data.tables.workbook import Workbook
from nnviz.errors import InputError
from nnviz.settings import Choice, Section, as_table, fields_of, flatten
from nnviz.training.adjusting import adjusted
from nnviz.training.config import Config
from nnviz.training.recipe import Recipe, drawn_points, recipe_of
from nnviz.training.run import Run
from nnviz.training.scheduled import Count, End, ScheduledChange, ScheduledChanges

HEAD = 10_000  # characters
MAX_BYTES = 10_000_000  # of an experiment or a lesson
STEP_HEADING = re.compile(r"(?m)^[ \t]*\[\[? *step *\]")


def is_lesson(text: str) -> bool:
    return bool(STEP_HEADING.search(text))


def is_experiment(text: str) -> bool:
    """Whether it begins as one does, with a section or a setting."""
    first = next((line for line in map(str.strip, text[:HEAD].splitlines()) if line and line[0] != "#"), "")
    return bool(re.match(r"\[\[?[\w.]+\]?\]\s*(#|$)|(?!sep=)[\w.]+\s*=", first))


def parse_experiment(text: str, read_table: Callable[[str], Table]) -> Recipe:
    """`read_table` is given what `data.file` says."""
    values = flatten(parse_toml(text))
    changes = _part(values.pop("change", []), ScheduledChanges, "change")
    epochs, steps = (_part(values.pop(key, None), Count | None, key) for key in ("epochs", "steps"))
    table = {key.removeprefix("table."): values.pop(key) for key in list(values) if key.startswith("table.")}
    remark = ""
    if table and (sources := [key for key in ("data.file", "data.kind") if key in values]):
        raise InputError(f"It has both {sources[0]} and a [table]. Remove one of them.")
    if table:
        name = str(table.pop("name", "Table"))
        values["data"] = _part(table, EmbeddedTable, "table").source(name)
    elif "data.file" in values:
        values["data"] = source = read_table(str(values.pop("data.file")))
        if not source.file.digest.startswith(str(values.pop("data.checksum", ""))):
            remark = f"{source.name} has changed since this experiment was written, so the run will not be the same."
    if epochs is None and steps is not None:
        raise InputError("steps ends a run partway through an epoch, so it needs epochs: how many are completed.")
    return Recipe(adjusted(Config(), values), changes, None if epochs is None else End(epochs, steps), remark)


def _part(value: Any, kind: Any, key: str) -> Any:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        what, _, place = str(error).replace("`", "").partition(" - at $")
        place = re.sub(r"\[(\d+)\]", lambda index: f" {int(index[1]) + 1}", place).replace(".", ", ")
        raise InputError(f"{key}{place}: {what[0].lower()}{what[1:]}.") from None


def differing_settings(config: Config) -> dict[str, Any]:
    """Those that are not at their defaults, as tables."""
    tables, usual = as_table(config), as_table(adjusted(Config(), {"data": config.data}))
    for name in ("data", "network", "training"):
        tables[name] = _differing(tables[name], usual[name], getattr(config, name))
    if isinstance(config.data, Table | Given):
        tables["data"]["test_share"] = config.data.test_share  # its default depends on the table
    return tables


def embedded_settings(config: Config) -> dict[str, Any]:
    """The same for a file that has the run's samples inside it, which need no reading and no roles."""
    tables = differing_settings(config)
    tables["data"] = {key: value for key, value in tables["data"].items() if key in fields_of(Source)}
    return tables


@dataclass(frozen=True)
class ExperimentText:
    """The TOML text of an experiment, and what to tell the user about the data in it."""

    text: str
    data: str = ""  # a sentence on the user's data, if the run has any


def experiment_text(run: Run, folder: Path | None = None) -> ExperimentText:
    """A table is named by its path from `folder`, or by its name alone. One without a file is written out."""
    recipe, samples = recipe_of(run), run.problem.data.samples
    source, changes, remark = recipe.config.data, list(recipe.changes), ""
    tables, ending = differing_settings(recipe.config), dict[str, Any]()
    if isinstance(source, Table | Given):
        file = _file_of(source, samples, folder) if isinstance(source, Table) else ""
        if not file and (embedded := EmbeddedTable.of(samples)):
            tables, ending = embedded_settings(recipe.config), {"name": source.name, **msgspec.to_builtins(embedded)}
            remark = f"It holds {contents_text(source.name, samples)}."
        else:  # it is named all the same, or it would pass for the default data
            tables["data"] |= {"file": file or source.name} | (
                roles_of(samples) if isinstance(source, SavedTable) else {}
            )
            if isinstance(source, Table) and not isinstance(source, SavedTable):  # a later nnviz may guess otherwise
                tables["data"].setdefault("label", source.schema().label.name)
            if file and isinstance(source, Table):
                tables["data"]["checksum"] = source.file.digest[:8]
            remark = f"It holds no data, and needs the file {source.name}."
            remark = remark if file else "The data is too large to go in. Save a workspace to keep it."
    if source.sketch:
        changes.insert(0, ScheduledChange(0, drawn=drawn_points(source.sketch)))
    length = {"epochs": recipe.end.epoch, "steps": recipe.end.step} if recipe.end else {}
    parts = [tomli_w.dumps({name: value for name, value in (length | tables).items() if value not in ({}, None)})]
    parts += [toml_item("change", msgspec.to_builtins(change)) for change in changes]
    if ending:
        parts.append(tomli_w.dumps({"table": ending}, multiline_strings=True))
    return ExperimentText("\n".join(parts), remark)


def _file_of(table: Table, samples: Samples, folder: Path | None) -> str:
    """What to call its file, if there still is one that gives these samples. It names no folder above both."""
    path = table.file.path
    if not path or (isinstance(table, SavedTable) and samples is not table.saved) or not is_file_of(table.file, path):
        return ""
    try:
        file = Path(os.path.relpath(path.parent.resolve() / path.name, folder.resolve())) if folder else Path(path.name)
        return file.as_posix().encode().decode()
    except ValueError:  # it is on another drive, or its name is not Unicode
        return ""


def is_file_of(workbook: Workbook, path: Path) -> bool:
    """Whether that file holds the very bytes that the workbook was read from."""
    try:
        if not (workbook.digest and path.is_file()):
            return False
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == workbook.digest
    except (OSError, ValueError):
        return False


def toml_item(name: str, item: dict[str, Any]) -> str:
    """One item of a list of tables, under a heading of its own. Short ones would otherwise be written inline."""
    return tomli_w.dumps({name: item}, multiline_strings=True).replace(f"[{name}]", f"[[{name}]]", 1)


def _differing(table: dict[str, Any], usual: dict[str, Any], section: Section) -> dict[str, Any]:
    """A choice is written by its name alone if its parameters are at their defaults."""
    if isinstance(section, Choice):
        usual = {name: list(f.default) if f.many else f.default for name, f in fields_of(type(section)).items()}
    found = {}
    for name, value in table.items():
        if isinstance(own := getattr(section, name), Choice) and value != usual[name]:
            found[name] = brief if len(brief := _differing(value, {}, own)) > 1 else own.kind()
        elif name == "kind" or value != usual[name]:
            found[name] = value
    return found


def parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        fix = (
            'Each line reads key = value, with words in quotes and a point in decimals: activation = "relu", l2 = 0.01.'
        )
        if "Cannot overwrite" in str(error) or "twice" in str(error):
            fix = 'Set each key once. A choice with parameters is written optimizer = { kind = "adam", beta1 = 0.8 }.'
        raise InputError(f"This is not valid TOML: {error}. {fix}") from None
