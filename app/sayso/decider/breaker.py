"""Skipping a backend that keeps failing, so that it does not cost every call its budget."""

import time
from collections.abc import Callable

FAILURES_TO_TRIP = 3
REST_SECONDS = 60


class Breaker:
    def __init__(
        self, on_change: Callable[[], None], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.trouble: str | None = None
        self._on_change = on_change
        self._clock = clock
        self._failures = 0
        self._rests_until = 0.0

    def admits(self) -> bool:
        """After each rest it admits one call, to find out whether the backend is back."""
        if self.trouble is None:
            return True
        if self._clock() < self._rests_until:
            return False
        self._rests_until = self._clock() + REST_SECONDS
        return True

    def succeeded(self) -> None:
        self._failures = 0
        self._set_trouble(None)

    def failed(self, why: str) -> None:
        self._failures += 1
        if self._failures >= FAILURES_TO_TRIP:
            self._rests_until = self._clock() + REST_SECONDS
            self._set_trouble(f"{why}, so its checks are skipped for now")

    def _set_trouble(self, trouble: str | None) -> None:
        if trouble != self.trouble:
            self.trouble = trouble
            self._on_change()
