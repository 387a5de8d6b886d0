"""Reading large tables through `nnviz table`, and the window while it trains on one, and on MNIST."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
import openpyxl

from tests.bench.window import medians, observe
from tests.screen import virtual_screen

LOAD_TARGET, FRAME_TARGET, MNIST_TARGET = 3, 33, 5


def write_table(path, rows):
    """An id, 16 measurements, one of them with gaps, a date, a category and the class."""
    random = np.random.default_rng(0)
    numbers = random.normal(50, 20, (rows, 16)).round(3)
    classes = np.array(["low", "middle", "high"])[np.digitize(numbers[:, :3].sum(axis=1), [130, 170])]
    header = ["id", *(f"m{n}" for n in range(16)), "date", "site", "class"]
    lines = (
        [n, *values[:-1], values[-1] if n % 50 else "NA", f"2024-03-{n % 28 + 1:02}", "NESW"[n % 4], kind]
        for n, (values, kind) in enumerate(zip(map(np.ndarray.tolist, numbers), classes.tolist(), strict=True))
    )
    if path.suffix == ".xlsx":
        sheet = (workbook := openpyxl.Workbook(write_only=True)).create_sheet()
        for line in (header, *lines):
            sheet.append(line)
        workbook.save(path)
        return
    form = str.maketrans(",.", ";,") if "semicolons" in path.name else {}
    with path.open("w") as file:
        print(",".join(header).translate(form), file=file)
        file.writelines(",".join(map(str, line)).translate(form) + "\n" for line in lines)


def loading(path):
    """From starting the command to its answer, and its peak memory."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "nnviz", "table", path], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return time.perf_counter() - start, usage.ru_maxrss / 1000


def training(display, settings):
    frames = observe(display, "tests.bench.pages", settings, [], 0, {"page": "train"}, 0)["frames"]
    gaps = [1000 * (after[0] - before[0]) for before, after in pairwise(frames)]
    good = next((moment - frames[0][0] for moment, _, accuracy in frames if accuracy > 0.92), np.inf)
    return statistics.median(gaps), statistics.quantiles(gaps, n=20)[-1], good


def main():
    met = True
    with tempfile.TemporaryDirectory() as folder, virtual_screen() as display:
        print("| Table of 20 columns | Rows | Seconds (target) | Peak MB |\n|---|---|---|---|")
        for name, rows in (("commas.csv", 10**5), ("semicolons.csv", 10**5), ("book.xlsx", 10**5), ("long.csv", 10**6)):
            write_table(path := Path(folder, name), rows)
            seconds, memory = medians(loading, path)
            met &= rows > 10**5 or seconds <= LOAD_TARGET
            print(
                f"| {name} | {rows:,} | {seconds:.1f}{f' ({LOAD_TARGET})' * (rows == 10**5)} | {memory:.0f} |",
                flush=True,
            )
        print(f"\n| Training on | Median frame, ms | 95% within, ms ({FRAME_TARGET}) | Seconds to 92% test accuracy |")
        print("|---|---|---|---|")
        for name, settings in (
            ("100,000 rows", {"file": f"{folder}/commas.csv"}),
            ("MNIST, 784-128-64-10", {"data.kind": "mnist"}),
        ):
            median, most, good = medians(training, display, settings)
            met &= most <= FRAME_TARGET and good <= MNIST_TARGET
            print(f"| {name} | {median:.1f} | {most:.1f} | {good:.1f} |", flush=True)
    return met
