"""What Prometheus is told: counts and times, and never a name or a text."""

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)

from sayso.core.errors import Unavailable
from sayso.hub.ledger import Ledger
from sayso.store import journal, requests

_BUCKETS = (0.005, 0.025, 0.1, 0.25, 1, 5, 30)


class Metrics:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._process = CollectorRegistry()
        ProcessCollector(registry=self._process)
        self.open_calls = Gauge(
            "sayso_http_open_calls",
            "Calls under way, long polls and streams among them.",
            registry=self._process,
        )
        self._calls = Counter(
            "sayso_http_calls", "Calls ended.", ("route", "status"), registry=self._process
        )
        self._seconds = Histogram(
            "sayso_http_seconds",
            "How long calls took, with any wait that they asked for.",
            ("route",),
            buckets=_BUCKETS,
            registry=self._process,
        )

    def count(self, route: str, status: int, seconds: float) -> None:
        self._calls.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def exposition(self) -> bytes:
        stored = CollectorRegistry()
        for name, meaning, value in self._read():
            Gauge(f"sayso_{name}", meaning, registry=stored).set(value)
        return generate_latest(self._process) + generate_latest(stored)

    def _read(self) -> list[tuple[str, str, float]]:
        is_up = ("database_up", "Whether the database answers.")
        try:
            with self._ledger.read() as db:
                (waiting, oldest), last_event = requests.open_requests(db), journal.last_seq(db)
        except Unavailable:
            return [(*is_up, 0)]
        age = (self._ledger.now() - oldest).total_seconds() if oldest else 0
        return [
            (*is_up, 1),
            ("open_requests", "Requests that wait for an answer.", waiting),
            ("oldest_open_request_seconds", "How long the oldest of them has waited.", age),
            ("last_event", "The number of the latest event.", last_event),
        ]
