"""Runs, and the launchers that start them with a token good for that run alone."""

from datetime import datetime

from sayso.core.bots.runs import Exit, Launch, Launched, Run, RunStatus
from sayso.core.callers import Caller, Role, hash_token, new_token
from sayso.core.credentials import mask_text
from sayso.core.errors import Conflict, Forbidden, NotFound
from sayso.core.events import EventKind
from sayso.core.ids import long_id
from sayso.core.kinds import Kind
from sayso.core.notices import Outcome, Report
from sayso.core.values import digest_of
from sayso.core.wakes import TaskRef, WakeStatus
from sayso.hub.access.teams import require_member
from sayso.hub.access.tokens import revoke_for_run
from sayso.hub.asking import notices
from sayso.hub.asking.notices import Findings
from sayso.hub.asking.requests import withdraw
from sayso.hub.leases import LEASE
from sayso.hub.ledger import Change, Ledger
from sayso.hub.runs.context import HookContext
from sayso.hub.wakes import lifecycle
from sayso.store import requests, run_records, runs, tokens, wakes

_UNFINISHED = (RunStatus.WORKING, RunStatus.WAITING)
_MAX_OUTPUT_CHARS = 50_000
_ID_LENGTH = 16


class Runs:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def launch(self, caller: Caller, launch: Launch) -> Launched:
        if caller.run:
            raise Forbidden("a run's token cannot start another run")
        run_id = digest_of([launch.bot, launch.key])[:_ID_LENGTH] if launch.key else long_id()
        token = new_token()
        launch = launch.model_copy(update={"task": launch.task and mask_text(launch.task)})
        holder = Caller(caller.person, Role.AGENT, hash_token(token), run_id, launch.bot)
        with self._ledger.change() as change:
            if launch.team:
                require_member(change.db, caller.person, launch.team)
            if runs.of_person(change.db, caller.person, run_id) is None:
                _start(change, caller.person, run_id, launch)
            elif runs.is_launched(change.db, caller.person, run_id):
                revoke_for_run(change, caller.person, run_id)
            else:
                raise Conflict(f"run {run_id} has this key, and has already ended")
            tokens.add(change.db, holder, change.now)
        return Launched(id=run_id, token=token)

    def get(self, caller: Caller, run_id: str) -> Run:
        caller.own_run(run_id)
        with self._ledger.read() as db:
            run = runs.find(db, caller, run_id)
        if run is None:
            raise NotFound("there is no such run")
        return run

    def end(self, caller: Caller, report: Report, findings: Findings) -> None:
        """Revoke its token, withdraw what it asked and tell the person; once only."""
        assert report.run
        with self._ledger.change() as change:
            run = runs.find(change.db, caller, report.run)
            # A failure is news even after the run has yielded.
            unsettled = _UNFINISHED if report.kind is Kind.FAILED else (RunStatus.WORKING,)
            if run and run.status in unsettled:
                _dismiss(change, caller.person, run)
                _conclude(change, caller.person, run, report, findings)

    def yield_to_wake(self, caller: Caller, ref: TaskRef) -> Run:
        """Finish a run with no notice, since its task's wake will bring the bot back."""
        person, run_id = caller.person, caller.own_run(ref.run) or long_id()
        with self._ledger.change() as change:
            db, bot = change.db, lifecycle.bot_of(caller, ref)
            task = lifecycle.own_task(change, person, bot, ref.task)
            row = wakes.open_on(db, person, task.name)
            if row is None or row.wake.status is not WakeStatus.SCHEDULED:
                raise Conflict(f"task {task.name!r} has no wake to yield to; set one first")
            run = runs.of_person(db, person, run_id)
            if run and (run.bot != bot or run.task_name not in (None, task.name)):
                raise Conflict(f"run {run_id} is not one of task {task.name!r}")
            if run and run.status not in _UNFINISHED:
                raise Conflict(f"run {run_id} has already ended")
            status = run.status if run else RunStatus.WORKING
            columns = {"bot": bot, "task_name": task.name, "waiting_until": row.wake.at}
            runs.save(db, person, run_id, change.now, status=status, **columns)
            run = _stored(change, person, run_id)
            # A conversation's turn is not over until its hook says so.
            if run.status is RunStatus.WORKING and not run_records.conversation(db, person, run_id):
                if runs.is_launched(db, person, run_id):
                    _dismiss(change, person, run)
                _set_status(change, person, run, RunStatus.WAITING)
            return _stored(change, person, run_id)

    def lost(self, person: str, run_id: str) -> None:
        caller = Caller(person, Role.AGENT)
        run = self.get(caller, run_id)
        self.end(caller, _report(run, Kind.FAILED, "Its process died without a word."), Findings())

    def bots(self, caller: Caller) -> list[str]:
        with self._ledger.read() as db:
            return runs.bot_names(db, caller)


