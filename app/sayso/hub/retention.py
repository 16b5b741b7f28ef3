"""Forgetting what is no longer to be kept."""

from datetime import datetime, timedelta

from sayso.core.activity import KEEP_CALLS
from sayso.hub.ledger import Ledger
from sayso.store import activity, decisions, expired_history, files
from sayso.system.settings_file import SettingsFile

_EVERY = timedelta(hours=1)
MAX_ROWS_AT_ONCE = 500  # Of each table, so that no other writer waits for long.
_KEEP_DECISIONS = timedelta(days=180)
_KEEP_UNUSED_UPLOADS = timedelta(days=1)


class Retention:
    def __init__(self, ledger: Ledger, settings: SettingsFile) -> None:
        self._ledger = ledger
        self._settings = settings
        self._due: datetime | None = None
        self._has_history_to_prune = False

    def prune(self) -> datetime:
        now = self._ledger.now()
        if self._due is None or now >= self._due:
            self._due = now + _EVERY
            keep_evidence = timedelta(days=self._settings.current.general.keep_evidence_days)
            with self._ledger.change() as change:
                activity.prune(change.db, now - KEEP_CALLS)
                decisions.prune(change.db, now - _KEEP_DECISIONS)
                # A broken file may be hiding a longer retention than the default.
                if not self._settings.problem:
                    files.prune(change.db, now - keep_evidence, now - _KEEP_UNUSED_UPLOADS)
            self._has_history_to_prune = True
        if self._has_history_to_prune:
            self._has_history_to_prune = self._prune_history(now)
        return now if self._has_history_to_prune else self._due

    def _prune_history(self, now: datetime) -> bool:
        """Returns whether more may be left."""
        days = self._settings.current.general.keep_history_days
        if not days or self._settings.problem:
            return False
        with self._ledger.change() as change:
            return expired_history.prune(change.db, now - timedelta(days=days), MAX_ROWS_AT_ONCE)
