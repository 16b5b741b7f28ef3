"""What an alert says, and which buttons it may carry."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from sayso.core.events import Item
from sayso.core.kinds import Kind
from sayso.core.notices import Loudness, Notice
from sayso.core.requests import Request
from sayso.core.text import one_line

# Servers cut a longer body short, and then it would no longer show the whole action.
_MAX_BODY_CHARS = 120
_MAX_TITLE_CHARS = 70


class Choice(Enum):
    ALLOW = "Allow"
    DENY = "Deny"
    REVIEW = "Review"


@dataclass(frozen=True)
class Alert:
    key: str
    title: str
    body: str
    choices: tuple[Choice, ...] = (Choice.REVIEW,)
    is_quiet: bool = False
    stays: bool = False  # Until it is taken away, where the system allows that.


def alert_for(item: Item) -> Alert:
    return _for_request(item) if isinstance(item, Request) else _for_notice(item)


def summary_of(key: str, items: Sequence[Item]) -> Alert:
    waiting = sum(item.kind.blocked for item in items)
    parts = [f"{waiting} waiting for you"] * bool(waiting)
    parts += [f"{len(items) - waiting} finished"] * (waiting < len(items))
    bots = ", ".join(dict.fromkeys(one_line(item.bot, 40) for item in items))
    return Alert(
        key,
        ", ".join(parts),
        one_line(bots, _MAX_BODY_CHARS),
        is_quiet=all(alert_for(item).is_quiet for item in items),
        stays=bool(waiting),
    )


def _for_request(request: Request) -> Alert:
    action = request.action
    whole = f"{request.title}: {action.text}" if action else request.title
    body = one_line(whole, _MAX_BODY_CHARS)
    has_more = request.review or request.evidence or (action and (action.diff or action.options))
    is_plain = request.kind is Kind.APPROVAL and not request.small_print
    is_whole = body == whole and not has_more and is_plain
    return Alert(
        request.id,
        one_line("High risk · " * request.is_high + request.bot, _MAX_TITLE_CHARS),
        body,
        (Choice.ALLOW, Choice.DENY) if is_whole else (Choice.REVIEW,),
        stays=True,
    )


def _for_notice(notice: Notice) -> Alert:
    return Alert(
        notice.id,
        one_line(f"{notice.kind.label} · {notice.bot}", _MAX_TITLE_CHARS),
        one_line(notice.body, _MAX_BODY_CHARS),
        is_quiet=notice.loudness is Loudness.QUIET,
    )
