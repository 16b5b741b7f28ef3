"""Limiting how fast each caller may go."""

import time
from collections.abc import Callable

from sayso.core.errors import RateLimited

# For each bot. Well above what the busiest honest one needs, since `fairness` protects the rest.
CALLS_PER_SECOND = 500
BURST_SECONDS = 4

_MAX_CALLERS = 10_000


class RateLimit:
    """A token bucket for each key."""

    def __init__(
        self, per_second: float, burst: int, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._per_second = per_second
        self._burst = burst
        self._clock = clock
        self._buckets: dict[object, tuple[float, float]] = {}

    def take(self, key: object) -> None:
        now = self._clock()
        left, then = self._buckets.pop(key, (self._burst, now))
        left = min(self._burst, left + (now - then) * self._per_second)
        self._buckets[key] = (left - 1 if left >= 1 else left, now)
        if len(self._buckets) > _MAX_CALLERS:
            del self._buckets[next(iter(self._buckets))]
        if left < 1:
            limit = f"{self._per_second:g} a second, after a burst of {self._burst}"
            raise RateLimited(f"too many requests: the limit is {limit}")
