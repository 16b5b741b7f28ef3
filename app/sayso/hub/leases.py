"""Noticing that a waiting hook or a launcher has gone, even if no hub saw it go.

A connection that drops is noticed at once. Leases cover the rest: the hub that holds the
connection keeps renewing, and whatever nobody renews is given up.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, timedelta

from sayso.hub.ledger import Ledger
from sayso.store import leases

LEASE = timedelta(seconds=15)
_RENEWAL = LEASE / 3


class Leases:
    """`on_lapsed` has, for each kind of lease, what to do with a person and an id."""

    def __init__(self, ledger: Ledger, on_lapsed: Mapping[str, Callable[[str, str], None]]) -> None:
        self._ledger = ledger
        self._on_lapsed = on_lapsed
        self._held: Counter[str] = Counter()
        self._renewed_at: datetime | None = None

    @contextmanager
    def hold(self, subject: str) -> Iterator[None]:
        self._held[subject] += 1
        try:
            yield
        finally:
            self._held -= Counter([subject])

    def tend(self) -> datetime | None:
        """Renew, give up what has lapsed, and return when to do so again."""
        now = self._ledger.now()
        if self._renewed_at and self._renewed_at <= now < self._renewed_at + _RENEWAL:
            return self._renewed_at + _RENEWAL
        # After a start or a suspend, everyone gets time to come back.
        was_away = self._renewed_at is None or abs(now - self._renewed_at) > LEASE
        with self._ledger.read() as db:
            if not leases.exist(db):
                return None
        self._renewed_at = now
        with self._ledger.change() as change:
            leases.renew(change.db, now + LEASE, None if was_away else list(self._held))
            lapsed = {kind: leases.lapsed(change.db, kind, now) for kind in self._on_lapsed}
        for kind, subjects in lapsed.items():
            for person, subject in subjects:
                self._on_lapsed[kind](person, subject)
        return now + _RENEWAL