def turn_started(change: Change, context: HookContext, task: str | None) -> None:
    person, run = context.caller.person, _as_conversation(change, context)
    fresh = {} if context.caller.run else {"status": RunStatus.WORKING, "waiting_until": None}
    runs.save(change.db, person, run.id, change.now, task=task or run.task, outcome=None, **fresh)
    runs.note_bot(change.db, person, context.bot, change.now)


def turn_ended(
    change: Change, context: HookContext, report: Report, findings: Findings, began_at: datetime
) -> None:
    """Post the turn's notice, in place of those of earlier turns and of its own loops."""
    person, run = context.caller.person, _as_conversation(change, context)
    notices.close_all(
        change, person, run.id, lambda each: each.kind is Kind.STUCK or each.created_at < began_at
    )
    if not context.caller.run:
        _conclude(change, person, run, report, findings)
    elif not _yields(run, report):  # A launched run goes on until its process ends.
        notices.post(change, person, report, findings)


def rest(change: Change, person: str, run_id: str) -> None:
    """End a conversation's turn with no notice. A launched run goes on until its process ends."""
    run = runs.of_person(change.db, person, run_id)
    if run and run.status is RunStatus.WORKING and not runs.is_launched(change.db, person, run_id):
        status = RunStatus.WAITING if run.waiting_until else RunStatus.COMPLETED
        _set_status(change, person, run, status)


def exit_report(run: Run, ending: Exit) -> Report:
    output = ending.output.strip()[-_MAX_OUTPUT_CHARS:]
    if ending.code == 0:
        return _report(run, Kind.DONE, output or "Finished.")
    how = f"exit status {ending.code}" if ending.code > 0 else f"signal {-ending.code}"
    return _report(run, Kind.FAILED, f"Ended with {how}.\n\n{output}".strip())


def _as_conversation(change: Change, context: HookContext) -> Run:
    """Its stored run. That is its own task, and keeps its first bot's name in any folder."""
    run = runs.of_person(change.db, *context.ref.key)
    if run is None or run.task_name is None:
        bot, status = (run.bot, run.status) if run else (context.bot, RunStatus.COMPLETED)
        columns = {"bot": bot, "status": status, "task_name": context.run}
        runs.save(change.db, *context.ref.key, change.now, **columns)
    return _stored(change, *context.ref.key)


def _start(change: Change, person: str, run_id: str, launch: Launch) -> None:
    if launch.claim:
        lifecycle.consume_claim(change, person, launch.bot, launch.claim)
    if launch.task_name:
        lifecycle.open_task(change, person, launch.bot, launch.task_name)
    named = {"bot": launch.bot, "task": launch.task, "task_name": launch.task_name}
    state = {"team": launch.team, "status": RunStatus.WORKING, "leased_until": change.now + LEASE}
    runs.save(change.db, person, run_id, change.now, **named, **state)
    runs.note_bot(change.db, person, launch.bot, change.now)
    change.record(EventKind.RUN_STARTED, run_id, person, launch.bot)


def _conclude(change: Change, person: str, run: Run, report: Report, findings: Findings) -> None:
    if _yields(run, report):
        _set_status(change, person, run, RunStatus.WAITING)
        return
    status = RunStatus.FAILED if report.kind is Kind.FAILED else RunStatus.COMPLETED
    _set_status(change, person, run, status, findings.outcome)
    notices.post(change, person, report, findings)


def _yields(run: Run, report: Report) -> bool:
    """`waiting_until` goes with its wake, in the same change, so this is true of the commit."""
    return report.kind is Kind.DONE and run.waiting_until is not None


def _dismiss(change: Change, person: str, run: Run) -> None:
    revoke_for_run(change, person, run.id)
    for owned in requests.open_in_run(change.db, person, run.id):
        withdraw(change, owned, "Its run ended.")
    runs.save(change.db, person, run.id, change.now, leased_until=None)


def _set_status(
    change: Change, person: str, run: Run, status: RunStatus, outcome: Outcome | None = None
) -> None:
    found = outcome and outcome.to_json()
    runs.save(change.db, person, run.id, change.now, status=status, outcome=found)
    change.record(EventKind.RUN_ENDED, run.id, person, run.bot, status=status)
    if run.task_name and (row := wakes.open_on(change.db, person, run.task_name)):
        lifecycle.notify_waiters(change, row.wake)  # It may have been waiting for this.


def _stored(change: Change, person: str, run_id: str) -> Run:
    run = runs.of_person(change.db, person, run_id)
    assert run
    return run


def _report(run: Run, kind: Kind, body: str) -> Report:
    return Report(bot=run.bot, kind=kind, body=body, run=run.id, task=run.task).masked()
