"""What a bot does with its tasks: set, replace and clear their wakes, read them, finish them."""

from datetime import datetime
from typing import TypeVar

import sqlalchemy as sa

from sayso.core.bots.runs import Run, RunStatus
from sayso.core.callers import Caller, Role
from sayso.core.errors import Conflict, InvalidInput, NotFound
from sayso.core.events import EventKind
from sayso.core.ids import long_id
from sayso.core.text import plural
from sayso.core.times import future_time
from sayso.core.values import digest_of, parse
from sayso.core.wakes import BotRef, SetWake, Task, TaskContext, TaskRef, Wake, WakeStatus
from sayso.hub.ledger import Change, Ledger
from sayso.hub.runs.liveness import is_active
from sayso.hub.wakes import lifecycle
from sayso.store import runs, tasks, wakes

Bound = TypeVar("Bound", int, datetime)

MAX_OPEN_WAKES = 1_000  # For each bot.

_MAX_CONSUMED_WAKES = 20


class Tasks:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def set_wake(self, caller: Caller, name: str, wanted: SetWake) -> Wake:
        """A retry gives the first wake as it now stands, whatever has become of it."""
        person, bot = caller.person, lifecycle.bot_of(caller, wanted)
        run = caller.own_run(wanted.run)
        slot = wanted.key and digest_of([person, bot, name, wanted.key])
        digest = digest_of(wanted.model_dump(exclude={"bot", "run", "key"}))
        with self._ledger.change() as change:
            if slot and (first := wakes.find_by_slot(change.db, slot)):
                if first.digest != digest:
                    raise Conflict(f"wake {first.wake.id} has this key, with other content")
                return first.wake
            at = _moment("at", wanted.at, change.now)
            deadline = _moment("deadline", wanted.deadline, change.now) if wanted.deadline else None
            lifecycle.open_task(change, person, bot, name)
            _supersede(change, person, name, WakeStatus.REPLACED, bot)
            if wakes.count_open(change.db, person, bot) >= MAX_OPEN_WAKES:
                raise Conflict(f"a bot can have at most {MAX_OPEN_WAKES:,} open wakes")
            task = lifecycle.own_task(
                change, person, bot, name
            )  # Which may count one more attempt.
            wake = Wake(
                id=long_id(),
                person=person,
                bot=bot,
                task=name,
                at=at,
                notes=wanted.notes,
                status=WakeStatus.SCHEDULED,
                attempt=task.attempts + 1,
                max_attempts=_tighter(task.max_attempts, wanted.max_attempts),
                deadline=_tighter(task.deadline, deadline),
                created_at=change.now,
            )
            _check_bounds(wake)
            _store(change, wake, run, slot, digest)
            return lifecycle.record(change, wake, bot)

    def clear_wake(self, caller: Caller, ref: TaskRef) -> Wake | None:
        bot = lifecycle.bot_of(caller, ref)
        with self._ledger.change() as change:
            if task := tasks.find(change.db, caller.person, ref.task):
                lifecycle.check_owner(task, bot)
            row = wakes.open_on(change.db, caller.person, ref.task)
            return lifecycle.end(change, row.wake, WakeStatus.CLEARED, bot) if row else None

    def finish(self, caller: Caller, ref: TaskRef) -> TaskContext:
        """For good: its wake never fires, and it takes no other."""
        person, bot = caller.person, lifecycle.bot_of(caller, ref)
        with self._ledger.change() as change:
            if not lifecycle.own_task(change, person, bot, ref.task).finished_at:
                _supersede(change, person, ref.task, WakeStatus.CLEARED, bot, "Its task finished.")
                tasks.update(change.db, person, ref.task, finished_at=change.now)
                change.record(EventKind.TASK_CHANGED, ref.task, person, bot, finished=True)
            return context_of(change.db, lifecycle.own_task(change, person, bot, ref.task))

    def context(self, caller: Caller, ref: TaskRef, person: str | None = None) -> TaskContext:
        with self._ledger.read() as db:
            if caller.role is Role.APPROVER:
                return context_of(db, visible_task(db, caller, ref.task, person))
            bot = lifecycle.bot_of(caller, ref)
            unused = Task(name=ref.task, person=caller.person, bot=bot)
            task = tasks.find(db, caller.person, ref.task) or unused
            lifecycle.check_owner(task, bot)
            return context_of(db, task)

    def current(self, caller: Caller, ref: BotRef) -> TaskRef:
        """The task of the run that speaks, or else of the bot's only active run."""
        person, named = caller.person, caller.own_run(ref.run)
        with self._ledger.read() as db:
            run = runs.of_person(db, person, named) if named else None
            run = run or self._only_run(db, person, lifecycle.bot_of(caller, ref))
        if run is None or run.task_name is None:
            raise InvalidInput("task: name one, since this is not a run of any task")
        return parse(TaskRef, {"task": run.task_name, "bot": run.bot, "run": run.id})

    def _only_run(self, db: sa.Connection, person: str, bot: str) -> Run | None:
        now = self._ledger.now()
        active = [
            run for run in runs.working_as(db, person, bot) if is_active(db, person, run, now)
        ]
        return active[0] if len(active) == 1 else None


