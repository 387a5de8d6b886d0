"""Commands: each turns the open run into the next. They run on the training thread, in order."""

import secrets
from collections.abc import Callable, Mapping
from typing import Any

import msgspec

from nnviz.data.playground import Playground
from nnviz.errors import InputError
from nnviz.nn.activations import Activation
from nnviz.nn.network import Network
from nnviz.settings import assign, flatten
from nnviz.storage.links import playground_config, without_playgrounds_defaults
from nnviz.training.adjusting import adjusted, shared_activation
from nnviz.training.config import Config
from nnviz.training.metrics import Interrupt
from nnviz.training.run import Run
from nnviz.training.scheduled import without_weights

Command = Callable[[Run, Interrupt], Run]
Layers = list[tuple[int, Activation]]

PERCEPTRON = {
    "network.hidden": [],
    "network.output": "step",
    "training": {"optimizer": "sgd", "learning_rate": 0.1, "batch_size": 1, "schedule": "constant", "l1": 0, "l2": 0},
}


# Neuron by neuron: its weights, then its bias.
WORKED_START = (
    0.248357,
    0.761515,
    0,
    -0.069132,
    -0.117077,
    0,
    0.323844,
    -0.117068,
    0,
    0.789606,
    0.383717,
    -0.234737,
    0,
)


def change(values: Mapping[str, Any], restart: bool = False) -> Command:
    """Training settings apply to the running network. Any other starts a new run."""

    def command(run: Run, interrupt: Interrupt) -> Run:
        config = adjusted(_base_for(run.config, values), values)
        if restart or msgspec.structs.replace(config, training=run.config.training) != run.config:
            # A diagnosis that blames the start weights must be able to replace typed ones too.
            return _restarted(run, config, interrupt, keep_typed=not (restart and "network.init" in values))
        return run.with_training(config.training)

    return command


def _base_for(config: Config, values: Mapping[str, Any]) -> Config:
    """Playground's data comes with Playground's own settings, which leave with it."""
    flat = flatten(values)
    if (chosen := flat.get("data.kind", flat.get("data"))) is None:
        return config
    was, will_be = isinstance(config.data, Playground), isinstance(assign(config, {"data": chosen}).data, Playground)
    if was == will_be:
        return config
    return playground_config(config.seed) if will_be else without_playgrounds_defaults(config)


def _restarted(run: Run, config: Config, interrupt: Interrupt, keep_typed: bool = True) -> Run:
    """Typed start values stay while the network keeps its shape, and changes to come while the data's settings do."""
    fresh = Run.start(config, interrupt)
    same_shape = fresh.problem.network.widths == run.problem.network.widths
    for edit in run.typed_start if same_shape and keep_typed else ():
        fresh = fresh.with_change(edit)
    upcoming = run.upcoming if fresh.config.data == run.config.data else ()
    return fresh.expecting(upcoming if same_shape else without_weights(upcoming))


def is_same_data(first: Run, second: Run) -> bool:
    """Whether both learn the same thing, though perhaps from other points or with more noise."""

    def task(run: Run) -> object:
        source, samples = run.config.data, run.problem.data.samples
        pattern = [value for key in ("pattern", "gate") if (value := getattr(source, key, None))]
        return source.name, pattern, samples.target_name, samples.classes

    return task(first) == task(second)


def restore_defaults() -> Command:
    return lambda run, interrupt: Run.start(Config(), interrupt)


def reset() -> Command:
    """Back to epoch 0 with the same seed, any start values that were set by hand, and the settings now in force."""

    return lambda run, interrupt: _restarted(run, run.config, interrupt)


def forget_typed() -> Command:
    return lambda run, interrupt: _restarted(run, run.config, interrupt, keep_typed=False)


def new_seed() -> Command:
    return lambda run, interrupt: change({"seed": (run.config.seed + 1 + secrets.randbelow(9998)) % 10_000})(
        run, interrupt
    )


def set_parameter(network: Network, index: int, value: float) -> Command:
    def command(run: Run, interrupt: Interrupt) -> Run:
        if run.problem.network != network:
            raise InputError("The network has changed since that weight was chosen, so it was not set.")
        return run.with_parameter(index, value)

    return command


def _relayer(layer: int, replacement: Callable[[Layers], Layers]) -> Command:
    """Replaces hidden layer `layer`, counted from 0, as it is when the command runs: quick clicks add up."""

    def command(run: Run, interrupt: Interrupt) -> Run:
        shape = run.config.network
        layers = list(zip(shape.hidden, shape.activations, strict=True))
        layers[layer : layer + 1] = replacement(layers[layer : layer + 1])
        first = shape.activation[0] if isinstance(shape.activation, tuple) else shape.activation
        activation = shared_activation(tuple(activation for _, activation in layers), first)
        return change({"network.hidden": [width for width, _ in layers], "network.activation": activation})(
            run, interrupt
        )

    return command


def widen_layer(layer: int, by: int) -> Command:
    """A layer that loses its last neuron is removed."""
    return _relayer(layer, lambda old: [(width + by, f) for width, f in old if width + by > 0])


def set_width(layer: int, width: Any) -> Command:
    return _relayer(layer, lambda old: [(width, f) for _, f in old if width != 0])


def set_activation(layer: int, activation: Activation) -> Command:
    return _relayer(layer, lambda old: [(width, activation) for width, _ in old])


def repeat_layer(layer: int) -> Command:
    return _relayer(layer, lambda old: old * 2)


def add_layer() -> Command:
    """One more hidden layer like the last."""

    def command(run: Run, interrupt: Interrupt) -> Run:
        hidden = run.config.network.hidden
        return change({"network.hidden": [*hidden, hidden[-1] if hidden else 4]})(run, interrupt)

    return command


def step_on(row: int) -> Command:
    def command(run: Run, interrupt: Interrupt) -> Run:
        run.problem.require_points()
        return run.with_step_on(min(row, len(run.problem.data.train) - 1))

    return command


def worked_example() -> Command:
    """2-3-1 on XOR, small enough to follow by hand."""

    def command(run: Run, interrupt: Interrupt) -> Run:
        training = {"optimizer": "sgd", "learning_rate": 1, "batch_size": "full"}
        settings = {"data.kind": "gate", "network": {"hidden": [3], "activation": "sigmoid"}, "training": training}
        run = Run.start(assign(Config(), settings), interrupt)
        for index, value in enumerate(WORKED_START):
            run = run.with_parameter(index, value)
        return run

    return command
