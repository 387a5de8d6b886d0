"""The working of the backward pass: errors, the chain rule and gradients."""

import math
from dataclasses import replace

import numpy as np

from nnviz.analysis.edges import Parameter
from nnviz.analysis.fields import Neuron
from nnviz.nn import losses
from nnviz.pages.backprop.compute.forward import mean, over_outputs, through_activation
from nnviz.pages.backprop.compute.notation import (
    Equation,
    Sheet,
    Value,
    equation,
    formula,
    largest,
    named,
    sum_template,
)
from nnviz.pages.backprop.compute.symbols import Symbols
from nnviz.pages.backprop.compute.trace import NUDGE, Point

MOST_PATHS = 3
LARGEST_TABLE = 9


def output_error(s: Symbols, chosen: int) -> Sheet:
    loss_function, depth = s.point.trace.learner.loss_function, s.point.depth
    headline, template, equations, shared = "ŷ − y", "{p} − {y}", [], {}
    sentence = "For this output and loss, the error at each output is simply the answer less the target."
    if isinstance(loss_function, losses.SigmoidSquaredError):
        headline, template = "(ŷ − y) ŷ (1 − ŷ)", "({p} − {y}) × {p} × (1 − {p})"
        sentence = "The miss is multiplied by the sigmoid's slope, to give the error of the sum."
    elif isinstance(loss_function, losses.TanhSquaredError):
        headline, template = "(ŷ − y) (1 − ŷ²)", "({p} − {y}) × (1 − {p}^2)"
        sentence = "The miss is multiplied by the slope of tanh, to give the error of the sum."
    elif isinstance(loss_function, losses.SoftmaxSquaredError):
        headline, template = "ŷ × (ŷ − y − C)", "{p} × ({p} − {y} − {C})"
        sentence = "Each sum moves every probability, so each error also carries a share C of all the misses."
        neurons, p = s.neurons(depth), s.point.activations[-1]
        shared = {"C": named("C", float(p @ (p - s.point.targets)))}
        values = {f"{name}{n.index}": of(n) for n in neurons for name, of in (("p", s.a), ("y", s.y))}
        terms = [f"{{p{k}}} × ({{p{k}}} − {{y{k}}})" for k in range(len(neurons))]
        total, rest = over_outputs(terms, p * (p - s.point.targets))
        equations.append(equation(shared["C"], total, values | rest))
    equations += [equation(s.delta(n), template, shared | {"p": s.a(n), "y": s.y(n)}) for n in s.outputs_shown(chosen)]
    return Sheet(
        sentence, formula(f"δ^({depth}) = ∂ℓ/∂z^({depth}) = {headline}"), f"{len(s.neurons(depth))}×1", equations
    )


def _product(result: Value, factors: list[Value], remark: str = "") -> Equation:
    return equation(result, *sum_template([factors]), remark)


def hidden_error(s: Symbols, layer: int, chosen: int) -> Sheet:
    later = s.point.deltas[layer + 1]
    equations = []
    for neuron in s.shown(layer, chosen, len(later) + 4):
        terms = s.point.matrices[layer + 1][:, neuron.index] * later
        kept = [Neuron(layer + 1, k) for k in largest(terms.tolist())]
        rest = np.delete(terms, [n.index for n in kept])
        products = [[s.parameter(n, neuron.index), s.delta(n)] for n in kept]
        equations += [
            equation(s.grad_a(neuron), *sum_template(products, len(rest), rest.sum())),
            through_activation(s, neuron, True),
            _product(s.delta(neuron), [s.grad_a(neuron), *s.gates(neuron)]),
        ]
    rows, mask = len(s.neurons(layer)), f" × m^({layer})" * s.dropping(layer)
    sentence = "The errors flow back along the same weights, and each neuron scales its share by its own slope."
    headline = formula(f"δ^({layer}) = (W^({layer + 1})T δ^({layer + 1})){mask} × f′(z^({layer}))")
    return Sheet(sentence, headline, f"{rows}×1 = ({rows}×{len(later)}) ({len(later)}×1), then one by one", equations)


def received(s: Symbols, parameter: Parameter) -> Value:
    """∂z/∂w: what the parameter multiplies."""
    if parameter.source is None:
        return named("1", 1.0, places=(parameter,))
    return s.passed_on(Neuron(parameter.neuron.layer - 1, parameter.source))


def _check(above: float, below: float, letter: str, parameter: Parameter) -> Equation:
    digits, w = 12, "b" if parameter.source is None else "w"
    values = {
        "above": replace(named(f"{letter}({w} + h)", above), decimals=digits),
        "below": replace(named(f"{letter}({w} − h)", below), decimals=digits),
        "h": named("h", NUDGE),
    }
    result = named("check", (above - below) / (2 * NUDGE))
    return equation(result, "({above} − {below}) / (2 × {h})", values, "by nudging it, with no calculus")


