"""The settings panel. Its rows come from the settings' declarations."""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QMenu, QScrollArea, QWidget

from nnviz.analysis.document import PlaybackTarget
from nnviz.app.edits import PERCEPTRON, ChangeSettings, RestoreDefaults
from nnviz.app.runs import ShowHiddenControls
from nnviz.data.source import Source
from nnviz.data.tables.source import Tabular
from nnviz.pages.compare.actions import CompareSetting
from nnviz.pages.landscape.racers import RaceForm
from nnviz.pages.table.actions import ReviewTable
from nnviz.settings import Setting, settings_of
from nnviz.shell.controls.gallery import Gallery
from nnviz.training.config import Architecture, unused_keys
from nnviz.training.run import Run
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import STRETCH, add_choice, button, column, discard, frame, label, row
from nnviz.widgets.controls.fields import Control, FeatureControl, control_for
from nnviz.widgets.importing import choose_file, paste
from nnviz.widgets.theme import SMALL, Theme
from nnviz.widgets.view import Caption, fitting

WIDTH = 334
GROUPS = {"data": "Data", "network": "Network", "training": "Training"}


@dataclass
class Folds:
    """Which parts of the settings panel are unfolded. It outlives the widgets, which a new theme replaces."""

    sidebar: bool | None = None  # shown, hidden, or left to the window's width
    asked: bool = False  # for, during a lesson or a presentation
    more: set[str] = field(default_factory=set)


class Sidebar(QScrollArea):
    """The panel with a control for each setting."""

    def __init__(self, theme: Theme, controller: Controller, folds: Folds) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self.setFixedWidth(theme.px(WIDTH))
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._groups = {name: _Group(theme, controller, name, folds) for name in GROUPS}
        defaults = button("Restore defaults", "Starts the default experiment afresh.", self._restore, "link")
        self._groups["training"].links.addWidget(defaults)
        self._theme, self._controller = theme, controller
        self.race: RaceForm | None = None  # made when first needed
        sentence = "The link that this run came from hides some controls."
        self._reveal = button(
            "Show the hidden controls", sentence, lambda: controller.dispatch(ShowHiddenControls()), "link"
        )
        margins = (theme.px(20), theme.px(16), theme.px(16), theme.px(16))
        self._form = column(self._reveal, *self._groups.values(), STRETCH, gap=theme.px(12), margins=margins)
        self._form.setAlignment(self._reveal, Qt.AlignmentFlag.AlignLeft)
        form = frame("form", self._form)
        form.setFixedWidth(theme.px(WIDTH) - 1)  # a scroll bar takes its room from the margin
        self.setWidget(form)
        controller.configured.connect(self.display)
        self.display()

    def _restore(self) -> None:
        self._controller.dispatch(RestoreDefaults(), ShowHiddenControls())

    def display(self) -> None:
        document, playback_target = self._controller.document, self._controller.playback_target
        if playback_target == PlaybackTarget.RACE and not self.race:
            self.race = RaceForm(self._theme, self._controller)
            self._form.insertWidget(0, self.race)
        for group in self._groups.values():
            group.setVisible(playback_target != PlaybackTarget.RACE)
        if self.race:
            self.race.setVisible(playback_target == PlaybackTarget.RACE)
            self.race.display(document.race)
        run, plan = document.settings_run(playback_target), document.comparison.plan if document.comparison else None
        is_comparing = playback_target == PlaybackTarget.COMPARISON
        varied = {axis.setting for axis in plan.axes} if plan and is_comparing else set()
        # What makes no difference is left out, unless it does to some of the compared runs.
        unused = () if "training.optimizer" in varied else unused_keys(run.config)
        hidden = document.cursor.hidden
        if len(run.problem.data.samples.columns) > 2 and run.config.network.features == Architecture().features:
            unused += ("network.features",)  # they are made of the first two columns only
        offered = [each for each in settings_of(run.config) if each.field.offered]
        settings = [each for each in offered if not each.key.startswith(unused) and each.key not in hidden]
        self._reveal.setVisible(bool(hidden) and playback_target != PlaybackTarget.RACE)
        for name, group in self._groups.items():
            own = [setting for setting in settings if setting.key.split(".")[0] == name]
            group.display(own + [s for s in settings if s.key == "seed" and name == "training"], run, varied)


