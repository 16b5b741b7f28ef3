"""The copies of what calls destroyed on the hub's machine. Every method blocks on the disk."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from sayso.copies.keeping import Keeper, Limits
from sayso.copies.store import CopyStore
from sayso.copies.undo import Undo
from sayso.core.activity import Activity, ActivityKind
from sayso.core.callers import LOCAL_PERSON, Caller
from sayso.core.copies import CallSource, CannotKeep, Copy, Losses, UndoPlan, UndoResult
from sayso.core.errors import Unavailable
from sayso.core.events import EventKind
from sayso.hub.ledger import SAYSO, Ledger
from sayso.store import activity
from sayso.system.paths import Paths
from sayso.system.settings_file import SettingsFile

logger = logging.getLogger(__name__)

MAX_KEEP_SECONDS = 60.0
MAX_CHECK_SECONDS = 2.0

_MAX_MENTIONED = 5
_MEGABYTE = 10**6
_PRUNE_EVERY = timedelta(hours=1)


class Copies:
    def __init__(self, ledger: Ledger, settings: SettingsFile, paths: Paths) -> None:
        self._ledger = ledger
        self._settings = settings
        self._store = CopyStore(paths.copies, ledger.now)
        self._prune_at: datetime | None = None

    def obstacle(self, losses: Losses, seconds: float = MAX_CHECK_SECONDS) -> str | None:
        """Why no copy could be kept now, as a sentence. `keep` may still fail."""
        try:
            self._keeper(seconds).check(losses)
        except CannotKeep as error:
            return str(error)
        return None

    def keep(self, losses: Losses, source: CallSource, seconds: float = MAX_KEEP_SECONDS) -> Copy:
        """Return once the whole copy is on the disk, or raise CannotKeep."""
        return self._keeper(seconds).keep(losses, source)

    def list_in_activity(self, copy: Copy) -> None:
        """Give a copy a row of its own, where no call that passed has one that names it."""
        row = Activity(
            at=copy.created_at,
            kind=ActivityKind.COPIED,
            bot=SAYSO if copy.undo_of else copy.bot,
            text=copy.command,
            reason=copy.summary,
            project=copy.project,
            run=copy.run,
            copy_id=copy.id,
        )
        # With no database, `sayso copies` still lists it.
        with suppress(Unavailable), self._ledger.change() as change:
            if not activity.names_copy(change.db, copy.id, copy.created_at):
                activity.add(change.db, LOCAL_PERSON, row, call_count=0)
                change.announce(EventKind.ACTIVITY_LOGGED, row.run or row.bot, LOCAL_PERSON)

    def listed(self) -> list[Copy]:
        """Newest first."""
        with _as_unavailable():
            return self._store.copies()

    def mention(self, run: str, since: datetime) -> str:
        """What a turn's notice says of the copies kept during it; nothing if there are none."""
        with suppress(OSError):
            kept = [c for c in self._store.copies() if c.run == run and c.created_at >= since]
            return _mention(kept[::-1]) if kept else ""
        return ""

    def plan(self, copy_id: str) -> UndoPlan:
        with _as_unavailable():
            return Undo(self._store, self._store.get(copy_id)).plan()

    def undo(self, caller: Caller, copy_id: str, digest: str) -> UndoResult:
        with _as_unavailable(), self._store.lock("undo"):
            result = Undo(self._store, self._store.get(copy_id)).carry_out(digest)
        if result.overwritten:
            self.list_in_activity(result.overwritten)
        try:
            with self._ledger.change() as change:
                kind, actor = EventKind.COPY_RESTORED, caller.shown_name
                change.record(kind, f"copy:{copy_id}", LOCAL_PERSON, actor, steps=result.done)
        except Unavailable as error:  # The files are back all the same.
            logger.warning("the undo of copy %s is not in the audit log: %s", copy_id, error)
        return result

    def prune(self) -> datetime:
        """Remove the copies that are too old, and say when to do so next."""
        now = self._ledger.now()
        if self._prune_at is None or now >= self._prune_at:
            self._prune_at = now + _PRUNE_EVERY
            keep = timedelta(days=self._settings.current.copies.keep_days)
            if not self._settings.problem:  # A broken file may be hiding a longer time.
                with _as_unavailable():
                    self._store.prune(now - keep)
        return self._prune_at

    def _keeper(self, seconds: float) -> Keeper:
        chosen = self._settings.current.copies
        if not chosen.enabled:
            raise CannotKeep("Copies are turned off in Settings.")
        limits = Limits(chosen.max_call_mb * _MEGABYTE, chosen.max_total_mb * _MEGABYTE)
        return Keeper(self._store, limits, seconds)


def _mention(kept: list[Copy]) -> str:
    """In Markdown, as a reply is, with each file's name in code so that it stays text."""
    lines = [
        f"- `{copy.summary.replace('`', '‹U+0060›')}`: `sayso undo {copy.id}`"
        for copy in kept[:_MAX_MENTIONED]
    ]
    if len(kept) > _MAX_MENTIONED:
        lines.append(f"- and {len(kept) - _MAX_MENTIONED:,} more: `sayso copies`")
    count = "a copy" if len(kept) == 1 else f"{len(kept):,} copies"
    return "\n".join([f"Sayso kept {count} during this turn:", *lines])


@contextmanager
def _as_unavailable() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Unavailable(f"cannot use the copies: {error.strerror or error}") from None
