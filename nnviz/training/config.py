"""The whole set-up of a run, as one small value."""

import pkgutil
from importlib import import_module
from typing import Annotated, Literal

from nnviz.data.features import FeatureName
from nnviz.data.generators import Spiral
from nnviz.data.source import MAX_SEED, Source
from nnviz.errors import InputError
from nnviz.nn.activations import Activation, Tanh
from nnviz.nn.initializers import Auto, Initializer
from nnviz.nn.optimizers import Adam, Optimizer
from nnviz.nn.schedules import Constant, Schedule
from nnviz.settings import About, Section

# A data set, an optimizer or a task is known as soon as its class exists, so a new file needs no mention elsewhere.
for _package in ("nnviz.data", "nnviz.nn", "nnviz.training.tasks"):
    for _module in pkgutil.iter_modules(import_module(_package).__path__, f"{_package}."):
        import_module(_module.name)

MAX_LAYERS = 12
MAX_WIDTH = 512
PENALTIES = (0, 1e-5, 3e-5, 1e-4, 3e-4, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1)


class Architecture(Section, frozen=True):
    """The settings that decide a network's shape and its start weights."""

    features: Annotated[tuple[FeatureName, ...], About("Inputs", "What the network is told about each point.")] = (
        "x1",
        "x2",
    )
    hidden: Annotated[
        tuple[int, ...],
        About("Hidden layers", f"The number of neurons in each of up to {MAX_LAYERS} hidden layers.", 1, MAX_WIDTH),
    ] = (8, 8)
    activation: Annotated[
        Activation | tuple[Activation, ...],
        About(
            "Activation",
            "The function that bends each hidden neuron's weighted sum.",
            rivals=("sigmoid", "tanh", "relu", "linear"),
        ),
    ] = Tanh()
    init: Annotated[
        Initializer,
        About(
            "Start weights", "How the weights are chosen before training.", rivals=("zeros", "ones", "normal", "auto")
        ),
    ] = Auto()
    start_bias: Annotated[
        float,
        About(
            "Start bias",
            "The bias that every hidden neuron starts with.",
            -1000,
            1000,
            stops=(-3, -2, -1, -0.1, 0, 0.1, 1, 2, 3),
            more=True,
        ),
    ] = 0.0
    start_output_bias: Annotated[
        float,
        About(
            "Output's start bias",
            "The bias that every output neuron starts with.",
            -1000,
            1000,
            stops=(-1, -0.1, 0, 0.1, 1),
            more=True,
        ),
    ] = 0.0
    output: Annotated[
        Literal["auto", "step", "tanh"],
        About(
            "Output",
            "Automatic is a sigmoid for two classes, softmax for more and linear for a regression; "
            "step is the perceptron's, and tanh is TensorFlow Playground's, with squared error on "
            "the labels −1 and +1.",
            labels={"auto": "Automatic", "step": "Step", "tanh": "tanh"},
            rivals=("auto", "step"),
            more=True,
        ),
    ] = "auto"
    sine_frequency: Annotated[
        float,
        About(
            "Sine inputs' frequency",
            "The k of the inputs sin k·x₁ and sin k·x₂.",
            0.001,
            1000,
            stops=(1, 2, 3, 4, 5, 6, 8, 10),
            more=True,
        ),
    ] = 5.0
    precision: Annotated[
        Literal["auto", "float64", "float32"],
        About(
            "Precision",
            "Automatic computes in 64 bits up to 4,000 parameters (1,000 with 2,500 points or more), and in the faster "
            "32 bits above.",
            labels={"auto": "Automatic", "float64": "64 bits", "float32": "32 bits"},
            more=True,
        ),
    ] = "auto"

    def __post_init__(self) -> None:
        layers = len(self.hidden)
        if layers > MAX_LAYERS:
            raise InputError(f"network.hidden lists {layers} layers, but it takes 0 to {MAX_LAYERS}.")
        if isinstance(self.activation, tuple) and len(self.activation) != layers:
            raise InputError(
                f"network.activation lists {len(self.activation)} and network.hidden lists {layers}. "
                "Give one activation per hidden layer, or a single one for all."
            )

    @property
    def activations(self) -> tuple[Activation, ...]:
        return self.activation if isinstance(self.activation, tuple) else (self.activation,) * len(self.hidden)


