"""Shares one process among a class.

NumPy in many threads at once costs several times the CPU, so visitors take turns at scene work. The more of them
there are, the less is sent ahead to each, and the longer each browser is told to wait between requests.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_AHEAD_SECONDS = 0.04
_SMALL_CROWD = 3
_PAUSE_PER_VISITOR = 0.02
_LONGEST_PAUSE = 0.5


class Turns:
    def __init__(self) -> None:
        self._work = threading.Lock()
        self._books = threading.Lock()
        self._waiting = 0
        self._last_seen: dict[int, float] = {}

    @contextmanager
    def take(self, visitor: object) -> Iterator[None]:
        """Wait for a turn. Never call Streamlit during one: it may stop the thread or block."""
        now = time.monotonic()
        with self._books:
            self._waiting += 1
            self._last_seen = {other: seen for other, seen in self._last_seen.items() if now - seen < 1}
            self._last_seen[id(visitor)] = now
        with self._work:
            with self._books:
                self._waiting -= 1
            yield

    @property
    def crowd(self) -> int:
        """How many visitors asked for something in the last second."""
        return len(self._last_seen)

    def may_work_ahead(self, seconds_spent: float) -> bool:
        return not self._waiting and seconds_spent < _AHEAD_SECONDS / max(1, self.crowd - _SMALL_CROWD + 1)

    @property
    def pause(self) -> float:
        """Seconds that a browser should leave between requests while its pointer keeps moving."""
        return min(_LONGEST_PAUSE, _PAUSE_PER_VISITOR * max(0, self.crowd - _SMALL_CROWD))


TURNS = Turns()
