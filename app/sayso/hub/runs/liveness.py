"""Whether a run's process still lives, and whether the run is still at work."""

import socket
from datetime import datetime, timedelta

import sqlalchemy as sa

from sayso.core.bots.record import Phase, Process, RunRecord
from sayso.core.bots.runs import Run
from sayso.core.callers import LOCAL_PERSON
from sayso.store import requests, run_records, runs
from sayso.system.processes import start_of

# Where its process cannot be seen, a run is taken to have gone after this long without a word.
MAX_SILENCE = timedelta(hours=1)
_MAX_IDLE_SILENCE = timedelta(hours=12)  # For a coding agent between turns.
# Linux counts a start from its boot time, which moves when the clock is set.
_MAX_CLOCK_DRIFT_SECONDS = 60


def process_of(pid: int | None) -> Process | None:
    """The process on this machine that has the id, if one has."""
    if not pid or (started := start_of(pid)) is None:
        return None
    return Process(host=socket.gethostname(), pid=pid, started=started)


def is_alive(process: Process | None) -> bool | None:
    """None for a process that this machine cannot see."""
    if process is None or process.host != socket.gethostname():
        return None
    started = start_of(process.pid)
    return started is not None and abs(started - process.started) < _MAX_CLOCK_DRIFT_SECONDS


def is_here(person: str, record: RunRecord) -> bool:
    """Whether it is the hub's own person's, on the hub's own machine."""
    return person == LOCAL_PERSON and record.origin.machine is None


def is_running(record: RunRecord) -> bool | None:
    """Whether the run's process lives. None if there is no telling."""
    return False if record.is_closed else is_alive(record.process)


def has_gone(record: RunRecord, now: datetime) -> bool:
    if (alive := is_alive(record.process)) is not None:
        return not alive
    is_idle_agent = record.has_hooks and record.phase is Phase.IDLE
    return now - record.heard_at > (_MAX_IDLE_SILENCE if is_idle_agent else MAX_SILENCE)


def is_active(db: sa.Connection, person: str, run: Run, now: datetime) -> bool:
    """Whether a run that is stored as working can still be believed to be."""
    record = run_records.conversation(db, person, run.id)
    if record is None or runs.is_launched(db, person, run.id):
        return True  # Its lease ends it, should its launcher go.
    if is_running(record) is False:
        return False
    # Some interrupts go untold, so even a live process is not believed for ever.
    return now - record.heard_at < MAX_SILENCE or bool(requests.open_in_run(db, person, run.id))
