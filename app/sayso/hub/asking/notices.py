"""Posting notices, and closing them. One that blocks a bot waits until it is closed."""

from collections.abc import Callable
from dataclasses import dataclass

from sayso.core.actions import Step
from sayso.core.bots.runs import RunStatus
from sayso.core.callers import Caller
from sayso.core.errors import NotFound
from sayso.core.events import EventKind
from sayso.core.kinds import Kind
from sayso.core.notices import Loudness, Notice, Outcome, Report
from sayso.hub.ledger import SAYSO, Change, Ledger
from sayso.store import notices, run_records, runs
from sayso.store.notices import Owned

PROMPT_KEY = "prompt:"  # Begins the key of a notice that stands for a prompt in a terminal.

_RUN_STATUS = {Kind.DONE: RunStatus.COMPLETED, Kind.FAILED: RunStatus.FAILED}


@dataclass(frozen=True)
class Findings:
    """What Sayso adds to a bot's report."""

    loudness: Loudness = Loudness.NORMAL
    outcome: Outcome | None = None
    steps: tuple[Step, ...] = ()
    question: str | None = None
    has_news: bool = True  # False if the bot says that it found nothing to do.


class Notices:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def post(self, caller: Caller, report: Report, findings: Findings) -> tuple[Notice, bool]:
        """The notice and whether it is new."""
        run = caller.own_run(report.run)
        with self._ledger.change() as change:
            db, person = change.db, caller.person
            if report.key and (
                first := notices.find_by_key(db, person, report.bot, run, report.key)
            ):
                return first.notice, False
            notice = post(change, person, report.model_copy(update={"run": run}), findings)
            status = _RUN_STATUS.get(report.kind)
            if run and status and not (caller.run or _ends_by_itself(change, person, run)):
                outcome = findings.outcome and findings.outcome.to_json()
                runs.save(
                    db, person, run, change.now, bot=report.bot, status=status, outcome=outcome
                )
        return notice, True

    def get(self, caller: Caller, notice_id: str) -> Notice:
        with self._ledger.read() as db:
            return _found(notices.find(db, caller, notice_id)).notice

    def mark_read(self, caller: Caller, notice_id: str) -> Notice:
        """The person has looked at it. It goes on waiting."""
        with self._ledger.change() as change:
            notice, person = _found(notices.find(change.db, caller, notice_id))
            if notice.read_at:
                return notice
            notices.mark_read(change.db, notice.id, change.now)
            change.announce(EventKind.NOTICE_READ, notice.id, person)
            change.subjects.add(notice.run or notice.bot)
        return notice.model_copy(update={"read_at": change.now})

    def open(self, caller: Caller, notice_id: str) -> Notice:
        """The person has dismissed it, so it no longer waits."""
        with self._ledger.change() as change:
            notice, person = _found(notices.find(change.db, caller, notice_id))
            if notice.opened_at:
                return notice
            _close(change, person, notice, caller.shown_name)
        read_at = notice.read_at or change.now
        return notice.model_copy(update={"opened_at": change.now, "read_at": read_at})


def close_all(
    change: Change, person: str, run: str, is_over: Callable[[Notice], bool] = lambda _: True
) -> None:
    """Close the waiting notices of a run that has moved on."""
    for notice in filter(is_over, notices.waiting_in_run(change.db, person, run)):
        _close(change, person, notice, SAYSO)


def close_prompts(change: Change, person: str, run: str) -> None:
    close_all(change, person, run, lambda notice: (notice.key or "").startswith(PROMPT_KEY))


def _close(change: Change, person: str, notice: Notice, actor: str) -> None:
    notices.mark_opened(change.db, notice.id, change.now)
    change.record(EventKind.NOTICE_OPENED, notice.id, person, actor)
    change.subjects.add(notice.run or notice.bot)


def post(change: Change, person: str, report: Report, findings: Findings) -> Notice:
    notice_id = notices.new_id()
    kind = Kind.NEEDS_ATTENTION if findings.outcome else report.kind
    seq = change.record(EventKind.NOTICE_POSTED, notice_id, person, report.bot, notice=kind)
    notice = Notice.model_validate(
        dict(report)
        | {"id": notice_id, "seq": seq, "kind": kind, "created_at": change.now}
        | {"loudness": findings.loudness if kind.may_be_quiet else Loudness.NORMAL}
        | {"outcome": findings.outcome, "steps": findings.steps, "question": findings.question}
    )
    notices.add(change.db, notice, person)
    change.subjects.add(report.run or report.bot)
    runs.note_bot(change.db, person, report.bot, change.now)
    return notice


def _ends_by_itself(change: Change, person: str, run: str) -> bool:
    """A launched run ends with its process and a turn with its hook, whatever the bot says."""
    db = change.db
    return runs.is_launched(db, person, run) or bool(run_records.conversation(db, person, run))


def _found(owned: Owned | None) -> Owned:
    if owned is None:
        raise NotFound("there is no such notice")
    return owned
