"""When the next frame is due, and how much training fits before it."""

import math
from collections import deque

FRAME = 1 / 70  # a little under a 60 Hz screen's period, so that jitter drops no frame
DEFAULT_SPEED = 30.0
SPEEDS = (1, 2, 5, 10, 20, 30, 60, 120, 250, 500, 1000, math.inf)


class Pace:
    """The schedule by which training and drawing take turns. Side by side, they would fight over Python's lock."""

    def __init__(self, speed: float) -> None:
        self.speed = speed  # epochs per second
        self._due = -math.inf
        self._owed = 0.0
        self._unfinished = False  # the last frame's epoch was too long for it
        self._drawings = deque([0.008], maxlen=24)

    def set_speed(self, speed: float) -> None:
        self.speed, self._due, self._owed, self._unfinished = speed, -math.inf, 0.0, False

    @property
    def batched(self) -> bool:
        """Whether a frame holds several epochs. Otherwise every epoch is drawn."""
        return self.speed * FRAME > 1

    @property
    def leisurely(self) -> bool:
        """Whether there is time to draw every frame at its sharpest."""
        return self.speed <= 5

    def wait(self, now: float) -> float:
        return 0.0 if self._unfinished else max(self._due - now, 0.0)

    def take_turn(self, now: float) -> float:
        """The epochs to train now."""
        if math.isinf(self.speed):
            return math.inf
        if self._unfinished:
            return 1
        interval = max(1 / self.speed, FRAME)
        late = now - self._due
        self._due = (self._due if late < interval else now) + interval
        if not self.batched:
            return 1
        self._owed += self.speed * (interval + late if interval <= late < 0.1 else interval)
        epochs, self._owed = divmod(self._owed, 1)
        return epochs

    @property
    def training_seconds(self) -> float:
        """What a frame leaves for training. When drawing is slow, training still gets its share."""
        drawing = sorted(self._drawings)[len(self._drawings) * 3 // 4]  # the slower frames are those that are late
        return max(FRAME - drawing - 0.0006, 0.4 * min(drawing, 0.1))

    def trained(self, epochs: int) -> None:
        self._unfinished = not epochs and not self.batched

    def drew(self, seconds: float) -> None:
        self._drawings.append(seconds)
