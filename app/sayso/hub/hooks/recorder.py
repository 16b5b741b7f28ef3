"""Putting each hook event into the record of its run, with all else that follows from it."""

import secrets
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from sayso.agents.agent import Agent
from sayso.agents.events import (
    CallsEnded,
    Happening,
    HookEvent,
    Interrupted,
    PromptShown,
    RunEnded,
    RunStarted,
    SubagentEnded,
    TurnEnded,
    TurnStarted,
)
from sayso.core.bots.record import Phase, Process, RunRecord
from sayso.core.callers import Caller
from sayso.core.credentials import mask_and_clip
from sayso.core.events import EventKind
from sayso.core.kinds import Kind
from sayso.core.notices import Report
from sayso.core.text import clip, one_line
from sayso.hook import git_branch
from sayso.hub.asking import notices, requests
from sayso.hub.bots import lifecycle
from sayso.hub.bots.roster import Roster
from sayso.hub.hooks.authorship import is_from_an_agent
from sayso.hub.ledger import Change, Ledger
from sayso.hub.runs import transitions
from sayso.hub.runs.context import HookConnection, HookContext
from sayso.hub.runs.liveness import process_of
from sayso.hub.runs.records import RunRecords, RunRef
from sayso.hub.runs.turn_state import TurnStates
from sayso.store import agents
from sayso.system.paths import project_of
from sayso.system.threads import in_daemon_thread

_MAX_PROMPT_CHARS = 5_000
_MAX_BRANCH_CHARS = 200
_BOUNDARIES = RunStarted | TurnStarted | TurnEnded | Interrupted | SubagentEnded | RunEnded


@dataclass(frozen=True)
class Recorder:
    ledger: Ledger
    records: RunRecords
    turns: TurnStates
    roster: Roster

    async def context(
        self, caller: Caller, agent: Agent, event: HookEvent, connection: HookConnection
    ) -> HookContext:
        """Where the event takes place, with the run's record as it was before."""
        origin, run, now = connection.origin, caller.run or event.run, self.ledger.now()
        if origin.machine is None:
            # Afresh each time, since the agent may have run `git init` or `git switch`.
            project, branch, process = await in_daemon_thread(_look_up, event.folder, origin.pid)
        else:
            (project, branch), process = _as_reported(event.folder, connection), None
        bot = _bot_name(agent.title, project)
        record = await self.records.current(RunRef(caller.person, run, bot))
        return HookContext(
            caller=caller,
            agent=agent,
            bot=bot,
            run=run,
            folder=event.folder,
            project=project,
            branch=one_line(branch, _MAX_BRANCH_CHARS) or None,
            origin=origin,
            process=process,
            record=record,
            turn=self.turns.of(caller.person, run),
            received_at=now,
        )

    async def attributed(self, context: HookContext, started: TurnStarted) -> TurnStarted:
        """The event, with a prompt that an agent wrote marked as not the person's."""
        known, now = self.records.in_memory(context.caller.person), self.ledger.now()
        pid = context.process.pid if context.process else None
        if await in_daemon_thread(is_from_an_agent, started.prompt, pid, known, now):
            return replace(started, by_person=False)
        return started

    def record(self, context: HookContext, what: Happening) -> HookContext:
        """Returns the context with the record as it now is. The database follows later."""
        before, now = context.record, self.ledger.now()
        edit = transitions.edit_for(what, now)

        def place_and_edit(record: RunRecord) -> RunRecord:
            record = edit(_placed(record, context, now))
            return record if record.phase is Phase.GONE else record.replace(is_closed=False)

        def effect(change: Change, record: RunRecord) -> None:
            _follow(change, context, what, record, now)

        is_routine = before.has_hooks and not before.prompts and not _is_news(context, what)
        record = self.records.update(context.ref, place_and_edit, None if is_routine else effect)
        self.roster.watch(context.process)
        return replace(context, record=record)


def _is_news(context: HookContext, what: Happening) -> bool:
    if isinstance(what, CallsEnded):
        return context.turn.is_stuck or any(each.interrupted for each in what.results)
    return isinstance(what, _BOUNDARIES | PromptShown)


def _placed(record: RunRecord, context: HookContext, now: datetime) -> RunRecord:
    is_same_process = not record.is_closed and record.origin.pid == context.origin.pid
    return record.replace(
        bot=context.bot,
        agent=context.agent.name,
        began_at=record.began_at or now,
        # An agent looks for a conversation under the folder in which it was started.
        folder=(is_same_process and record.folder) or context.folder,
        project=context.project or None,
        branch=context.branch,
        origin=context.origin,
        process=context.process,
    )


def _follow(
    change: Change, context: HookContext, what: Happening, record: RunRecord, at: datetime
) -> None:
    """Bring the run's status, requests and notices in line with an event that came `at`."""
    person, run = context.ref.key
    agents.note(change.db, person, context.agent.name, context.origin.machine, at)
    if not record.prompts or isinstance(what, PromptShown):
        notices.close_prompts(change, person, run)
    match what:
        case PromptShown():
            post_prompt(change, context, what.text)
        case TurnStarted():
            lifecycle.turn_started(change, context, record.task)
            if not what.continues:
                notices.close_all(change, person, run)
        case CallsEnded() if any(each.interrupted for each in what.results):
            lifecycle.rest(change, person, run)
        case CallsEnded() if context.turn.is_stuck:  # This step may be its way out.
            change.announce(EventKind.ROSTER_CHANGED, run, person)
        case SubagentEnded():
            requests.turn_ended(change, person, run, what.id, at)
        case TurnEnded():
            requests.turn_ended(change, person, run, None, at)
        case Interrupted() | RunEnded():
            requests.turn_ended(change, person, run, None, at)
            lifecycle.rest(change, person, run)


def post_prompt(change: Change, context: HookContext, text: str) -> None:
    """Alert the person to a prompt that only the terminal can answer."""
    where = f" on {context.origin.machine}" if context.origin.machine else ""
    asked = mask_and_clip(text, _MAX_PROMPT_CHARS)
    report = Report(
        bot=context.bot,
        kind=Kind.NEEDS_ATTENTION,
        body=f"Waits for you in its terminal{where}: {asked}",
        run=context.run,
        task=context.record.task,
        key=notices.PROMPT_KEY + secrets.token_hex(8),
    )
    notices.post(change, context.caller.person, report, notices.Findings())


def _look_up(folder: str, pid: int | None) -> tuple[str, str, Process | None]:
    project = folder and str(project_of(Path(folder)))
    return project, project and git_branch(project), process_of(pid)


def _as_reported(folder: str, connection: HookConnection) -> tuple[str, str]:
    """The project and branch that a hook on another machine found."""
    root = connection.git_root
    is_inside = root and f"{folder}/".startswith((f"{root}/", f"{root}\\"))
    return (root, connection.git_branch) if is_inside else (folder, "")


def _bot_name(agent: str, project: str) -> str:
    """Such as "Claude Code · shop-api"."""
    name = one_line(Path(project.replace("\\", "/")).name)
    return clip(f"{agent} · {name}", 200) if name else agent
