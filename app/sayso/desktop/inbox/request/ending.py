"""How a request ended, in words."""

from sayso.core.kinds import Kind
from sayso.core.requests import Request, Status
from sayso.core.text import clip, one_line, reveal

_WAYS = {
    "window": "in the window",
    "notification": "from the notification",
    "terminal": "in the terminal",
    "api": "through the API",
    "reply": "by a reply",
    "ntfy": "through ntfy",
    "telegram": "through Telegram",
}


def is_expired_hold(request: Request) -> bool:
    return request.status is Status.EXPIRED and request.risk is not None and request.risk.held


def ending_of(request: Request) -> str:
    lines = [*_decision(request), request.note and f"Note: {clip(request.note, 600)}"]
    return reveal("\n".join(filter(None, [*lines, request.remark, request.execution])))


def _decision(request: Request) -> list[str]:
    decision = request.decision
    if decision is None:
        if request.status is Status.EXPIRED:
            return [
                "Nobody answered in time" + ", so it did not run" * is_expired_hold(request) + "."
            ]
        return [] if request.remark else ["Withdrawn."]
    verdict = "Allowed" if request.execution else request.outcome
    when, way = f"{decision.at.astimezone():%H:%M}", _WAYS.get(decision.via, decision.via)
    lines = [f"{verdict} by {one_line(decision.by)} at {when}, {way}."]
    lines += ["Remembered as a rule."] if decision.remembered else []
    for question in () if request.kind in (Kind.APPROVAL, Kind.HELP) else request.questions:
        if values := request.answers.get(question.id):
            chosen = ", ".join(map(question.label_of, values[:50]))
            lines.append(f"{one_line(question.prompt or question.id, 60)}  {clip(chosen, 600)}")
    return lines
