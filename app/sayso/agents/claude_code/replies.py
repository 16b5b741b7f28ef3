"""What Claude Code's hooks print."""

from typing import Any

from sayso.agents import own_questions
from sayso.agents.agent import Reply
from sayso.agents.claude_code.calls import PLAN
from sayso.agents.events import CallProposed, CallResult, PermissionAsked
from sayso.agents.own_tools import naming_run
from sayso.core.actions import ToolCall
from sayso.core.kinds import Kind
from sayso.core.requests import Request


def let_pass(asked: CallProposed, run: str) -> Reply:
    # An MCP server keeps the id that it was started with, also after /clear or /resume.
    arguments = naming_run(asked.call, run)
    return arguments and _output("PreToolUse", updatedInput=arguments)


def allow(asked: CallProposed | PermissionAsked, request: Request | None) -> Reply:
    if isinstance(asked, CallProposed):
        return _output("PreToolUse", permissionDecision="allow")
    decision = {"behavior": "allow", **(_answers(asked.call, request) if request else {})}
    return _output("PermissionRequest", decision=decision)


def deny(asked: CallProposed | PermissionAsked, reason: str) -> Reply:
    if isinstance(asked, CallProposed):
        return _output("PreToolUse", permissionDecision="deny", permissionDecisionReason=reason)
    return _output("PermissionRequest", decision={"behavior": "deny", "message": reason})


def prompt(reason: str) -> Reply:
    return _output("PreToolUse", permissionDecision="ask", permissionDecisionReason=reason)


def tell(ended: CallResult, text: str) -> Reply:
    return _output("PostToolUseFailure" if ended.failed else "PostToolUse", additionalContext=text)


def brief(text: str) -> Reply:
    return _output("UserPromptSubmit", additionalContext=text)


def keep_going(text: str) -> Reply:
    return {"decision": "block", "reason": text}


def _output(event: str, **fields: object) -> Reply:
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


def _answers(call: ToolCall, request: Request) -> dict[str, Any]:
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
