"""The small window in which a picture or an animation is chosen, and its progress shown."""

from collections.abc import Callable
from pathlib import Path

from PyQt6 import sip
from PyQt6.QtGui import QHideEvent
from PyQt6.QtWidgets import QDialog, QGridLayout, QProgressBar, QWidget

from nnviz.errors import InputError
from nnviz.shell.export.job import ExportJob
from nnviz.storage.exports.catalogue import FILMS, STILLS, size_of, suggested_name
from nnviz.widgets.controller import Controller
from nnviz.widgets.controls.basics import STRETCH, button, column, explained, frame, label, row, segments
from nnviz.widgets.controls.inputs import Entry, Picker
from nnviz.widgets.dialogs import ask_where
from nnviz.widgets.offscreen import Exportable, ExportSpec
from nnviz.widgets.theme import THEME_TITLES, THEMES, Theme

FORMATS = {
    ".png": "A picture of pixels.",
    ".svg": "Curves and text that stay sharp, and can be edited.",
    ".pdf": "Curves and text that stay sharp, with the font included.",
    ".gif": "An animation that plays anywhere.",
    ".webp": "An animation in full colour.",
    ".mp4": "A video that can be paused. It needs the program ffmpeg.",
}


class ExportSheet(QDialog):
    """The dialog for exporting a picture or an animation. It takes the run as it is when Copy or Save is pressed."""

    def __init__(
        self, parent: QWidget, theme: Theme, controller: Controller, contents: list[Exportable], first: int, film: bool
    ) -> None:
        super().__init__(parent)
        px = theme.px
        self._controller, self._views, self._theme, self._film = controller, controller.views, theme.name, film
        self._content, self._suffix = contents[first], (FILMS if film else STILLS)[0]
        self._job: ExportJob | None = None
        self.setWindowTitle("Export an animation" if film else "Export a picture")
        self.view = Picker("View", "What the picture is of.", self._choose)
        self.view.offer([(each.title, each) for each in contents], self._content)
        self.size_entry = explained(Entry(), "Size", "Width × height, in pixels.")
        themes = Picker("Colours", "The picture's theme.", lambda name: setattr(self, "_theme", name))
        themes.offer([(THEME_TITLES[name], name) for name in THEMES], theme.name)
        names = {end: (end[1:].upper().replace("WEBP", "WebP"), FORMATS[end]) for end in (FILMS if film else STILLS)}
        formats = segments(names, self._suffix, lambda suffix: setattr(self, "_suffix", suffix))
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(px(10))
        fields = {"View": self.view, "Format": formats, "Size": self.size_entry, "Colours": themes}
        for line, (name, field) in enumerate(fields.items()):
            grid.addWidget(label(name, "label"), line, 0)
            grid.addWidget(field, line, 1)
        grid.setColumnStretch(1, 1)
        self._form, self.message, self.bar = frame("", grid), label("", "note", wrap=True), QProgressBar()
        self.message.setMinimumHeight(px(44))
        self.bar.setTextVisible(False)
        self.bar.hide()
        self.copy = button("Copy", "Puts the picture on the clipboard.", lambda: self._start(None))
        self.save = button("Save…", "Asks where to save it.", self._ask, "primary")
        self.save.setDefault(True)
        self.leave = button("Close", "Closes this, and stops what is under way.", self.reject)
        self.save.setMinimumHeight(px(38))
        buttons = row(self.leave, STRETCH, *[self.copy] * (not film), self.save, gap=px(8))
        self.setLayout(column(self._form, self.message, self.bar, STRETCH, buttons, gap=px(10), margins=(px(20),)))
        self.setMinimumWidth(px(440))
        self._choose(self._content)
        self.message.setText("The whole run, slowest where it begins." if film else "The moment that is on view.")

    def _choose(self, content: Exportable) -> None:
        self._content, (width, height) = content, content.designed
        factor = min(max(width, 720), 1280) / width if self._film else 2
        self.size_entry.setText(f"{round(width * factor)} × {round(height * factor)}")

    def _attempt(self, step: Callable[[], object]) -> None:
        try:
            step()
        except InputError as error:
            self.message.setText(str(error))

    def _ask(self) -> None:
        def ask() -> None:
            size_of(self.size_entry.text())
            name = f"{suggested_name(self._controller.document)} {self._content.title.lower()}{self._suffix}"
            ask_where(self, self.windowTitle(), name, self._start, FILMS if self._film else STILLS)

        self._attempt(ask)

    def _start(self, path: Path | None) -> None:
        def start() -> None:
            size, controller = size_of(self.size_entry.text()), self._controller
            # The views on offer are those of the page that it was opened on.
            views = controller.views if controller.views.page == self._views.page else self._views
            theme, open_lesson = THEMES[self._theme], controller.state.open_lesson
            self._job = ExportJob(ExportSpec(controller.document, views, self._content, theme, size, open_lesson), path)
            self._job.progressed.connect(self._progress)
            self._job.finished.connect(lambda failure: self._finish(path, failure))
            self._show_busy(True)
            self.message.setText("Drawing…")

        def when_settled() -> None:
            if not sip.isdeleted(self) and self.isVisible() and self.save.isEnabled():  # not closed or begun meanwhile
                self._attempt(start)

        self._controller.when_settled(when_settled)

    def _show_busy(self, busy: bool) -> None:
        for widget in (self._form, self.copy, self.save):
            widget.setEnabled(not busy)
        self.leave.setText("Cancel" if busy else "Close")
        self.bar.reset()
        self.bar.setVisible(busy and self._film)

    def _progress(self, done: int, count: int) -> None:
        self.bar.setMaximum(count)
        self.bar.setValue(done)
        self.message.setText(f"Frame {done} of {count}")

    def _finish(self, path: Path | None, failure: str) -> None:
        self._show_busy(False)
        self.message.setText(failure)
        if not failure:
            self._controller.remark(f"Exported {path.name}." if path else "Copied the picture.")
            self.accept()

    def hideEvent(self, event: QHideEvent | None) -> None:
        if self._job and not (event and event.spontaneous()):  # minimizing stops nothing
            self._job.cancel()
