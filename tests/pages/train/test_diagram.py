import numpy as np
import pytest
from PyQt6.QtCore import Qt

from nnviz.analysis.edges import MAX_EDGES, Parameter, strongest_edges
from nnviz.analysis.fields import Neuron
from nnviz.pages.train.compute.pictures import TilesRequest
from nnviz.pages.train.network.live import describe
from tests.runs import start

Key = Qt.Key
SMALL = {"network.hidden": [2]}


def point_at(user, target):
    canvas = user.window.body.pages.train.network.canvas
    place = canvas.drawing.geometry.place(target)
    return canvas, user.point(canvas, place)


@pytest.mark.parametrize("source", [0, None], ids=["weight", "bias"])
def test_pointing_gives_the_value_and_the_update_that_the_next_step_makes(open_window, source):
    user = open_window(start(SMALL).trained(5))
    target = Parameter(Neuron(2, 0), source)
    canvas, _ = point_at(user, target)
    assert canvas.target == target
    value, _, update = (float(line.split()[-1].replace("−", "-")) for line in describe(canvas.frame, target)[1:])
    weights, biases = user.run.weights()[1]
    assert value == pytest.approx(biases[0] if source is None else weights[0, 0], rel=1e-5)
    user.click("Step a batch")
    assert user.run.latest.parameters[target.index(user.run.problem.network)] == pytest.approx(value + update, abs=1e-5)


def test_a_click_edits_a_weight(open_window):
    user = open_window(start(SMALL).trained(5))
    loss = user.window.body.pages.train.regions.second.number
    canvas, at = point_at(user, Parameter(Neuron(1, 0), 0))
    user.click(canvas, at)
    user.type(canvas.editor, "-4,5")
    assert (user.run.weights()[0][0][0, 0], user.run.epoch, canvas.editor.isVisible()) == (-4.5, 5, False)
    assert user.window.body.pages.train.regions.second.number != loss


def test_the_keys_reach_and_edit_a_bias(open_window):
    user = open_window(SMALL)
    canvas = user.window.body.pages.train.network.canvas
    canvas.setFocus(Qt.FocusReason.TabFocusReason)
    user.press(Key.Key_Right)
    user.press(Key.Key_Down)
    user.press(Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    user.press(Key.Key_Return)
    user.type(canvas.editor, "2")
    assert (user.run.weights()[1][1].tolist(), user.run.epoch, canvas.hasFocus()) == ([0, 2, 0], 0, True)


def test_pointing_at_a_neuron_enlarges_it_the_right_way_up(user):
    point_at(user, Neuron(0, 1))
    picture = user.window.body.pages.train.regions.canvas.grab().toImage()
    top, bottom = (picture.pixelColor(50, y) for y in (60, picture.height() - 60))
    assert top.blue() > top.red() + 20
    assert bottom.red() > bottom.blue() + 20


def test_tiles_are_the_neurons_real_values(open_window):
    user = open_window(start(SMALL | {"data.standardize": False}).trained(5))
    (x1, x2), hidden, _ = user.controller.frame[TilesRequest]
    weights, biases = user.run.weights()[0]
    assert x2[0, 0] > x2[-1, 0]
    np.testing.assert_allclose(hidden[1], np.tanh(weights[1, 0] * x1 + weights[1, 1] * x2 + biases[1]), atol=1e-5)


def test_layers_and_neurons_are_added_and_removed_in_the_diagram(open_window):
    user = open_window({"network.hidden": [1, 3]})
    user.click("Widen hidden layer 2")
    user.click("+ layer")
    assert user.run.config.network.hidden == (1, 4, 4)
    user.menu("Menu of hidden layer 2", "ReLU")
    user.click("Narrow hidden layer 1")
    user.type(user.find("Neurons in hidden layer 2"), "40")
    shape = user.run.config.network
    assert (shape.hidden, [f.kind() for f in shape.activations]) == ((4, 40), ["relu", "tanh"])
    user.type(user.find("Neurons in hidden layer 2"), "513")
    assert (user.find("Neurons in hidden layer 2").text(), bool(user.controller.notice)) == ("40", True)


def test_a_wide_network_shows_its_strongest_weights_and_no_bias():
    run = start({"network.hidden": [64, 64], "network.start_bias": 100})
    network, values = run.problem.network, run.latest.parameters
    edges = strongest_edges(network, values)
    middle = np.abs(values[edges[(edges >= network.offsets[1]) & (edges < network.offsets[2])]])
    assert len(set(edges)) == MAX_EDGES
    assert all(Parameter.at(network, int(index)).source is not None for index in edges)
    np.testing.assert_array_equal(np.sort(middle), np.sort(np.abs(run.weights()[1][0]).ravel())[-len(middle) :])
