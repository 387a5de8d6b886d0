"""The working of the forward pass: inputs, sums, activations, outputs and the loss."""

import numpy as np

from nnviz.analysis.fields import Neuron
from nnviz.arrays import Floats
from nnviz.data.dataset import Scaling
from nnviz.data.source import FEW_CLASSES
from nnviz.nn import losses
from nnviz.pages.backprop.compute.notation import (
    Equation,
    Sheet,
    Value,
    equation,
    formula,
    largest,
    named,
    number_text,
    own_values,
    sum_template,
)
from nnviz.pages.backprop.compute.symbols import Symbols

SAFE_EXPONENT = 30  # past this, exp and ln are rearranged so that a calculator can follow


def _mean_and_spread(scaling: Scaling, column: int = 0) -> dict[str, Value]:
    return {"mean": named("mean", scaling.mean.item(column)), "spread": named("spread", scaling.spread.item(column))}


def inputs(s: Symbols, chosen: int) -> Sheet:
    problem, row = s.point.trace.problem, s.point.row
    encoding, raw = problem.data.encoding, problem.data.train.points[row]
    features, used = encoding.features, encoding.features.used
    columns = {f"x{i + 1}": named(name, raw[i]) for i, name in enumerate(features.columns[:2])}
    equations = []
    for neuron in s.shown(0, chosen, 2):
        values, template = columns | {"k": named("k", features.frequency)}, "{x}"
        if (further := neuron.index - len(used)) >= 0:
            values["x"] = named(features.columns[2 + further], raw[2 + further])
        else:
            template = used[neuron.index].written
        if scaling := encoding.inputs:
            values |= _mean_and_spread(scaling, neuron.index)
            template = f"({template} − {{mean}}) / {{spread}}"
        equations.append(equation(s.a(neuron), template, values))
    target = problem.data.train.targets[row]
    if scaling := encoding.target:
        values = {"y": named("answer", target)} | _mean_and_spread(scaling)
        equations.append(equation(s.y(Neuron(s.point.depth, 0)), "({y} − {mean}) / {spread}", values, "the target"))
    classes = problem.data.classes
    truth = f"is of class {classes[target]}" if classes else f"has the answer {number_text(target)}"
    how = "shifted and scaled by the training points' mean and spread" if encoding.inputs else "as they are"
    headline = "a^(0) = (x − mean) / spread" if encoding.inputs else "a^(0) = x"
    return Sheet(
        f"Point {row + 1} {truth}, and its inputs enter {how}.", formula(headline), f"{len(s.neurons(0))}×1", equations
    )


def sums(s: Symbols, layer: int, chosen: int) -> Sheet:
    received = s.point.passed_on[layer - 1]
    equations = []
    for neuron in s.shown(layer, chosen, len(received) + 1):
        terms = s.point.matrices[layer][neuron.index, :-1] * received
        kept = largest(terms.tolist())
        products = [[s.parameter(neuron, i), s.passed_on(Neuron(layer - 1, i))] for i in kept]
        template, values = sum_template(products, len(terms) - len(kept), np.delete(terms, kept).sum())
        equations.append(equation(s.z(neuron), template + " + {b}", values | {"b": s.parameter(neuron, None)}))
    rows, columns, a = len(s.neurons(layer)), len(received), "ã" if s.dropping(layer - 1) else "a"
    sentence = "Each neuron multiplies what it receives by its weights, and adds it all up with its bias."
    headline = formula(f"z^({layer}) = W^({layer}) {a}^({layer - 1}) + b^({layer})")
    return Sheet(sentence, headline, f"{rows}×1 = ({rows}×{columns}) ({columns}×1) + {rows}×1", equations)


def through_activation(s: Symbols, neuron: Neuron, derivative: bool) -> Equation:
    activation, z = s.point.trace.problem.network.activations[neuron.layer - 1], s.z(neuron)
    forms, remark = activation.written, ""
    if activation.written_below:
        forms, remark = (forms, "as z > 0") if z.number > 0 else (activation.written_below, "as z ≤ 0")
    values = own_values(activation) | {"z": z, "a": s.a(neuron)}
    return equation(s.slope(neuron) if derivative else s.a(neuron), forms[derivative], values, remark)


def activations(s: Symbols, layer: int, chosen: int) -> Sheet:
    title, dropout = s.point.trace.problem.network.activations[layer - 1].title, s.point.trace.learner.dropout
    equations = []
    for neuron in s.shown(layer, chosen, 8 if dropout else 4):
        equations.append(through_activation(s, neuron, False))
        if dropout:
            kept = s.mask(neuron).number > 0
            mask, fate = ("1 / (1 − {p})", "kept") if kept else ("0", "dropped")
            equations.append(equation(s.mask(neuron), mask, {"p": named("p", dropout)}, fate))
            equations.append(equation(s.passed_on(neuron), "{m} × {a}", {"m": s.mask(neuron), "a": s.a(neuron)}))
    then = ", and dropout then silences some and scales up the rest" if dropout else ""
    headline, size = f"a^({layer}) = {title}(z^({layer}))", len(s.neurons(layer))
    return Sheet(
        f"Each sum goes through the activation function{then}.", formula(headline), f"{size}×1, one by one", equations
    )


def over_outputs(terms: list[str], numbers: Floats) -> tuple[str, dict[str, Value]]:
    """A sum with a term for each output. Of many, the largest are written out, and the rest as one."""
    if len(terms) <= FEW_CLASSES:
        return " + ".join(terms), {}
    kept = largest(numbers.tolist())
    template, rest = sum_template([], len(terms) - len(kept), np.delete(numbers, kept).sum(dtype=float))
    return " + ".join([*(terms[k] for k in kept), template]), rest


