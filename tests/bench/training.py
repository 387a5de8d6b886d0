"""Epochs per second of `nnviz.train`, against scikit-learn and PyTorch in the same run.

All three get ReLU, Adam, one thread and the same data. nnviz measures loss, accuracy and gradient sizes
every epoch; the peers measure nothing. PyTorch runs in float32 with the faster of its plain and fused Adam.
"""

import statistics
import time
import warnings
from itertools import pairwise

import numpy as np
import torch
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

import nnviz

# widths, points, batch size, epochs timed for nnviz, the target ratio
WORKLOADS = [
    ((2, 16, 8, 3), 300, 300, 6000, 5),
    ((2, 30, 3), 320, 32, 1500, 5),
    ((2, 8, 8, 8, 8, 8, 8, 2), 250, 10, 400, 5),
    ((2, 64, 64, 3), 5120, 128, 100, 3),
    ((784, 128, 64, 10), 5120, 128, 60, 1.3),
]
ROUNDS = 5


def data(widths, points):
    random = np.random.default_rng(0)
    X = random.normal(size=(points, widths[0]))
    bent = np.sin(2 * X[:, :2]) @ random.normal(size=(2, widths[-1])) + random.normal(size=(points, widths[-1]))
    return X.astype(np.float32), bent.argmax(axis=1)


def ours(X, y, widths, batch, epochs):
    run = nnviz.train(X, y, hidden=widths[1:-1], batch_size=batch, learning_rate=0.001, epochs=epochs)
    assert run.epoch == epochs


def scikit_learn(X, y, widths, batch, epochs):
    model = MLPClassifier(widths[1:-1], batch_size=batch, max_iter=epochs, alpha=0, n_iter_no_change=epochs)
    with warnings.catch_warnings(action="ignore"):
        assert model.fit(X, y).n_iter_ == epochs


def pytorch(X, y, widths, batch, epochs, fused=False):
    layers = [part for pair in pairwise(widths) for part in (torch.nn.Linear(*pair), torch.nn.ReLU())]
    model = torch.nn.Sequential(*layers[:-1])
    optimizer = torch.optim.Adam(model.parameters(), fused=fused)
    X, y = torch.from_numpy(X), torch.from_numpy(y)
    for _ in range(epochs):
        batches = torch.randperm(len(X)).split(batch) if batch < len(X) else [slice(None)]
        for rows in batches:
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(model(X[rows]), y[rows]).backward()
            optimizer.step()


def pytorch_fused(*arguments):
    pytorch(*arguments, fused=True)


def rate(trainer, X, y, widths, batch, epochs):
    start = time.perf_counter()
    trainer(X, y, widths, batch, epochs)
    return epochs / (time.perf_counter() - start)


def main():
    torch.set_num_threads(1)
    print(
        "| Network | Points, batch | nnviz | scikit-learn | PyTorch | Ratio | Target |\n|---|---|---|---|---|---|---|"
    )
    met = True
    for widths, points, batch, epochs, target in WORKLOADS:
        X, y = data(widths, points)
        plan = {ours: epochs} | dict.fromkeys((scikit_learn, pytorch, pytorch_fused), int(epochs / target))
        with threadpool_limits(1):
            rounds = [[rate(t, X, y, widths, batch, n) for t, n in plan.items()] for _ in range(ROUNDS)]
        own, scikit, *torches = map(statistics.median, zip(*rounds, strict=True))
        ratio = own / max(scikit, *torches)
        met &= ratio >= target
        name = "-".join(map(str, widths))
        print(
            f"| {name} | {points:,}, {batch} | {own:,.0f} | {scikit:,.0f} | {max(torches):,.0f} | "
            f"{ratio:.2f} | {target} |",
            flush=True,
        )
    return met
