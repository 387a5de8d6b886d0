import math

import numpy as np
from PyQt6.QtCore import Qt

from nnviz.app.playback import SetSpeed
from tests.runs import DIVERGING, assert_identical, start

Key = Qt.Key


def play_until(user, epoch):
    user.click("Play or pause")
    user.qtbot.waitUntil(lambda: user.run.epoch >= epoch, timeout=20_000)
    user.click("Play or pause")


def test_up_to_sixty_a_second_every_epoch_is_drawn(user):
    drawn = []
    user.controller.drawn.connect(lambda: drawn.append(user.window.body.transport.epoch.number))
    user.press(Key.Key_Plus)
    assert user.window.body.transport.speed_text.text() == "60 epochs/s"
    play_until(user, 25)
    assert set(drawn) >= {str(epoch) for epoch in range(1, user.run.epoch + 1)}


def test_the_window_trains_the_same_run_as_a_script_and_reset_replays_it(user):
    user.press(Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    assert user.window.body.transport.epoch.name == "Epoch · batch 1 of 10"
    user.press(Key.Key_Right)
    assert (user.run.epoch, user.run.latest.step) == (1, 10)
    user.click("Updates")
    user.controller.dispatch(SetSpeed(math.inf))
    play_until(user, 300)
    assert_identical(user.run, start().trained(user.run.epoch))
    user.press(Key.Key_R)
    assert_identical(user.run, start())
    user.press(Key.Key_N)
    assert user.run.config.seed != 0


def test_quick_steps_all_count(user):
    for _ in range(5):
        user.qtbot.keyClick(user.window, Key.Key_Right)
    user.wait()
    assert user.run.epoch == 5


def test_paused_it_does_nothing(user):
    user.press(Key.Key_Space)
    user.qtbot.waitUntil(lambda: user.run.epoch > 1)
    user.press(Key.Key_Space)
    with user.qtbot.assertNotEmitted(user.controller.shown, wait=300):
        assert user.controller.idle


def test_a_stop_pauses_and_play_goes_on(open_window):
    user = open_window({"training.stop_epoch": 4})
    user.click("Play or pause")
    user.qtbot.waitUntil(lambda: not user.controller.playing)
    assert (user.run.epoch, user.window.body.pages.train.notice.text.text()[:18]) == (4, "Stopped at epoch 4")
    play_until(user, 6)
    assert not user.window.body.pages.train.notice.isVisible()


def test_divergence_pauses_explains_and_offers_a_mend(open_window):
    user = open_window(DIVERGING)
    user.click("Play or pause")
    user.qtbot.waitUntil(lambda: not user.controller.playing)
    notice = user.window.body.pages.train.notice
    assert "diverged" in notice.text.text()
    assert "learning rate" in notice.text.text()
    assert np.isfinite(user.run.latest.parameters).all()
    user.click(notice.offer)
    user.qtbot.waitUntil(lambda: user.run.epoch > 5)
    assert (user.run.status, user.run.config.training.learning_rate, notice.isVisible()) == ("ok", 0.1, False)


def test_a_schedule_that_has_run_out_pauses_and_says_so(open_window):
    user = open_window({"training.schedule": {"kind": "cosine", "epochs": 3}})
    user.click("Play or pause")
    user.qtbot.waitUntil(lambda: not user.controller.playing)
    assert (user.run.epoch, "down to 0" in user.window.body.pages.train.notice.text.text()) == (3, True)
