"""Which of Claude Code's background tasks will end, and wake it when they do."""

import re

from sayso.agents.agent import Payload
from sayso.agents.fields import objects_in, text_in

_MAX_READ_CHARS = 1_000
# These stay "running" while they only stand by.
_STANDING_TYPES = ("monitor", "teammate", "dream")
_ENDLESS_COMMAND = re.compile(
    r"(?<![\w/.=-])(?:dev|serve|server|runserver|start|preview|storybook|watch|nodemon|watchexec"
    r"|uvicorn|gunicorn|hypercorn|puma|jupyter|ngrok|cloudflared|port-forward|bootRun|air)"
    r"(?=[\s:;&|)]|$)"
    r"|[:.-](?:dev|serve|server|watch)(?=[\s:;&|)]|$)|--watch(?:All)?\b(?!=false)|--hot\b"
    r"|\b(?:server|serve|dev|app)\.(?:[cm]?[jt]s|py|rb|sh)\b"
    r"|\b(?:flask|streamlit|cargo|go|dotnet) run\b|\brails s\b|\bphp -S\b|\bssh .*-\w*N"
    r"|\bvite(?! build)(?=\s|$)|\b(?:tsc|webpack|rollup|sass)\b[^;&|]* -w\b"
    r"|\b(?:tail|logs|journalctl)\b[^;&|]* (?:-\w*[fF]|--follow)\b"
    r"|\bcompose\b[^;&|]* up\b(?![^;&|]* (?:-d|--detach|--abort\S*)\b)"
    r"|\bwhile (?:true|:)(?!.*\b(?:break|exit)\b)",
    re.DOTALL,
)
# Such words in a command that does end: they are a message, a CI run or what is built.
_ENDING_PART = re.compile(
    r"(?s:\bgit commit\b.*)|\bgh (?:run|pr) [^;&|]*"
    r"|(?<!\S)(?:cd|--filter|--workspace|--env|--profile|--mode|-C|-p)[ =]\S+"
    r"|\b(?:vite )?(?:build|test|install|deploy)\b(?:(?!watch)[^;&|])*(?=[;&|]|$)"
)
_ENDLESS_DESCRIPTION = re.compile(
    r"^(?:re)?(?:start|launch|run)(?: (?!test|build|lint)[\w.-]+){0,3} "
    r"(?:server|watcher|daemon|tunnel|api|app|backend|frontend)(?! tests?| build)\b"
    r"|^(?:\w+ )?(?:server|watcher)$",
    re.IGNORECASE,
)


def will_be_woken(payload: Payload) -> bool:
    """Whether a Stop is only a pause, until a subagent, a build or the like has finished."""
    tasks = objects_in(payload, "background_tasks")
    return any(task.get("status") in ("running", "pending") and _will_end(task) for task in tasks)


def _will_end(task: Payload) -> bool:
    if task.get("type") not in ("shell", None):
        return task.get("type") not in _STANDING_TYPES
    description = text_in(task, "description")[:_MAX_READ_CHARS]
    command = _ENDING_PART.sub("", text_in(task, "command")[:_MAX_READ_CHARS] or description)
    return not (_ENDLESS_COMMAND.search(command) or _ENDLESS_DESCRIPTION.search(description))
