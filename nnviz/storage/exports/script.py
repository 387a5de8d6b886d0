"""A stand-alone NumPy script that repeats a run. resources/script.py.jinja is its frame."""

import base64
import io
from pathlib import Path

import numpy as np

from nnviz.arrays import Array
from nnviz.assets import resources
from nnviz.errors import InputError
from nnviz.files import write_bytes
from nnviz.nn.layers.dropout import Dropout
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


class _Script:
    """Fills in the frame for one run. No text of the user's goes into it, only numbers."""

    def __init__(self, run: Run) -> None:
        run.problem.require_points()
        self._run, self._problem, self._excerpts = run, run.problem.origin, Excerpts()
        used = [self._problem.config.training, *(each.after for each in run.changes if isinstance(each, NewSettings))]
        if any(training.optimizer.second_order for training in used):
            raise InputError("A script can repeat any optimizer but Newton's method, which this run has used.")
        self._uses = {
            "full": any(each.batch_size == "full" for each in used),
            "test": bool(len(self._problem.data.test)),
            "schedule": any(not isinstance(each.schedule, Constant) for each in used),
            "joined": any(each.last_batch == "joined" for each in used),
            "fixed": any(not each.shuffle for each in used),
            "prunes": any(each.l1_prunes and each.l1 for each in used),
            "penalty": any(each.l1 or each.l2 for each in used),
            "dropout": any(each.dropout for each in used) and bool(self._problem.network.activations),
        }
        self._arrays: dict[str, Array] = {"start": run.checkpoints[0].parameters}
        self._keep_points("", self._problem)
        if self._uses["penalty"]:
            self._arrays["is_weight"] = self._problem.network.on_weights(self._problem.dtype) > 0
        if self._uses["test"]:
            self._arrays |= {"test_x": self._problem.data.test.inputs, "test_y": self._problem.targets["test"]}

    def _keep_points(self, suffix: str, problem: Problem) -> None:
        self._arrays |= {f"x{suffix}": problem.data.train.inputs, f"y{suffix}": problem.train_targets}

    def text(self) -> str:
        from jinja2 import Environment, StrictUndefined  # on first use, since it is slow to load

        run, problem, network, excerpts = self._run, self._problem, self._problem.network, self._excerpts
        layers = [
            (excerpts.expression(layer), part, layer.output_shape)
            for layer, part in zip(network.layers, network.parts, strict=True)
        ]
        if self._uses["dropout"]:
            excerpts.add_class(Dropout)
        settings = self._settings(problem.config.training, 0)
        changes = self._changes(settings)
        packed = io.BytesIO()
        np.savez_compressed(packed, **self._arrays)  # type: ignore[arg-type]
        jinja = Environment(trim_blocks=True, keep_trailing_newline=True, undefined=StrictUndefined)
        return jinja.from_string((resources() / "script.py.jinja").read_text("utf-8")).render(
            uses=self._uses,
            widths=network.widths,
            epochs=f"{run.epoch:,}",
            layers=layers,
            settings=settings,
            changes=changes,
            excerpts=excerpts.source,
            names=excerpts.names,
            seed=problem.config.seed,
            steps=run.latest.step,
            order=int(Purpose.ORDER),
            dropout=int(Purpose.DROPOUT),
            report=max(run.epoch // 10, 1),
            data=base64.encodebytes(packed.getvalue()).decode(),
        )

    def _settings(self, training: Training, start: int) -> dict[str, str]:
        """As source, and only those that this run needs."""
        excerpts, uses = self._excerpts, self._uses
        settings = {
            "loss_function": excerpts.expression(self._problem.loss_function(training)),
            "optimizer": excerpts.expression(training.optimizer),
            "state_rows": f"{len(training.optimizer.state_names)}",
            "learning_rate": repr(training.learning_rate),
            "batch_size": "sys.maxsize" if training.batch_size == "full" else f"{training.batch_size}",
        }
        if uses["schedule"]:
            settings |= {"schedule": excerpts.expression(training.schedule), "schedule_start": f"{start}"}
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

    def _changes(self, settings: dict[str, str]) -> dict[int, list[str]]:
        """The lines that repeat the run's changes, by the step at which they were made."""
        by_step: dict[int, list[str]] = {}
        schedule_start = 0
        for change in self._run.changes:
            lines = by_step.setdefault(change.step, [])
            if not isinstance(change, NewSettings):
                lines.append(self._action(change))
                continue
            if type(change.after.schedule) is not type(change.before.schedule):
                schedule_start = int(change.position)
            before, settings = settings, self._settings(change.after, schedule_start)
            lines += [f"run.{name} = {value}" for name, value in settings.items() if before[name] != value]
            if type(change.after.optimizer) is not type(change.before.optimizer):
                lines.append("reset_optimizer()")
        return by_step

    def _action(self, change: Change) -> str:
        if isinstance(change, NewValue):
            return f"run.parameters[{change.index}] = {change.value!r}"
        if isinstance(change, ExtraStep):
            return f"learn([{change.row}], epoch, step)"
        assert isinstance(change, NewSketch)
        self._keep_points(suffix := f"_{len(self._arrays)}", self._problem.with_sketch(change.sketch))
        return f'run.x, run.y = arrays["x{suffix}"], arrays["y{suffix}"]  # points were drawn or erased'