class Training(Section, frozen=True):
    """The settings that may change while a network learns."""

    optimizer: Annotated[
        Optimizer,
        About("Optimizer", "The rule that turns gradients into steps.", rivals=("sgd", "momentum", "rmsprop", "adam")),
    ] = Adam()
    learning_rate: Annotated[
        float,
        About(
            "Learning rate",
            "The size η of each step downhill.",
            above=0,
            stops=(1e-5, 3e-5, 1e-4, 3e-4, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10),
            rivals=(1e-4, 0.001, 0.01, 0.1, 1),
        ),
    ] = 0.01
    batch_size: Annotated[
        int | Literal["full"],
        About(
            "Batch size",
            "How many points each step learns from.",
            1,
            10**9,
            stops=(1, 2, 4, 8, 10, 16, 32, 64, 128, 256, "full"),
            rivals=(4, 16, 64, "full"),
        ),
    ] = 32
    schedule: Annotated[Schedule, About("Schedule", "How the learning rate falls over time.")] = Constant()
    l2: Annotated[
        float,
        About(
            "L2 penalty",
            "Pulls large weights towards zero, which smooths the boundary.\n\ng ← g + λ w",
            0,
            1000,
            stops=PENALTIES,
            rivals=(0, 1e-4, 0.001, 0.01),
        ),
    ] = 0.0
    l1: Annotated[
        float,
        About(
            "L1 penalty",
            "Pushes every weight towards zero equally, so that few stay large.\n\ng ← g + λ sign(w)",
            0,
            1000,
            stops=PENALTIES,
            more=True,
        ),
    ] = 0.0
    l1_prunes: Annotated[
        bool, About("L1 prunes", "A weight that the L1 penalty carries across zero stays at zero for good.", more=True)
    ] = False
    shuffle: Annotated[
        bool, About("Shuffle every epoch", "Otherwise the points are shuffled once, and keep that order.", more=True)
    ] = True
    last_batch: Annotated[
        Literal["short", "joined"],
        About(
            "Last batch",
            "The points that are left over make a short batch, or join the one before.",
            labels={"short": "Short", "joined": "Joined"},
            more=True,
        ),
    ] = "short"
    dropout: Annotated[
        float,
        About(
            "Dropout",
            "The chance p that a hidden neuron is silenced for a point while training; the rest are "
            "scaled by 1 / (1 − p).",
            low=0,
            below=1,
            stops=(0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8),
            more=True,
        ),
    ] = 0.0
    loss: Annotated[
        Literal["auto", "cross_entropy", "squared_error"],
        About(
            "Loss",
            "What training minimizes: if automatic, cross-entropy for classes and squared error for a regression."
            "\n\ncross-entropy = −ln ŷ of the true class\nsquared error = ½ Σ (ŷ − y)²",
            labels={"auto": "Automatic", "cross_entropy": "Cross-entropy", "squared_error": "Squared error"},
            more=True,
        ),
    ] = "auto"
    stop_epoch: Annotated[
        int | Literal["never"],
        About(
            "Stop at epoch",
            "Training pauses when it reaches this epoch.",
            1,
            10**9,
            stops=("never", 10, 20, 50, 100, 200, 300, 500, 1000, 2000, 5000, 10000),
            more=True,
        ),
    ] = "never"
    stop_loss: Annotated[
        float | Literal["never"],
        About(
            "Stop at loss",
            "Training pauses when the training loss falls to this.",
            low=0,
            stops=("never", 0.5, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.001, 0),
            more=True,
        ),
    ] = "never"


class Config(Section, frozen=True):
    """All the settings of a run."""

    seed: Annotated[
        int,
        About(
            "Seed", "The same seed gives the same points, start weights and order of batches.", 0, MAX_SEED, more=True
        ),
    ] = 0
    data: Annotated[Source, About("Data", "The points to learn.")] = Spiral()
    network: Annotated[Architecture, About("Network", "The network's shape and start.")] = Architecture()
    training: Annotated[Training, About("Training", "How the network learns.")] = Training()


def unused_keys(config: Config) -> tuple[str, ...]:
    """The settings that make no difference under the others."""
    names = ("learning_rate", "batch_size", "schedule", "shuffle", "last_batch")
    return tuple(f"training.{name}" for name in names) if config.training.optimizer.second_order else ()
