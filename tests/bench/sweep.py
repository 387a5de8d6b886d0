"""A sweep of 16 seeds against the same runs one after another, and against the peers; and Newton's steps."""

import statistics
import time

import torch
from threadpoolctl import threadpool_limits

from nnviz.data.given import Given, samples_from
from nnviz.data.tables.source import Tabular
from nnviz.settings import assign
from nnviz.training.comparison import Comparison
from nnviz.training.config import Config
from nnviz.training.plan import Plan
from nnviz.training.run import train_for
from tests.bench.training import Workload, data, pytorch, pytorch_fused, scikit_learn
from tests.runs import start

SEEDS, EPOCHS, ROUNDS = 16, 300, 7
# widths, points, batch size, and the target ratios to one after another and to the faster peer
WORKLOADS = [((2, 30, 3), 320, 32, 3, 20), ((2, 8, 8, 8, 2), 250, 10, 0, 0), ((2, 16, 8, 3), 300, 300, 0, 0)]


def seconds(work):
    begun = time.perf_counter()
    work()
    return time.perf_counter() - begun


def rates(widths, points, batch):
    """Epochs per second, summed over the runs. Setting the runs up counts too."""
    X, y = data(widths, points)
    settings = {"network": {"hidden": widths[1:-1], "activation": "relu"}, "training.batch_size": batch}
    config = assign(Config(data=Given(given=samples_from(X, y, "auto", Tabular())[0], test_share=0)), settings)
    own = (
        lambda: Comparison.of(Plan(config, seeds=SEEDS, epochs=EPOCHS), budget=0).completed(),
        lambda: [train_for(assign(config, {"seed": seed}), EPOCHS) for seed in range(SEEDS)],
    )
    same = Workload(widths, points, batch, EPOCHS, target=0)
    peers = [lambda peer=peer: peer(X, y, same, EPOCHS) for peer in (scikit_learn, pytorch, pytorch_fused)]
    return [SEEDS * EPOCHS / seconds(work) for work in own] + [EPOCHS / seconds(work) for work in peers]


def newton(hidden, seed):
    settings = {"data.turns": 0.64, "network.hidden": hidden, "training": {"optimizer": "newton", "stop_loss": 0.05}}
    run, begun = start(settings | {"seed": seed}), time.perf_counter()
    run = run.trained(50)
    return run.problem.network.size, run.epoch, 1000 * (time.perf_counter() - begun) / run.epoch


def main():
    torch.set_num_threads(1)
    met = True
    print(
        "| Network | Points, batch | Sweep | One after another | Faster peer | Ratios (targets) |\n" + "|---" * 6 + "|"
    )
    for widths, points, batch, *targets in WORKLOADS:
        with threadpool_limits(1):
            rounds = [rates(widths, points, batch) for _ in range(ROUNDS)]
        stacked, serial, *peers = map(statistics.median, zip(*rounds, strict=True))
        ratios = list(zip((stacked / serial, stacked / max(peers)), targets, strict=True))
        met &= all(ratio >= target for ratio, target in ratios)
        told = ", ".join(f"{ratio:.1f}" + f" ({target})" * bool(target) for ratio, target in ratios)
        name = "-".join(map(str, widths))
        print(
            f"| {name} | {points}, {batch} | {stacked:,.0f} | {serial:,.0f} | {max(peers):,.0f} | {told} |", flush=True
        )
    print("\n| Newton | Parameters | Steps to loss 0.05: median, most | ms a step |\n|---|---|---|---|")
    for hidden, seeds in (([30], 20), ([30, 30], 3), ([46, 46], 1)):
        sizes, steps, times = zip(*(newton(hidden, seed) for seed in range(seeds)), strict=True)
        met &= hidden != [30] or (max(steps) <= 20 and statistics.median(times) < 5)
        name = "-".join(map(str, [2, *hidden, 3]))
        print(
            f"| {name} | {sizes[0]:,} | {statistics.median(steps):g}, {max(steps)} | {statistics.median(times):.1f} |"
        )
    return met
