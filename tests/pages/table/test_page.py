from dataclasses import replace

import numpy as np
import pytest
from PyQt6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PyQt6.QtGui import QDropEvent, QGuiApplication

from nnviz.analysis.pictures import MapRequest
from nnviz.app.importing import OpenFile
from nnviz.data.tables.columns import Column
from nnviz.data.tables.source import Table
from nnviz.data.tables.workbook import Workbook, pasted_workbook
from nnviz.pages.train.compute.images import ForwardPassRequest, PredictionsRequest
from nnviz.pages.train.compute.pictures import TerrainRequest, TilesRequest
from nnviz.training.adjusting import adjusted
from nnviz.training.config import Config
from nnviz.training.run import Run
from tests.data.test_tables import HEADER, PLAIN, ROWS, written
from tests.pages.train.test_views import assert_nothing_clipped_or_overlapping
from tests.runs import start
from tests.shell.test_timeline import drag_to

LEFT, CTRL = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier
SIZES = [((1920, 1080), "light"), ((1024, 768), "dark")]


def paste(user, text):
    QGuiApplication.clipboard().setText(text)
    user.press(Qt.Key.Key_V, CTRL)


def drop(user, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    user.window.dropEvent(
        QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
    )


def pick(user, name, title):
    picker = user.find(name)
    picker.activated.emit(picker.findText(title))
    user.wait()


def stroke(user, canvas, *places):
    first, *others = (QPoint(*map(round, place)) for place in places)
    user.qtbot.mousePress(canvas, LEFT, pos=first)
    for place in others:
        user.qtbot.mouseMove(canvas, place)
    user.qtbot.mouseRelease(canvas, LEFT, pos=[first, *others][-1])
    user.wait()


@pytest.mark.parametrize(("size", "theme"), SIZES)
def test_a_pasted_table_is_looked_over_changed_and_used(open_window, size, theme):
    user = open_window(mine := start().trained(5), size, theme)
    paste(user, written([["<b>Id", *HEADER], *([n, *row] for n, row in enumerate(ROWS))], "\t"))
    page = user.window.body.pages["table"]
    assert (user.run, "The label is column 4 (colour): 3 classes" in page.findings.text.toPlainText()) == (mine, True)
    assert_nothing_clipped_or_overlapping(user.window)
    pick(user, "Task", "Regression")
    assert ("needs numbers" in page.findings.text.toPlainText(), page.findings.use.isEnabled()) == (True, False)
    pick(user, "Label", "mass")
    menu = page.reading.table.role_menu(page.reading.table.cells.columns[1])
    next(action for action in menu.actions() if action.text() == "Left out").trigger()
    user.wait()
    user.click("Use this table")
    assert user.run.problem.data.samples.columns == ("colour=blue", "colour=grün", "colour=red fox")
    assert_nothing_clipped_or_overlapping(user.window)
    user.click("Undo")
    assert (user.run, user.window.body.pages.train.isVisible()) == (mine, True)


@pytest.mark.parametrize("size", [(1366, 768), (1024, 768)])
def test_the_preview_asks_for_a_label_that_it_cannot_know(open_window, size):
    user = open_window(size=size)
    paste(user, PLAIN)
    page = user.window.body.pages["table"]
    assert not page.reading.question.isVisible()
    names = ["the kind of animal that was seen", "length", "the count at the end of the season"]
    paste(user, written([names, *([kind, length, n * n] for n, (length, _, kind) in enumerate(ROWS))]))
    assert [each.isChecked() for each in page.reading.question.buttons if each.isVisible()] == [True, False, False]
    assert_nothing_clipped_or_overlapping(user.window)
    user.click(f"Predict {names[2]}")
    assert [each.isChecked() for each in page.reading.question.buttons] == [False, True, False]
    user.click("Use this table")
    assert (user.run.problem.data.samples.target_name, user.run.problem.data.classes) == (names[2], ())


def test_rows_and_missing_values_are_typed_into_the_preview(user):
    paste(user, written([HEADER, *ROWS, *([n, n, n, n, "x"] for n in range(9))]))
    page = user.window.body.pages["table"]
    assert ("do not fit" in page.findings.text.toPlainText(), page.findings.use.isEnabled()) == (True, False)
    for name, text in (("Last row", "31"), ("First row", "5"), ("Missing values", "blue, -999"), ("First row", "x")):
        user.type(user.find(name), text)
    assert "first_row" in page.notice.text.text()
    user.click("Use this table")
    samples = user.run.problem.data.samples
    assert (len(samples.points), samples.classes) == (18, ("grün", "red fox"))


@pytest.mark.parametrize(("codec", "word"), [("cp1251", "ясень"), ("shift_jis", "もみじ")])
def test_the_preview_offers_each_encoding_with_the_header_as_it_reads(user, tmp_path, codec, word):
    (tmp_path / "a.csv").write_bytes(PLAIN.replace("length", word).replace("grün", word).encode(codec))
    drop(user, tmp_path / "a.csv")
    user.wait()
    picker = user.find("Encoding")
    pick(
        user, "Encoding", next(title for n in range(picker.count()) if f"{word},mass" in (title := picker.itemText(n)))
    )
    user.click("Use this table")
    assert user.run.problem.data.samples.columns == (word, "mass")


def test_a_table_that_was_saved_without_its_cells_offers_only_roles(open_window):
    grid = Table(file=pasted_workbook(PLAIN)).grid()
    grid.columns.insert(0, Column("mail", True, 1, "empty", np.full(30, np.nan), withheld=True))
    grid.columns[:] = [replace(column, position=place) for place, column in enumerate(grid.columns, 1)]

    class Saved(Table, frozen=True):
        has_cells = False

        def grid(self, report=None):
            return grid

    user = open_window(Run.start(Config(data=Saved(file=Workbook("saved", {})))))
    user.click("Columns")
    card = user.window.body.pages["table"].reading
    controls = card.controls.pickers | card.controls.entries
    assert [key for key, control in controls.items() if control.isVisible()] == ["label", "task"]
    assert (controls["label"].findText("mail"), card.table.cells.rowCount(), card.grab().isNull()) == (-1, 30, False)
    assert [action.text() for action in card.table.role_menu(grid.columns[0]).actions()] == ["Left out"]


def test_turning_the_page_while_a_table_is_read_shows_the_page_and_then_the_preview(user, tmp_path):
    (tmp_path / "table.csv").write_text(PLAIN, "utf-8")
    user.controller.dispatch(OpenFile(tmp_path / "table.csv"))
    user.window.keys._press("4")  # A real key would let the reading finish first.
    assert user.window.body.pages["landscape"].isVisible()
    user.wait()
    assert (user.controller.views.page, user.window.body.pages["table"].isVisible()) == ("table", True)


def test_a_dropped_file_that_is_bad_cancelled_or_declined_leaves_the_run(open_window, tmp_path):
    user = open_window(mine := start().trained(5))
    user.window.grab().save(str(tmp_path / "picture.csv"), "PNG")
    drop(user, tmp_path / "picture.csv")
    user.wait()
    assert "neither text nor a spreadsheet" in user.window.body.pages.train.notice.text.text()
    (tmp_path / "long.csv").write_text(PLAIN + written(ROWS) * 40_000, "utf-8")
    drop(user, tmp_path / "long.csv")
    user.qtbot.waitUntil(lambda: user.window.body.pages.train.notice.text.text().endswith("%"))
    user.click(user.window.body.pages.train.notice.offer)
    assert (user.controller.document.draft, user.controller.notice) == (None, None)
    paste(user, PLAIN)
    user.press(Qt.Key.Key_Space)
    user.press(Qt.Key.Key_Escape)
    assert (user.run, user.window.body.pages.train.isVisible(), user.controller.playing) == (mine, True, False)


def test_the_tiles_and_the_surface_follow_the_chosen_features(user):
    user.click("Iris")
    pick(user, "Map across", "petal length")
    pick(user, "Map up", "petal width")
    tiles = user.controller.frame[TilesRequest][0]
    assert [(np.ptp(tile, axis=1).max() > 0, np.ptp(tile, axis=0).max() > 0) for tile in tiles] == [
        (0, 0),
        (0, 0),
        (1, 0),
        (0, 1),
    ]
    user.click("3D")
    assert user.controller.frame[TerrainRequest].plane.names == ("petal length", "petal width")


def test_a_link_sets_the_experiment_and_hides_its_controls_until_asked(user):
    paste(user, "https://playground.tensorflow.org/#dataset=xor&noise_hide=true&sinX_hide=true&showTestData=true")
    assert (user.run.problem.network.widths, user.find("Test points").isChecked()) == ((2, 4, 2, 1), True)
    assert (user.control("data.noise"), user.control("network.features").chips["sin_x1"].isVisible()) == (None, False)
    user.click("Widen hidden layer 1")
    assert user.control("data.noise") is None
    user.click("Show the hidden controls")
    assert user.control("data.noise").isVisible()


def test_points_are_drawn_moved_and_erased_while_it_trains_and_can_be_rewound(user):
    user.click("Blank")
    user.click("Play or pause")
    canvas = user.window.body.pages.train.regions.canvas
    plane, size = user.controller.frame[MapRequest].plane, (canvas.width(), canvas.height())
    stroke(user, canvas, (100, 100), (100, 200))
    user.qtbot.waitUntil(lambda: user.run.epoch > 4)
    user.click("Draw class 3")
    stroke(user, canvas, (400, 300))
    user.qtbot.waitUntil(lambda: user.run.predict([plane.at_pixel(400, 300, *size)])[0] == "C" and user.run.epoch > 9)
    user.click("Play or pause")
    user.click("Move a point")
    stroke(user, canvas, (403, 302), (420, 320), (450, 350))
    user.click("Erase points")
    stroke(user, canvas, (100, 90), (100, 120))
    train = user.run.problem.data.train
    np.testing.assert_allclose(plane.to_pixels(train.points, *size), [(100, 154), (100, 172), (100, 190), (450, 350)])
    user.press(Qt.Key.Key_Z, CTRL)
    assert len(user.run.problem.data.train) == 7
    drag_to(user, 2)
    assert user.run.problem.data.train.targets.tolist() == [0] * 6


def test_the_spray_keeps_going_while_the_button_is_held(user):
    user.press(Qt.Key.Key_P)
    user.click("Spray points")
    user.qtbot.mousePress(canvas := user.window.body.pages.train.regions.canvas, LEFT)
    user.qtbot.waitUntil(lambda: len(user.run.problem.data.train) > 310)
    user.qtbot.mouseRelease(canvas, LEFT)
    user.wait()
    user.click("Clear the drawing")
    assert (len(user.run.problem.data.train), len(user.controller.state.history.undos)) == (300, 2)


@pytest.mark.parametrize("page", ["Backprop", "Compare", "Landscape"])
def test_a_blank_plane_breaks_no_page(open_window, page):
    user = open_window({"data.kind": "drawn"})
    for name in ("Gradients", "3D", "Hidden space", "Step an epoch", "Step a batch", page):
        user.click(name)
    user.click({"Backprop": "Step a batch", "Compare": "Depths", "Landscape": "Paths"}[page])
    assert (user.run.epoch, user.window.grab().isNull()) == (0, False)


@pytest.mark.parametrize(("size", "theme"), SIZES)
@pytest.mark.parametrize(("kind", "hidden"), [("digits", []), ("digits", [16]), ("mnist", [128, 64])])
def test_images_get_a_gallery_and_a_pad(open_window, kind, hidden, size, theme):
    user = open_window(
        Run.start(adjusted(Config(), {"data.kind": kind, "network.hidden": hidden})).trained(6), size, theme
    )
    page, test = user.window.body.pages.train, user.run.problem.data.test
    user.click("Mistakes")
    gallery = user.find("Gallery", type(page.regions.others["gallery"].canvas))
    user.point(gallery, (gallery.cell(1).center().x(), gallery.cell(1).center().y()))
    forward, row = user.controller.frame[ForwardPassRequest], user.controller.frame[PredictionsRequest].rows[1]
    assert forward.layers[-1].argmax() == user.run.predict(test.points[[row]])[0] != test.targets[row]
    user.point(page.diagram, page.diagram.drawing.geometry.layers[1].centres[2])
    user.click("Pad")
    pad = page.regions.others["pad"].canvas
    stroke(user, pad, (60, pad.pad.top() + 20), (60, pad.pad.top() + 60))
    assert user.controller.frame[ForwardPassRequest].layers[-1].argmax() == 1
    for name in ("Wipe", "Hidden space", "Backprop"):
        assert not user.window.grab().isNull()
        assert_nothing_clipped_or_overlapping(user.window)
        user.click(name)
