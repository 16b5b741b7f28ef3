"""Telling the person of calls that ran unchecked: one notice for each stretch."""

import re
import threading
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from sayso.agents import AGENTS
from sayso.core.activity import Activity, ActivityKind
from sayso.core.callers import LOCAL_PERSON
from sayso.core.kinds import Kind
from sayso.core.notices import Loudness, Report
from sayso.core.text import plural
from sayso.hub.asking.notices import Findings, post
from sayso.hub.ledger import SAYSO, Change, Ledger
from sayso.store import activity
from sayso.system.paths import Paths
from sayso.system.unchecked import take_quit, taking_notes

# A fault that lasts is reported when it begins, and then at this interval until it ends.
REPEAT_AFTER = timedelta(minutes=30)

_MAX_AGENTS_NAMED = 8
_NOTE = re.compile(rb"^(\d{1,10}(?:\.\d+)?) ([\w-]{1,40}) ([a-z]+) (ran|denied)\r?$", re.MULTILINE)
_CAUSES = {
    "absent": "Sayso was not running, or could not be reached",
    "silent": "Sayso did not answer in time",
    "failed": "Sayso failed, or stopped in the middle of a check",
    "refused": "Sayso turned the hook away, as it does for a wrong or revoked token",
    "backend": "the decision model's backend did not answer",
    "quit": "you had quit Sayso",
}


@dataclass(frozen=True)
class UncheckedCall:
    at: datetime
    agent: str  # Its title, or the name of a bot with no hooks.
    cause: str  # A key of `_CAUSES`.
    ran: bool = True  # False if `when_unchecked` had it denied.


class UncheckedCalls:
    def __init__(self, ledger: Ledger, paths: Paths) -> None:
        self._ledger = ledger
        self._paths = paths
        self._quit_at: datetime | None = None
        self._started_at: datetime | None = None  # When this hub first read the home's files.
        self._reported_at: datetime | None = None  # None once the fault has ended.
        self._was_refused = False  # That fault does not end when another hook gets through.
        self._in_hub: list[tuple[str, UncheckedCall]] = []  # With the person.
        self._lock = threading.Lock()

    def note_checked(self) -> None:
        """A call was checked, so any later unchecked one begins a new stretch."""
        if not self._was_refused:
            self._reported_at = None

    def note_unchecked(self, person: str, agent: str) -> None:
        """A call reached the hub, but no backend could answer for it."""
        with self._lock:
            self._in_hub.append((person, UncheckedCall(self._ledger.now(), agent, "backend")))

    def report_due(self, *, with_files: bool) -> None:
        """Post what this hub, and with `with_files` this home's hooks, have noted."""
        now = self._ledger.now()
        if with_files and self._started_at is None:
            self._started_at, self._quit_at = now, take_quit(self._paths)
        if self._reported_at and now < self._reported_at + REPEAT_AFTER:
            return
        with self._lock:
            in_hub = list(self._in_hub)
        with taking_notes(self._paths) if with_files else nullcontext(b"") as notes:
            noted = in_hub + [(LOCAL_PERSON, call) for call in self._read(notes)]
            if not noted:
                return
            with self._ledger.change() as change:
                for person in {person for person, _ in noted}:
                    calls = [call for owner, call in noted if owner == person]
                    _report(change, person, calls)
        with self._lock:
            del self._in_hub[: len(in_hub)]
        if causes := {call.cause for _, call in noted} - {"absent", "quit"}:  # Those have ended.
            self._reported_at, self._was_refused = now, "refused" in causes

    def report_from(self, person: str, machine: str | None, notes: bytes) -> None:
        """Post the notes that a hook on another machine has sent."""
        # Whoever quits a team hub does not do so for its other people.
        is_their_hub = person == LOCAL_PERSON or not self._ledger.is_shared
        if calls := self._read(notes, is_their_hub=is_their_hub):
            with self._ledger.change() as change:
                _report(change, person, calls, machine)

    def _read(self, notes: bytes, *, is_their_hub: bool = True) -> list[UncheckedCall]:
        calls = []
        for time, name, noted_cause, outcome in _NOTE.findall(notes):
            at, cause = datetime.fromtimestamp(float(time), UTC), noted_cause.decode()
            if is_their_hub and cause in ("absent", "failed") and self._follows_quit(at):
                cause = "quit"
            title = agent.title if (agent := AGENTS.get(name.decode())) else name.decode()
            known_cause = cause if cause in _CAUSES else "failed"
            calls.append(UncheckedCall(at, title, known_cause, outcome == b"ran"))
        return calls

    def _follows_quit(self, at: datetime) -> bool:
        return bool(self._quit_at and self._started_at and self._quit_at <= at <= self._started_at)


def _report(
    change: Change, person: str, calls: Sequence[UncheckedCall], machine: str | None = None
) -> None:
    post(change, person, *_notice(calls, machine))
    # Activity already has a row for each call that reached the hub.
    if unseen := sum(call.ran and call.cause != "backend" for call in calls):
        text = f"{plural(unseen, 'call')} ran unchecked"
        row = Activity(at=change.now, kind=ActivityKind.UNCHECKED, bot=SAYSO, text=text)
        activity.add(change.db, person, row, call_count=unseen)


def _notice(calls: Sequence[UncheckedCall], machine: str | None) -> tuple[Report, Findings]:
    ran = sum(call.ran for call in calls)
    counts = [f"{plural(ran, 'call')} ran unchecked"] if ran else []
    if denied := len(calls) - ran:
        counts.append(
            f"{plural(denied, 'unchecked call')} {'was' if denied == 1 else 'were'} denied"
        )
    agents = Counter(call.agent for call in calls).most_common(_MAX_AGENTS_NAMED)
    causes = Counter(call.cause for call in calls)
    why = "; ".join(_CAUSES[cause] for cause, _ in causes.most_common())
    body = (
        f"{' and '.join(counts)}{f' on {machine}' if machine else ''} {_period(calls)}: "
        f"{', '.join(f'{count} by {agent}' for agent, count in agents)}. {why[0].upper()}{why[1:]}."
    )
    if causes.keys() == {"quit"}:
        return Report(bot=SAYSO, kind=Kind.DONE, body=body), Findings(Loudness.UNSHOWN)
    return Report(bot=SAYSO, kind=Kind.NEEDS_ATTENTION, body=body), Findings()


def _period(calls: Sequence[UncheckedCall]) -> str:
    first, last = (pick(call.at for call in calls).astimezone() for pick in (min, max))
    is_today = first.date() == last.date() == datetime.now().astimezone().date()
    start, end = (f"{time:%H:%M}" if is_today else f"{time:%d %b %H:%M}" for time in (first, last))
    return f"at {start}" if start == end else f"between {start} and {end}"
