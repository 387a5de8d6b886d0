"""Past ten classes, names and pointing tell them apart."""

import numpy as np
import pytest
from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QColor

import nnviz
from nnviz.analysis.pictures import MapRequest
from nnviz.app.playback import Play
from nnviz.pages.compare.actions import Vary
from nnviz.pages.compare.grid import GridCanvas
from nnviz.pages.landscape.compute.requests import LandscapeRequest
from nnviz.pages.train.compute.pictures import TerrainRequest
from nnviz.widgets.class_names import ClassKey, RegionNames
from nnviz.widgets.theme import THEMES
from tests.cli.test_cli import nnviz as command
from tests.pages.table.test_page import paste, pick, stroke
from tests.runs import start


def blobs(classes):
    return start({"data.kind": "blobs", "data.classes": classes, "data.noise": 0.03}).trained(80)


def answer_at(user, canvas, pixel):
    place = user.controller.frame[MapRequest].plane.at_pixel(*pixel, canvas.width(), canvas.height())
    return user.run.predict([place])[0]


def colourfulness(canvas, pixel):
    return QColor(canvas.grab().toImage().pixel(*map(round, pixel))).hsvSaturation()


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_no_two_classes_share_a_colour(theme):
    assert len({theme.class_colour(number) for number in range(100)}) == 100


@pytest.mark.parametrize(("classes", "least"), [(11, 11), (26, 20), (100, 20)])
def test_regions_carry_the_names_of_the_classes_that_win_there(open_window, classes, least):
    user = open_window(blobs(classes))
    canvas, names = user.find("Decision regions"), user.run.problem.data.classes
    assert len(canvas.name_places) >= least
    for number, pixel in canvas.name_places.items():
        assert answer_at(user, canvas, pixel) == names[number]


