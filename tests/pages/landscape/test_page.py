import math

import numpy as np
import pytest
from PyQt6.QtCore import Qt

from nnviz.app.playback import SetSpeed
from nnviz.pages.landscape.page import RacersCard
from tests.runs import start


def race(user):
    user.controller.dispatch(SetSpeed(math.inf))
    user.qtbot.waitUntil(lambda: user.controller.idle and not user.controller.playing, timeout=20_000)
    return user.window.body.pages["landscape"].racers.table.texts()


def test_play_gives_the_known_values_and_the_timeline_rewinds_them(user):
    user.press(Qt.Key.Key_4)
    user.click("Pure Newton")
    user.click("Play or pause")
    rows = race(user)
    assert [row[:3] for row in rows[:2]] == [["SGD", "−0.446504", "0.206575"], ["Momentum", "0.947114", "0.896806"]]
    user.press(Qt.Key.Key_Home)
    user.press(Qt.Key.Key_Right)
    assert (race(user)[-1][1:3], user.run.epoch) == (["1.000000", "−3.000000"], 0)


def test_a_rate_reruns_its_racer_and_a_bad_one_is_refused(user):
    user.click("Landscape")
    form = user.window.body.sidebar.race
    user.find("Surface").activated.emit(user.find("Surface").findText("Ill-scaled bowl"))
    user.click("Play or pause")
    race(user)
    user.type(form.racers["sgd"].rate, "0,21")
    assert race(user)[0][-1] == "diverged"
    user.type(form.racers["sgd"].rate, "fast")
    assert ("above 0" in user.controller.notice.text, form.racers["sgd"].rate.text()) == (True, "0.21")


@pytest.mark.parametrize("form", ["Contours", "3D"])
def test_a_click_moves_the_start_to_where_it_lands(user, form):
    user.click("Landscape")
    user.click(form)
    canvas = user.window.body.pages["landscape"].landscape.canvas
    (place,) = canvas.to_pixels(canvas.landscape.ground, np.array([(0.8, 1.6)]))
    user.click(canvas, user.point(canvas, place))
    race(user)
    assert user.controller.document.race.start == pytest.approx((0.8, 1.6), abs=0.05)


def test_pointing_at_the_networks_own_weights_shows_its_own_loss(open_window):
    user = open_window(start({"data.points": 30}).trained(40))
    user.click("Landscape")
    user.click("Two weights")
    page = user.window.body.pages["landscape"]
    canvas, end = page.landscape.canvas, page.landscape.canvas.landscape.paths[0].places[-1:]
    user.point(canvas, canvas.to_pixels(canvas.landscape.ground, end)[0])
    own = float(page.spot.loss.number)
    user.point(canvas, (20, 20))
    assert own == pytest.approx(user.run.metrics().train_loss, abs=0.005)
    assert float(page.spot.loss.number) > own + 0.03


def test_the_racers_have_their_numbers_when_they_fill_the_window(user):
    user.click("Landscape")
    user.controller.set_view(filled="Racers")
    user.press(Qt.Key.Key_Right)
    alone = next(card for card in user.window.findChildren(RacersCard) if card.isVisible())
    stepped = alone.table.texts()
    user.press(Qt.Key.Key_Escape)
    assert (len(stepped) > 1, stepped) == (True, user.window.body.pages["landscape"].racers.table.texts())
