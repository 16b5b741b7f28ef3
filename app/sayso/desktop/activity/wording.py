"""What a line of Activity says, and what it offers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import Enum
from itertools import groupby

from sayso.core.activity import Activity, ActivityKind
from sayso.core.kinds import Kind
from sayso.core.text import one_line, relative_path
from sayso.desktop.headlines import first_sentence
from sayso.desktop.marks import Mark
from sayso.desktop.queue import names_of
from sayso.desktop.widgets import Tone

_MAX_TEXT_CHARS = 400
_OUTCOMES: dict[str, tuple[Mark, Tone]] = {
    "Waiting": (Mark.DIAMOND, "warning"),
    "Expired": (Mark.CLOCK, "warning"),
    **dict.fromkeys(("Withdrawn", "Ended in the terminal"), (Mark.DASH, "muted")),
    "Outcome unknown": (Mark.QUESTION, "warning"),
    **dict.fromkeys(("Denied", "Declined", "Couldn't", Kind.FAILED.label), (Mark.CROSS, "danger")),
    Kind.STUCK.label: (Mark.REPEAT, "warning"),
    Kind.NEEDS_ATTENTION.label: (Mark.EXCLAMATION, "warning"),
}


class Offer(Enum):
    RESTORE = "Restore…"
    RETRY = "Let it retry…"
    SHOW = "Show"


@dataclass(frozen=True)
class Line:
    activity: Activity
    mark: Mark
    tone: Tone
    text: str
    why: str
    is_command: bool = True
    offer: Offer | None = None

    @property
    def project(self) -> str:
        return names_of(self.activity.bot, self.activity.project)[0]

    @property
    def time(self) -> str:
        return f"{self.activity.at.astimezone():%H:%M}"

    @property
    def spoken(self) -> str:
        offer = self.offer.value if self.offer else ""
        return ", ".join(filter(None, (self.time, self.project, self.text, self.why, offer)))


def lines_of(rows: Sequence[Activity], since: datetime) -> Iterator[Line | str]:
    """Those since `since`, then the earlier ones under their days. A repeated call is one line."""
    for heading, group in groupby(rows, key=lambda row: _day(row.at) if row.at < since else ""):
        if heading:
            yield heading
        for _, alike in groupby(group, key=lambda row: row.model_copy(update={"at": None})):
            first, *repeats = alike
            line = _line(first)
            yield replace(line, why=f"×{len(repeats) + 1}  {line.why}") if repeats else line


def _line(row: Activity) -> Line:
    text, reason = (
        one_line(relative_path(row.text, row.project), _MAX_TEXT_CHARS),
        one_line(row.reason, _MAX_TEXT_CHARS),
    )
    passed = Line(row, Mark.CHECK, "muted", text, reason or "passed")
    match row.kind:
        case ActivityKind.ORDERED:
            passed = replace(passed, why=f"as you asked: “{reason}”")
        case ActivityKind.RULE:
            passed = replace(passed, why=f"by your rule: {reason}")
        case ActivityKind.COPIED if row.copy_id:
            passed = replace(passed, why=f"a copy is kept: {reason}")
        case ActivityKind.COPIED:
            passed = replace(passed, why=f"its copy has gone: {reason}")
        case ActivityKind.UNCHECKED:
            return Line(row, Mark.EXCLAMATION, "warning", text, f"ran unchecked: {reason}")
        case ActivityKind.DENIED:
            return Line(row, Mark.CROSS, "danger", text, f"refused: {reason}")
        case ActivityKind.REQUEST | ActivityKind.NOTICE:
            passed = _item_line(row, text, reason)
    return (
        replace(passed, mark=Mark.UNDO, tone="good", offer=Offer.RESTORE) if row.copy_id else passed
    )


def _item_line(row: Activity, text: str, outcome: str) -> Line:
    mark, tone = _OUTCOMES.get(outcome, (Mark.CHECK, "muted"))
    if row.kind is ActivityKind.NOTICE:
        return Line(row, mark, tone, first_sentence(text), outcome.lower(), False, Offer.SHOW)
    if row.can_retry:
        return Line(row, mark, tone, text, "was held, and nobody answered", offer=Offer.RETRY)
    why = "nobody answered" if outcome == "Expired" else outcome.lower()
    return Line(row, mark, tone, text, why, not text[:1].isupper(), Offer.SHOW)


def _day(moment: datetime) -> str:
    day, today = moment.astimezone().date(), datetime.now().astimezone().date()
    names = {today: "Earlier today", today - timedelta(days=1): "Yesterday"}
    return names.get(day, f"{day:%A} {day.day} {day:%B}")
