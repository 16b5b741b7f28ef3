"""The one writer of run records.

A hook's reply must not wait for the database. So an edit takes effect in memory at once, and is
stored after the reply. Routine edits wait a little, and share one transaction with the rest of
the bookkeeping of tool calls.
"""

import asyncio
import logging
import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from operator import attrgetter
from typing import NamedTuple, TypeVar

from sayso.core.bots.record import Edit, RunRecord
from sayso.core.errors import Unavailable
from sayso.core.events import EventKind
from sayso.hub.background import BackgroundWork
from sayso.hub.ledger import Change, Ledger
from sayso.store import run_records, runs

logger = logging.getLogger(__name__)

T = TypeVar("T")

MAX_DELAY_SECONDS = 5.0  # For an edit that nobody waits for, and between tries.
MAX_BATCH_SIZE = 250  # So that a batch keeps SQLite's other writers waiting only briefly.
_MAX_RUNS_IN_MEMORY = 2_000
_MAX_UNSTORED_EDITS = 2_000  # Of one run, while the database takes none.
_MAX_UNSTORED_ENTRIES = 20_000

# What else an edit changes in the database. It is given the record as the edit left it.
Effect = Callable[[Change, RunRecord], object]


class RunRef(NamedTuple):
    person: str
    run: str
    bot: str  # Names a run that has no record yet.

    @property
    def key(self) -> tuple[str, str]:
        return self.person, self.run


@dataclass(eq=False, frozen=True)
class _Update:
    ref: RunRef
    at: datetime
    edit: Edit
    effect: Effect | None = None
    is_routine: bool = False

    def apply(self, record: RunRecord) -> RunRecord:
        return self.edit(record.replace(heard_at=self.at))


@dataclass(eq=False, frozen=True)
class _Entry:
    row: str
    at: datetime
    write: Callable[[Change], object]


