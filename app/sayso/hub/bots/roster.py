"""Every live run, and what it is doing."""

import asyncio
import socket
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from sayso.agents import AGENTS
from sayso.agents.events import Happening, Idling, Interrupted, PromptShown
from sayso.core.actions import Step, ToolCall
from sayso.core.bots.presence import MAX_CONTINUATIONS, Phase, Presence, Process
from sayso.core.bots.roster import LiveRun, RunDetail, RunState
from sayso.core.callers import Caller, Role
from sayso.core.events import EventKind
from sayso.core.values import digest_of
from sayso.hub.background import BackgroundWork
from sayso.hub.bots.lifecycle import rest
from sayso.hub.ledger import Ledger
from sayso.hub.runs import presences, status
from sayso.hub.runs.context import HookContext
from sayso.hub.runs.turn_state import TurnStates
from sayso.store import messages, rooms, roster
from sayso.store.runs import is_launched
from sayso.system.processes import await_end, start_of
from sayso.system.threads import start_daemon

# A burst of changes costs one roll call in this long.
_ROLL_CALL = timedelta(seconds=5)
_PRUNING = timedelta(hours=1)
_SILENCE_OF_AN_IDLE_AGENT = timedelta(hours=12)
_MAX_MESSAGES = 8
# Seconds. Linux counts a start from its boot time, which moves when the clock is set.
_CLOCK_DRIFT = 60


