"""Keeping what is known of a run up to date."""

import asyncio
from collections.abc import Callable
from datetime import datetime
from typing import TypeVar

from sayso.agents.events import (
    CallProposed,
    CallResult,
    CallsEnded,
    Happening,
    Interrupted,
    PermissionAsked,
    RunEnded,
    RunStarted,
    SubagentEnded,
    SubagentStarted,
    TurnEnded,
    TurnStarted,
)
from sayso.core.actions import ToolCall
from sayso.core.bots.presence import Phase, Presence, gist_of
from sayso.core.bots.roster import RecentStep, StepStatus
from sayso.core.events import EventKind
from sayso.core.text import one_line
from sayso.hub.background import BackgroundWork
from sayso.hub.ledger import Change
from sayso.store import roster, runs

T = TypeVar("T")


async def after_pending_writes(background: BackgroundWork, work: Callable[[], T]) -> T:
    """Do blocking work once all that was heard before it has been stored."""
    await background.in_order(lambda: None)
    return await asyncio.to_thread(work)


def amend(
    change: Change, person: str, run: str, bot: str, edit: Callable[[Presence], Presence]
) -> Presence:
    """Only what the list shows makes an event. A step just wakes those who watch this run."""
    before = roster.find(change.db, person, run)
    known = before or Presence(run=run, bot=bot, since=change.now, heard_at=change.now)
    edited = edit(known.but(heard_at=change.now))
    roster.save(change.db, person, edited)
    change.subjects.add(run)
    if before is None:
        runs.note_bot(change.db, person, edited.bot, change.now)
    if before is None or edited.outline != before.outline:
        change.announce(EventKind.ROSTER_CHANGED, run, person)
    return edited


def leave(change: Change, person: str, run: str, bot: str) -> None:
    """Its process has gone."""
    amend(change, person, run, bot, lambda presence: presence.leave(change.now))


def after(presence: Presence, what: Happening, now: datetime) -> Presence:
    """How a coding agent's run stands once this has happened."""
    match what:
        case RunStarted() if presence.phase is Phase.GONE:
            return presence.rest(now)
        case TurnStarted(continues=False):
            return presence.begin(what.prompt, now).but(sequels=0)
        case TurnStarted() | TurnEnded(still_working=True):
            return presence.resume(now)
        case CallProposed() | PermissionAsked() if not what.call.subagent:
            presence = presence.resume(now)
            is_new = isinstance(what, CallProposed)
            return presence.with_step(step_of(what.call, "running", now)) if is_new else presence
        case CallProposed(call=ToolCall(subagent=str() as subagent) as call):
            presence = presence.with_subagent(subagent, None, now)
            return presence.with_step(step_of(call, "running", now))
        case CallsEnded():
            for each in what.results:
                presence = presence.with_step(step_of(each.call, _status(each), now))
        case SubagentStarted():
            return presence.with_subagent(what.id, what.type, now)
        case SubagentEnded():
            return presence.without_subagent(what.id)
        case TurnEnded() | Interrupted() if presence.phase is not Phase.GONE:
            return presence.rest(now).without_subagents()
        case RunEnded():
            return presence.leave(now)
    return presence


def step_of(call: ToolCall, status: StepStatus, now: datetime) -> RecentStep:
    return RecentStep(
        id=call.id or call.fingerprint[:16],
        tool=one_line(call.tool, 80),
        gist=gist_of(call.input),
        at=now,
        status=status,
        subagent=call.subagent,
    )


def _status(ended: CallResult) -> StepStatus:
    return "not-run" if not ended.ran else "failed" if ended.failed else "ok"
