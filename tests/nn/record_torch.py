"""Records what torch.optim does, for the optimizer tests: `python -m tests.nn.record_torch`. Needs PyTorch."""

import json
from pathlib import Path

import torch

RATE, STEPS, START = 0.002, 30, [-1.0, 1.0, 0.5]
CASES = [
    ({"kind": "sgd"}, "SGD", {}),
    ({"kind": "momentum"}, "SGD", {"momentum": 0.9}),
    ({"kind": "momentum", "momentum": 0.5}, "SGD", {"momentum": 0.5}),
    ({"kind": "nesterov"}, "SGD", {"momentum": 0.9, "nesterov": True}),
    ({"kind": "adagrad"}, "Adagrad", {"eps": 1e-8}),
    ({"kind": "rmsprop"}, "RMSprop", {"alpha": 0.9}),
    ({"kind": "rmsprop", "decay": 0.99, "epsilon": 0.1}, "RMSprop", {"alpha": 0.99, "eps": 0.1}),
    ({"kind": "adam"}, "Adam", {}),
    ({"kind": "adam", "beta1": 0.8, "beta2": 0.9, "epsilon": 0.1}, "Adam", {"betas": (0.8, 0.9), "eps": 0.1}),
    ({"kind": "adamw"}, "AdamW", {}),
    ({"kind": "adamw", "weight_decay": 0.5}, "AdamW", {"weight_decay": 0.5}),
]


def end_point(name, options):
    """After `STEPS` steps on (1 − x)² + 10 (y − x²)² + z⁴."""
    w = torch.tensor(START, dtype=torch.float64, requires_grad=True)
    optimizer = getattr(torch.optim, name)([w], lr=RATE, **options)
    for _ in range(STEPS):
        optimizer.zero_grad()
        ((1 - w[0]) ** 2 + 10 * (w[1] - w[0] ** 2) ** 2 + w[2] ** 4).backward()
        optimizer.step()
    return w.tolist()


cases = [{"optimizer": ours, "end": end_point(name, options)} for ours, name, options in CASES]
record = {"torch": torch.__version__, "rate": RATE, "steps": STEPS, "start": START, "cases": cases}
Path(__file__).with_name("torch_optimizers.json").write_text(json.dumps(record, indent=1) + "\n")
