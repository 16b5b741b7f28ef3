"""What Claude Code's hooks say and take, beyond the format that other agents have copied."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sayso.agents import own_questions
from sayso.agents.agent import Payload, Reply, is_marked
from sayso.agents.claude_code.background import will_be_woken
from sayso.agents.claude_code.calls import PLAN
from sayso.agents.claude_format.hooks import Asked, ClaudeFormat
from sayso.agents.claude_format.tools import Tools
from sayso.agents.events import (
    CallProposed,
    CallResult,
    CallsEnded,
    Happening,
    HookEvent,
    Idling,
    PromptShown,
    TurnEnded,
    TurnStarted,
)
from sayso.agents.fields import name_in, number_in, object_in, objects_in, text_in
from sayso.core.actions import ToolCall
from sayso.core.kinds import Kind
from sayso.core.requests import Request

_PROMPTING_MODES = ("default", "manual", "acceptEdits", "plan")
_WAKING_PREFIXES = ("<task-notification>", "<teammate-message ", "Stop hook feedback:")
_TIMER_SOURCES = ("loop_wakeup", "schedule_wakeup")
_SANDBOX_PROMPT = "needs network access"
_EXIT_CODE = re.compile(r"Exit code (\d{1,9})\b")
_CANCELLED = ("<tool_use_error>Sibling tool call errored", "<tool_use_error>Cancelled: ")


class ClaudeCodeHooks(ClaudeFormat):
    tools = Tools(
        read_only={
            *("Read", "Glob", "Grep", "LS", "LSP", "WebSearch", "ToolSearch", "Skill"),
            *("Agent", "Task", "ListMcpResourcesTool", "ReadMcpResourceTool", "BashOutput"),
            *("TaskOutput", "TodoWrite", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate"),
            *("AskUserQuestion", "EnterPlanMode", "ExitPlanMode"),
        }
    )

    def run_in(self, payload: Payload) -> str | None:
        # Cursor runs these hooks too, beside its own.
        return None if "cursor_version" in payload else super().run_in(payload)

    def read_idle(self, payload: Payload, environment: Mapping[str, str]) -> HookEvent | None:
        # `claude -p` would wait for the hook.
        is_open = "CLAUDE_CODE_ENTRYPOINT" in environment and not _is_headless(environment)
        run = self.run_in(payload)
        return HookEvent(run, self.folder_in(payload), Idling()) if run and is_open else None

    def happening(self, payload: Payload, environment: Mapping[str, str]) -> Happening | None:
        match payload.get("hook_event_name"):
            case "UserPromptSubmit":
                prompt = text_in(payload, "prompt")
                is_scheduled = payload.get("source") in _TIMER_SOURCES
                woken = is_scheduled or prompt.startswith(_WAKING_PREFIXES) or is_marked(prompt)
                return TurnStarted(prompt, continues=woken, is_scheduled=is_scheduled)
            case "Elicitation":
                return PromptShown(text_in(payload, "message"))
            case "Notification":  # Of the other prompts, an earlier hook has told already.
                message = text_in(payload, "message")
                return PromptShown(message) if _SANDBOX_PROMPT in message else None
            case "PostToolBatch":
                subagent, entries = name_in(payload, "agent_id"), objects_in(payload, "tool_calls")
                calls = ((self.call_in(entry, subagent), entry) for entry in entries)
                results = tuple(_not_run(call, entry) for call, entry in calls if call)
                return CallsEnded(results, ends_batch=True)
        what = super().happening(payload, environment)
        # Under `claude -p` a prompt is an outright denial, of which no hook is told.
        if isinstance(what, CallProposed) and not _is_headless(environment):
            return replace(what, can_prompt=payload.get("permission_mode") in _PROMPTING_MODES)
        return what

    def result_in(self, payload: Payload, call: ToolCall) -> CallResult:
        has_failed = payload.get("hook_event_name") == "PostToolUseFailure"
        return _failure(call, payload) if has_failed else _success(call, payload)

    def turn_end_in(self, payload: Payload) -> TurnEnded:
        timers = objects_in(payload, "session_crons")
        return replace(
            super().turn_end_in(payload),
            id=name_in(payload, "prompt_id"),
            still_working=will_be_woken(payload),
            scheduled=tuple(text_in(timer, "prompt") for timer in timers),
        )

    def allow(self, asked: Asked, request: Request | None) -> Reply:
        if isinstance(asked, CallProposed) or request is None:
            return super().allow(asked, request)
        decision = {"behavior": "allow", **_as_answered(asked.call, request)}
        return self.output("PermissionRequest", decision=decision)

    def prompt(self, reason: str) -> Reply:
        return self.output("PreToolUse", permissionDecision="ask", permissionDecisionReason=reason)


def _is_headless(environment: Mapping[str, str]) -> bool:
    return environment.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk")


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
        # A subagent's plan may never have been put to the person.
        case "ExitPlanMode", {"plan": str(plan)} if not call.subagent:
            return ((plan, "Yes, go ahead."),)
    return ()


def _as_answered(call: ToolCall, request: Request) -> dict[str, Any]:
    if request.questions == (PLAN,):
        mode = "default" if request.answers[PLAN.id] == ["yes"] else "acceptEdits"
        return {
            "updatedInput": call.input,  # An allow that does not echo the plan is ignored.
            "updatedPermissions": [{"type": "setMode", "mode": mode, "destination": "session"}],
        }
    if request.kind is Kind.QUESTION:
        answered = own_questions.answers(call.input, request)
        answers = {question: ", ".join(values) for question, values in answered}
        return {"updatedInput": {**call.input, "answers": answers}}
    return {}
