"""The settings of a race on a test surface."""

from functools import partial

from PyQt6.QtWidgets import QFrame

from nnviz.analysis.figures import figure
from nnviz.pages.landscape.actions import EnterRacer, SetRacersRate, StartAt
from nnviz.training.race import RACERS, Race, racer_title
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import STRETCH, check_box, column, explained, label, row
from nnviz.widgets.controls.fields import nearest_stop, typed_number
from nnviz.widgets.controls.inputs import Entry, Slider
from nnviz.widgets.painting import Align
from nnviz.widgets.theme import Theme

RATES = tuple(float(f"{digit}e{power}") for power in range(-4, 1) for digit in (1, 2, 3, 5))


class RacerControl(QFrame):
    """The controls for one optimizer in a race: whether it takes part, and its learning rate."""

    def __init__(self, theme: Theme, controller: Controller, name: str) -> None:
        super().__init__()
        title, optimizer = racer_title(name), RACERS[name]
        sentence = "Newton's method without damping.\n\nw ← w − H⁻¹ g" if name == "pure_newton" else optimizer.help()
        self.box = check_box(title, sentence, False, lambda on: controller.dispatch(EnterRacer(name, on)))
        colour = theme.run_colour(list(RACERS).index(name))
        self.box.setStyleSheet(f"QCheckBox::indicator:checked {{ background: {colour}; border-color: {colour}; }}")
        self.rate = explained(Entry("value", Align.AlignRight), f"{title} rate", f"{title}'s own learning rate.")
        self.rate.setFixedWidth(theme.px(104))
        self.rate.entered.connect(lambda text: controller.dispatch(SetRacersRate(name, typed_number(text))))
        self.slider = explained(Slider(len(RATES)), f"{title} rate", f"{title}'s own learning rate.")
        self.slider.valueChanged.connect(lambda stop: controller.dispatch(SetRacersRate(name, RATES[stop])))
        self._name = name
        self.setLayout(column(row(self.box, STRETCH, self.rate), self.slider))
        self.setMinimumHeight(theme.px(26))

    def display(self, race: Race) -> None:
        racing, rate = self._name in race.trails, race.rates[self._name]
        self.box.setChecked(racing)
        self.rate.show_text(figure(rate, 6))
        self.slider.show_stop(nearest_stop(RATES, rate))
        for widget in (self.rate, self.slider):
            widget.setVisible(racing and not RACERS[self._name].second_order)


class RaceForm(QFrame):
    """The settings of a race on a test surface, which take the place of a run's settings in the sidebar."""

    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__()
        px = theme.px
        self.start = {
            axis: explained(Entry(), f"Start {axis}", "Where the race starts. Or click the picture.") for axis in "xy"
        }
        for axis, entry in self.start.items():
            entry.setFixedWidth(px(96))
            entry.entered.connect(partial(self._start_at, controller, axis))
        self.racers = {name: RacerControl(theme, controller, name) for name in RACERS}
        start = row(label("x, y", "label"), STRETCH, *self.start.values(), gap=px(6))
        heading = row(label("Optimizers", "heading"), STRETCH, label("Learning rate", "note"))
        self.setLayout(column(label("Start", "heading"), start, px(8), heading, *self.racers.values(), gap=px(8)))

    @staticmethod
    def _start_at(controller: Controller, axis: str, text: str) -> None:
        controller.dispatch(StartAt(**{axis: typed_number(text)}))

    def display(self, race: Race) -> None:
        for entry, value in zip(self.start.values(), race.start, strict=True):
            entry.show_text(figure(value, 6))
        for control in self.racers.values():
            control.display(race)
