"""The box in which a weight or bias is typed."""

from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtGui import QFocusEvent
from PyQt6.QtWidgets import QWidget

from nnviz.analysis.edges import Parameter, parameter_name
from nnviz.analysis.figures import figure
from nnviz.app.edits import SetParameter
from nnviz.app.state import Notice, Tone
from nnviz.training.run import Run
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import explained
from nnviz.widgets.controls.fields import typed_number
from nnviz.widgets.controls.inputs import Entry
from nnviz.widgets.theme import Theme


class Editor(Entry):
    """The box that opens on the diagram to type a weight or a bias into."""

    def __init__(self, theme: Theme, controller: Controller, diagram: QWidget) -> None:
        super().__init__()
        self._controller, self._diagram = controller, diagram
        self._index, self._by_keys, self._network = 0, False, controller.run.problem.network
        self.setParent(diagram)
        self.setFixedSize(theme.px(130), theme.px(34))
        self.hide()
        self.entered.connect(self._apply)

    def edit(self, run: Run, parameter: Parameter, at: QPoint) -> None:
        self._index, self._by_keys = parameter.index(run.problem.network), self._diagram.hasFocus()
        name, self._network = parameter_name(run.problem, parameter), run.problem.network
        explained(self, name, f"{name}. Enter sets it, and Esc leaves it.")
        self.show_text(figure(float(run.latest.parameters[self._index]), 6))
        room = self._diagram.size() - self.size()
        self.move(min(max(at.x() - self.width() // 2, 0), room.width()), min(max(at.y() + 8, 0), room.height()))
        self.show()
        self.setFocus()
        self.selectAll()

    def _apply(self, text: str) -> None:
        if isinstance(value := typed_number(text), str):
            self._controller.notify(Notice(f"{value!r} is not a number, so the value stays as it was.", Tone.REFUSAL))
        else:
            self._controller.dispatch(SetParameter(self._network, self._index, value))

    def focusOutEvent(self, event: QFocusEvent | None) -> None:
        assert event
        super().focusOutEvent(event)
        if event.reason() in (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason):
            return  # the focus will come back
        self.hide()
        if self._by_keys:
            self._diagram.setFocus()
        self._diagram.update()
