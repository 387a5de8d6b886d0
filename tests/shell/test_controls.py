import numpy as np
import pytest
from PyQt6.QtCore import QPoint, QPointF, Qt
from PyQt6.QtGui import QGuiApplication, QWheelEvent
from PyQt6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QSlider

import nnviz
from nnviz.analysis.figures import setting_text
from nnviz.app.state import Tone
from nnviz.settings import settings_of
from nnviz.shell.controls.gallery import Gallery
from nnviz.training.config import unused_keys
from nnviz.widgets.controls.fields import typed_number
from nnviz.widgets.importing import open_file
from tests.runs import start


def unfold(user):
    for group in ("data", "network", "training"):
        user.click(f"More {group} settings")


def test_a_training_setting_applies_to_the_running_network_and_leaves_a_mark(open_window):
    user = open_window(start().trained(12))
    before = user.run.latest.parameters
    user.type(user.control("training.learning_rate").entry, "0,003")
    assert (user.run.epoch, user.run.config.training.learning_rate) == (12, 0.003)
    np.testing.assert_array_equal(user.run.latest.parameters, before)
    (mark,) = user.window.body.transport.timeline.marks
    assert (mark.position, mark.text) == (12, "Learning rate 0.01 → 0.003")


def test_data_and_shape_changes_start_a_new_run(open_window):
    user = open_window(start().trained(12))
    user.click("Moons")
    assert (user.run.epoch, user.run.problem.network.widths) == (0, (2, 8, 8, 1))
    user.type(user.control("network.hidden").entry, "5, 3x2")
    user.click(user.control("network.features").chips["x1_x2"])
    assert user.run.problem.network.widths == (3, 5, 3, 3, 1)


def test_every_choice_can_be_made_and_shows_its_own_parameters(user):
    unfold(user)
    choices = [setting for setting in settings_of(user.run.config) if setting.field.family]
    for choice in sorted(choices, key=lambda setting: setting.key == "training.optimizer"):
        for name, kind in choice.field.family.family().items():
            if isinstance(user.control(choice.key), Gallery):
                user.click(kind.title)
            else:
                user.choose(choice.key, name)
            settings = {s.key: s for s in settings_of(user.run.config) if s.field.offered}
            assert type(settings[choice.key].value) is kind
            for key, setting in settings.items():
                wide = key == "network.features" and len(user.run.problem.data.samples.columns) > 2
                if wide or key.startswith(unused_keys(user.run.config)):
                    assert user.control(key) is None
                    continue
                assert user.control(key).isVisible()
                if hasattr(user.control(key), "entry"):
                    assert user.control(key).entry.text() == setting_text(setting.value)
        user.click("Spiral")


def test_a_refused_value_is_explained_and_taken_back(open_window):
    user = open_window(start().trained(3))
    entry = user.control("data.noise").entry
    user.type(entry, "<b>lots")
    assert "data.noise must be a number from 0 to 10, not '<b>lots'" in user.window.body.pages.train.notice.text.text()
    assert (entry.text(), user.run.epoch) == ("0.15", 3)


def test_the_perceptron_and_a_regression_make_way_for_each_other(user):
    user.click("Make a perceptron")
    assert (user.run.loss_function.output_name, user.run.problem.network.widths) == ("step", (2, 3))
    user.click("Curve")
    assert (user.run.loss_function.output_name, user.controller.notice) == ("linear", None)


def test_a_slider_goes_where_it_is_clicked_and_ignores_the_wheel(user):
    slider, dropdown = user.control("training.batch_size").slider, user.control("training.optimizer").dropdown
    user.click(slider, QPoint(slider.width() - 2, 8))
    config = user.run.config
    assert config.training.batch_size == "full"
    for widget in (slider, dropdown):
        wheel = QWheelEvent(
            QPointF(5, 5),
            QPointF(5, 5),
            QPoint(),
            QPoint(0, -120),
            Qt.MouseButton.NoButton,
            Qt.KeyboardModifier.NoModifier,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(widget, wheel)
    user.wait()
    assert user.run.config == config


def test_a_control_reached_by_tab_keeps_its_keys(user):
    user.control("training.learning_rate").slider.setFocus(Qt.FocusReason.TabFocusReason)
    user.press(Qt.Key.Key_Right)
    assert (user.run.config.training.learning_rate, user.run.epoch) == (0.03, 0)
    user.press(Qt.Key.Key_Escape)
    user.press(Qt.Key.Key_Right)
    assert user.run.epoch == 1


def test_every_control_has_a_name_and_explains_itself(user):
    unfold(user)
    controls = user.window.findChildren((QAbstractButton, QSlider, QComboBox, QLineEdit))
    assert [c for c in controls if c.isVisible() and not (c.accessibleName() and c.toolTip())] == []


def test_a_new_theme_keeps_the_run_and_the_view_options(open_window):
    user = open_window(start().trained(3))
    user.click("Gradients")
    user.pick("View", "Theme", "Dark")
    assert user.window.grab().toImage().pixelColor(900, 20).lightness() < 60
    assert (user.run.epoch, user.find("Gradients").isChecked()) == (3, True)


def test_the_theme_follows_the_system(open_window):
    user, hints = open_window(theme="system"), QGuiApplication.styleHints()
    assert user.window.theme.name == "light"
    hints.colorSchemeChanged.emit(Qt.ColorScheme.Dark)  # what Qt does when the desktop changes
    assert user.window.theme.name == "dark"


def test_a_bad_file_leaves_the_run_alone_and_a_good_one_opens(open_window, tmp_path):
    user, path = open_window(start().trained(3)), tmp_path / "a.toml"
    for text, widths in (("nonsense", (2, 8, 8, 3)), ("network.hidden = [4]", (2, 4, 3))):
        path.write_text(text)
        open_file(user.controller, path)
        user.wait()
        refused = bool(user.controller.notice and user.controller.notice.tone is not Tone.PASSING)
        assert (user.run.problem.network.widths, refused) == (widths, text == "nonsense")


@pytest.mark.parametrize(
    ("text", "whole", "value"),
    [
        ("0,03", False, 0.03),
        ("−1.5", False, -1.5),
        ("1e-5", False, 1e-5),
        ("1,000", True, 1000),
        ("full", True, "full"),
    ],
)
def test_numbers_as_people_type_them(text, whole, value):
    assert typed_number(text, whole) == value


def test_after_typing_a_value_the_keys_belong_to_the_transport_again(user):
    user.type(user.control("training.l2").entry, "0.1")
    assert user.window.focusWidget() is user.window


def test_there_is_a_way_back_to_your_own_data_and_to_the_defaults(open_window):
    user = open_window(nnviz.train(np.eye(5), [0, 1, 0, 1, 0], epochs=1))
    user.click("Moons")
    user.click("Your data")
    assert user.run.problem.network.widths == (5, 16, 8, 1)
    user.click("Restore defaults")
    assert user.run.config == start().config
