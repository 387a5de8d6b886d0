"""A stand-alone NumPy script that repeats a run. resources/script.py.txt is its frame."""

import base64
import io
import re
import textwrap
from itertools import groupby
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from nnviz.arrays import Floats
from nnviz.assets import resources
from nnviz.errors import InputError
from nnviz.files import write_bytes
from nnviz.nn.schedules import Constant
from nnviz.storage.exports.excerpts import Excerpts
from nnviz.training.changes import Change, ExtraStep, NewSettings, NewSketch, NewValue
from nnviz.training.checkpoint import planned_epochs
from nnviz.training.config import Training
from nnviz.training.problem import Problem
from nnviz.training.randomness import Purpose
from nnviz.training.run import Run


def write_script(run: Run, path: Path) -> None:
    write_bytes(path, _Script(run).text().encode())


def _is_used(name: str, text: str) -> bool:
    return bool(re.search(rf"\b{name}[.(]|@{name}", text))


class _Script:
    """No text of the user's goes into it, only numbers."""

    def __init__(self, run: Run) -> None:
        run.problem.require_points()
        self._run, self._problem, self._excerpts = run, run.problem.origin, Excerpts()
        used = [self._problem.config.training, *(each.after for each in run.changes if isinstance(each, NewSettings))]
        if any(training.optimizer.second_order for training in used):
            raise InputError("A script can repeat any optimizer but Newton's method, which this run has used.")
        self._uses = {
            "changes": bool(run.changes),
            "test": bool(len(self._problem.data.test)),
            "schedule": any(not isinstance(each.schedule, Constant) for each in used),
            "joined": any(each.last_batch == "joined" for each in used),
            "fixed": any(not each.shuffle for each in used),
            "prunes": any(each.l1_prunes and each.l1 for each in used),
            "penalty": any(each.l1 or each.l2 for each in used),
            "dropout": any(each.dropout for each in used) and bool(self._problem.network.activations),
        }
        self._arrays: dict[str, Floats] = {"start": run.checkpoints[0].parameters}
        self._keep_points("", self._problem)
        if self._uses["test"]:
            self._arrays |= {"test_x": self._problem.data.test.inputs, "test_y": self._problem.targets["test"]}

    def _keep_points(self, suffix: str, problem: Problem) -> None:
        self._arrays |= {f"x{suffix}": problem.data.train.inputs, f"y{suffix}": problem.train_targets}

    def text(self) -> str:
        run, problem, excerpts = self._run, self._problem, self._excerpts
        activations = [excerpts.instance(each, "forward", "derivative") for each in problem.network.activations]
        settings = self._settings(problem.config.training, 0)
        changes = self._changes(settings)
        packed = io.BytesIO()
        np.savez_compressed(packed, **self._arrays)  # type: ignore[arg-type]
        values: dict[str, Any] = {
            "shape": "-".join(map(str, problem.network.widths)),
            "epochs": f"{run.epoch:,}",
            "excerpts": excerpts.source,
            "widths": list(problem.network.widths),
            "activations": ", ".join(activations),
            "seed": problem.config.seed,
            "steps": run.latest.step,
            "settings": "\n".join(f"    {name}={value}," for name, value in settings.items()),
            "changes": textwrap.indent("\n".join(changes), "    "),
            "order": int(Purpose.ORDER),
            "dropout": int(Purpose.DROPOUT),
            "report": max(run.epoch // 10, 1),
            "data": re.sub(".{110}", "\\g<0>\n", base64.b64encode(packed.getvalue()).decode()).rstrip(),
        }
        text = Template(self._frame()).substitute(values)
        return re.sub(r"(?m)^(?:from \w+ )?import (\w+)\n", lambda line: line[0] * _is_used(line[1], text), text)

    def _frame(self) -> str:
        """A line that ends in "#if NAME" or "#unless NAME" is there only for runs that do, or do not, use that."""
        lines = []
        for line in (resources() / "script.py.txt").read_text("utf-8").splitlines():
            match = re.fullmatch(r"(.*?) *#(if|unless) (\w+)", line)
            if not match or self._uses[match[3]] == (match[2] == "if"):
                lines.append(match[1] if match else line)
        return "\n".join(lines) + "\n"

    def _settings(self, training: Training, start: int) -> dict[str, str]:
        """As source, and only those that this run needs."""
        excerpts, uses = self._excerpts, self._uses
        settings = {
            "loss_function": excerpts.instance(self._problem.loss_function(training), "losses", "gradient"),
            "optimizer": excerpts.instance(training.optimizer, "step"),
            "memories": f"{len(training.optimizer.state_names)}",
            "learning_rate": repr(training.learning_rate),
            "batch_size": "sys.maxsize" if training.batch_size == "full" else f"{training.batch_size}",
        }
        if uses["schedule"]:
            settings |= {"schedule": excerpts.instance(training.schedule, "share"), "schedule_start": f"{start}"}
            settings["planned"] = f"{planned_epochs(training, start)}"
        optional: dict[str, dict[str, float]] = {
            "penalty": {"l1": training.l1, "l2": training.l2},
            "prunes": {"l1_prunes": training.l1_prunes},
            "dropout": {"dropout": training.dropout},
            "joined": {"join_last_batch": training.last_batch == "joined"},
            "fixed": {"shuffle": training.shuffle},
        }
        return settings | {
            name: repr(value) for use, own in optional.items() if uses[use] for name, value in own.items()
        }

    def _changes(self, settings: dict[str, str]) -> list[str]:
        lines, now, start = [], dict(settings), 0
        for step, together in groupby(self._run.changes, key=lambda change: change.step):
            own: list[str] = []
            for change in together:
                if isinstance(change, NewSettings):
                    start = (
                        start if type(change.after.schedule) is type(change.before.schedule) else int(change.position)
                    )
                    new = self._settings(change.after, start)
                    own += [f"run.{name} = {value}" for name, value in new.items() if now[name] != value]
                    own += ["forget()"] * (type(change.after.optimizer) is not type(change.before.optimizer))
                    now = new
                else:
                    own.append(self._action(change))
            lines += [f"if step == {step}:", *(f"    {line}" for line in own or ["pass"])]
        return lines

    def _action(self, change: Change) -> str:
        if isinstance(change, NewValue):
            return f"run.parameters[{change.index}] = {change.value!r}"
        if isinstance(change, ExtraStep):
            return f"learn([{change.row}], epoch, step)"
        assert isinstance(change, NewSketch)
        self._keep_points(suffix := f"_{len(self._arrays)}", self._problem.with_sketch(change.sketch))
        return f'run.x, run.y = arrays["x{suffix}"], arrays["y{suffix}"]  # points were drawn or erased'
