"""What every view must cope with, and what the regions and the plots must show."""

import gc
from itertools import combinations

import numpy as np
import pytest
from PyQt6.QtGui import QColor
from PyQt6.QtWidgets import QAbstractButton, QLabel, QWidget

import nnviz
from nnviz.analysis.fields import Neuron
from nnviz.analysis.pictures import MapRequest, ProbeRequest
from nnviz.app.edits import PERCEPTRON
from nnviz.app.playback import ShowPage
from nnviz.lessons.schema import PLOTS
from nnviz.pages.backprop.compute.requests import WorkingRequest
from nnviz.pages.compare.actions import Vary
from nnviz.pages.lessons.ring import Ring
from nnviz.pages.train.compute.hidden_space import SpaceRequest
from nnviz.pages.train.compute.inspection import InspectionRequest
from nnviz.pages.train.compute.pictures import ReliefRequest
from nnviz.pages.train.compute.spreads import SpreadsRequest
from nnviz.pages.train.plots.row import CHOICES
from nnviz.shell.controls.remark import Remark
from nnviz.widgets.theme import THEMES, mix
from nnviz.widgets.view import OpaqueWidget
from tests.runs import DIVERGING, start

RANDOM = np.random.default_rng(0)
CASES = {
    "untrained": start,
    "no hidden layer": lambda: start({"network.hidden": []}).trained(3),
    "one neuron": lambda: start({"network.hidden": [1], "network.features": ["x1"], "data.kind": "xor"}).trained(3),
    "ten classes": lambda: start({"data.classes": 10, "training.schedule": "cosine"}).trained(300),
    "eleven classes": lambda: start({"data.kind": "blobs", "data.classes": 11}).trained(9),
    "100 classes": lambda: start({"data.kind": "blobs", "data.classes": 100, "data.noise": 0.03}).trained(30),
    "12 classes, diverged": lambda: start(
        {"data.classes": 12, "network.activation": "linear", "training": {"optimizer": "sgd", "learning_rate": 100}}
    ).trained(99),
    "26 long names": lambda: nnviz.train(
        RANDOM.normal(size=(78, 5)), [f"<i>Quercus robur, variety {n % 26}" for n in range(78)], epochs=9
    ),
    "one input, 12 classes": lambda: nnviz.train(np.arange(48.0)[:, None], np.arange(48) // 4, epochs=9),
    "curve": lambda: start({"data.kind": "curve", "training.dropout": 0.2}).trained(3),
    "surface": lambda: start({"data.kind": "surface", "data.test_share": 0}).trained(3),
    "diverged": lambda: start(DIVERGING | {"training.batch_size": "full"}).trained(99),
    "perceptron": lambda: start(PERCEPTRON | {"data.kind": "gate", "network.init": "zeros"}).trained(3),
    "deep and wide": lambda: start({"network.hidden": [512, *[9] * 11], "network.activation": "relu"}).trained(1),
    "many inputs": lambda: nnviz.train(RANDOM.normal(size=(40, 300)), ["<b>R&D", "a" * 99] * 20, epochs=2),
    "table": lambda: start({"data.kind": "penguins", "data.label": "body_mass_g"}).trained(3),
    "one input, classes": lambda: nnviz.train(RANDOM.normal(size=(30, 1)), [0, 1, 2] * 10, epochs=2),
}


def assert_nothing_clipped_or_overlapping(window):
    for parent in window.findChildren(QWidget):
        if not parent.isVisible() or parent.inherits("QAbstractScrollArea") or "viewport" in parent.objectName():
            continue
        children = [c for c in parent.children() if isinstance(c, QWidget) and c.isVisible() and not c.isWindow()]
        children = [child for child in children if not isinstance(child, Ring | Remark)]  # these float
        for child in children:
            assert parent.rect().contains(child.geometry()), (child, child.accessibleName())
            if isinstance(child, QLabel | QAbstractButton) and child.text() and not getattr(child, "wordWrap", bool)():
                assert child.fontMetrics().horizontalAdvance(child.text()) <= child.width(), child.text()
        for a, b in combinations(children, 2):
            assert not a.geometry().intersects(b.geometry()), (a, a.accessibleName(), b, b.accessibleName())


@pytest.mark.parametrize(("size", "theme"), [((1920, 1080), "light"), ((1280, 720), "dark"), ((1024, 768), "contrast")])
@pytest.mark.parametrize("case", CASES)
def test_every_view_copes(open_window, case, size, theme):
    user = open_window(CASES[case](), size, theme)
    page = user.window.body.pages.train
    assert_nothing_clipped_or_overlapping(user.window)
    if not user.window.body.sidebar.isVisible():
        user.click("Settings")
        assert_nothing_clipped_or_overlapping(user.window)
    user.controller.set_view(edges="updates", hard=True, test_points=True, mistakes=True, log_loss=True, per_batch=True)
    for layer in page.network.canvas.drawing.geometry.layers[-2:]:
        user.point(page.network.canvas, layer.centres[0])
        assert user.controller.frame[MapRequest].focus is not None
    for card in (page.plots.cards[title] for title in ("Loss", "Gradient size")):
        user.point(card.plot, (card.plot.width() / 2, 30))
    user.click("Step an epoch")
    assert user.controller.frame.fine


@pytest.mark.parametrize(("size", "theme"), [((1920, 1080), "dark"), ((1024, 768), "light")])
@pytest.mark.parametrize("case", CASES)
def test_every_view_of_the_inside_copes(open_window, case, size, theme):
    user = open_window(CASES[case](), size, theme)
    page, network = user.window.body.pages.train, user.run.problem.network

    def check(part):
        assert user.controller.frame[part] is not None
        assert not user.window.grab().isNull()
        assert_nothing_clipped_or_overlapping(user.window)

    user.point(page.regions.canvas, (40, 40))
    check(ProbeRequest)
    for name, part in (("3D", ReliefRequest), ("Hidden space", SpaceRequest)):
        user.click(name)
        check(part)
    for plots in (("Weight spread", "Gradient spread", "Activations"), ("Gradient spread", "Confusion", "Loss")):
        user.controller.set_view(plots=plots)
        user.wait()
        user.point(page.plots.cards["Gradient spread"].canvas, (90, 30))
        check(SpreadsRequest)
    if network.activations:
        user.click(page.diagram, user.point(page.diagram, page.diagram.drawing.geometry.layers[1].centres[0]))
        user.click("Switch it off")
        check(InspectionRequest)
    user.click("Backprop")
    for _ in user.controller.frame[WorkingRequest].stages:
        working = user.window.body.pages.backprop.working.area.working
        assert max(word.x + word.width for word in working.page.words) <= working.width()
        user.window.body.pages.backprop.animation.setCurrentTime(500)
        check(WorkingRequest)
        user.click("Next stage")


NEWTON = {"training.optimizer": "newton", "data.points": 60}
CRAMPED = {
    "plots": (NEWTON, {}),
    "other plots": ({}, {"plots": ("Weight spread", "Confusion", "Activations"), "picture": "surface"}),
    "curve": ({"data.kind": "curve"}, {"plots": ("Contributions", "Gradient spread"), "picture": "hidden"}),
    "inspector": ({}, {"selected": Neuron(1, 0)}),
    "digits": ({"data.kind": "digits"}, {}),
    "pad": ({"data.kind": "digits"}, {"images": "pad"}),
    **{page: ({}, {"page": page}) for page in ("backprop", "compare", "landscape")},
}


@pytest.mark.parametrize("case", CRAMPED)
def test_every_picture_can_be_painted_however_little_room_it_has(open_window, case):
    settings, looks = CRAMPED[case]
    user = open_window(start(settings).trained(3))
    user.controller.dispatch(Vary("training.optimizer"))
    user.controller.set_view(**looks)
    user.controller.dispatch(ShowPage(looks.get("page", "train")))
    user.wait()
    for surface in [each for each in user.window.findChildren(OpaqueWidget) if each.isVisible()]:
        for size in ((1, 1), (40, 300), (300, 20), (70, 60)):
            surface.resize(*size)
            assert not surface.grab().isNull()


def test_each_point_lies_in_the_colour_of_its_class(open_window):
    user = open_window(start({"data.kind": "blobs", "data.noise": 0.1, "data.points": 30}).trained(200))
    user.click("Hard colours")
    canvas, theme = user.window.body.pages.train.regions.canvas, user.window.theme
    picture, plane = canvas.grab().toImage(), user.controller.frame[MapRequest].plane
    for place in ((0.05, 0.3), (0.3, -0.1), (-0.3, -0.1)):
        x, y = plane.to_pixels(np.array(place), canvas.width(), canvas.height())
        answer = "ABC".index(user.run.predict([place])[0])
        assert picture.pixelColor(int(x), int(y)) == mix(theme.card, theme.classes[answer], theme.region)


def test_an_untrained_network_looks_pale(user):
    assert np.median(user.controller.frame[MapRequest].field.strength) < 0.3


def test_mistakes_are_the_networks_real_ones(open_window):
    user = open_window(start().trained(40))
    before = user.window.body.pages.train.regions.canvas.grab().toImage()
    user.click("Mistakes")
    train, test = user.controller.frame[MapRequest].wrong
    metrics = user.run.metrics()
    assert (1 - train.mean(), 1 - test.mean()) == pytest.approx((metrics.train_accuracy, metrics.test_accuracy))
    assert user.window.body.pages.train.regions.canvas.grab().toImage() != before


def test_plots_show_the_history_and_give_its_values(open_window):
    user = open_window(start().trained(50))
    loss, history = user.window.body.pages.train.plots.cards["Loss"], user.run.history
    np.testing.assert_array_equal(loss.plot.curves[1].getData()[1], history["test_loss"])
    assert loss.describe(20.2)[1][:2] == ["Epoch 20", f"train  {history['train_loss'][20]:#.5g}"]
    user.click("log")
    np.testing.assert_allclose(loss.plot.curves[0].getData()[1], np.log10(history["train_loss"]))
    user.click("batches")
    np.testing.assert_allclose(loss.plot.curves[0].getData()[1][-50:], np.log10(user.run.batch_losses[1, -50:]))


def test_a_curve_stays_painted_when_its_axes_move(open_window):
    user = open_window(start().trained(50))
    card = user.window.body.pages.train.plots.cards["Loss"]
    for switch in ("log", "batches", "log"):
        user.click(switch)
        curve, image = card.plot.curves[-1 if switch == "batches" else 1], card.plot.viewport().grab().toImage()
        end = curve.mapToScene(*(float(values[-3]) for values in curve.getData()))
        assert curve.sceneBoundingRect().contains(end)
        assert image.pixelColor(int(end.x()), int(end.y())) != QColor(card.theme.card)


def test_the_learning_rate_is_plotted_when_a_schedule_is_on(user):
    assert "Learning rate" not in user.window.body.pages.train.plots.cards
    user.choose("training.schedule", "cosine")
    user.click("Step an epoch")
    card = user.window.body.pages.train.plots.cards["Learning rate"]
    assert card.isVisible()
    assert card.plot.curves[0].getData()[1].tolist() == [0.01, 0.01]


def test_a_hidden_view_costs_nothing(user):
    user.window.body.pages.train.regions.hide()
    user.click("Step an epoch")
    assert user.controller.frame[MapRequest] is None


def luminance(colour):
    channels = np.array(QColor(colour).getRgbF()[:3])
    return np.where(channels < 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4) @ (
        0.2126,
        0.7152,
        0.0722,
    )


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_text_has_contrast(theme):
    pairs = [
        (text, ground)
        for text in (theme.ink, theme.muted, theme.accent)
        for ground in (theme.card, theme.well, theme.notice)
    ]
    for pair in [*pairs, (theme.on_accent, theme.accent)]:
        dark, light = sorted(map(luminance, pair))
        assert (light + 0.05) / (dark + 0.05) >= 4.5, pair


def test_drawing_frames_leaks_nothing(user):
    def frames(count):
        for _ in range(count):
            user.window.grab()
        gc.collect()
        return len(gc.get_objects())

    user.click("Step an epoch")
    before = frames(2)
    assert frames(20) - before < 20


def test_a_plot_is_chosen_and_saved_by_its_id_whatever_its_title(open_window, monkeypatch):
    assert list(CHOICES) == [name.capitalize() for name in PLOTS]
    monkeypatch.setattr(CHOICES["Confusion"], "TITLE", "Verwechslung")
    user = open_window()
    user.menu("Accuracy", "Verwechslung")
    assert user.controller.views.saved()["plots"] == ("Loss", "Confusion", "Gradient size")
    assert user.window.body.pages.train.plots.cards["Confusion"].title.text() == "Verwechslung"
