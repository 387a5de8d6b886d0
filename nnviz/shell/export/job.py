"""Taking a picture or an animation. Frames are drawn between the window's own, and encoded on another thread."""

from collections.abc import Iterator
from pathlib import Path
from queue import SimpleQueue

from PyQt6.QtCore import QObject, pyqtSignal
from PyQt6.QtGui import QGuiApplication, QImage

from nnviz.app.playback import Seek
from nnviz.errors import Abandoned, InputError
from nnviz.files import check_destination, write_bytes
from nnviz.storage.exports.catalogue import FILMS, FRAMES, MOST_FILM_PIXELS, film_epochs
from nnviz.widgets import stills
from nnviz.widgets.background import BackgroundJobs
from nnviz.widgets.faults import noting_faults
from nnviz.widgets.offscreen import ExportSpec, OffscreenView

AHEAD = 3  # frames that may wait for the encoder
VECTORS = {".svg": stills.svg, ".pdf": stills.pdf}


class ExportJob(QObject):
    """A job that writes a picture or an animation to a file. Without a path, the picture goes to the clipboard."""

    progressed = pyqtSignal(int, int)  # frames done, and in all
    finished = pyqtSignal(str)  # why it failed, if it did
    _taken = pyqtSignal()

    def __init__(self, spec: ExportSpec, path: Path | None, frames: int = FRAMES) -> None:
        super().__init__()
        self._path, self._suffix = path, path.suffix.lower() if path else ""
        if path:
            check_destination(path)
        filming = self._suffix in FILMS
        self._epochs = self._plan(spec, frames) if filming else []
        self._frames: SimpleQueue[QImage | None] = SimpleQueue()
        self._drawn, self._waiting, self._over = 0, False, False
        self._offscreen, self._background = OffscreenView(spec, filming), BackgroundJobs()
        self._offscreen.controller.failed.connect(self._fail)
        self._offscreen.ready.connect(self._take_frame if filming else self._take_still)
        self._taken.connect(self._go_on)
        if filming:
            self._background.do(self._encode, self._end)
            self._go_to_next()

    def _plan(self, spec: ExportSpec, frames: int) -> list[int]:
        from nnviz.storage.exports.animation import check_encoder  # Pillow loads only for an animation

        assert self._path
        check_encoder(self._path)
        if spec.size[0] * spec.size[1] > MOST_FILM_PIXELS:
            raise InputError("An animation can be as large as 3840×2160. Choose a smaller size.")
        playback_target = spec.views.playback_target(spec.document)
        if not (last := int(spec.document.playable(playback_target).reached)):
            raise InputError("There is nothing to animate yet. Train for some epochs first.")
        return [last, *film_epochs(last, frames)]

    def _take_still(self) -> None:
        offscreen, path = self._offscreen, self._path
        offscreen.ready.disconnect()
        with noting_faults() as faults:
            picture = VECTORS[self._suffix](offscreen) if self._suffix in VECTORS else offscreen.image()
        if faults:
            self._fail()
        elif path:
            self._background.do(lambda: self._write(path, picture), self._end)
        else:
            clipboard = QGuiApplication.clipboard()
            assert clipboard
            assert isinstance(picture, QImage)
            clipboard.setImage(picture)
            self._end("")

    def _write(self, path: Path, picture: QImage | bytes) -> None:
        data = stills.png(picture) if isinstance(picture, QImage) else picture
        self._interrupt()
        write_bytes(path, data)

    def _go_to_next(self) -> None:
        self._offscreen.controller.dispatch(Seek(self._epochs[self._drawn]))

    def _take_frame(self) -> None:
        if self._waiting or self._drawn == len(self._epochs):
            return
        with noting_faults() as faults:
            image = self._offscreen.image()
        if faults:
            self._fail()
            return
        self._frames.put(image)
        self._drawn, self._waiting = self._drawn + 1, True
        self.progressed.emit(self._drawn - 1, len(self._epochs) - 1)
        self._go_on()

    def _go_on(self) -> None:
        if self._waiting and not self._over and self._frames.qsize() < AHEAD and self._drawn < len(self._epochs):
            self._waiting = False
            self._go_to_next()

    def _encode(self) -> None:
        from PIL import Image

        from nnviz.storage.exports.animation import write_animation

        def frames() -> Iterator[Image.Image]:
            while (image := self._frames.get()) is not None and not self._over:
                self._taken.emit()
                bits = image.constBits()
                assert bits
                yield Image.frombytes("RGB", self._offscreen.size, bits.asstring(image.sizeInBytes()), "raw", "BGRX")
            raise Abandoned

        assert self._path
        write_animation(self._path, frames(), len(self._epochs) - 1, self._interrupt)

    def _interrupt(self) -> None:
        if self._over:
            raise Abandoned

    def _fail(self) -> None:
        self._end("The picture could not be drawn.")

    def _end(self, failure: str) -> None:
        if not self._over:
            self.cancel()
            self.finished.emit(failure)

    def cancel(self) -> None:
        """It leaves no partial file."""
        if not self._over:
            self._over = True
            self._frames.put(None)
            self._background.close()
            self._offscreen.close()
