"""Reading Claude Code's hook payloads."""

import re
from collections.abc import Mapping

from sayso.agents.agent import Payload, is_marked
from sayso.agents.claude_code.background import will_be_woken
from sayso.agents.events import (
    CallProposed,
    CallResult,
    CallsEnded,
    Happening,
    HookEvent,
    Idling,
    PermissionAsked,
    PromptShown,
    RunEnded,
    RunStarted,
    SubagentEnded,
    SubagentStarted,
    TurnEnded,
    TurnStarted,
)
from sayso.agents.fields import name_in, number_in, object_in, objects_in, text_in
from sayso.agents.own_tools import OUR_TOOLS, as_written
from sayso.core.actions import ToolCall
from sayso.core.agents import harmless_tools

# They read, or only arrange the conversation. WebFetch is not one: a URL can carry data away.
_READ_ONLY = {
    *harmless_tools(OUR_TOOLS),
    *("Read", "Glob", "Grep", "LS", "LSP", "WebSearch", "ToolSearch", "Skill", "Agent", "Task"),
    *("ListMcpResourcesTool", "ReadMcpResourceTool", "BashOutput", "TaskOutput"),
    *("TodoWrite", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate"),
    *("AskUserQuestion", "EnterPlanMode", "ExitPlanMode"),
}
_PROMPTING_MODES = ("default", "manual", "acceptEdits", "plan")
_WAKING_PREFIXES = ("<task-notification>", "<teammate-message ", "Stop hook feedback:")
_TIMER_SOURCES = ("loop_wakeup", "schedule_wakeup")
_EXIT_CODE = re.compile(r"Exit code (\d{1,9})\b")
_CANCELLED = ("<tool_use_error>Sibling tool call errored", "<tool_use_error>Cancelled: ")


def read(payload: Payload, environment: Mapping[str, str]) -> HookEvent | None:
    run, what = name_in(payload, "session_id"), _happening(payload, environment)
    return HookEvent(run, text_in(payload, "cwd"), what) if run and what else None


def read_idle(payload: Payload, environment: Mapping[str, str]) -> HookEvent | None:
    # `claude -p` would wait for the hook, as would Cursor, which knows no `asyncRewake`.
    is_claude = "CLAUDE_CODE_ENTRYPOINT" in environment and "cursor_version" not in payload
    if is_claude and not _is_headless(environment) and (run := name_in(payload, "session_id")):
        return HookEvent(run, text_in(payload, "cwd"), Idling())
    return None


def _is_headless(environment: Mapping[str, str]) -> bool:
    return environment.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")


def _happening(payload: Payload, environment: Mapping[str, str]) -> Happening | None:
    subagent = name_in(payload, "agent_id")
    call = _call(payload, subagent)
    match payload.get("hook_event_name"):
        case "SessionStart" if payload.get("source") != "compact":
            return RunStarted()
        case "UserPromptSubmit":
            prompt = text_in(payload, "prompt")
            is_scheduled = payload.get("source") in _TIMER_SOURCES
            woken = is_scheduled or prompt.startswith(_WAKING_PREFIXES) or is_marked(prompt)
            return TurnStarted(prompt, continues=woken, is_scheduled=is_scheduled)
        case "PreToolUse" if call:
            # Under `claude -p` a prompt is an outright denial, of which no hook is told.
            headless = _is_headless(environment)
            can_prompt = payload.get("permission_mode") in _PROMPTING_MODES and not headless
            return CallProposed(call, _only_reads(call), can_prompt)
        case "PermissionRequest" if call:
            return PermissionAsked(call, _only_reads(call))
        case "Elicitation":
            return PromptShown(text_in(payload, "message"))
        case "PostToolUse" if call:
            return CallsEnded((_success(call, payload),))
        case "PostToolUseFailure" if call:
            return CallsEnded((_failure(call, payload),))
        case "PostToolBatch":
            return CallsEnded(
                tuple(
                    _not_run(each, entry)
                    for entry in objects_in(payload, "tool_calls")
                    if (each := _call(entry, subagent))
                ),
                ends_batch=True,
            )
        case "SubagentStart" if subagent:
            return SubagentStarted(subagent, name_in(payload, "agent_type"))
        case "SubagentStop" | "Stop" | "StopFailure" if subagent:
            return SubagentEnded(subagent, name_in(payload, "agent_type"))
        case "Stop" | "StopFailure" as event:
            timers = objects_in(payload, "session_crons")
            return TurnEnded(
                text_in(payload, "last_assistant_message") or text_in(payload, "error"),
                id=name_in(payload, "prompt_id"),
                failed=event == "StopFailure",
                still_working=will_be_woken(payload),
                scheduled=tuple(text_in(timer, "prompt") for timer in timers),
            )
        case "SessionEnd":
            return RunEnded()
    return None


def _call(source: Payload, subagent: str | None) -> ToolCall | None:
    if tool := name_in(source, "tool_name"):
        arguments = as_written(tool, source.get("tool_input"))
        return ToolCall(tool, arguments, name_in(source, "tool_use_id"), subagent)
    return None


def _only_reads(call: ToolCall) -> bool:
    return call.tool in _READ_ONLY


def _success(call: ToolCall, payload: Payload) -> CallResult:
    response = payload.get("tool_response")
    answers, hits = _answers(call, response), _hits(call, payload)
    return CallResult(call, _output(response), ran=True, failed=False, answers=answers, hits=hits)


def _failure(call: ToolCall, payload: Payload) -> CallResult:
    if payload.get("is_interrupt"):
        return CallResult(call, None, ran=True, failed=True, interrupted=True)
    exited = _EXIT_CODE.match(text_in(payload, "error"))
    exit_code = int(exited[1]) if exited else None
    return CallResult(call, payload.get("error"), ran=True, failed=True, exit_code=exit_code)


def _not_run(call: ToolCall, entry: Payload) -> CallResult:
    """A call in a batch's summary. Only of one that never ran is this the first word."""
    text = text_in(entry, "tool_response")
    if text.startswith(_CANCELLED):  # Another call of the batch failed, not this one.
        return CallResult(call, None, ran=False)
    failed = text.startswith("<tool_use_error>") or None
    return CallResult(call, entry.get("tool_response"), ran=False, failed=failed)


def _hits(call: ToolCall, payload: Payload) -> int | None:
    """Grep counts files, lines or matches, by its mode, and leaves the others at zero."""
    response = object_in(payload, "tool_response") if call.tool in ("Grep", "Glob") else {}
    counts = (number_in(response, key) for key in ("numFiles", "numLines", "numMatches"))
    return max((count for count in counts if count is not None), default=None)


def _output(response: object) -> object:
    if isinstance(response, dict) and "stdout" in response:
        return "\n".join(filter(None, (text_in(response, "stdout"), text_in(response, "stderr"))))
    return response


def _answers(call: ToolCall, response: object) -> tuple[tuple[str, str], ...]:
    match call.tool, response:
        case "AskUserQuestion", {"answers": dict(answers)}:
            return tuple((asked, said) for asked, said in answers.items() if isinstance(said, str))
        case "ExitPlanMode", {"plan": str(plan)}:
            return ((plan, "Yes, go ahead."),)
    return ()
