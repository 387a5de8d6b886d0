"""Epochs per second of `nnviz.train`, against scikit-learn and PyTorch in the same run.

All three get one thread and the same data. nnviz measures loss, accuracy and gradient sizes
every epoch; the peers measure nothing. PyTorch runs in float32 with the faster of its plain and fused optimizer.
"""

import statistics
import time
import warnings
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

import nnviz


class Workload(NamedTuple):
    widths: tuple
    points: int
    batch: int
    epochs: int  # timed for nnviz
    target: float  # the ratio to the faster peer
    further: float = 0  # a ratio to reach for, whose miss is no failure
    activation: str = "relu"
    optimizer: str = "adam"


WORKLOADS = [
    Workload((2, 16, 8, 3), 300, 300, 6000, 5, 8),
    Workload((2, 30, 3), 320, 32, 1500, 5, 8),
    Workload((2, 8, 8, 8, 8, 8, 8, 2), 250, 10, 400, 5, 8),
    Workload((2, 64, 64, 3), 5120, 128, 100, 3, 4),
    Workload((784, 128, 64, 10), 5120, 128, 40, 1.3, 1.6),
    # Nothing was tuned on these.
    Workload((5, 12, 12, 4), 200, 1, 40, 2, activation="tanh", optimizer="sgd"),
    Workload((20, 40, 10), 2000, 50, 100, 2, activation="sigmoid", optimizer="momentum"),
    Workload((2, 32, 32, 10), 50_000, 256, 10, 2, activation="tanh"),
    Workload((13, 100, 3), 3000, 3000, 200, 2, optimizer="momentum"),
    Workload((64, 256, 256, 10), 1500, 64, 24, 2),
]
ROUNDS = 5


def data(widths, points):
    random = np.random.default_rng(0)
    X = random.normal(size=(points, widths[0]))
    bent = np.sin(2 * X[:, :2]) @ random.normal(size=(2, widths[-1])) + random.normal(size=(points, widths[-1]))
    return X.astype(np.float32), bent.argmax(axis=1)


def ours(X, y, work, epochs):
    same = {
        "activation": work.activation,
        "optimizer": work.optimizer,
        "batch_size": work.batch,
        "learning_rate": 0.001,
        "standardize": False,  # the peers get the data as it is too
    }
    assert nnviz.train(X, y, hidden=work.widths[1:-1], epochs=epochs, **same).epoch == epochs


def scikit_learn(X, y, work, epochs):
    model = MLPClassifier(
        work.widths[1:-1],
        activation=work.activation.replace("sigmoid", "logistic"),
        solver=work.optimizer.replace("momentum", "sgd"),
        momentum=0.9 * (work.optimizer == "momentum"),
        nesterovs_momentum=False,
        batch_size=work.batch,
        max_iter=epochs,
        alpha=0,
        n_iter_no_change=epochs,
    )
    with warnings.catch_warnings(action="ignore"):
        assert model.fit(X, y).n_iter_ == epochs


def pytorch(X, y, work, epochs, fused=False):
    bend = {"relu": torch.nn.ReLU, "tanh": torch.nn.Tanh, "sigmoid": torch.nn.Sigmoid}[work.activation]
    layers = [part for pair in pairwise(work.widths) for part in (torch.nn.Linear(*pair), bend())]
    model = torch.nn.Sequential(*layers[:-1])
    if work.optimizer == "adam":
        optimizer = torch.optim.Adam(model.parameters(), fused=fused)
    else:
        optimizer = torch.optim.SGD(model.parameters(), momentum=0.9 * (work.optimizer == "momentum"), fused=fused)
    X, y = torch.from_numpy(X), torch.from_numpy(y)
    for _ in range(epochs):
        batches = torch.randperm(len(X)).split(work.batch) if work.batch < len(X) else [slice(None)]
        for rows in batches:
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(model(X[rows]), y[rows]).backward()
            optimizer.step()


def pytorch_fused(*arguments):
    pytorch(*arguments, fused=True)


def rate(trainer, X, y, work, epochs):
    start = time.perf_counter()
    trainer(X, y, work, epochs)
    return epochs / (time.perf_counter() - start)


def main():
    torch.set_num_threads(1)
    print(
        "| Network | Points, batch | nnviz | scikit-learn | PyTorch | Ratio | Target (further) |\n" + "|---" * 7 + "|"
    )
    met = True
    for work in WORKLOADS:
        X, y = data(work.widths, work.points)
        plan = {ours: work.epochs} | dict.fromkeys(
            (scikit_learn, pytorch, pytorch_fused), int(work.epochs / work.target)
        )
        with threadpool_limits(1):
            rounds = [[rate(trainer, X, y, work, epochs) for trainer, epochs in plan.items()] for _ in range(ROUNDS)]
        own, scikit, *torches = map(statistics.median, zip(*rounds, strict=True))
        ratio = own / max(scikit, *torches)
        met &= ratio >= work.target
        name = f"{'-'.join(map(str, work.widths))}, {work.activation}, {work.optimizer}"
        rates = " | ".join(f"{each:,.0f}" for each in (own, scikit, max(torches)))
        target = f"{work.target}" + f" ({work.further})" * bool(work.further)
        print(f"| {name} | {work.points:,}, {work.batch:,} | {rates} | {ratio:.2f} | {target} |", flush=True)
    return met
