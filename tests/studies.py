"""Set-ups that go wrong in a known way, and healthy ones to set beside them. Each is (settings, epochs)."""

SGD = {"training.optimizer": "sgd", "training.learning_rate": 0.1}
BASE = {"data.turns": 0.64, "network.hidden": [30], "network.activation": "relu"} | SGD
CIRCLES = {"data.kind": "circles"}
DEEP_CIRCLES = CIRCLES | SGD | {"network.hidden": [8] * 6, "training.learning_rate": 0.05}
LOW_BIAS = CIRCLES | {
    "data.standardize": False,
    "network.hidden": [8],
    "network.start_bias": -3,
    "training.learning_rate": 0.03,
}
NOISY = {"data": {"kind": "blobs", "noise": 0.45, "points": 450, "test_share": 0.8}}
NOISY_TANH = NOISY | {"network.hidden": [16, 16], "training.batch_size": "full"}
SLOW_ADAM = {"network.activation": "relu", "training.learning_rate": 0.003}
DOUBLE_SPIRAL = {"data": {"classes": 2, "turns": 1.75, "noise": 0.03, "points": 660}} | SLOW_ADAM
PERCEPTRON = SGD | {"data.kind": "gate", "network.hidden": [], "network.output": "step", "training.batch_size": 1}
XOR = SGD | {"data.kind": "gate", "network": {"hidden": [4], "activation": "sigmoid", "init": "normal"}}

SICK = {
    "huge rate": (
        "diverged",
        SGD | {"data.kind": "curve", "network.activation": "linear", "training.learning_rate": 5},
        50,
    ),
    "dying ReLU": ("dead_units", BASE | {"training.learning_rate": 5}, 100),
    "low biases": ("dead_units", LOW_BIAS | {"network.activation": "relu"}, 200),
    "deep sigmoid": ("vanishing_gradients", DEEP_CIRCLES | {"network.activation": "sigmoid"}, 100),
    "zeros": ("symmetric", BASE | {"network.init": "zeros"}, 200),
    "ones": ("symmetric", BASE | {"network.init": "ones"}, 200),
    "large weights": ("saturated", SGD | {"network.init": {"kind": "normal", "std": 10}}, 100),
    "Adam at rate 3": ("saturated", {"training.learning_rate": 3}, 100),
    "no penalty": ("overfitting", NOISY_TANH, 1000),
    "deep on noise": ("overfitting", NOISY | SLOW_ADAM | {"network.hidden": [30] * 5}, 200),
    "linear layers": ("underfitting", CIRCLES | {"network.activation": "linear"}, 100),
    "no hidden layer": ("underfitting", {"network.hidden": []}, 100),
    "shallow": ("underfitting", DOUBLE_SPIRAL | {"network.hidden": [12]}, 200),
    "tiny rate": ("underfitting", BASE | {"training.learning_rate": 1e-4}, 200),
    "heavy penalty": ("underfitting", {"training.l2": 1}, 200),
    "perceptron on XOR": ("underfitting", PERCEPTRON, 100),
}
HEALTHY = {
    "default": ({}, 1500),
    "base": (BASE, 200),
    "base at rate 1": (BASE | {"training.learning_rate": 1}, 200),
    "base with tanh": (BASE | {"network.activation": "tanh"}, 200),
    "tanh on circles": (CIRCLES, 100),
    "deep ReLU": (DEEP_CIRCLES | {"network.activation": "relu"}, 100),
    "leaky ReLU": (LOW_BIAS | {"network.activation": "leaky_relu"}, 200),
    "L2": (NOISY_TANH | {"training.l2": 0.01}, 1000),
    "shallow on noise": (NOISY | SLOW_ADAM | {"network.hidden": [30]}, 200),
    "deep on the double spiral": (DOUBLE_SPIRAL | {"network.hidden": [12] * 5}, 200),
    "XOR": (XOR | {"training.learning_rate": 2}, 1000),
    "perceptron on AND": (PERCEPTRON | {"data.gate": "and"}, 100),
    "curve": ({"data.kind": "curve"}, 300),
    "very noisy blobs": ({"data": {"kind": "blobs", "noise": 0.9}}, 200),
    "very noisy curve": ({"data": {"kind": "curve", "noise": 1}}, 200),
}