def visible_task(db: sa.Connection, caller: Caller, name: str, person: str | None) -> Task:
    found = [task for task in tasks.named(db, caller, name) if person in (None, task.person)]
    if not found:
        raise NotFound(f"there is no task {name!r}")
    if len(found) > 1:
        people = ", ".join(task.person for task in found)
        raise InvalidInput(f"person: say whose task {name!r} is meant, of {people}")
    return found[0]


def context_of(db: sa.Connection, task: Task) -> TaskContext:
    row = wakes.open_on(db, task.person, task.name)
    consumed = wakes.consumed_on(db, task.person, task.name, _MAX_CONSUMED_WAKES)
    return TaskContext(**dict(task), scheduled=row.wake if row else None, consumed=tuple(consumed))


def _supersede(
    change: Change, person: str, task: str, status: WakeStatus, bot: str, remark: str = ""
) -> None:
    """End the task's wake. A bot that moves on from one that it has claimed has consumed it."""
    if row := wakes.open_on(change.db, person, task):
        if row.wake.status is WakeStatus.CLAIMED and row.method != wakes.DeliveryMethod.COMMAND:
            status, remark = WakeStatus.CONSUMED, ""
        lifecycle.end(change, row.wake, status, bot, remark)


def _store(change: Change, wake: Wake, run_id: str | None, slot: str | None, digest: str) -> None:
    db, person = change.db, wake.person
    wakes.add(db, wake, run_id, slot, digest)
    tasks.update(db, person, wake.task, max_attempts=wake.max_attempts, deadline=wake.deadline)
    run = runs.of_person(db, person, run_id) if run_id else None
    if run and run.status is RunStatus.WORKING and run.task_name is None:
        runs.save(db, person, run.id, change.now, task_name=wake.task)
    runs.await_wake(db, person, wake.task, wake.at)
    runs.note_bot(db, person, wake.bot, change.now)


def _moment(field: str, written: str, now: datetime) -> datetime:
    try:
        return future_time(written, now)
    except ValueError as error:
        raise InvalidInput(f"{field}: {error}") from None


def _tighter(current: Bound | None, wanted: Bound | None) -> Bound | None:
    return min(current, wanted) if current and wanted else current or wanted


def _check_bounds(wake: Wake) -> None:
    if wake.max_attempts and wake.attempt > wake.max_attempts:
        allowed = plural(wake.max_attempts, "attempt")
        raise Conflict(f"task {wake.task!r} has used up its {allowed}")
    if wake.deadline and wake.at > wake.deadline:
        deadline = wake.deadline.isoformat(timespec="seconds")
        raise InvalidInput(f"at: must not be after the task's deadline, {deadline}")
