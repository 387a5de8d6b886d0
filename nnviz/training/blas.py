"""Holds BLAS, which multiplies NumPy's matrices, to one thread. More would add up in another order, and round so."""

import threading
from functools import cached_property

from threadpoolctl import LibController, OpenBLASController, ThreadpoolController


class _OneThread:
    """The limit is the whole process's, so the first to enter notes the old one, and the last to leave restores it."""

    def __init__(self) -> None:
        self._lock, self._inside = threading.Lock(), 0
        self._before: list[int] = []

    @cached_property
    def _libraries(self) -> list[LibController]:
        return list(ThreadpoolController().select(user_api="blas").lib_controllers)

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._before = [library.num_threads for library in self._libraries]
            self._set([1] * len(self._libraries))  # every time, since some builds keep a limit for each thread
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._set(self._before)

    def _set(self, counts: list[int]) -> None:
        # threadpoolctl heeds only the thread that set a limit last, until it is told to forget that thread.
        OpenBLASController.clear_controlling_thread(force=True)
        for library, count in zip(self._libraries, counts, strict=True):
            library.set_num_threads(count)
        OpenBLASController.clear_controlling_thread()


ONE_BLAS_THREAD = _OneThread()
