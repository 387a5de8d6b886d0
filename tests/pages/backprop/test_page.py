import numpy as np
import pytest
from PyQt6.QtCore import Qt

from nnviz.analysis.edges import Parameter
from nnviz.analysis.fields import Neuron
from nnviz.analysis.pictures import MapRequest
from nnviz.analysis.walk import Walk
from nnviz.app.edits import PERCEPTRON
from nnviz.pages.backprop.actions import choose
from nnviz.pages.backprop.compute.flow import perceptron_line
from nnviz.pages.backprop.compute.requests import WorkingRequest
from nnviz.pages.backprop.state import BackpropState
from tests.calculator import calculate, read
from tests.runs import assert_identical, start

Key = Qt.Key


@pytest.fixture
def walker(open_window):
    def walker(run=None):
        user = open_window(run)
        user.click("Backprop")
        return user

    return walker


def worked(user):
    return user.controller.frame[WorkingRequest]


def typeset(user):
    return user.window.body.pages.backprop.working.area.working.page


def test_what_is_typeset_adds_up_at_every_stage_forwards_and_back(walker):
    user = walker(start({"training": {"dropout": 0.2, "l2": 0.01}}).trained(20))
    stages, lines = len(worked(user).stages), 0
    for number in range(stages):
        assert worked(user).number == number
        for numbers, result in typeset(user).lines:
            if numbers:
                lines += 1
                assert calculate(read(word.piece for word in numbers)) == pytest.approx(
                    calculate(result.text), abs=2e-5
                )
        user.press(Key.Key_Right)
    user.press(Key.Key_Left)
    assert (worked(user).number, user.run.epoch, lines > 35) == (stages - 2, 20, True)


def test_the_worked_example_from_the_window(walker):
    user = walker()
    user.click("Worked example")
    user.click("The gradient")
    assert {"0.006718", "0.010054", "0.021983", "−0.007901"} <= {word.text for word in typeset(user).words}
    user.click("Apply")
    assert (user.run.history["train_loss"].round(6).tolist(), worked(user).number) == ([0.729777, 0.703162], 0)


def test_apply_on_the_batch_is_the_runs_own_next_step(walker):
    user = walker(start().trained(3))
    user.press(Key.Key_Return, Qt.KeyboardModifier.ControlModifier)
    assert_identical(user.run, start().trained(3).trained(steps=1))


def test_a_click_on_the_map_picks_a_point_and_apply_steps_on_it_alone(walker):
    user = walker(start({"data.points": 100}).trained(3))
    picker, data = user.window.body.pages.backprop.picker.map, user.run.problem.data
    row = max(set(range(len(data.train))) - set(worked(user).point.trace.rows))
    plane = user.controller.frame[MapRequest].plane
    pixels = plane.to_pixels(plane.places(data.train), picker.width(), picker.height())
    user.click(picker, user.point(picker, pixels[row]))
    assert (worked(user).point.trace.rows.tolist(), user.find("One point").isChecked()) == ([row], True)
    shown = worked(user).point.trace.learner.parameters
    user.click("Apply")
    np.testing.assert_array_equal(user.run.latest.parameters, shown)
    assert user.window.body.transport.timeline.marks[0].text == f"A step on point {row + 1}"


def test_terms_and_the_diagram_light_each_other_and_a_click_follows_a_weight(walker):
    user = walker({"network.hidden": [2]})
    page, weight = user.window.body.pages.backprop, Parameter(Neuron(1, 1), 1)
    user.press(Key.Key_Right)
    working, unlit = page.working.area.working, page.diagram.grab().toImage()
    box = next(word.box for word in typeset(user).words if word.piece.places == (weight,))
    user.point(working, (box.center().x(), box.center().y()))
    assert (user.controller.views[BackpropState].lit, page.diagram.grab().toImage() != unlit) == ((weight,), True)
    at = user.point(page.diagram, page.diagram.drawing.geometry.place(weight))
    assert working.lit == (weight,)
    user.click(page.diagram, at)
    assert worked(user).title == "The chain rule: weight from x₂ to hidden 1, neuron 2"


def test_autoplay_teaches_a_perceptron_point_by_point_only_when_asked_to_learn(walker):
    user = walker(PERCEPTRON | {"data": {"kind": "gate", "gate": "or"}})
    card = user.window.body.pages.backprop.working
    assert worked(user).stages[-1].title == "The perceptron rule"
    user.click("Keep learning")
    user.press(Key.Key_A)
    user.qtbot.waitUntil(lambda: user.run.latest.step == 1, timeout=8000)
    user.click("Train")
    assert not card.autoplay.isChecked()
    assert user.controller.frame[WorkingRequest] is None


def test_the_perceptrons_line_is_its_boundary_in_the_datas_own_units():
    run = start(PERCEPTRON | {"data.kind": "moons"}).trained(2)
    line, points = perceptron_line(run, run.latest.parameters), run.problem.data.train.points
    np.testing.assert_array_equal(points @ line[:2] + line[2] > 0, run.predict(points) == "B")


@pytest.mark.parametrize("size", [(1280, 720), (1024, 768)])
def test_the_default_networks_working_needs_no_scrolling_on_a_small_screen(open_window, size):
    user = open_window(start().trained(20), size)
    user.click("Backprop")
    for stage in worked(user).stages:
        assert typeset(user).height <= user.window.body.pages.backprop.working.area.height(), stage
        user.press(Key.Key_Right)


@pytest.mark.parametrize("target", [Neuron(5, 0), Neuron(1, 99), Parameter(Neuron(5, 0), 0)])
def test_a_click_on_what_the_network_has_just_lost_does_nothing(target):
    assert choose(start(), Walk(), target) == Walk()
