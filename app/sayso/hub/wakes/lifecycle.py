"""State changes of tasks and wakes. Each runs inside its caller's transaction."""

from datetime import datetime, timedelta

import sqlalchemy as sa

from sayso.core.bots.record import RunRecord
from sayso.core.callers import Caller
from sayso.core.errors import Conflict, Forbidden
from sayso.core.events import EventKind
from sayso.core.ids import long_id
from sayso.core.kinds import Kind
from sayso.core.notices import Report
from sayso.core.values import digest_of
from sayso.core.wakes import BotRef, ClaimedWake, Task, Wake, WakeStatus
from sayso.hub.asking import notices
from sayso.hub.ledger import SAYSO, Change
from sayso.hub.runs.liveness import is_active
from sayso.store import run_records, runs, stops, tasks, wakes
from sayso.store.wakes import DeliveryMethod, WakeRow

ANY_WAKE = "sayso:wakes"  # A subject on the bus.
MAX_CLAIMS = 5

# A wake set for the very deadline is not lost to the time that its delivery takes.
_DEADLINE_SLACK = timedelta(minutes=1)


def bot_of(caller: Caller, ref: BotRef) -> str:
    """The bot that a call speaks for; within a launched run, the launcher's name for it holds."""
    return caller.bot or ref.bot or caller.default_bot


def own_task(change: Change, person: str, bot: str, name: str) -> Task:
    """The bot's task, created on first use."""
    task = tasks.find(change.db, person, name)
    if task is None:
        # A conversation is a task from its start, or any bot could put words into it.
        talk = run_records.conversation(change.db, person, name) and runs.of_person(
            change.db, person, name
        )
        tasks.add(change.db, task := Task(name=name, person=person, bot=talk.bot if talk else bot))
    check_owner(task, bot)
    return task


def open_task(change: Change, person: str, bot: str, name: str) -> Task:
    task = own_task(change, person, bot, name)
    if task.finished_at:
        raise Conflict(f"task {name!r} is finished; give new work a new name")
    return task


def check_owner(task: Task, bot: str) -> None:
    if task.bot != bot:
        raise Forbidden(f"task {task.name!r} belongs to the bot {task.bot!r}, not to {bot!r}")


def topic(person: str, bot: str) -> str:
    """The subject on the bus for one bot's wakes."""
    return digest_of([ANY_WAKE, person, bot])


def notify_waiters(change: Change, wake: Wake) -> None:
    """Have whoever waits to deliver it look again."""
    change.subjects |= {ANY_WAKE, topic(wake.person, wake.bot)}


def record(change: Change, wake: Wake, actor: str) -> Wake:
    detail = {"task": wake.task, "status": wake.status, "at": wake.at.isoformat()}
    change.record(EventKind.WAKE_CHANGED, wake.id, wake.person, actor, **detail, remark=wake.remark)
    notify_waiters(change, wake)
    return wake


def end(change: Change, wake: Wake, status: WakeStatus, actor: str, remark: str = "") -> Wake:
    if status is WakeStatus.CONSUMED:
        tasks.update(change.db, wake.person, wake.task, attempts=wake.attempt)
    if status is not WakeStatus.REPLACED:
        runs.forget_wake(change.db, wake.person, wake.task)
    ended = wakes.update(change.db, wake, status=status, remark=remark, ended_at=change.now)
    return record(change, ended, actor)


def is_past_deadline(wake: Wake, now: datetime) -> bool:
    return wake.deadline is not None and now > max(wake.deadline, wake.at + _DEADLINE_SLACK)


def is_leased(row: WakeRow, now: datetime) -> bool:
    return row.wake.status is WakeStatus.CLAIMED and (row.leased_until or now) > now


def is_in_doubt(row: WakeRow) -> bool:
    """Whether a hub died while handing it to a conversation, which may or may not have it."""
    return row.wake.status is WakeStatus.CLAIMED and row.method == DeliveryMethod.CONVERSATION


def conversation_of(db: sa.Connection, row: WakeRow) -> RunRecord | None:
    """The one that is its task, or else the one in which it was set."""
    named = filter(None, (row.wake.task, row.run))
    return next(
        filter(None, (run_records.conversation(db, row.wake.person, run) for run in named)), None
    )


def is_blocked(db: sa.Connection, row: WakeRow, now: datetime, claimer: str | None = None) -> bool:
    """Whether its task or conversation has an active run, other than the one that would claim.

    A conversation that the person has stopped could do nothing with it, so that blocks it too.
    """
    wake = row.wake
    working = runs.working_on(db, wake.person, wake.task)
    if conversation := conversation_of(db, row):
        if stops.is_stopped(db, wake.person, conversation.run):
            return True
        working += runs.working_on(db, wake.person, conversation.run)
    return any(run.id != claimer and is_active(db, wake.person, run, now) for run in working)


def is_claimable(
    db: sa.Connection, row: WakeRow, now: datetime, claimer: str | None = None
) -> bool:
    wake = row.wake
    return (
        wake.status.is_open
        and wake.at <= now
        and row.claims < MAX_CLAIMS
        and not (is_leased(row, now) or is_in_doubt(row) or is_past_deadline(wake, now))
        and not is_blocked(db, row, now, claimer)
    )


def claim(change: Change, row: WakeRow, method: DeliveryMethod, lease: timedelta) -> ClaimedWake:
    terms = {"claim": long_id(), "leased_until": change.now + lease}
    wake = wakes.update(
        change.db,
        row.wake,
        status=WakeStatus.CLAIMED,
        remark="",
        claims=row.claims + 1,
        courier=method,
        offered_at=None,
        **terms,
    )
    record(change, wake, wake.bot if method is DeliveryMethod.CLIENT else SAYSO)
    return ClaimedWake.model_validate(dict(wake) | terms)


def consume_claim(change: Change, person: str, bot: str, claim: str) -> Wake:
    """Succeeds once at most, so that what follows it happens once at most."""
    row = wakes.find_by_claim(change.db, claim)
    if not (row and row.wake.status.is_open and (row.wake.person, row.wake.bot) == (person, bot)):
        raise Conflict("that wake has ended, or was claimed again")
    return end(change, row.wake, WakeStatus.CONSUMED, bot)


def give_up(change: Change, wake: Wake, why: str) -> None:
    undelivered = wakes.update(change.db, wake, status=WakeStatus.UNDELIVERED, remark=why)
    runs.forget_wake(change.db, wake.person, wake.task)
    post_undelivered(change, record(change, undelivered, SAYSO))


def post_undelivered(change: Change, wake: Wake) -> None:
    """Post the notice of a wake that was not delivered."""
    body = f"A wake could not be delivered. {wake.remark}\n\nIts notes:\n\n{wake.notes}"
    report = Report(bot=wake.bot, kind=Kind.NEEDS_ATTENTION, body=body, task=wake.task)
    notices.post(change, wake.person, report, notices.Findings())
