"""What a phone is told. This is all that ever leaves the machine through a channel."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import accumulate

from sayso.core.credentials import mask_text
from sayso.core.durations import roughly
from sayso.core.kinds import Kind
from sayso.core.replies import HOW_TO_REPLY
from sayso.core.requests import Request
from sayso.core.text import one_line, reveal
from sayso.hub.channels.transport import Button, OutgoingMessage

# With Sayso's own words it fits both servers' 4,096, and ntfy's 8,192 when it is escaped.
_MAX_QUOTED_BYTES = 3_000
MARGIN = "│ "

# ntfy measures a message as Go writes it in JSON.
_ESCAPED_BYTES = dict.fromkeys('"\\\n\t', 2) | dict.fromkeys("<>&", 6)
_MAX_READ_CHARS = 50_000  # Of one field, far past what can be sent.
_MAX_LISTED_ITEMS = 15

PAIRED = OutgoingMessage(
    "Paired with Sayso", footer=f"Requests that wait will come here. {HOW_TO_REPLY}"
)


def message_for(request: Request, now: datetime, max_bytes: int) -> tuple[OutgoingMessage, bool]:
    """The message, and whether it shows all that would run."""
    fields = [text[:_MAX_READ_CHARS] for text in _fields(request) if text]
    masked = [mask_text(text) for text in fields]
    quoted, is_cut = _quote("\n".join(masked), max_bytes)
    left_out = {
        "the rest of the text": is_cut,
        "what looks like a credential": masked != fields,
        "the diff": request.action and request.action.diff,
        "the script that it runs": request.preview and request.preview.scripts,
        "the evidence": request.evidence,
    }
    missing = [what for what, is_left_out in left_out.items() if is_left_out]
    footer = list(_warnings(request))
    if missing:
        footer.append(f"This is not all of it. Not shown here: {', '.join(missing)}.")
    footer.append(_how_to_answer(request, is_whole=not missing))
    footer.append(f"{roughly((request.expires_at - now).total_seconds())} left.")
    heading = "High risk · " * request.is_high + f"{request.kind.label} {request.id}"
    buttons = _buttons(request, is_whole=not missing)
    return OutgoingMessage(heading, quoted, " ".join(footer), buttons), not missing


def reminder_of(requests: Sequence[Request]) -> OutgoingMessage:
    """One message in place of many. Each of them has gone out in full before."""
    lines = [
        f"{each.id} {_brief(each.bot, 30)}: {_brief(each.gist, 50)}"
        for each in requests[:_MAX_LISTED_ITEMS]
    ]
    more = f"And {len(requests) - _MAX_LISTED_ITEMS} more. " * (len(requests) > _MAX_LISTED_ITEMS)
    quoted, _ = _quote("\n".join(lines))
    return OutgoingMessage(f"{len(requests)} still waiting", quoted, more + HOW_TO_REPLY)


def answer_to_reply(text: str) -> OutgoingMessage:
    quoted, is_cut = _quote(text)
    return OutgoingMessage(
        "Sayso", quoted, "Activity in Sayso has the rest." * is_cut, is_silent=True
    )


def _fields(request: Request) -> Iterator[str | None]:
    yield f"{request.bot}: {request.headline}"
    if request.kind is Kind.SECRET:
        return
    yield request.risk.shown if request.risk else None
    if action := request.action:
        yield from (action.text, action.options, action.folder and f"in {action.folder}")
        yield action.purpose and f"“{action.purpose}”"
    yield request.machine and f"on {request.machine}"
    for question in request.questions:
        yield question.prompt
        yield from (f"{each.shown}: {each.starts}" for each in question.options if each.starts)
    yield request.review


def _warnings(request: Request) -> Iterator[str]:
    if request.leaves_sandbox:
        yield "It would run outside the agent's sandbox."
    if request.preview and request.preview.copy_status == "cannot-keep":
        yield "This cannot be undone: no copy can be kept."


def _how_to_answer(request: Request, *, is_whole: bool) -> str:
    yes, no = f"`yes {request.id}`", f"`no {request.id}`"
    if request.kind not in (Kind.APPROVAL, Kind.HELP):
        return f"Answer it in Sayso, or decline with {no}."
    if not is_whole:
        return f"Read it in Sayso before you reply {yes}, or reply {no}."
    return f"Reply {yes} or {no}."


def _buttons(request: Request, *, is_whole: bool) -> tuple[Button, ...]:
    labels = {Kind.APPROVAL: ("Allow", "Deny"), Kind.HELP: ("Done", "Can't")}
    agree, refuse = labels.get(request.kind, (None, "Decline"))
    no = Button(refuse, f"no {request.id}")
    return (Button(agree, f"yes {request.id}"), no) if agree and is_whole else (no,)


def _quote(text: str, max_bytes: int = _MAX_QUOTED_BYTES) -> tuple[str, bool]:
    """With a margin, so that a bot's lines cannot pass for Sayso's; and whether it was cut."""
    whole = "\n".join(MARGIN + line for line in reveal(text[: max_bytes + 1]).split("\n"))
    sizes = accumulate(_ESCAPED_BYTES.get(char) or len(char.encode()) for char in whole)
    kept = whole[: sum(size <= max_bytes for size in sizes)]
    return kept + "…" * (kept != whole), kept != whole


def _brief(text: str, limit: int) -> str:
    return one_line(mask_text(text[:_MAX_READ_CHARS]), limit)
