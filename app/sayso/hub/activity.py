"""Logging the calls that were decided with no question, and reading Activity."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from typing import TypeVar

from sayso.agents import patches
from sayso.core.actions import ToolCall
from sayso.core.activity import (
    KEEP_CALLS,
    Activity,
    ActivityFilter,
    ActivityKind,
    ActivityPage,
    ActivitySummary,
    Passing,
)
from sayso.core.bots.steps import gist_of
from sayso.core.callers import Caller
from sayso.core.credentials import mask_text
from sayso.core.events import EventKind
from sayso.core.permits.rules import Place
from sayso.core.text import one_line, storable
from sayso.hub.asking.requests import Requests
from sayso.hub.background import BackgroundWork
from sayso.hub.copies import Copies
from sayso.hub.ledger import Change, Ledger
from sayso.hub.runs.context import HookContext
from sayso.hub.runs.records import RunRecords
from sayso.store import activity

T = TypeVar("T")

PAGE_SIZE = 200

_MAX_REASON_CHARS = 200
# Rare, and what a person may be watching for. The others are not worth an event each.
_ANNOUNCED = (ActivityKind.COPIED, ActivityKind.ORDERED, ActivityKind.DENIED)
_REVISABLE_FOR = timedelta(minutes=10)


class ActivityLog:
    """Nothing is written before the reply to the call. Call its methods on the hub's loop."""

    def __init__(
        self,
        ledger: Ledger,
        background: BackgroundWork,
        records: RunRecords,
        requests: Requests,
        copies: Copies,
    ) -> None:
        self._ledger = ledger
        self._background = background
        self._records = records
        self._requests = requests
        self._copies = copies

    def log(self, context: HookContext, call: ToolCall, passing: Passing, count: int = 1) -> None:
        """Log a coding agent's call, in the transaction that next stores run records.

        `count` is 0 for a call that a request already stands for.
        """
        row = self._row(_place(context), call, passing)
        write = partial(_add, context.caller.person, row, count)
        can_wait = passing.kind not in _ANNOUNCED
        self._records.write(context.ref, lambda change, _: write(change), can_wait=can_wait)

    def revise(self, context: HookContext, call: ToolCall, passing: Passing | None) -> None:
        """The call passed the check, but came back as the agent's own permission prompt.

        `passing` is what answered that, or None if the person is asked.
        """
        row = self._row(_place(context), call, passing or Passing())
        person = context.caller.person

        def replace(change: Change, _: object) -> None:
            was_plain = activity.remove_plain(change.db, person, row, row.at - _REVISABLE_FOR)
            if passing:
                _add(person, row, int(was_plain), change)

        self._records.write(context.ref, replace, can_wait=True)

    def log_without_hook(self, person: str, place: Place, call: ToolCall, passing: Passing) -> None:
        """Log the call of another bot, which may have no run record."""
        row = self._row(place, call, passing)
        self._records.log(partial(_add, person, row, 1))
        if passing.kind in _ANNOUNCED:
            self._background.queue(self._records.store)

    async def page(self, caller: Caller, wanted: ActivityFilter) -> ActivityPage:
        def read() -> ActivityPage:
            with self._ledger.read() as db:
                page = activity.page(db, caller, wanted, PAGE_SIZE)
            if not any(row.copy_id for row in page.rows):
                return page
            kept = {None, *(copy.id for copy in self._copies.listed())}
            gone = {"copy_id": None}
            rows = (
                row if row.copy_id in kept else row.model_copy(update=gone) for row in page.rows
            )
            return ActivityPage(rows=tuple(rows), next=page.next)

        return await self._when_current(read)

    async def summary(self, caller: Caller, since: datetime | None) -> ActivitySummary:
        def read() -> ActivitySummary:
            oldest = self._ledger.now() - KEEP_CALLS
            with self._ledger.read() as db:
                return activity.summary(db, caller, since or oldest, oldest)

        return await self._when_current(read)

    async def _when_current(self, read: Callable[[], T]) -> T:
        """Read after all that has been logged is stored, and what is overdue has expired."""

        def expire_first() -> T:
            self._requests.expire_due()
            return read()

        await self._background.in_order(lambda: None)
        return await self._records.when_stored(expire_first)

    def _row(self, place: Place, call: ToolCall, passing: Passing) -> Activity:
        return Activity(
            at=self._ledger.now(),
            bot=place.bot,
            run=place.run,
            project=storable(place.project or "") or None,
            text=_text_of(call, place.project),
            kind=passing.kind,
            reason=one_line(mask_text(storable(passing.reason)), _MAX_REASON_CHARS),
            copy_id=passing.copy_id,
        )


def _add(person: str, row: Activity, count: int, change: Change) -> None:
    activity.add(change.db, person, row, count)
    if row.kind in _ANNOUNCED:
        change.announce(EventKind.ACTIVITY_LOGGED, row.run or row.bot, person)


def _place(context: HookContext) -> Place:
    return Place(context.bot, context.run, context.project)


def _text_of(call: ToolCall, project: str | None) -> str:
    """A command as it is, and any other call as its tool and what it is about."""
    gist = gist_of(call.input)
    match call.input:
        case {"command": str()}:
            return gist
        case {"patch": str(patch)}:
            gist = gist_of(" ".join(patches.files_in(patch)))
    for separator in "/\\" if project else "":
        gist = gist.removeprefix(f"{project}{separator}")
    return f"{one_line(call.tool, 80)} {gist}".strip()
