"""Each kind of output is shown on its own scale."""

import numpy as np
import pytest

from nnviz.analysis.outputs import answer_lines
from nnviz.analysis.pictures import MapRequest, ProbeRequest
from nnviz.analysis.view_state import MapState
from nnviz.analysis.walk import Walk
from nnviz.pages.train.compute.pictures import TerrainRequest
from nnviz.pages.train.network.live import describe
from nnviz.storage.links import read_link
from nnviz.training.run import Run
from nnviz.widgets.network.tiles import layer_scale
from nnviz.widgets.theme import LIGHT
from tests.calculator import calculate
from tests.pages.backprop.test_backprop import pages
from tests.pages.table.test_page import pick
from tests.runs import start


def by_hand(run, place):
    """The last sum of a tanh network on unscaled inputs."""
    *hidden, (last, bias) = run.weights()
    values = np.array(place)
    for weights, biases in hidden:
        values = np.tanh(weights @ values + biases)
    return (last @ values + bias).item()


def point_at_the_output(user):
    diagram = user.window.body.pages.train.diagram
    user.point(diagram, diagram.drawing.geometry.layers[-1].centres[0])
    return describe(user.controller.frame, diagram.target)


def test_a_playground_links_output_runs_from_minus_one_to_one(open_window):
    user = open_window(Run.start(read_link("#activation=tanh&dataset=gauss&networkShape=4,2").config).trained(40))
    low, high = (calculate(end) for end in point_at_the_output(user)[-1].removeprefix("values").split(" to "))
    assert (low, high) == pytest.approx((-1, 1), abs=0.05)
    assert user.controller.frame[MapRequest].field.min() == pytest.approx(-1, abs=0.05)
    assert layer_scale(LIGHT, user.run.problem, 3, 0, 1.0)[1] == (-1, 1)

    canvas = user.find("Decision regions")
    user.point(canvas, (60, canvas.height() - 60))
    frame = user.controller.frame
    expected = np.tanh(by_hand(user.run, frame.views[MapState].probe))
    assert frame[ProbeRequest][-1].item() == pytest.approx(expected)
    value, winner = answer_lines(user.run.problem, frame[ProbeRequest][-1])
    assert (calculate(value.removeprefix("ŷ = ")), winner) == (pytest.approx(expected, abs=1e-3), "class −1")

    user.click("3D")
    terrain = user.controller.frame[TerrainRequest]
    assert (terrain.name, terrain.ends) == ("ŷ", (-1, 1))
    assert 2 * terrain.height[-1, 0] - 1 == pytest.approx(expected, abs=0.05)
    pick(user, "Class", "Class −1")
    assert user.controller.frame[TerrainRequest].name == "−ŷ"


@pytest.mark.parametrize(
    ("classes", "outputs", "lines", "height"),
    [(2, [0.0], ["ŷ = 0.000", "class A"], "ŷ"), (3, [0.0, 0.0, 1.0], ["ŷ = 1 for class C"], "ŷ(winner)")],
)
def test_a_step_is_not_passed_off_as_a_probability(open_window, classes, outputs, lines, height):
    user = open_window(start({"data.kind": "blobs", "data.classes": classes, "network.output": "step"}))
    assert answer_lines(user.run.problem, np.array(outputs)) == lines
    user.click("3D")
    assert user.controller.frame[TerrainRequest].name == height
    assert user.window.body.pages.train.regions.title.versions[0] == "Outputs"


def test_a_regression_leads_from_its_sum_to_the_labels_own_units(open_window):
    run = start({"data.kind": "penguins", "data.label": "body_mass_g"}).trained(5)
    page = next(page for page in pages(run, Walk()) if "sum itself" in page.sheet.sentence)
    point = run.problem.data.train.points[page.point.row]
    assert page.sheet.equations[-1].result.number == pytest.approx(run.predict([point])[0])
    spread, mean = point_at_the_output(open_window(run))[-1].split(" × ")[1].split(" + ")
    answers = run.problem.data.train.targets
    assert (calculate(spread), calculate(mean)) == pytest.approx((answers.std(), answers.mean()), rel=1e-4)
