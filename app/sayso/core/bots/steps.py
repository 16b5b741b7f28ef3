"""A run's latest tool calls, in one line each."""

import json
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime

from sayso.core.actions import ToolCall, as_text
from sayso.core.bots.roster import RecentStep, StepStatus
from sayso.core.credentials import mask_text
from sayso.core.text import one_line, relative_path

MAX_STEPS = 8  # Of the agent, and of each subagent.

_MAX_READ_CHARS = 2_000
_TELLING_ARGUMENTS = (
    *("command", "file_path", "filePath", "notebook_path", "url", "pattern", "query"),
    *("path", "description"),
)
_VERBS = {
    tool: verb
    for verb, tools in {
        "": "bash shell powershell run_shell_command exec_command",
        "Read": "read read_file",
        "Edit": "edit multiedit notebookedit replace apply_patch",
        "Write": "write write_file",
        "Search for": "grep glob grep_search search_file_content",
        "List": "ls list_directory",
        "Fetch": "webfetch web_fetch",
        "Search the web for": "websearch google_web_search",
        "Delegate": "agent task",
        "Update its plan": "todowrite write_todos update_plan",
        "Ask you": "askuserquestion question",
        "Propose a plan": "exitplanmode",
    }.items()
    for tool in tools.split()
}

Steps = tuple[RecentStep, ...]


def step_of(call: ToolCall, status: StepStatus, now: datetime) -> RecentStep:
    return RecentStep(
        id=call.id or call.fingerprint[:16],
        tool=one_line(call.tool, 80),
        gist=gist_of(call.input),
        at=now,
        status=status,
        subagent=call.subagent,
    )


def with_step(steps: Steps, step: RecentStep, subagents: Collection[str]) -> Steps:
    """Add a step, or settle the running one that it is the end of."""
    updated = list(steps)
    running = (at for at, each in enumerate(steps) if each.status == "running")
    place = next((at for at in running if steps[at].id == step.id), None)
    if place is not None:
        updated[place] = step.model_copy(update={"at": steps[place].at})
    elif step.status != "not-run":  # A batch's summary repeats the calls that did run.
        updated.append(step)
    later: Counter[str | None] = Counter()
    kept = []
    for each in reversed(updated):
        later[each.subagent] += 1
        if each.subagent in (None, *subagents) and later[each.subagent] <= MAX_STEPS:
            kept.append(each)
    return tuple(reversed(kept))


def as_batch(steps: Steps, ids: Collection[str]) -> Steps:
    """Mark the steps that the model sent together."""
    batch = {"batch": min(ids)} if len(ids) > 1 else {}
    return tuple(each.model_copy(update=batch) if each.id in ids else each for each in steps)


def in_words(tool: str, gist: str, project: str | None) -> tuple[str, str]:
    """What the call does, and to what. A command speaks for itself."""
    server, _, name = tool.removeprefix("mcp__").partition("__")
    verb = _VERBS.get(tool.lower(), f"Use {name} of {server}" if name else f"Use {tool}")
    is_raw = bool(verb) and gist.startswith(("{", "["))
    return one_line(verb, 50), "" if is_raw else relative_path(gist, project)


def gist_of(arguments: object) -> str:
    """What a call is about, in one line that is safe to store."""
    if isinstance(arguments, str) and arguments.startswith("{"):  # As a Step holds them.
        with suppress(ValueError, RecursionError):
            arguments = json.loads(arguments)
    if isinstance(arguments, dict):
        telling = (arguments.get(name) for name in _TELLING_ARGUMENTS)
        arguments = next((each for each in telling if each and isinstance(each, str)), arguments)
    return one_line(mask_text(as_text(arguments or None)[:_MAX_READ_CHARS]))
