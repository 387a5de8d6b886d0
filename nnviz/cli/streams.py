"""Standard output and standard error, which may be full, closed, or a pipe that nobody reads any more."""

import errno
import io
import os
import sys
from collections.abc import Callable
from typing import Any, TextIO

from nnviz.errors import InputError

BROKEN_PIPE = 141  # the status of a program that SIGPIPE has ended


class _Guarded(io.BufferedIOBase):
    """Passes bytes on at once, and hands a failure to `failed`."""

    def __init__(self, stream: TextIO, failed: Callable[[OSError], None]) -> None:
        self._stream, self._failed = stream, failed

    def write(self, data: Any) -> int:
        if not data:  # click probes a stream so, and would swallow the error
            return 0
        try:
            self._stream.buffer.write(data)
            self._stream.buffer.flush()
        except OSError as error:
            _open_null(self.fileno(), os.O_WRONLY)  # or Python would try again as it exits, and complain
            self._failed(error)
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._stream.fileno()

    def isatty(self) -> bool:
        return self._stream.isatty()


def _lose_result(error: OSError) -> None:
    if error.errno == errno.EPIPE:  # the reader, such as `head`, has all that it wants
        sys.exit(BROKEN_PIPE)
    why = "it is closed" if error.errno == errno.EBADF else error.strerror
    raise InputError(f"Cannot write to standard output: {why}. Send it to another place.")


def _lose_message(_: OSError) -> None:
    """There is nowhere to say so, and the work is still wanted."""


def _open_null(descriptor: int, mode: int) -> None:
    if (null := os.open(os.devnull, mode)) != descriptor:
        os.dup2(null, descriptor)
        os.close(null)


def _guarded(stream: TextIO | None, descriptor: int, failed: Callable[[OSError], None]) -> TextIO:
    if stream is None:
        # The next file to be opened would take its number, and get its text. Opened for reading, it still takes none.
        # On Windows, a program that was started without a console has lost nothing that was asked for.
        _open_null(descriptor, os.O_WRONLY if os.name == "nt" else os.O_RDONLY)
        stream = os.fdopen(descriptor, "w", encoding="utf-8", closefd=False)
    # A table's names may not fit a pipe's encoding, and a file's name may fit none.
    return io.TextIOWrapper(_Guarded(stream, failed), stream.encoding, "replace", write_through=True)  # type: ignore[type-var]


def guard_streams() -> None:
    """From now on, a result that cannot be printed ends the command, and a message that cannot is dropped."""
    sys.stdout = _guarded(sys.stdout, 1, _lose_result)
    sys.stderr = _guarded(sys.stderr, 2, _lose_message)