def _exponentials(s: Symbols) -> tuple[list[str], Floats, dict[str, Value]]:
    """Each output's exp(z), written and worked out, with the largest z taken off where they would overflow."""
    logits = s.point.sums[-1]
    values = {f"z{n.index}": s.z(n) for n in s.neurons(s.point.depth)} | {"max": named("max", logits.max())}
    shift = " − {max}" if np.abs(logits).max() > SAFE_EXPONENT else ""
    numbers = np.exp(logits - (logits.max() if shift else 0))
    return [f"exp({{z{k}}}{shift})" for k in range(len(logits))], numbers, values


def outputs(s: Symbols, chosen: int) -> Sheet:
    loss_function, depth = s.point.trace.learner.loss_function, s.point.depth
    neurons, classes = s.neurons(depth), s.point.trace.problem.data.classes
    first = neurons[0]
    if isinstance(loss_function, losses.SoftmaxCrossEntropy):
        powers, numbers, values = _exponentials(s)
        total, (template, rest) = named("S", numbers.sum()), over_outputs(powers, numbers)
        equations = [equation(total, template, values | rest)] + [
            equation(s.a(n), powers[n.index] + " / {S}", values | {"S": total}, f"class {classes[n.index]}")
            for n in s.outputs_shown(chosen)
        ]
        sentence = "Softmax turns the sums into probabilities that add up to 1."
    elif isinstance(loss_function, losses.SigmoidCrossEntropy):
        equations = [equation(s.a(first), "1 / (1 + exp(−{z}))", {"z": s.z(first)})]
        sentence = f"The sigmoid turns the sum into the probability of class {classes[1]}."
    elif isinstance(loss_function, losses.TanhSquaredError):
        equations = [equation(s.a(first), "tanh({z})", {"z": s.z(first)})]
        sentence = f"tanh turns the sum into an answer from −1, for class {classes[0]}, to +1, for class {classes[1]}."
    elif isinstance(loss_function, losses.PerceptronLoss):
        predicted = neurons[int(s.point.activations[-1].argmax())]
        listed = [n for n in neurons if len(neurons) <= FEW_CLASSES or n in (predicted, *s.outputs_shown(chosen))]
        equations = [Equation(s.a(n), remark=f"as z = {s.z(n).text}") for n in listed]
        when = "if the sum is above zero" if len(neurons) == 1 else "for the largest sum"
        sentence = f"The step answers 1 {when}, and 0 otherwise."
    else:
        equations = [equation(s.a(first), "{z}", {"z": s.z(first)})]
        sentence = "A regression's answer is the sum itself."
        if scaling := s.point.trace.problem.data.encoding.target:
            values = {"p": s.a(first)} | _mean_and_spread(scaling)
            own = named("prediction", s.a(first).number * scaling.spread.item() + scaling.mean.item())
            equations.append(equation(own, "{p} × {spread} + {mean}", values, "in the label's own units"))
            sentence = "A regression's answer is the sum itself, on the scale of the standardized label."
    return Sheet(sentence, formula(f"ŷ = {loss_function.output_name}(z^({depth}))"), f"{len(neurons)}×1", equations)


def mean(result: Value, letter: str, each: Floats, rows: list[int], remark: str) -> Equation:
    kept = largest(each.tolist())
    products = [[named(letter, each[i], f"#{rows[i] + 1}")] for i in kept]
    template, values = sum_template(products, len(each) - len(kept), np.delete(each, kept).sum(dtype=float))
    return equation(result, f"({template}) / {{n}}", values | {"n": named("n", len(each))}, remark)


def loss(s: Symbols) -> Sheet:
    point, trace = s.point, s.point.trace
    loss_function, neurons = trace.learner.loss_function, s.neurons(point.depth)
    values = {f"{name}{n.index}": of(n) for n in neurons for name, of in (("p", s.a), ("y", s.y), ("z", s.z))}
    own = named("ℓ", trace.losses[point.column], places=tuple(neurons))
    misses = [f"({{p{k}}} − {{y{k}}})" for k in range(len(neurons))]
    missed_by = point.activations[-1] - point.targets
    if isinstance(loss_function, losses.SquaredError):
        squares, rest = over_outputs([f"{miss}^2" for miss in misses], missed_by**2)
        headline, template, values = "ℓ = ½ Σ (ŷ − y)²", f"0.5 × ({squares})", values | rest
    elif isinstance(loss_function, losses.PerceptronLoss):
        terms = [f"{miss} × {{z{k}}}" for k, miss in enumerate(misses)]
        template, rest = over_outputs(terms, missed_by * point.sums[-1])
        headline, values = "ℓ = Σ (ŷ − y) z", values | rest
    else:
        headline, true = "ℓ = −ln(the probability given to the true class)", int(point.targets.argmax())
        template = f"−ln({{p{true}}})" if point.targets[true] else "−ln(1 − {p0})"
        if own.number > 12:  # that probability has all but rounded to zero
            powers, numbers, more = _exponentials(s)
            total, rest = over_outputs(powers, numbers)
            values |= more | rest
            template = f"ln({total}){' + {max}' * ('max' in powers[0])} − {{z{true}}}"
            if len(neurons) == 1:
                template = "−{z0} + ln(1 + exp({z0}))" if point.targets[0] else "{z0} + ln(1 + exp(−{z0}))"
    equations = [equation(own, template, values, "this point")]
    if len(trace.rows) > 1:
        equations.append(
            mean(named("L", trace.losses.mean(dtype=float)), "ℓ", trace.losses, trace.rows.tolist(), "the batch's mean")
        )
    sentence = f"The {loss_function.loss_name} says in one number how wrong the answer is."
    return Sheet(sentence, formula(headline), "one number", equations)
