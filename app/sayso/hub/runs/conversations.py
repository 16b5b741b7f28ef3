"""Where each coding agent's conversation is, and whether a run is still at work."""

from datetime import datetime, timedelta

import sqlalchemy as sa

from sayso.core.bots.runs import Conversation, Run, RunStatus
from sayso.core.callers import LOCAL_PERSON
from sayso.hub.ledger import Change
from sayso.hub.runs.context import HookContext
from sayso.store import conversations, requests, runs

# Some interrupts go untold, as does the end of an agent that is killed on another machine.
_MAX_SILENCE = timedelta(hours=1)


def note_conversation(change: Change, context: HookContext) -> Run:
    """It is its own task, and keeps its first bot's name wherever the agent wanders."""
    db, person = change.db, context.caller.person
    known = conversations.find(db, person, context.run)
    is_same_process = known and not known.is_closed and known.pid == context.origin.pid
    conversations.save(
        db,
        person,
        context.run,
        agent=context.agent.name,
        # An agent looks for a conversation under the folder in which it was started.
        folder=known.folder if known and is_same_process else context.folder,
        machine=context.origin.machine,
        pid=context.origin.pid,
        is_closed=False,
        heard_at=change.now,
    )
    run = runs.of_person(db, person, context.run) or Run(
        id=context.run, bot=context.bot, status=RunStatus.COMPLETED, updated_at=change.now
    )
    run = run.model_copy(update={"task_name": run.task_name or run.id})
    runs.save(
        db, person, run.id, change.now, bot=run.bot, status=run.status, task_name=run.task_name
    )
    return run


def is_here(conversation: Conversation) -> bool:
    """Whether it is the hub's own person's, on the hub's own machine."""
    return conversation.person == LOCAL_PERSON and conversation.machine is None


def is_running(conversation: Conversation) -> bool | None:
    """Whether the agent's process lives. None if there is no telling."""
    if conversation.is_closed:
        return False
    if not (is_here(conversation) and conversation.pid):
        return None
    import psutil

    try:
        return psutil.Process(conversation.pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
    except (psutil.Error, ValueError, OverflowError):
        return None


def is_active(db: sa.Connection, person: str, run: Run, now: datetime) -> bool:
    """Whether a run that is stored as working can still be believed to be."""
    conversation = conversations.find(db, person, run.id)
    if conversation is None or runs.is_launched(db, person, run.id):
        return True  # Its lease ends it, should its launcher go.
    if is_running(conversation) is False:
        return False
    is_recent = now - conversation.heard_at < _MAX_SILENCE
    return is_recent or bool(requests.open_in_run(db, person, run.id))
