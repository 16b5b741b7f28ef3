"""How each run stands, worked out from all that is stored about it."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from sayso.core.bots.presence import Phase, Presence, gist_of
from sayso.core.bots.roster import LiveRun, RunState
from sayso.core.bots.runs import RunStatus
from sayso.core.callers import Caller
from sayso.core.errors import NotFound
from sayso.core.kinds import Kind
from sayso.core.text import clip
from sayso.store import roster, run_activity

REMEMBERED = timedelta(days=7)
# Where its process cannot be seen, a run is taken to have gone after this long without a word.
SILENCE = timedelta(hours=1)

# The longest that a bot with no hooks stays finished, since its process may be out of sight.
_FINISHED_VISIBLE_FOR = timedelta(minutes=10)
_RECENT_NOTICES = timedelta(days=1)
_MAX_TASK_CHARS = 2_000
# After this many steps that are none of the repeated ones, a run has found its way out.
_FRESH_STEPS = 4


@dataclass
class RunSnapshot:
    person: str
    presence: Presence
    is_launched: bool = False
    is_stopped: bool = False
    requests: list[sa.Row[Any]] = field(default_factory=list)
    notice: sa.Row[Any] | None = None  # Its latest.
    until: datetime | None = None  # Of the wake that it has yielded to.

    @property
    def is_busy(self) -> bool:
        """Whether a turn is under way, even one that waits or is stuck."""
        return self.presence.phase is Phase.WORKING

    def take_in_record(self, record: sa.Row[Any]) -> None:
        presence, at = self.presence, record.updated_at
        presence = presence.but(task=presence.task or record.task or record.task_name)
        self.is_launched = record.is_held
        if record.status == RunStatus.WAITING:
            self.until = record.waiting_until
        if record.is_held:
            presence = presence.resume(at) if presence.phase is Phase.GONE else presence
        elif record.was_launched:
            presence = presence.leave(at)
        elif record.status != RunStatus.WORKING:
            presence = _ended(presence, at)
        self.presence = presence

    def take_in_request(self, request: sa.Row[Any]) -> None:
        self.requests.append(request)
        self.presence = self.presence.but(project=self.presence.project or request.project)

    def take_in_notice(self, notice: sa.Row[Any]) -> None:
        self.notice = notice
        self.presence = self.presence.but(task=self.presence.task or notice.task)
        if notice.kind != Kind.STUCK and not self.is_launched:
            self.presence = _ended(self.presence, notice.created_at)

    def is_live(self, now: datetime) -> bool:
        presence = self.presence
        if self.requests or self.until or self.is_launched:
            return True
        if presence.phase is Phase.GONE:
            return False
        if self.is_busy and not (presence.has_hooks or presence.process):
            return now - presence.heard_at < SILENCE  # It may be known only by a stuck notice.
        is_resting = self._state()[0] is RunState.FINISHED and not presence.has_hooks
        return (
            not is_resting or now - max(presence.since, presence.heard_at) < _FINISHED_VISIBLE_FOR
        )

    def shown(self) -> LiveRun:
        presence, (state, since, item) = self.presence, self._state()
        asking = {request.subagent for request in self.requests}
        waits = {"state": RunState.WAITING_FOR_YOU}
        return LiveRun(
            id=presence.run,
            bot=presence.bot,
            state=state,
            since=since,
            task=presence.task and clip(presence.task, _MAX_TASK_CHARS),
            project=presence.project,
            origin=presence.origin,
            until=self.until,
            item=item,
            is_stopped=self.is_stopped,
            subagents=tuple(
                each.model_copy(update=waits) if each.id in asking else each
                for each in presence.subagents
            ),
        )

    def _state(self) -> tuple[RunState, datetime, str | None]:
        if self.requests:
            return RunState.WAITING_FOR_YOU, self.requests[0].created_at, self.requests[0].id
        notice, since = self.notice, self.presence.since
        if notice and notice.created_at >= since:
            if notice.kind == Kind.STUCK:
                if self.is_busy and self._still_circles(notice):
                    return RunState.STUCK, notice.created_at, notice.id
            elif notice.kind in (Kind.NEEDS_ATTENTION, Kind.FAILED) and notice.opened_at is None:
                return RunState.NEEDS_ATTENTION, notice.created_at, notice.id
        if self.is_busy:
            return RunState.WORKING, since, None
        return RunState.WAITING_UNTIL if self.until else RunState.FINISHED, since, None

    def _still_circles(self, notice: sa.Row[Any]) -> bool:
        later = [step for step in self.presence.steps if step.at > notice.created_at]
        repeated = {(step["tool"], gist_of(step["input"])) for step in notice.steps}
        return len(later) < _FRESH_STEPS or any(
            (step.tool, step.gist) in repeated for step in later[-_FRESH_STEPS:]
        )


def _ended(presence: Presence, at: datetime) -> Presence:
    """Hooks say for themselves when a turn ends; other bots say it by a notice, or by yielding."""
    if presence.has_hooks or presence.phase is Phase.GONE or at < presence.heard_at:
        return presence
    return presence.rest(at).but(since=at)


def live(db: sa.Connection, caller: Caller, now: datetime) -> list[RunSnapshot]:
    found = _gather(db, caller, None, now - _RECENT_NOTICES)
    return [each for each in found if each.is_live(now)]


def find(db: sa.Connection, caller: Caller, run: str, now: datetime) -> RunSnapshot | None:
    """A run that is live, or was lately."""
    return next(iter(_gather(db, caller, run, now - REMEMBERED)), None)


def get(db: sa.Connection, caller: Caller, run: str, now: datetime) -> RunSnapshot:
    if (snapshot := find(db, caller, run, now)) is None:
        raise NotFound("there is no such run")
    return snapshot


def _gather(
    db: sa.Connection, caller: Caller, run: str | None, since: datetime
) -> list[RunSnapshot]:
    caller = replace(caller, run=None)  # A run's token may message the person's other bots.
    heard = roster.of_run(db, caller, run) if run else roster.here(db, caller)
    found = {(person, each.run): RunSnapshot(person, each) for each, person in heard}

    def sighted(row: sa.Row[Any], at: datetime, task: str | None = None) -> RunSnapshot:
        if (key := (row.person, row.run)) not in found:
            presence = roster.find(db, *key) or Presence(
                run=row.run, bot=row.bot, phase=Phase.WORKING, since=at, heard_at=at, task=task
            )
            found[key] = RunSnapshot(row.person, presence)
        return found[key]

    asked = run_activity.open_requests(db, caller, run)
    told = run_activity.last_notices(db, caller, run, since)
    known = {name for _, name in found} | {row.run for row in (*asked, *told)}
    for row in run_activity.records(db, caller, run, known):
        sighted(row, row.updated_at, task=row.task).take_in_record(row)
    for row in asked:
        if row.names_run or (row.person, row.run) in found:
            sighted(row, row.created_at).take_in_request(row)
    for row in told:
        if row.names_run or (row.person, row.run) in found:
            sighted(row, row.created_at, task=row.task).take_in_notice(row)
    for key in run_activity.stopped(db, caller) & found.keys():
        found[key].is_stopped = True
    # An id means one run to the caller: their own, if two people's runs share it.
    own_last = sorted(found.values(), key=lambda each: each.person == caller.person)
    return list({each.presence.run: each for each in own_last}.values())
