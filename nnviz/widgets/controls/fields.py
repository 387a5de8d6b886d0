"""One control for each kind of setting, made from its declaration."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QLabel, QWidget

from nnviz.analysis.figures import setting_text
from nnviz.data.features import FEATURES
from nnviz.settings import Choice, Setting
from nnviz.settings.typed import parse_value
from nnviz.training.run import Run
from nnviz.widgets.controls.basics import STRETCH, check_box, chip, column, explained, icon_button, label, row, tooltip
from nnviz.widgets.controls.inputs import Dropdown, Entry, Slider
from nnviz.widgets.painting import Align
from nnviz.widgets.theme import Theme

Send = Callable[[str, Any], None]  # a key and its new value
FIELD_WIDTH = 152


def typed_number(text: str, whole: bool = False) -> Any:
    """A number with either decimal mark, or a whole one with its thousands grouped. Other text stays text."""
    text = text.strip().replace("−", "-")
    if whole and re.fullmatch(r"\d{1,3}([.,\s]\d{3})+", text):
        return int(re.sub(r"\D", "", text))
    value = parse_value(text.replace(",", "."))
    return value if isinstance(value, int | float) and not isinstance(value, bool) else text


class Control(QWidget):
    """A widget that shows one setting and changes it, with a button that compares its values."""

    def __init__(self, theme: Theme, setting: Setting, send: Send, compare: Callable[[str], None]) -> None:
        super().__init__()
        self.theme, self.key, self.field, self.about = theme, setting.key, setting.field, setting.field.about
        self._send = send
        self.setObjectName(setting.key)
        self.setToolTip(tooltip(self.about.help))
        sentence = "Compare: races this setting's usual values side by side."
        self.compare = icon_button(
            "compare", theme.muted, theme.px(24), f"Compare {self.about.title}", sentence, lambda: compare(self.key)
        )
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def display(self, value: Any, run: Run) -> None:
        raise NotImplementedError

    def send(self, value: Any) -> None:
        self._send(self.key, value)

    def title(self) -> QLabel:
        return label(self.about.title, "label")

    def beside_title(self, widget: QWidget) -> None:
        widget.setFixedWidth(self.theme.px(FIELD_WIDTH))
        explained(widget, self.about.title, self.about.help)
        self.setLayout(row(self.title(), STRETCH, widget, self.theme.px(4), self.compare))


class NumberControl(Control):
    """The control for a number: a box to type it in, and a slider over the usual values."""

    def build(self) -> None:
        about = self.about
        self.entry = explained(
            Entry("value", Align.AlignRight), about.title, f"{about.help}\n\nType {self.field.accepted}."
        )
        self.entry.setFixedWidth(self.theme.px(104))
        self.entry.entered.connect(lambda text: self.send(typed_number(text, int in self.field.atoms)))
        layout = column(row(self.title(), STRETCH, self.entry, self.theme.px(4), self.compare))
        self.slider = explained(Slider(len(about.stops)), about.title, about.help) if about.stops else None
        if self.slider is not None:
            self.slider.valueChanged.connect(lambda stop: self.send(about.stops[stop]))
            layout.addWidget(self.slider)
        self.setLayout(layout)

    def display(self, value: Any, run: Run) -> None:
        self.entry.show_text(setting_text(value))
        if self.slider is not None:
            self.slider.show_stop(nearest_stop(self.about.stops, value))


def nearest_stop(stops: tuple[float | str, ...], value: float | str) -> int:
    if isinstance(value, str) or value in stops:
        return stops.index(value)
    distances = [math.inf if isinstance(stop, str) or math.isinf(stop) else abs(stop - value) for stop in stops]
    return distances.index(min(distances))


class ChoiceControl(Control):
    """The control for a choice among names: a dropdown."""

    def build(self) -> None:
        self.dropdown = Dropdown()
        if family := self.field.family:
            for name, kind in family.family().items():
                self.dropdown.addItem(kind.title, name)
                self.dropdown.setItemData(self.dropdown.count() - 1, tooltip(kind.help()), Qt.ItemDataRole.ToolTipRole)
        for word in self.field.words:
            self.dropdown.addItem(self.about.labels.get(word, word), word)
        self.dropdown.setPlaceholderText("per layer")
        self.dropdown.activated.connect(lambda index: self.send(self.dropdown.itemData(index)))
        self.beside_title(self.dropdown)

    def display(self, value: Any, run: Run) -> None:
        if isinstance(value, Choice):
            self.dropdown.setToolTip(tooltip(value.help()))
            value = value.kind()
        self.dropdown.setCurrentIndex(self.dropdown.findData(value) if isinstance(value, str) else -1)


class SwitchControl(Control):
    """The control for a setting that is on or off: a check box."""

    def build(self) -> None:
        self.box = check_box(self.about.title, self.about.help, False, self.send)
        self.setLayout(row(self.box, STRETCH, self.compare))

    def display(self, value: Any, run: Run) -> None:
        self.box.setChecked(value)


class ListControl(Control):
    """The control for a list of whole numbers, which are typed with anything between them. 8×6 is six eights."""

    def build(self) -> None:
        self.entry = Entry()
        self.entry.setPlaceholderText("none")
        self.entry.entered.connect(self._entered)
        self.beside_title(self.entry)

    def _entered(self, text: str) -> None:
        text = re.sub(r"(\d+)\s*[x×*]\s*(\d\d?)\b", lambda match: f"{match[1]} " * int(match[2]), text)
        items = [parse_value(item) for item in re.split(r"[\s,;\[\]→]+|(?<=\d)-", text) if item]
        self.send([] if items in ([0], ["none"]) else items)

    def display(self, value: Any, run: Run) -> None:
        repeated = len(value) > 3 and len(set(value)) == 1
        self.entry.show_text(f"{value[0]} × {len(value)}" if repeated else setting_text(value))


class FeatureControl(Control):
    """The control for the network's inputs: a toggle button for each feature."""

    PER_ROW = 5
    hidden: frozenset[str] = frozenset()

    def build(self) -> None:
        self.chips = {name: chip(name, self.about.help, False, lambda _: self._toggled()) for name in self.field.words}
        chips, gap = list(self.chips.values()), self.theme.px(5)
        self.setLayout(
            column(row(*chips[: self.PER_ROW], gap=gap), row(*chips[self.PER_ROW :], self.compare, gap=gap), gap=gap)
        )

    def _toggled(self) -> None:
        self.send([name for name, each in self.chips.items() if each.isChecked()])

    def display(self, value: Any, run: Run) -> None:
        features = run.problem.data.encoding.features
        short = replace(features, columns=("x₁", "x₂"))
        for name, each in self.chips.items():
            usable = FEATURES[name].columns <= len(features.columns)
            each.setText(short.label(FEATURES[name]))
            each.setToolTip(tooltip(f"Tells the network {features.label(FEATURES[name]) if usable else name}."))
            each.setChecked(name in value)
            each.setVisible(usable and f"{self.key}.{name}" not in self.hidden)


def control_for(theme: Theme, setting: Setting, send: Send, compare: Callable[[str], None]) -> Control:
    field = setting.field
    kind: type[Control] = ChoiceControl
    if bool in field.atoms:
        kind = SwitchControl
    elif int in field.atoms or float in field.atoms:
        kind = ListControl if field.many else NumberControl
    elif field.many and field.words:
        kind = FeatureControl
    return kind(theme, setting, send, compare)