class RunRecords:
    def __init__(self, ledger: Ledger, background: BackgroundWork) -> None:
        self._ledger = ledger
        self._background = background
        self._lock = threading.Lock()
        self._storing = threading.Lock()
        self._timer: asyncio.TimerHandle | None = None
        # As stored, with the unstored updates applied. The most recently used is last.
        self._records: OrderedDict[tuple[str, str], RunRecord] = OrderedDict()
        self._unstored: dict[tuple[str, str], list[_Update]] = {}
        self._entries: dict[_Entry, None] = {}
        self._added = 0

    async def current(self, ref: RunRef) -> RunRecord:
        """The record with every edit so far. If the database is slow, memory alone answers."""
        stored = None
        # Another process of a team hub may have heard from the run since.
        if self._ledger.is_shared or ref.key not in self._records:
            stored = await self._ledger.try_read(lambda db: run_records.find(db, *ref.key))
        with self._lock:
            known = self._records.get(ref.key)
            if stored and not (known and known.heard_at >= stored.heard_at):
                return self._keep(ref, stored)
            return known or _new(ref, self._ledger.now())

    def in_memory(self, person: str) -> list[RunRecord]:
        """The person's runs that this process has heard from."""
        with self._lock:
            return [record for (owner, _), record in self._records.items() if owner == person]

    def update(
        self, ref: RunRef, edit: Edit, effect: Effect | None = None, *, can_wait: bool = False
    ) -> RunRecord:
        """Edit the record now, and store it later. `edit` must be pure, since it is repeated.

        It is stored at once if it has an effect that cannot wait, or changes the list of runs.
        """
        update = _Update(ref, self._ledger.now(), edit, effect)
        with self._lock:
            before = self._records.get(ref.key)
            record = update.apply(before or _new(ref, update.at))
            self._put(ref, record)
            is_listed_alike = before is not None and record.outline == before.outline
            if is_listed_alike and (can_wait or not effect):
                update = replace(update, is_routine=True)
            unstored = self._unstored.setdefault(ref.key, [])
            unstored.append(update)
            del unstored[:-_MAX_UNSTORED_EDITS]
        if update.is_routine:
            self._ledger.bus.wake([ref.run])  # Whoever watches this run has it stored.
        else:
            self._background.queue(self.store, only_urgent=True)
        self._store_later()
        return record

    def write(self, ref: RunRef, effect: Effect, *, can_wait: bool = False) -> None:
        """Have something else written, in order with the run's edits and in their transaction."""
        self.update(ref, lambda record: record, effect, can_wait=can_wait)

    def amend(self, change: Change, ref: RunRef, edit: Edit) -> RunRecord:
        """Edit the record as a part of `change`, which should begin after a `store`."""
        return self._write(change, [_Update(ref, change.now, edit)])

    def log(self, write: Callable[[Change], object], row: str = "") -> None:
        """Have bookkeeping that belongs to no run written with the next routine edits.

        `row` names a row that it updates. Writing in that order keeps processes from deadlocking.
        """
        with self._lock:
            self._entries[_Entry(row, self._ledger.now(), write)] = None
            if len(self._entries) > _MAX_UNSTORED_ENTRIES:
                del self._entries[next(iter(self._entries))]
        self._store_later()

    def store(self, *, only_urgent: bool = False) -> None:
        """Store every update so far. Raises Unavailable, and then keeps them for the next try."""
        urgent: list[list[_Update]] = []
        routine: list[list[_Update]] = []
        with self._storing:
            with self._lock:
                for _, updates in sorted(self._unstored.items()):
                    is_routine = all(update.is_routine for update in updates)
                    (routine if is_routine else urgent).append(list(updates))
                entries = list(self._entries)
            self._store(self._ledger.change, urgent)
            if not only_urgent:
                self._store(
                    self._ledger.routine_change, routine, sorted(entries, key=attrgetter("row"))
                )

    async def when_stored(self, work: Callable[[], T]) -> T:
        """Do blocking work after the updates so far, or without those that cannot be stored."""

        def store_first() -> T:
            with suppress(Unavailable):
                self.store()
            return work()

        return await asyncio.to_thread(store_first)

    def _store_later(self) -> None:
        self._added += 1
        if self._added % MAX_BATCH_SIZE == 0:
            self._background.queue(self.store)
        self._start_timer()

    def _start_timer(self) -> None:
        def on_due() -> None:
            self._timer = None
            if (self._unstored or self._entries) and not self._ledger.bus.is_closed:
                self._background.queue(self.store)
                self._start_timer()

        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(MAX_DELAY_SECONDS, on_due)

    def _store(
        self,
        begin: Callable[[], AbstractContextManager[Change]],
        batches: Sequence[list[_Update]],
        entries: Sequence[_Entry] = (),
    ) -> None:
        if not (batches or entries):
            return
        try:
            with begin() as change:
                for updates in batches:
                    self._write(change, updates)
                for entry in entries:
                    entry.write(replace(change, now=entry.at))
                change.on_commit.append(lambda: self._forget_entries(entries))
        except Unavailable:
            raise
        except Exception:
            # A faulty update would fail every time, and must not hold the others back.
            updates = [each for batch in batches for each in batch]
            if len(updates) + len(entries) > 1:
                for update in updates:
                    self._store(begin, [[update]])
                for entry in entries:
                    self._store(begin, [], [entry])
                return
            logger.exception("an update of a run's record was dropped")
            self._forget_entries(entries)
            if updates:
                with self._lock:
                    self._forget(updates)

    def _forget_entries(self, entries: Sequence[_Entry]) -> None:
        with self._lock:
            for entry in entries:
                self._entries.pop(entry, None)

    def _write(self, change: Change, updates: list[_Update]) -> RunRecord:
        ref = updates[0].ref
        before = run_records.find(change.db, *ref.key, lock=True)
        record = before or _new(ref, updates[0].at)
        for update in updates:
            record = update.apply(record)
            if update.effect:
                update.effect(change, record)
        run_records.save(change.db, ref.person, record)
        change.subjects.add(ref.run)
        if before is None:
            runs.note_bot(change.db, ref.person, record.bot, change.now)
        if before is None or record.outline != before.outline:
            change.announce(EventKind.ROSTER_CHANGED, ref.run, ref.person)

        def on_commit() -> None:
            with self._lock:
                self._forget(updates)
                self._keep(ref, record)

        change.on_commit.append(on_commit)
        return record

    def _forget(self, updates: list[_Update]) -> None:
        key, done = updates[0].ref.key, set(updates)
        if left := [each for each in self._unstored.pop(key, ()) if each not in done]:
            self._unstored[key] = left

    def _keep(self, ref: RunRef, stored: RunRecord) -> RunRecord:
        for update in self._unstored.get(ref.key, ()):
            stored = update.apply(stored)
        self._put(ref, stored)
        return stored

    def _put(self, ref: RunRef, record: RunRecord) -> None:
        self._records[ref.key] = record
        self._records.move_to_end(ref.key)
        if len(self._records) > _MAX_RUNS_IN_MEMORY:
            self._records.popitem(last=False)


def _new(ref: RunRef, now: datetime) -> RunRecord:
    return RunRecord(run=ref.run, bot=ref.bot, since=now, heard_at=now)
