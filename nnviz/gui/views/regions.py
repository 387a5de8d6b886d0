"""The decision regions, or a regression's fit, and the headline numbers."""

from nnviz.analysis.figures import figure, percent
from nnviz.analysis.plane import is_line
from nnviz.analysis.snapshot import Snapshot
from nnviz.gui.controller import Controller
from nnviz.gui.controls.basics import STRETCH, check_box, column, explained, label, row, segments
from nnviz.gui.theme import Theme
from nnviz.gui.views.base import Card, Readout
from nnviz.gui.views.map import MapCanvas
from nnviz.training.problem import Problem

COLOURING = {
    "soft": ("Soft", "The colour is paler where the network is less sure."),
    "hard": ("Hard", "Each place takes its winning class's colour, however narrow the win."),
}


class RegionsCard(Card):
    def __init__(self, theme: Theme, controller: Controller) -> None:
        super().__init__(theme, controller)
        options, look = controller.options, controller.look
        self.title = label("Decision regions", "title")
        self.colouring = segments(
            COLOURING, "hard" if options.hard else "soft", lambda value: look(hard=value == "hard")
        )
        self.canvas = explained(
            MapCanvas(theme, controller),
            "Map",
            "What the network answers at every place, with the points that it learns from.",
        )
        self.first = explained(
            Readout(theme, "100.0%"),
            "",
            "The share of points that the network gets right; for a regression, the training loss.",
        )
        self.second = explained(Readout(theme, "100.0%"), "", "The mean loss over these points, without any penalty.")
        self.test_points = check_box(
            "Test points",
            "Shows the points kept from training, as hollow marks.",
            options.test_points,
            lambda on: look(test_points=on),
            "option",
        )
        self.mistakes = check_box(
            "Mistakes",
            "Rings each point that the network gets wrong.",
            options.mistakes,
            lambda on: look(mistakes=on),
            "option",
        )
        header = row(self.title, STRETCH, self.colouring, gap=theme.px(10))
        header.addStrut(self.colouring.sizeHint().height())
        switches = column(STRETCH, self.test_points, self.mistakes, STRETCH, gap=theme.px(3))
        footer = row(self.first, self.second, switches, gap=theme.px(10))
        self.fill(header, self.canvas, footer, main=self.canvas)
        self._problem: Problem | None = None

    def display(self, snapshot: Snapshot) -> None:
        problem, metrics = snapshot.run.problem, snapshot.metrics
        data = problem.data
        if problem is not self._problem:
            self._problem = problem
            self.title.setText(
                "Decision regions" if data.classes else "Fitted curve" if is_line(data) else "Fitted surface"
            )
            self.colouring.setVisible(bool(data.classes) and not is_line(data))
            self.mistakes.setVisible(bool(data.classes))
            self.test_points.setVisible(bool(len(data.test)))
        split, loss, accuracy = "test", metrics.test_loss, metrics.test_accuracy
        if not len(data.test):
            split, loss, accuracy = "train", metrics.train_loss, metrics.train_accuracy
        if data.classes:
            self.first.show_number(percent(accuracy), f"{split} accuracy")
        else:
            self.first.show_number(_loss_text(metrics.train_loss), "train loss")
        both = data.classes or len(data.test)
        self.second.show_number(_loss_text(loss) if both else "", f"{split} loss" if both else "")
        self.canvas.display(snapshot)


def _loss_text(loss: float) -> str:
    if 0 < loss < 0.001 or loss >= 1e5:
        mantissa, exponent = f"{loss:.1e}".split("e")
        return f"{mantissa}e{figure(int(exponent))}"
    return f"{loss:.4f}" if loss < 1 else figure(loss, 4, zeros=True)