def test_while_training_a_name_that_keeps_jumping_is_not_shown(open_window):
    user = open_window()
    names, within = RegionNames(THEMES["light"], user.controller), QRectF(0, 0, 180, 60)
    thirds = np.tile(np.arange(30) // 10, (10, 1))
    resting = names.places(("A", "B", "C"), thirds, within)
    user.controller.dispatch(Play())
    swapped = names.places(("A", "B", "C"), 2 - thirds, within)
    assert (sorted(resting), list(swapped), swapped[1].tolist()) == ([0, 1, 2], [1], resting[1].tolist())
    user.qtbot.waitUntil(lambda: len(names.places(("A", "B", "C"), 2 - thirds, within)) == 3)


def test_ten_classes_are_neither_named_on_the_map_nor_dimmed(open_window):
    user = open_window(blobs(10))
    user.point(canvas := user.find("Decision regions"), (60, 60))
    assert (canvas.name_places, user.controller.frame.lit_class) == ({}, None)
    assert not user.window.findChild(ClassKey).isVisible()


def test_pointing_at_a_region_lights_its_class_and_dims_the_others(open_window):
    user = open_window(blobs(26))
    canvas, names = user.find("Decision regions"), user.run.problem.data.classes
    own, other = (70, 70), (canvas.width() - 40, canvas.height() - 70)
    before = colourfulness(canvas, other)
    user.point(canvas, own)
    assert names[user.controller.frame.lit_class] == answer_at(user, canvas, own)
    assert colourfulness(canvas, other) < before / 2
    user.point(user.window, (5, 5))
    assert (user.controller.frame.lit_class, colourfulness(canvas, other)) == (None, before)


def test_a_class_stops_being_lit_when_its_region_leaves_a_still_pointer(open_window):
    user = open_window(blobs(26))
    user.point(canvas := user.find("Decision regions"), (70, 70))
    pointed = user.run.problem.data.classes[user.controller.frame.lit_class]
    user.press(Qt.Key.Key_Home)
    assert answer_at(user, canvas, (70, 70)) != pointed
    assert user.controller.frame.lit_class is None


def test_a_point_is_named_by_its_own_class_whatever_region_it_lies_in(open_window):
    user = open_window(start({"data.kind": "blobs", "data.classes": 26, "data.points": 52}))
    canvas, train, plane = (
        user.find("Decision regions"),
        user.run.problem.data.train,
        user.controller.frame[MapRequest].plane,
    )
    user.point(canvas, plane.to_pixels(train.points[-1], canvas.width(), canvas.height()))
    assert user.controller.frame.lit_class == train.targets[-1]


@pytest.mark.parametrize("classes", [12, 100])
def test_an_output_and_a_confusion_cell_light_their_class(open_window, classes):
    user = open_window(start({"data.classes": classes}))
    page = user.window.body.pages.train
    user.controller.set_view(plots=("Confusion",))
    user.point(page.diagram, page.diagram.drawing.geometry.layers[-1].centres[classes - 2])
    assert user.controller.frame.lit_class == classes - 2
    canvas = page.plots.cards["Confusion"].canvas
    user.point(canvas, (canvas.box.left() + 20, canvas.box.top() + canvas.box.height() * 7.5 / classes))
    assert user.controller.frame.lit_class == 7


def test_the_surface_names_and_lights_its_regions(open_window):
    user = open_window(blobs(26))
    user.click("3D")
    canvas = user.find("3D surface")
    number, pixel = max(canvas.name_places.items(), key=lambda item: item[1][1])
    user.point(canvas, pixel)
    assert user.controller.frame.lit_class == number
    pick(user, "Class", "Class Z")
    assert (user.controller.frame[TerrainRequest].name, canvas.name_places) == ("P(Z)", {})


def test_the_pen_draws_a_class_that_is_chosen_by_name(open_window):
    user = open_window(start({"data.kind": "drawn", "data.classes": 100}))
    pick(user, "Class to draw", "Class CV")
    stroke(user, user.find("Decision regions"), (100, 100))
    assert user.run.problem.data.train.targets.tolist() == [99]


def test_the_preview_names_a_point_in_place_of_a_long_legend(open_window):
    user = open_window()
    paste(
        user, "a,b,class\n" + "".join(f"{n % 12 + 0.01 * n},{(n % 12) ** 2 + 0.1 * n},k{n % 12}\n" for n in range(60))
    )
    canvas = user.find("Scatter plot")
    assert not canvas.parent().legend.isVisible()
    canvas.grab()
    found = {
        canvas.pointing.move(QPointF(x, y)) for x in range(0, canvas.width(), 6) for y in range(0, canvas.height(), 6)
    }
    assert found == {None, *range(12)}


def test_a_comparison_and_a_landscape_show_100_classes(open_window):
    user = open_window(start({"data.classes": 100, "data.points": 200}))
    user.controller.set_view(page="landscape", landscape="weights")
    user.wait()
    assert user.controller.frame[LandscapeRequest]
    user.window.grab()
    user.controller.dispatch(Vary("training.optimizer"))
    user.controller.set_view(page="compare")
    user.wait()
    grid = next(each for each in user.window.findChildren(GridCanvas) if each.isVisible())
    user.point(grid, (grid.boxes[0].center().x(), grid.boxes[0].center().y()))
    assert grid.describe(grid.board, 0)[1].startswith("region of class ")


@pytest.mark.parametrize(
    ("classes", "view"), [(3, "regions"), (3, "surface"), (12, "regions"), (3, "compare"), (12, "compare")]
)
def test_an_exported_picture_names_its_classes(tmp_path, classes, view):
    numbers = np.arange(10 * classes) % classes
    points = np.column_stack([numbers % 4, numbers // 4]) + np.random.default_rng(0).normal(0, 0.1, (len(numbers), 2))
    nnviz.train(points, [f"oak{number}" for number in numbers], epochs=200).save(tmp_path / "oaks.nnviz")
    varied = ["--vary", "training.l2=0,0.0001", "--epochs", 200] if view == "compare" else []
    done = command("render", tmp_path / "oaks.nnviz", "--view", view, *varied, "-o", tmp_path / "oaks.svg")
    assert done.returncode == 0
    picture = (tmp_path / "oaks.svg").read_text()
    assert [number for number in range(classes) if f">oak{number}<" not in picture] == []