@dataclass
class Roster:
    ledger: Ledger
    background: BackgroundWork
    turns: TurnStates

    def __post_init__(self) -> None:
        self._called_at: datetime | None = None
        self._pruned_at: datetime | None = None
        self._awaited: set[Process] = set()
        self._stuck_runs: set[tuple[str, str]] = set()  # Person and run.

    def heard(self, context: HookContext, what: Happening) -> None:
        """Called for every hook event, on the event loop, so it only queues work."""
        now = self.ledger.now()

        def edit(presence: Presence) -> Presence:
            process = _process_of(presence, None if context.origin.machine else context.origin.pid)
            where = {
                "project": context.project or None,
                "origin": context.origin,
                "process": process,
            }
            return presences.after(
                presence.but(bot=context.bot, has_hooks=True, **where), what, now
            )

        if not isinstance(what, Idling | PromptShown):
            self._queue(context.caller.person, context.run, context.bot, edit)

    def step_reported(
        self, caller: Caller, bot: str, run: str, task: str | None, step: Step, pid: int | None
    ) -> None:
        """A bot with no hooks has made a call. On the event loop, so it only queues work."""
        now = self.ledger.now()

        def edit(presence: Presence) -> Presence:
            presence = _run_by(presence, pid)
            begun = presence.begin(task, now)
            is_new = begun.task != presence.task or presence.phase is not Phase.WORKING
            call = ToolCall(step.tool, step.input)
            return (begun if is_new else presence).with_step(presences.step_of(call, "ok", now))

        self._queue(caller.person, run, bot, edit)

    def process_seen(self, caller: Caller, bot: str, run: str, pid: int | None) -> None:
        """A bot with no hooks speaks from this process, and leaves the list when that ends."""
        self._queue(caller.person, run, bot, lambda presence: _run_by(presence, pid))

    def live(self, caller: Caller) -> list[LiveRun]:
        """Those that need the person come first."""
        self._drop_dead_runs()
        with self.ledger.read() as db:
            runs = [each.shown() for each in status.live(db, caller, self.ledger.now())]
        return sorted(runs, key=lambda run: (list(RunState).index(run.state), run.bot, run.id))

    async def detail(self, caller: Caller, run: str, seen: str, seconds: float) -> RunDetail:
        """As soon as its digest is not `seen`, or after `seconds`."""
        bus, clock = self.ledger.bus, asyncio.get_running_loop().time
        deadline = clock() + seconds
        with bus.watch(run) as watch:
            while True:
                detail = await asyncio.to_thread(self._detail, caller, run)
                if detail.digest != seen or bus.is_closed or clock() >= deadline:
                    return detail
                await watch.wait(deadline - clock())

    def tend(self) -> datetime | None:
        """Do what is due, and return when to do so again."""
        now = self.ledger.now()
        if self._called_at and self._called_at <= now < self._called_at + _ROLL_CALL:
            return self._called_at + _ROLL_CALL
        if not self._pruned_at or now - self._pruned_at > _PRUNING:
            self._pruned_at = now
            with self.ledger.change() as change:
                for kept in (roster, messages, rooms):
                    kept.prune(change.db, now - status.REMEMBERED)
        self._called_at = now
        self._drop_dead_runs()
        return None

    def _drop_dead_runs(self) -> None:
        """Take those that have gone off the list, and notice interrupts that no hook told of."""
        now = self.ledger.now()
        with self.ledger.read() as db:
            here = roster.in_doubt(db, socket.gethostname(), now - status.SILENCE)
            gone = [
                (presence, person)
                for presence, person in here
                if _has_gone(presence, now) and not is_launched(db, person, presence.run)
            ]
        for presence, person in gone:
            with self.ledger.change() as change:
                if roster.find(change.db, person, presence.run) == presence:
                    presences.leave(change, person, presence.run, presence.bot)
        for presence, person in here:
            self._await_end(presence.process)
            if at := _interrupted_at(presence):
                self._rest(person, presence, at)

    def _rest(self, person: str, seen: Presence, at: datetime) -> None:
        rested = presences.after(seen, Interrupted(), at)
        with self.ledger.change() as change:
            if roster.find(change.db, person, seen.run) == seen:
                presences.amend(change, person, seen.run, seen.bot, lambda _: rested)
                rest(change, person, seen.run)

    def _await_end(self, process: Process | None) -> None:
        """A process that is killed tells nobody, but the system does."""

        def wait(process: Process) -> None:
            await_end(process.pid)
            if not (_lives(process) or self.ledger.bus.is_closed):
                self._awaited.discard(process)
                self._drop_dead_runs()

        is_new = process is not None and process not in self._awaited
        if process and is_new and process.host == socket.gethostname() and _lives(process):
            self._awaited.add(process)
            start_daemon(wait, process)

    def _queue(self, person: str, run: str, bot: str, edit: Callable[[Presence], Presence]) -> None:
        self.background.queue(
            self._amend, person, run, bot, edit, self.turns.of(person, run).is_stuck
        )

    def _amend(
        self, person: str, run: str, bot: str, edit: Callable[[Presence], Presence], circled: bool
    ) -> None:
        with self.ledger.change() as change:

            def is_stuck() -> bool:
                found = status.find(change.db, Caller(person, Role.AGENT), run, change.now)
                return found is not None and found.shown().state is RunState.STUCK

            was_stuck = (circled or (person, run) in self._stuck_runs) and is_stuck()
            presence = presences.amend(change, person, run, bot, edit)
            if was_stuck and is_stuck():
                self._stuck_runs.add((person, run))
            else:
                self._stuck_runs.discard((person, run))
                if was_stuck:  # The one step that changes what the list shows.
                    change.announce(EventKind.ROSTER_CHANGED, run, person)
        self._await_end(presence.process)

    def _detail(self, caller: Caller, run: str) -> RunDetail:
        with self.ledger.read() as db:
            found = status.get(db, caller, run, self.ledger.now())
            detail = RunDetail(
                run=found.shown(),
                steps=found.presence.steps,
                messages=tuple(messages.shown_for(db, found.person, run, _MAX_MESSAGES)),
                is_capped=found.presence.sequels >= MAX_CONTINUATIONS and not found.is_busy,
            )
        return detail.model_copy(update={"digest": digest_of(detail.to_json())})


def _has_gone(presence: Presence, now: datetime) -> bool:
    if presence.process and presence.process.host == socket.gethostname():
        return not _lives(presence.process)
    is_idle_agent = presence.has_hooks and presence.phase is Phase.IDLE
    longest = _SILENCE_OF_AN_IDLE_AGENT if is_idle_agent else status.SILENCE
    return now - presence.heard_at > longest


def _interrupted_at(presence: Presence) -> datetime | None:
    process = presence.process
    if presence.phase is not Phase.WORKING or not process or process.host != socket.gethostname():
        return None
    times = (agent.idle_since(process.pid, presence.run) for agent in AGENTS.values())
    return next((at for at in times if at and at > presence.heard_at), None)


def _run_by(presence: Presence, pid: int | None) -> Presence:
    return presence if presence.has_hooks else presence.but(process=_process_of(presence, pid))


def _process_of(presence: Presence, pid: int | None) -> Process | None:
    if (known := presence.process) and known.pid == pid and _lives(known):
        return known
    if not pid or (started := start_of(pid)) is None:
        return None
    return Process(host=socket.gethostname(), pid=pid, started=started)


def _lives(process: Process) -> bool:
    started = start_of(process.pid)
    return started is not None and abs(started - process.started) < _CLOCK_DRIFT
