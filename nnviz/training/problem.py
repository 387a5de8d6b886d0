"""What a run learns, and with what: the data and the network's shape."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from msgspec.structs import replace

from nnviz.arrays import Array, Floats
from nnviz.data.dataset import Dataset, hold_out
from nnviz.data.features import Features
from nnviz.data.sketch import Sketch
from nnviz.data.source import Samples
from nnviz.errors import InputError
from nnviz.nn import newton
from nnviz.nn.losses import Loss
from nnviz.nn.network import Network
from nnviz.training.config import Config, Training
from nnviz.training.history import metric_keys
from nnviz.training.randomness import Purpose, Stream
from nnviz.training.tasks.task import Task, task_for

LARGEST_IN_FLOAT64, MANY_POINTS = 4_000, 2_500  # with many points, a quarter of that
MAX_PARAMETERS = 20_000_000
# One step cannot be interrupted, so its work and its memory are bounded.
MAX_BATCH_TIMES_PARAMETERS = 3_000_000_000
MAX_BATCH_TIMES_NEURONS = 50_000_000


@dataclass(frozen=True, eq=False)
class Problem:
    """The fixed part of a run: its data, its task and the shape of its network."""

    config: Config  # as the run began
    data: Dataset
    network: Network
    dtype: np.dtype[np.floating]
    earlier: "Problem | None" = None  # the one that the run began with, if points were drawn since

    @classmethod
    def of(
        cls, config: Config, others: Iterable["Problem"] = (), saved: tuple[Samples, dict[str, Array]] | None = None
    ) -> Self:
        """It shares its data with any of the `others` that has the same. `saved` samples come with their splits."""
        source, shape = config.data, config.network
        seed = _data_seed(config)
        samples = saved[0] if saved else source.samples(Stream(seed, Purpose.DATA).at())
        features = Features(shape.features, shape.sine_frequency, samples.columns)
        if not features.labels:
            raise InputError("The network needs at least one input that this data has. Add x1 to network.features.")
        if samples.picture and tuple(features.labels) != samples.columns:
            raise InputError("An image goes in pixel by pixel. Leave the inputs, network.features, at x1 and x2.")
        task = task_for(source, samples)
        widths = (len(features.labels), *shape.hidden, task.output_count(samples))
        network = Network.fully_connected(widths, shape.activations)
        if network.size > MAX_PARAMETERS:
            raise InputError(
                f"This network has {network.size:,} parameters and the limit is {MAX_PARAMETERS:,}. "
                "Use fewer inputs or narrower layers."
            )
        large = network.size > (LARGEST_IN_FLOAT64 if len(samples.points) < MANY_POINTS else LARGEST_IN_FLOAT64 / 4)
        fitting = "float32" if large else "float64"
        dtype = np.dtype(fitting if shape.precision == "auto" else shape.precision)
        for other in others:
            if other.points_key == (source, seed, features, dtype):
                return cls(config, other.data, network, dtype)
        splitting = Stream(seed, Purpose.SPLIT).at()
        held_out = saved[1] if saved else hold_out(samples, source, splitting)
        scale_targets = source.standardize and task.standardizes_targets
        data = Dataset.of(samples, held_out, features, dtype, source.standardize, scale_targets)
        return cls(config, data.with_sketch(source.sketch), network, dtype)

    @property
    def points_key(self) -> Hashable:
        """Problems that agree in this have the same data."""
        return self.config.data, _data_seed(self.config), self.data.encoding.features, self.dtype

    @property
    def origin(self) -> "Problem":
        """The same for a whole run and its forks."""
        return self.earlier or self

    @property
    def empty(self) -> bool:
        return not len(self.data.train)

    def require_points(self) -> None:
        if self.empty:
            raise InputError("The plane is blank. Draw some points on it first, on the window's Train page.")

    def with_sketch(self, sketch: Sketch | None) -> "Problem":
        config = replace(self.config, data=replace(self.config.data, sketch=sketch))
        return Problem(config, self.data.with_sketch(sketch), self.network, self.dtype, self.origin)

    def start_parameters(self) -> Floats:
        shape = self.config.network
        parameters = self.network.blank_parameters(self.dtype)
        stream = Stream(self.config.seed, Purpose.WEIGHTS)
        # The output layer's weights are sized for the activation that feeds them.
        activations = [*shape.activations, shape.activations[-1] if shape.hidden else None]
        for layer, (weights, biases) in enumerate(self.network.weights_and_biases(parameters)):
            neurons, inputs = weights.shape
            weights[...] = shape.init.weights(neurons, inputs, activations[layer], stream.at(layer))
            biases[...] = shape.start_bias if layer < len(shape.hidden) else shape.start_output_bias
        return parameters

    @cached_property
    def task(self) -> Task:
        return task_for(self.config.data, self.data.samples)(self.data, self.config.network.output)

    def loss_function(self, training: Training) -> Loss:
        return self.task.loss_function(training.loss)

    def batch_size(self, training: Training) -> int:
        points = max(len(self.data.train), 1)
        whole = training.optimizer.second_order
        size = points if whole or training.batch_size == "full" else min(training.batch_size, points)
        largest = min(
            MAX_BATCH_TIMES_PARAMETERS // self.network.size, MAX_BATCH_TIMES_NEURONS // sum(self.network.widths[1:])
        )
        if size > largest:
            fix = f"Use {largest:,} training points" if whole else f"Set training.batch_size to {largest:,}"
            raise InputError(f"A batch of {size:,} points is too much for one step of this network. {fix} or less.")
        return size

    def batch_starts(self, training: Training, seen: int = 0) -> range:
        """Where in an epoch's order each batch begins, after `seen` points. The last one takes all that are left."""
        points, size = len(self.data.train), self.batch_size(training)
        return range(seen, max(points - (size - 1) * (training.last_batch == "joined"), seen + 1), size)

    def check(self, training: Training) -> None:
        """Raises if these settings cannot train this network on this data."""
        if training.optimizer.second_order and not all(each.has_second_derivatives for each in self.network.layers):
            raise InputError("Newton's method needs second derivatives, which a layer lacks. Use another optimizer.")
        if training.optimizer.second_order and (size := self.network.size) > newton.MAX_PARAMETERS:
            raise InputError(
                f"Newton's method takes up to {newton.MAX_PARAMETERS:,} parameters, and this network has {size:,}: "
                f"each step would solve {size:,} equations in as many unknowns. Use a smaller network or another "
                "optimizer."
            )
        self.loss_function(training)
        self.batch_size(training)

    @cached_property
    def targets(self) -> dict[str, Floats]:
        """Those of each split, shaped (outputs, samples)."""
        return {name: self.task.targets(split).astype(self.dtype) for name, split in self.data.splits.items()}

    @property
    def train_targets(self) -> Floats:
        return self.targets["train"]

    @cached_property
    def metric_keys(self) -> dict[str, tuple[str, str]]:
        """The split and the metric behind each name, such as "test_loss", in the order in which they are reported."""
        return metric_keys(self.data.splits, self.task.metrics)


def _data_seed(config: Config) -> int:
    return config.seed if config.data.seed == "auto" else config.data.seed
