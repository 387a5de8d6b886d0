"""The working of the update."""

import numpy as np

from nnviz.analysis.edges import Parameter
from nnviz.analysis.fields import Neuron
from nnviz.analysis.figures import figure
from nnviz.nn.penalties import is_pruned
from nnviz.pages.backprop.compute.backward import received
from nnviz.pages.backprop.compute.notation import (
    Sheet,
    Value,
    equation,
    formula,
    largest,
    named,
    own_values,
    sum_template,
)
from nnviz.pages.backprop.compute.symbols import Symbols


def _losses(s: Symbols) -> tuple[list[list[Value]], str]:
    """The loss on the same points before and after the step, and what became of them."""
    trace = s.point.trace
    before, after = trace.losses_with(trace.before.parameters), trace.losses_after
    better = f"{int((after < before).sum())} of the {len(before):,} points improve" if len(before) > 1 else ""
    return [[named("L", trace.losses.mean(dtype=float), "before"), named("L", after.mean(), "after")]], better


def update(s: Symbols, parameter: Parameter) -> Sheet:
    trace = s.point.trace
    if trace.hessian is not None:
        return _newton_step(s, parameter)
    learner, index, here = trace.learner, parameter.index(trace.problem.network), (parameter,)
    optimizer, state = learner.optimizer, learner.optimizer_state[:, index].tolist()
    w = s.parameter(parameter.neuron, parameter.source)
    numbers = dict(zip(optimizer.state_names, state, strict=True)) | optimizer.corrected(state, learner.updates)
    numbers |= {"g": learner.gradient[index], "Δw": learner.change[index]}
    values = own_values(optimizer) | {name: named(name, number, places=here) for name, number in numbers.items()}
    for name, old in zip(optimizer.state_names, trace.before.optimizer_state[:, index], strict=True):
        values[f"{name}0"] = named(name, old, "old")
    values |= {"w": w, "η": named("η", trace.before.rate(trace.before.epoch)), "t": named("t", learner.updates)}
    equations = [equation(values[name], template, values, remark) for name, remark, template in optimizer.written]
    sentence = f"{optimizer.title} turns each gradient g into a step, and all parameters move at once."
    if trace.before.training.l1_prunes and trace.before.training.l1 and is_pruned(learner.parameters[index]):
        equations = [equation(values["Δw"], "−{w}", values)]
        sentence = "The L1 penalty has pruned this weight: it stays at 0."
    equations.append(equation(s.of_parameter("new ", parameter, learner.parameters[index]), "{w} + {Δw}", values))
    return Sheet(
        sentence, formula("w ← w + Δw"), f"for all {trace.problem.network.size:,} parameters", equations, *_losses(s)
    )


def _newton_step(s: Symbols, parameter: Parameter) -> Sheet:
    trace = s.point.trace
    learner, index = trace.learner, parameter.index(trace.problem.network)
    change, damping = named("Δw", learner.change[index], places=(parameter,)), float(learner.optimizer_state[0, 0])
    row, downhill = trace.inverse[index], -learner.gradient
    kept = largest((row * downhill).tolist())
    products = [
        [
            named("K", row[k], f"{index + 1},{k + 1}"),
            named("(−g)", downhill[k], f"{k + 1}", places=(Parameter.at(trace.problem.network, k),)),
        ]
        for k in kept
    ]
    rest = np.delete(row * downhill, kept)
    equations = [equation(change, *sum_template(products, len(rest), rest.sum()), "one row of K")]
    sentence = "Newton's method mixes all the gradients into each step, through the inverse K of the curvature."
    if learner.optimizer.stalled(learner.optimizer_state):
        equations, sentence = [], "Newton's method has stalled: no damping gave a step that lowers the loss."
    values = {"w": s.parameter(parameter.neuron, parameter.source), "Δw": change}
    equations.append(equation(s.of_parameter("new ", parameter, learner.parameters[index]), "{w} + {Δw}", values))
    headline = formula("Δw = −K g = −(H + λI)^(−1) g" if damping else "Δw = −K g = −H^(−1) g")
    return Sheet(sentence, headline, f"with λ = {figure(damping)}" * bool(damping), equations, *_losses(s))


def perceptron_rule(s: Symbols) -> Sheet:
    trace, output = s.point.trace, Neuron(1, 0)
    values = {"η": named("η", trace.before.rate(trace.before.epoch)), "y": s.y(output), "p": s.a(output)}
    equations = []
    for parameter in (Parameter(output, source) for source in (*largest(s.point.activations[0].tolist()), None)):
        result = s.of_parameter("new ", parameter, trace.learner.parameters[parameter.index(trace.problem.network)])
        own = {"w": s.parameter(output, parameter.source), "x": received(s, parameter)}
        equations.append(equation(result, "{w} + {η} × ({y} − {p}) × {x}", values | own))
    miss = values["y"].number - values["p"].number
    sentence = "The answer was right, so nothing changes."
    if miss:
        fault, turn = ("low", "towards") if miss > 0 else ("high", "away from")
        sentence = f"The answer was too {fault}, so the weights turn {turn} this point."
    return Sheet(
        sentence, formula("w ← w + η (y − ŷ) x"), "the bias is a weight whose input is 1", equations, *_losses(s)
    )
