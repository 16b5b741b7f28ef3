"""How a request ended, in words."""

from sayso.core.kinds import Kind
from sayso.core.requests import Request, Status
from sayso.core.text import one_line

_MAX_LINE_CHARS = 400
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
    lines = filter(None, [*_decision(request), request.remark, request.execution])
    return "\n".join(one_line(line, _MAX_LINE_CHARS) for line in lines)


def answers_of(request: Request) -> list[tuple[str, str]]:
    """Each question with its answer, and then the person's note."""
    asked = () if request.kind in (Kind.APPROVAL, Kind.HELP) else request.questions
    answers = [
        (question.prompt or question.id, ", ".join(map(question.label_of, values)))
        for question in asked
        if (values := request.answers.get(question.id))
    ]
    return [*answers, ("Note", request.note)] if request.note else answers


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
    return lines
