"""Every live run: what it is doing, the person's Stop, and noticing that it has gone."""

import socket
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from sayso.agents import AGENTS
from sayso.agents.events import Interrupted
from sayso.core.agents import Heard
from sayso.core.bots.record import MAX_CONTINUATIONS, Phase, Process, RunRecord
from sayso.core.bots.roster import LiveRun, RunDetail, RunState
from sayso.core.callers import Caller
from sayso.core.events import EventKind
from sayso.core.values import digest_of
from sayso.hub.asking.notices import close_prompts
from sayso.hub.asking.requests import run_stopped
from sayso.hub.bots.lifecycle import rest
from sayso.hub.bus import RULES_AND_STOPS
from sayso.hub.ledger import Ledger
from sayso.hub.messages.mailbox import inbox_of
from sayso.hub.messages.sending import Sender
from sayso.hub.runs import status, transitions
from sayso.hub.runs.liveness import MAX_SILENCE, has_gone, is_alive
from sayso.hub.runs.records import RunRecords, RunRef
from sayso.store import agents, messages, notices, rooms, run_records, stops
from sayso.store.runs import is_launched
from sayso.system.processes import await_end
from sayso.system.threads import start_daemon

_CHECK_INTERVAL = timedelta(seconds=5)  # A burst of changes costs one look for dead runs.
_PRUNE_INTERVAL = timedelta(hours=1)
_MAX_DELIVERED_MESSAGES = 8


@dataclass
class Roster:
    ledger: Ledger
    records: RunRecords
    sender: Sender

    def __post_init__(self) -> None:
        self._checked_at: datetime | None = None
        self._pruned_at: datetime | None = None
        self._watched: set[Process] = set()

    async def live(self, caller: Caller) -> list[LiveRun]:
        """Those that need the person come first."""

        def read() -> list[LiveRun]:
            self._drop_dead_runs()
            with self.ledger.read() as db:
                return [each.shown() for each in status.live(db, caller, self.ledger.now())]

        runs = await self.records.when_stored(read)
        return sorted(runs, key=lambda run: (list(RunState).index(run.state), run.bot, run.id))

    async def detail(self, caller: Caller, run: str, seen: str, seconds: float) -> RunDetail:
        """As soon as its digest is not `seen`, or after `seconds`."""
        read = partial(self.records.when_stored, lambda: self._detail(caller, run))
        return await self.ledger.bus.wait_until(
            [run], read, seconds, is_done=lambda detail: detail.digest != seen
        )

    def agents_heard(self, caller: Caller) -> list[Heard]:
        with self.ledger.read() as db:
            return agents.heard(db, caller)

    async def set_stopped(self, caller: Caller, run: str, *, stopped: bool) -> LiveRun:
        def store() -> status.RunSnapshot:
            with self.ledger.change() as change:
                found = status.get(change.db, caller, run, change.now)
                if found.is_stopped != stopped:
                    stops.set_stopped(change.db, found.person, run, change.now if stopped else None)
                    change.audit("run.stopped" if stopped else "run.lifted", run, caller.shown_name)
                    change.announce(EventKind.ROSTER_CHANGED, run, found.person)
                    change.subjects |= {inbox_of(found.person, run), RULES_AND_STOPS}
                    if stopped:
                        run_stopped(change, caller, found.person, run)
                return status.get(change.db, caller, run, change.now)

        found = await self.records.when_stored(store)
        if not stopped and found.record.phase is Phase.IDLE:
            await self.sender.resume(found.person, run, by_person=True)
        return found.shown()

    async def dismiss_prompt(self, caller: Caller, run: str) -> LiveRun:
        """The person says that the run no longer waits for them, at a prompt or for a retry."""

        def store() -> LiveRun:
            with self.ledger.change() as change:
                found = status.get(change.db, caller, run, change.now)
                if found.record.prompts or found.record.expired_hold:
                    ref = RunRef(found.person, run, found.record.bot)
                    self.records.amend(
                        change, ref, lambda record: record.replace(prompts=(), expired_hold=None)
                    )
                    close_prompts(change, *ref.key)
                    change.audit("run.prompt-dismissed", run, caller.shown_name)
                return status.get(change.db, caller, run, change.now).shown()

        return await self.records.when_stored(store)

    def watch(self, process: Process | None) -> None:
        """Drop the process's runs when it ends: if it is killed, only the system will tell."""

        def wait(process: Process) -> None:
            await_end(process.pid)
            if not (is_alive(process) or self.ledger.bus.is_closed):
                self._watched.discard(process)
                self.records.store()
                self._drop_dead_runs()

        if process and process not in self._watched and is_alive(process):
            self._watched.add(process)
            start_daemon(wait, process)

    def tend(self) -> datetime | None:
        """Do what is due, and return when to do so again."""
        now = self.ledger.now()
        if self._checked_at and self._checked_at <= now < self._checked_at + _CHECK_INTERVAL:
            return self._checked_at + _CHECK_INTERVAL
        if not self._pruned_at or now - self._pruned_at > _PRUNE_INTERVAL:
            self._pruned_at = now
            with self.ledger.change() as change:
                for table in (run_records, messages, rooms):
                    table.prune(change.db, now - status.REMEMBERED)
        self._checked_at = now
        self._drop_dead_runs()
        return None

    def _drop_dead_runs(self) -> None:
        """Take those that have gone off the list, and notice interrupts that no hook told of."""
        now = self.ledger.now()
        with self.ledger.read() as db:
            doubted = run_records.in_doubt(db, socket.gethostname(), now - MAX_SILENCE)
            gone = [
                each
                for each in doubted
                if has_gone(each.record, now) and not is_launched(db, each.person, each.record.run)
            ]
        for each in doubted:
            self.watch(each.record.process)
            if each in gone:
                self._end_turn(each, now, has_left=True)
            elif at := _interrupted_at(each.record):
                self._end_turn(each, at, has_left=False)

    def _end_turn(self, seen: run_records.Owned, at: datetime, *, has_left: bool) -> None:
        """Unless the run has been heard from since it was `seen`."""
        record = seen.record
        ref = RunRef(seen.person, record.run, record.bot)
        ended = transitions.edit_for(Interrupted(), at)(record)
        if has_left:
            ended = record.leave(at, is_closed=is_alive(record.process) is False)
        self.records.store()
        with self.ledger.change() as change:
            if run_records.find(change.db, *ref.key, lock=True) == record:
                self.records.amend(change, ref, lambda _: ended)
                close_prompts(change, *ref.key)
                if not has_left:
                    rest(change, *ref.key)

    def _detail(self, caller: Caller, run: str) -> RunDetail:
        with self.ledger.read() as db:
            found = status.get(db, caller, run, self.ledger.now())
            record = found.record
            notice = notices.find(db, caller, found.notice.id) if found.notice else None
            detail = RunDetail(
                run=found.shown(),
                steps=record.steps,
                messages=tuple(messages.shown_for(db, found.person, run, _MAX_DELIVERED_MESSAGES)),
                dialogue=record.dialogue,
                changed_files=record.changed_files,
                notice=notice.notice if notice else None,
                is_capped=record.continuations >= MAX_CONTINUATIONS and not found.is_busy,
            )
        return detail.model_copy(update={"digest": digest_of(detail.to_json())})


def _interrupted_at(record: RunRecord) -> datetime | None:
    agent, process = AGENTS.get(record.agent or ""), record.process
    if not (agent and process and record.phase is Phase.WORKING and is_alive(process)):
        return None
    at = agent.idle_since(process.pid, record.run)
    return at if at and at > record.heard_at else None
