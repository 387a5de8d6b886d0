"""Frames as a GIF, a WebP or an MP4. They are encoded as they come, so only a few are in memory at once."""

import io
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from nnviz.errors import InputError
from nnviz.files import drafting, write_bytes
from nnviz.training.metrics import Interrupt, never

FRAME_MS, LAST_FRAME_MS = 40, 1520
EXACT_COLOURS = 48


def check_encoder(path: Path) -> None:
    if path.suffix.lower() == ".mp4" and not shutil.which("ffmpeg"):
        raise InputError(f"Cannot write {path.name}: MP4 needs the program ffmpeg. Install it, or use .gif or .webp.")


class _Reel(Image.Image):
    """Pillow asks an image for its frames by seeking, which here draws them from an iterator."""

    def __init__(self, frames: Iterator[Image.Image], count: int) -> None:
        super().__init__()
        self._frames, self.n_frames, self._at = frames, count, -1
        self.seek(0)

    def seek(self, frame: int) -> None:
        if frame >= self.n_frames:
            raise EOFError
        if frame > self._at:
            found, self._at = next(self._frames), frame
            self.im, self._mode, self._size, self.palette = found.im, found.mode, found.size, found.palette

    def tell(self) -> int:
        return self._at


class _Buffer(io.BytesIO):
    """Pillow compresses a GIF only once it has all the frames. Its writes are the only chance to stop it then."""

    def __init__(self, interrupt: Interrupt) -> None:
        super().__init__()
        self._interrupt = interrupt

    def write(self, data: Any) -> int:
        self._interrupt()
        return super().write(data)


def write_animation(path: Path, frames: Iterator[Image.Image], count: int, interrupt: Interrupt = never) -> None:
    """The first of `frames` is a sample of the end, for a GIF's colours. `count` more follow."""
    sample, suffix = next(frames), path.suffix.lower()
    timing = {"save_all": True, "loop": 0, "duration": [FRAME_MS] * (count - 1) + [LAST_FRAME_MS]}
    if suffix == ".mp4":
        _write_video(path, frames, count, sample.size, interrupt)
        return
    with _Buffer(interrupt) as file:
        if suffix == ".webp":
            _Reel(frames, count).save(file, "WEBP", quality=85, method=0, kmin=0, kmax=0, **timing)
        else:
            _Reel(_in_one_palette(frames, sample), count).save(file, "GIF", optimize=False, **timing)
        write_bytes(path, file.getvalue())


def _in_one_palette(frames: Iterator[Image.Image], last: Image.Image) -> Iterator[Image.Image]:
    """A palette for each frame would flicker."""
    first = next(frames)
    both = Image.new("RGB", (first.width, 2 * first.height))
    both.paste(first)
    both.paste(last, (0, first.height))
    # The colours of large areas are kept exactly, and the rest are spread to cover all the others.
    commonest = sorted(both.getcolors(both.width * both.height) or [], reverse=True)[:EXACT_COLOURS]
    palette = both.quantize(256 - EXACT_COLOURS, Image.Quantize.MAXCOVERAGE)
    exact = np.array([colour for _, colour in commonest]).ravel().tolist()
    palette.putpalette(exact + (palette.getpalette() or [])[: 3 * (256 - EXACT_COLOURS)])
    yield first.quantize(palette=palette, dither=Image.Dither.NONE)
    for frame in frames:
        yield frame.quantize(palette=palette, dither=Image.Dither.NONE)


def _write_video(
    path: Path, frames: Iterator[Image.Image], count: int, size: tuple[int, int], interrupt: Interrupt
) -> None:
    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "{}x{}".format(*size), "-r", f"{1000 / FRAME_MS}", "-i", "-"]
    # Players want even sides and this colour format.
    output = ["-vf", "crop=trunc(iw/2)*2:trunc(ih/2)*2", "-pix_fmt", "yuv420p", "-preset", "veryfast", "-f", "mp4"]
    with drafting(path) as draft:
        command = ["ffmpeg", "-loglevel", "error", *source, *output, f"file:{draft}"]
        hidden = getattr(subprocess, "CREATE_NO_WINDOW", 0)
        with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, creationflags=hidden) as ffmpeg:
            try:
                _feed(ffmpeg, frames, count, interrupt)
                complaint = _complaint(ffmpeg, interrupt)
            finally:
                ffmpeg.kill()  # if it is given up, it would go on with the frames that it has
        if ffmpeg.returncode:
            raise InputError(
                f"Cannot write {path}: ffmpeg says: {complaint.splitlines()[-1] if complaint else 'nothing'}"
            )


def _feed(ffmpeg: subprocess.Popen[bytes], frames: Iterator[Image.Image], count: int, interrupt: Interrupt) -> None:
    assert ffmpeg.stdin
    with suppress(BrokenPipeError), ffmpeg.stdin as pipe:  # if it breaks, ffmpeg has failed, and will say why
        for _ in range(count):
            pipe.write(pixels := next(frames).tobytes())
        for _ in range(LAST_FRAME_MS // FRAME_MS - 1):
            interrupt()
            pipe.write(pixels)
    ffmpeg.stdin = None  # or `communicate` would flush it, closed as it is


def _complaint(ffmpeg: subprocess.Popen[bytes], interrupt: Interrupt) -> str:
    """What it has said by the time that it ends."""
    while True:
        interrupt()
        with suppress(subprocess.TimeoutExpired):
            return ffmpeg.communicate(timeout=0.1)[1].decode(errors="replace").strip()
