"""The plan of a comparison, to edit: which settings vary, over which values, for how many seeds and epochs."""

import re
from functools import partial
from typing import Any

from PyQt6.QtWidgets import QGridLayout, QMenu, QSizePolicy, QWidget

from nnviz.analysis.document import PlaybackTarget
from nnviz.analysis.frame import Frame
from nnviz.analysis.names import cursor_names, literal, settings_by_key
from nnviz.app.playback import Play
from nnviz.pages.compare.actions import ClearComparison, PinRuns, SetPlan, SetValues, StopVarying, Unpin, Vary
from nnviz.pages.compare.compute.rivals import candidates
from nnviz.settings.typed import parse_values
from nnviz.training.config import Config
from nnviz.training.plan import Axis
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import add_choice, attach_menu, button, explained, icon_button, label, row
from nnviz.widgets.controls.fields import typed_number
from nnviz.widgets.controls.inputs import Entry, Picker
from nnviz.widgets.painting import Align
from nnviz.widgets.theme import Theme
from nnviz.widgets.view import Caption, Card


def typed_values(text: str) -> tuple[Any, ...]:
    """With commas, semicolons or spaces between them. In a spaced list, as in "0,1; 0,3", a comma is a decimal mark."""
    items = re.split(r"\s*;\s*|,\s+|(?<=[\d\]])\s+(?=[\d\[.−-])", text.strip())
    if len(items) > 1 and "[" not in text and "{" not in text:
        items = [re.sub(r"^([−-]?\d+),(\d+)$", r"\1.\2", item) for item in items]
    return parse_values(",".join(items).replace("−", "-"))


class AxisControl(QWidget):
    """The control that chooses a setting to vary, and its values."""

    def __init__(self, theme: Theme, controller: Controller, place: int) -> None:
        super().__init__()
        self._controller, self._place = controller, place
        self._axis: Axis | None = None
        self._base = Config()
        name = ("Setting", "Second setting")[place]
        self.setting = Picker(f"{name} to vary", "The setting whose values race.", self._choose)
        self.setting.setFixedWidth(theme.px(188))
        sentence = "The values to race, with commas between them. Write hidden layers as [8], [8,8]."
        self.values = explained(Entry(), f"{name}'s values", sentence)
        self.values.entered.connect(lambda text: self._set(typed_values(text)))
        self.more = icon_button("plus", theme.ink, theme.px(30), f"{name}'s choices", "Adds or removes a value.", bool)
        attach_menu(self.more, self._fill)
        layout = row(self.setting, self.values, self.more, gap=theme.px(6))
        layout.setAlignment(Align.AlignLeft)
        self.setLayout(layout)

    def _choose(self, key: str | None) -> None:
        self._controller.dispatch(Vary(key, self._place) if key else StopVarying(self._place), Play())

    def _set(self, values: tuple[Any, ...]) -> None:
        self._controller.dispatch(SetValues(self._place, values), Play())

    def _fill(self, menu: QMenu) -> None:
        if not (axis := self._axis) or not (setting := settings_by_key(self._base).get(axis.setting)):
            return
        offered = candidates(setting, self._base)
        offered += [value for value in axis.values if value not in offered]
        for value in offered:
            toggled = tuple(each for each in offered if (each in axis.values) != (each == value))
            add_choice(menu, literal(value), partial(self._set, toggled), current=value in axis.values)

    def display(self, base: Config, axis: Axis | None) -> None:
        self._axis, self._base = axis, base
        settings = [each for each in settings_by_key(base).values() if each.field.offered]
        choices = [(each.field.about.title, each.key) for each in settings if ".stop_" not in each.key]
        nothing = ("Vary a setting…", "Also vary…")[self._place] if not axis else "Nothing"
        self.setting.offer([(nothing, None), *choices], axis.setting if axis else None)
        self.values.show_text(", ".join(map(literal, axis.values)) if axis else "")
        for widget in (self.values, self.more):
            widget.setVisible(bool(axis))


class PlanCard(Card):
    """The card in which the user edits the plan of a comparison."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        px = theme.px
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.axes = [AxisControl(theme, controller, place) for place in range(2)]
        self.seeds = self._entry("Seeds", "How many times each combination is run, from other points and weights.", 52)
        self.epochs = self._entry("Epochs", "How long the race is.", 76)
        self.status = Caption(theme)
        self.pins = button("Pin", "Adds an open run or fork to the comparison, or takes it out.")
        attach_menu(self.pins, self._fill_pins)
        self.stop = button("Cancel", "Stops the training, and keeps what is done.", controller.cancel)
        self.clear = button("Clear", "Empties the page.", lambda: controller.dispatch(ClearComparison()))
        for each, width in ((self.stop, 72), (self.pins, 48), (self.clear, 60)):
            each.setStyleSheet(f"padding: {px(5)}px 0")
            each.setFixedWidth(px(width))
        grid = QGridLayout(self)
        grid.setContentsMargins(px(16), px(10), px(16), px(10))
        grid.setHorizontalSpacing(px(18))
        grid.setVerticalSpacing(px(6))
        seeds, epochs = label("Seeds", "label"), label("Epochs", "label")
        numbers = row(None, seeds, self.seeds, px(6), epochs, self.epochs, gap=px(6))
        for line, right in enumerate((numbers, row(self.status, self.stop, self.pins, self.clear, gap=px(6)))):
            grid.addWidget(self.axes[line], line, 0)
            grid.addLayout(right, line, 1)
        grid.setColumnStretch(0, 65)
        grid.setColumnStretch(1, 35)
        controller.configured.connect(self._show_plan)
        controller.paced.connect(self._show_status)
        self._show_plan()

    def _entry(self, name: str, sentence: str, width: int) -> Entry:
        entry = explained(Entry("", Align.AlignRight), name, sentence)
        entry.setFixedWidth(self.theme.px(width))
        entry.entered.connect(
            lambda text: self.controller.dispatch(SetPlan({name.lower(): typed_number(text, True)}), Play())
        )
        return entry

    def _fill_pins(self, menu: QMenu) -> None:
        document, dispatch = self.controller.document, self.controller.dispatch
        pinned = [pin.name for pin in document.comparison.pins] if document.comparison else []
        for name in pinned:
            add_choice(menu, name, partial(dispatch, Unpin(name)), "Takes it out.", current=True)
        for cursor, name in zip(document.cursors, cursor_names(document.cursors), strict=True):
            if cursor.name not in pinned:
                add_choice(menu, f"{name}, at epoch {cursor.whole.epoch:,}", partial(dispatch, PinRuns((cursor.name,))))

    def _show_plan(self) -> None:
        document = self.controller.document
        plan = document.comparison.plan if document.comparison else None
        axes = plan.axes if plan else ()
        for place, control in enumerate(self.axes):
            base = document.settings_run(PlaybackTarget.COMPARISON).config
            control.display(base, axes[place] if place < len(axes) else None)
            control.setEnabled(place <= len(axes))
        for entry, number in ((self.seeds, plan and plan.seeds), (self.epochs, plan and plan.epochs)):
            entry.show_text("" if number is None else f"{number:,}")
            entry.setPlaceholderText("–")

    def _show_status(self) -> None:
        if not (comparison := self.controller.document.comparison):
            return
        count = len(comparison.runs)
        self.stop.setVisible(self.controller.playing)
        done = "finished" if comparison.reached >= comparison.length or comparison.exhausted else ""
        progress = done or f"{comparison.reached / comparison.length:.0%} trained"
        self.status.show_text(f"{count} run{'s' * (count != 1)}, {progress}", progress, "")

    def display(self, frame: Frame) -> None:
        self._show_status()