class _Group(QWidget):
    """A heading, the usual settings, and the rare ones behind "More"."""

    def __init__(self, theme: Theme, controller: Controller, name: str, folds: Folds) -> None:
        super().__init__()
        self._theme, self._controller, self._name, self._folds = theme, controller, name, folds
        self._controls: dict[str, Control] = {}
        gap = theme.px(7)
        self._note = label("", "note")
        self._usual, self._rare = column(gap=gap), column(gap=gap)
        self._more = button("", f"Shows or hides the rarer {name} settings.", self._toggle, "link")
        links = self.links = row(self._more, STRETCH)
        if name == "network":
            sentence = "No hidden layer and a step output, learning one point at a time.\n\nw ← w + η (y − ŷ) x"
            links.addWidget(button("Make a perceptron", sentence, self._make_perceptron, "link"))
        sentence = "Shows the table, and changes its label and features."
        self._columns = button("Columns", sentence, partial(controller.dispatch, ReviewTable()), "link")
        self._task = Caption(theme)
        self._table = frame("", row(self._task, self._columns))
        self._table.hide()
        self._drawer = frame("", self._rare)
        heading = row(label(GROUPS[name], "heading"), STRETCH, self._note)
        self.setLayout(column(heading, self._usual, self._table, links, self._drawer, gap=gap))
        self._show_drawer()

    def _make_perceptron(self) -> None:
        self._controller.dispatch(ChangeSettings(PERCEPTRON))

    def _fill_opener(self, menu: QMenu) -> None:
        add_choice(
            menu, "Open a table…", partial(choose_file, self._controller, self), "Or drop its file on the window."
        )
        add_choice(menu, "Paste a table or a Playground link", partial(paste, self._controller), "Or press Ctrl+V.")

    def _show_data(self, run: Run) -> None:
        source, samples = run.config.data, run.problem.data.samples
        self._note.setText(fitting(self._theme.font(SMALL), self._theme.px(230), source.name))
        self._table.setVisible(isinstance(source, Tabular))
        self._task.show_text(f"Label: {samples.target_name}")

    def _toggle(self) -> None:
        self._folds.more ^= {self._name}
        self._show_drawer()

    def _show_drawer(self) -> None:
        unfolded = self._name in self._folds.more
        self._drawer.setVisible(unfolded)
        self._more.setText("Less" if unfolded else "More")
        self._more.setAccessibleName(f"More {self._name} settings")

    def _compare(self, key: str) -> None:
        self._controller.dispatch(CompareSetting(key))

    def _send(self, key: str, value: Any) -> None:
        self._controller.dispatch(ChangeSettings({key: value}))

    def display(self, settings: list[Setting], run: Run, varied: set[str]) -> None:
        if self._name == "data":
            self._show_data(run)
            settings = sorted(settings, key=lambda setting: setting.key in ("data.standardize", "data.seed"))
        if [(s.key, s.field.about) for s in settings] != [(c.key, c.about) for c in self._controls.values()]:
            self._lay_out(settings)
        for setting in settings:
            control = self._controls[setting.key]
            if isinstance(control, Gallery):
                source = run.config.data
                own = self._controller.document.shelved if source.kind() in Source.family() else source
                control.offer(own, self._fill_opener)
            elif isinstance(control, FeatureControl):
                control.hidden = self._controller.document.cursor.hidden
            control.display(setting.value, run)
            control.setEnabled(setting.key not in varied)

    def _lay_out(self, settings: list[Setting]) -> None:
        """Controls that are still needed stay, so the one in use keeps its focus."""
        old, self._controls = self._controls, {}
        for setting in settings:
            if setting.key in old and old[setting.key].about is setting.field.about:
                control = old.pop(setting.key)
            else:
                make = Gallery if setting.key == "data" else control_for
                control = make(self._theme, setting, self._send, self._compare)
            self._controls[setting.key] = control
            layout = self._rare if setting.field.about.more else self._usual
            layout.removeWidget(control)
            layout.addWidget(control)
        for control in old.values():
            discard(control)
