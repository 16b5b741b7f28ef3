"""What an alert says, and which buttons it may carry."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from sayso.core.actions import Action
from sayso.core.kinds import Kind
from sayso.core.notices import Loudness, Notice
from sayso.core.requests import Request
from sayso.core.text import one_line
from sayso.desktop.queue import Listed

GRAVE_MARK = "▲ "

# Servers cut longer text short, and then it would no longer show the whole action.
_MAX_LINE_CHARS = 120
_MAX_TITLE_CHARS = 70
_MAX_PROJECT_CHARS = 30
_MAX_SUMMARY_LINES = 3


class Choice(Enum):
    """In the order of their buttons."""

    REVIEW = "Review"
    DENY = "Deny"
    ALLOW = "Allow"

    @property
    def id(self) -> str:
        """Its button's identifier. It is fixed, because macOS caches buttons by their titles."""
        return f"sayso-{self.name.lower()}"


@dataclass(frozen=True)
class Alert:
    key: str
    title: str
    body: str
    choices: tuple[Choice, ...] = (Choice.REVIEW,)
    is_quiet: bool = False
    is_grave: bool = False
    stays: bool = False  # Until it is taken away, where the system allows that.


def alert_for(entry: Listed) -> Alert:
    if isinstance(entry.item, Request):
        return _for_request(entry, entry.item)
    assert entry.item
    return _for_notice(entry, entry.item)


def line_for(entry: Listed, limit: int = _MAX_TITLE_CHARS) -> str:
    """The project, then what is at stake."""
    project = one_line(entry.project, _MAX_PROJECT_CHARS)
    return one_line(f"{GRAVE_MARK * entry.is_grave}{project} · {entry.headline}", limit)


def summary_of(key: str, waiting: Sequence[Listed], finished: Sequence[Listed]) -> Alert:
    """One alert for many. `waiting` has the gravest first."""
    grave = sum(entry.is_grave for entry in waiting)
    counts = {"waiting for you": len(waiting), "high risk": grave, "finished": len(finished)}
    title = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
    entries = [*waiting, *finished]
    lines = [line_for(entry) for entry in entries[:_MAX_SUMMARY_LINES]]
    if len(entries) > len(lines):
        lines.append(f"and {len(entries) - len(lines)} more")
    return Alert(
        key,
        GRAVE_MARK * bool(grave) + title,
        "\n".join(lines),
        is_quiet=not waiting and all(alert_for(entry).is_quiet for entry in finished),
        is_grave=bool(grave),
        stays=bool(waiting),
    )


def _for_request(entry: Listed, request: Request) -> Alert:
    action = request.action
    if action and (request.preview or request.is_high):  # The headline tells the consequence.
        title, lines = line_for(entry), [action.text, _warning(request)]
    elif action:
        title, lines = _title(entry, request.title), [action.text]
    else:
        title, lines = _title(entry, entry.agent), [entry.headline, _warning(request)]
    if action and entry.agent:
        lines.append("— " + " on ".join(filter(None, (entry.agent, entry.branch))))
    shown = [one_line(line, _MAX_LINE_CHARS) for line in lines]
    is_whole = shown[0] == (action.text if action else request.title) and (
        not action or bool(request.preview or request.is_high) or title.endswith(request.title)
    )
    return Alert(
        request.id,
        title,
        "\n".join(filter(None, shown)),
        _choices(request) if is_whole else (Choice.REVIEW,),
        is_grave=request.is_high,
        stays=True,
    )


def _warning(request: Request) -> str:
    if request.preview and request.preview.copy_status == "cannot-keep":
        return "No copy can be kept."
    return request.risk.shown if request.risk and request.is_high and not request.action else ""


def _choices(request: Request) -> tuple[Choice, ...]:
    """Allow is offered only where the alert shows all that would run."""
    preview = request.preview
    has_more = request.review or request.evidence or request.small_print
    hides_work = (
        _has_more(request.action) or request.leaves_sandbox or (preview and preview.scripts)
    )
    if request.kind is not Kind.APPROVAL or has_more or hides_work:
        return (Choice.REVIEW,)
    has_losses = preview and (preview.files or preview.branches or preview.diff)
    return tuple(Choice) if has_losses else (Choice.DENY, Choice.ALLOW)


def _has_more(action: Action | None) -> bool:
    return bool(action and (action.diff or action.options))


def _for_notice(entry: Listed, notice: Notice) -> Alert:
    label = "Asks you" if notice.question else notice.kind.label
    return Alert(
        notice.id,
        _title(entry, label),
        one_line(entry.headline.removeprefix(f"{label}: "), _MAX_LINE_CHARS),
        is_quiet=notice.loudness is Loudness.QUIET,
        stays=notice.is_open,
    )


def _title(entry: Listed, what: str) -> str:
    parts = filter(None, (one_line(entry.project, _MAX_PROJECT_CHARS), what))
    return one_line(GRAVE_MARK * entry.is_grave + " · ".join(parts), _MAX_TITLE_CHARS)
