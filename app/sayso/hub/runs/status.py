"""A run's state as the person sees it, from its record, status, requests and notices."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from sayso.agents import AGENTS
from sayso.core.bots.dialogue import last_words
from sayso.core.bots.record import MAX_TASK_CHARS, Phase, RunRecord
from sayso.core.bots.roster import LiveRun, RunState
from sayso.core.bots.runs import RunStatus
from sayso.core.bots.steps import gist_of, in_words
from sayso.core.callers import Caller
from sayso.core.errors import NotFound
from sayso.core.kinds import Kind
from sayso.core.text import clip, one_line
from sayso.hub.runs.liveness import MAX_SILENCE
from sayso.store import run_activity, run_records, stops

REMEMBERED = timedelta(days=7)

# The longest that a bot with no hooks stays finished, since its process may be out of sight.
_FINISHED_VISIBLE_FOR = timedelta(minutes=10)
_RECENT_NOTICES = timedelta(days=1)
# After this many steps that are none of the repeated ones, a run has found its way out.
_FRESH_STEPS = 4


@dataclass
class RunSnapshot:
    person: str
    record: RunRecord
    is_launched: bool = False
    is_stopped: bool = False
    requests: list[sa.Row[Any]] = field(default_factory=list)
    notice: sa.Row[Any] | None = None  # Its latest.
    until: datetime | None = None  # Of the wake that it has yielded to.

    @property
    def is_busy(self) -> bool:
        """Whether a turn is under way, even one that waits or is stuck."""
        return self.record.phase is Phase.WORKING

    @property
    def last_word(self) -> sa.Row[Any] | None:
        """The notice with which its last turn ended."""
        notice = self.notice
        is_last = notice and notice.kind != Kind.STUCK and notice.created_at >= self.record.since
        return notice if is_last and not self.is_busy else None

    def add_status(self, row: sa.Row[Any]) -> None:
        record, at = self.record, row.updated_at
        record = record.replace(task=record.task or row.task or row.task_name)
        self.is_launched = row.is_launched
        if row.status == RunStatus.WAITING:
            self.until = row.waiting_until
        if row.is_launched:
            record = record.resume(at) if record.phase is Phase.GONE else record
        elif row.was_launched:
            record = record.leave(at)
        elif row.status != RunStatus.WORKING:
            record = _ended(record, at)
        self.record = record

    def add_request(self, request: sa.Row[Any]) -> None:
        self.requests.append(request)
        self.record = self.record.replace(project=self.record.project or request.project)

    def add_notice(self, notice: sa.Row[Any]) -> None:
        self.notice = notice
        self.record = self.record.replace(task=self.record.task or notice.task)
        if notice.kind != Kind.STUCK and not self.is_launched:
            self.record = _ended(self.record, notice.created_at)

    def is_live(self, now: datetime) -> bool:
        record = self.record
        if self.requests or self.until or self.is_launched:
            return True
        if record.phase is Phase.GONE:
            return False
        if self.is_busy and not (record.has_hooks or record.process):
            return now - record.heard_at < MAX_SILENCE  # It may be known only by a stuck notice.
        is_resting = self._state()[0] is RunState.FINISHED and not record.has_hooks
        return not is_resting or now - max(record.since, record.heard_at) < _FINISHED_VISIBLE_FOR

    def shown(self) -> LiveRun:
        record, (state, since, item) = self.record, self._state()
        asking = {each.subagent for each in self.requests}
        asking |= {each.subagent for each in record.prompts}
        waits = {"state": RunState.WAITING_FOR_YOU}
        return LiveRun(
            id=record.run,
            bot=record.bot,
            state=state,
            since=since,
            task=record.task and clip(record.task, MAX_TASK_CHARS),
            project=record.project,
            branch=record.branch,
            agent=agent.title if (agent := AGENTS.get(record.agent or "")) else None,
            doing=self._doing(),
            is_at_prompt=bool(record.prompts) and not self.requests,
            is_unread=bool(self.notice and not self.notice.read_at),
            expired_hold=record.expired_hold,
            origin=record.origin,
            until=self.until,
            item=item,
            is_stopped=self.is_stopped,
            subagents=tuple(
                each.model_copy(update=waits) if each.id in asking else each
                for each in record.subagents
            ),
        )

    def _state(self) -> tuple[RunState, datetime, str | None]:
        if self.requests:
            return RunState.WAITING_FOR_YOU, self.requests[0].created_at, self.requests[0].id
        notice, since = self.notice, self.record.since
        if prompts := self.record.prompts:
            is_told = notice and notice.created_at >= prompts[0].since and not notice.opened_at
            item = notice.id if notice and is_told else None
            return RunState.WAITING_FOR_YOU, prompts[0].since, item
        if notice and notice.created_at >= since:
            if notice.kind == Kind.STUCK:
                if self.is_busy and self._still_circles(notice):
                    return RunState.STUCK, notice.created_at, notice.id
            elif notice.kind in (Kind.NEEDS_ATTENTION, Kind.FAILED) and notice.opened_at is None:
                return RunState.NEEDS_ATTENTION, notice.created_at, notice.id
        if self.is_busy:
            return RunState.WORKING, since, None
        return RunState.WAITING_UNTIL if self.until else RunState.FINISHED, since, None

    def _doing(self) -> str:
        record = self.record
        if record.prompts:
            return record.prompts[0].text
        if self.is_busy:
            steps = (each for each in reversed(record.steps) if each.at >= record.since)
            words = (
                in_words(each.tool, each.gist, record.project)
                for each in steps
                if each.status != "not-run"
            )
            return " ".join(next(words, ())).strip()
        if notice := self.last_word:
            return one_line(notice.question or notice.gist)
        return one_line(last_words(record.dialogue, "agent"))

    def _still_circles(self, notice: sa.Row[Any]) -> bool:
        later = [step for step in self.record.steps if step.at > notice.created_at]
        repeated = {(step["tool"], gist_of(step["input"])) for step in notice.steps}
        return len(later) < _FRESH_STEPS or any(
            (step.tool, step.gist) in repeated for step in later[-_FRESH_STEPS:]
        )


def _ended(record: RunRecord, at: datetime) -> RunRecord:
    """Hooks say for themselves when a turn ends; other bots say it by a notice, or by yielding."""
    if record.has_hooks or record.phase is Phase.GONE or at < record.heard_at:
        return record
    return record.rest(at).replace(since=at)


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
    heard = run_records.of_run(db, caller, run) if run else run_records.live(db, caller)
    found = {(person, each.run): RunSnapshot(person, each) for each, person in heard}

    def snapshot_of(row: sa.Row[Any], at: datetime, task: str | None = None) -> RunSnapshot:
        if (key := (row.person, row.run)) not in found:
            record = run_records.find(db, *key) or RunRecord(
                run=row.run, bot=row.bot, phase=Phase.WORKING, since=at, heard_at=at, task=task
            )
            found[key] = RunSnapshot(row.person, record)
        return found[key]

    asked = run_activity.open_requests(db, caller, run)
    told = run_activity.last_notices(db, caller, run, since)
    known = {name for _, name in found} | {row.run for row in (*asked, *told)}
    for row in run_activity.statuses(db, caller, run, known):
        snapshot_of(row, row.updated_at, task=row.task).add_status(row)
    for row in asked:
        if row.names_run or (row.person, row.run) in found:
            snapshot_of(row, row.created_at).add_request(row)
    for row in told:
        if row.names_run or (row.person, row.run) in found:
            snapshot_of(row, row.created_at, task=row.task).add_notice(row)
    for key in stops.stopped_runs(db, caller) & found.keys():
        found[key].is_stopped = True
    # An id means one run to the caller: their own, if two people's runs share it.
    own_last = sorted(found.values(), key=lambda each: each.person == caller.person)
    return list({each.record.run: each for each in own_last}.values())