def paths_shown(point: Point, start: Neuron) -> tuple[list[tuple[int, ...]], int]:
    """The paths to write out, and how many there are in all."""
    count = math.prod(len(layer) for layer in point.deltas[start.layer + 1 :])
    return point.strongest_paths(start, count if count <= MOST_PATHS + 1 else MOST_PATHS), count


def chain_rule(s: Symbols, parameter: Parameter) -> Sheet:
    point, start = s.point, parameter.neuron
    result = s.of_parameter("∂ℓ/∂", parameter, point.trace.point_gradients(parameter)[point.column])
    paths, count = paths_shown(point, start)
    equations = []
    for number, path in enumerate(paths, 1):
        neurons = [Neuron(start.layer + step, index) for step, index in enumerate(path)]
        factors = [s.delta(neurons[-1])]
        for later, earlier in zip(neurons[::-1], neurons[-2::-1], strict=False):
            factors += [s.parameter(later, earlier.index), *s.gates(earlier)]
        factors.append(received(s, parameter))
        places = (parameter, *(place for factor in factors for place in factor.symbol.places))
        share = named("path", math.prod(factor.number for factor in factors), f"{number}", places=places)
        equations.append(_product(share if count > 1 else result, factors))
    if count > 1:
        shares = [[each.result] for each in equations]
        rest = result.number - sum(each.result.number for each in equations)
        equations.append(equation(result, *sum_template(shares, count - len(shares), rest)))
    above, below = (float(point.trace.nudged(parameter, by)[0][point.column]) for by in (NUDGE, -NUDGE))
    letter, kind = result.symbol.text[-1], "bias" if parameter.source is None else "weight"
    ways = f"along {count:,} paths, whose effects add up" if count > 1 else "along one path"
    sentence = f"This {kind} reaches the loss {ways}; along a path, the slopes multiply."
    total, between = "Σ " if count > 1 else "", "∂z/∂a · ∂a/∂z · … · " if start.layer < point.depth else ""
    headline = formula(f"∂ℓ/∂{letter} = {total}∂ℓ/∂z · {between}∂z/∂{letter}")
    return Sheet(sentence, headline, "from the output backwards", [*equations, _check(above, below, "ℓ", parameter)])


def gradient(s: Symbols, parameter: Parameter) -> Sheet:
    point, trace, neuron = s.point, s.point.trace, parameter.neuron
    training, shares, layer = trace.before.training, trace.point_gradients(parameter), neuron.layer
    total = s.of_parameter("∂ℓ/∂", parameter, shares[point.column])
    equations = [_product(total, [s.delta(neuron), received(s, parameter)], f"point {point.row + 1}")]
    if len(shares) > 1:
        each, total = total.symbol.text, s.of_parameter("∂L/∂", parameter, shares.mean(dtype=float))
        equations.append(mean(total, each, shares, trace.rows.tolist(), "the batch's mean"))
    penalty = " + {l2} × {w}" * bool(training.l2) + " + {l1} × sign({w})" * bool(training.l1)
    if penalized := bool(penalty) and parameter.source is not None:
        values = {"l1": named("λ", training.l1, "1"), "l2": named("λ", training.l2, "2")}
        values |= {"mean": total, "w": s.parameter(neuron, parameter.source)}
        equations.append(equation(_final(s, parameter), "{mean}" + penalty, values, "J is the loss plus the penalty"))
    above, below = (
        float(losses.mean()) + own for losses, own in (trace.nudged(parameter, by) for by in (NUDGE, -NUDGE))
    )
    equations.append(_check(above, below, "J" if penalized else "L", parameter))
    rows, columns, count = len(s.neurons(layer)), len(s.neurons(layer - 1)), len(shares)
    listed = s.neurons(layer) if rows * (columns + 1) <= LARGEST_TABLE else []
    table = [[_final(s, Parameter(n, source)) for source in (*range(columns), None)] for n in listed]
    if parameter.source is None:
        sentence = "A bias's gradient is its neuron's error, averaged over the batch."
        return Sheet(sentence, formula(f"∂L/∂b^({layer}) = Σ δ^({layer}) / n"), f"{rows}×1", equations, table)
    sentence = "A weight's gradient is the error at its end times the value at its start, averaged over the batch."
    headline = formula(f"∂L/∂W^({layer}) = δ^({layer}) a^({layer - 1})T / n")
    return Sheet(sentence, headline, f"{rows}×{columns} = ({rows}×{count}) ({count}×{columns})", equations, table)


def _final(s: Symbols, parameter: Parameter) -> Value:
    """The gradient that the optimizer gets."""
    trace = s.point.trace
    penalized = (trace.before.training.l1 or trace.before.training.l2) and parameter.source is not None
    number = trace.learner.gradient[parameter.index(trace.problem.network)]
    return s.of_parameter("∂J/∂" if penalized else "∂L/∂", parameter, number)
