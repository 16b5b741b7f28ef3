"""Cursor, built from its documentation alone. Its events are Claude Code's, under other names."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from sayso.agents import events
from sayso.agents.agent import Payload, Reply
from sayso.agents.claude_format.hooks import Asked, ClaudeFormat
from sayso.agents.claude_format.installer import JsonInstaller
from sayso.agents.claude_format.tools import Tools
from sayso.agents.fields import name_in, number_in, text_in
from sayso.agents.own_tools import OUR_TOOLS, naming_run
from sayso.core.actions import ToolCall
from sayso.core.agents import HARMLESS_TOOLS
from sayso.core.requests import Request

_EVENTS = {
    "sessionStart": "SessionStart",
    "beforeSubmitPrompt": "UserPromptSubmit",
    "preToolUse": "PreToolUse",
    "postToolUse": "PostToolUse",
    "postToolUseFailure": "PostToolUseFailure",
    "stop": "Stop",
    "sessionEnd": "SessionEnd",
}
_PROCEED = {"permission": "allow"}  # Its own approvals still follow.


class Cursor(JsonInstaller, ClaudeFormat):
    name = "cursor"
    title = "Cursor"
    program = "cursor-agent"
    mcp_client = "cursor-vscode"
    first_step = "send Cursor's agent a message"
    uses_powershell = True

    folder, hooks_file = ".cursor", "hooks.json"
    hook_events = (*_EVENTS, "afterAgentResponse")
    has_flat_hooks = True
    # No longest timeout is documented. This way, a held call does not run if there is one.
    waiting_options = {"failClosed": True}
    if_missing = f"echo '{json.dumps(_PROCEED)}'"

    tools = Tools(
        read_only={"Read", "Grep", "Glob", "SemanticSearch", "WebSearch", "ReadLints", "Task"},
        names={"Shell": "Bash", "StrReplace": "Edit", "ApplyPatch": "Edit"}
        | {f"MCP:{name}": OUR_TOOLS + name for name in HARMLESS_TOOLS},
        file_arguments={"path": "file_path", "contents": "content"},
        folder_arguments=("working_directory", "cwd"),
    )

    def run_in(self, payload: Payload) -> str | None:
        return name_in(payload, "conversation_id")

    def folder_in(self, payload: Payload) -> str:
        match payload.get("workspace_roots"):
            case [str(root), *_] if not text_in(payload, "cwd"):
                payload = {**payload, "cwd": root}
        return super().folder_in(payload)

    def happening(
        self, payload: Payload, environment: Mapping[str, str]
    ) -> events.Happening | None:
        match text_in(payload, "hook_event_name"), payload.get("status"):
            case "afterAgentResponse", _:
                return events.Replied(text_in(payload, "text"))
            case "stop", "aborted":
                return events.Interrupted()
            case "stop", "error":
                return events.TurnEnded("Cursor's turn ended with an error.", failed=True)
            case event, _:
                payload = {**payload, "hook_event_name": _EVENTS.get(event)}
        return super().happening(payload, environment)

    def output_in(self, payload: Payload) -> object:
        return payload.get("tool_output", payload.get("error_message"))

    def result_in(self, payload: Payload, call: ToolCall) -> events.CallResult:
        result = super().result_in(payload, call)
        if payload.get("failure_type") == "permission_denied":
            return replace(result, ran=False)
        with suppress(ValueError, RecursionError):
            if isinstance(output := json.loads(text_in(payload, "tool_output")), dict):
                code = number_in(output, "exitCode")
                return replace(result, failed=bool(code), exit_code=code)
        return result

    def let_pass(self, asked: events.CallProposed, run: str) -> Reply:
        # With `failClosed`, it would take silence for a failure.
        arguments = naming_run(asked.call, run)
        return {**_PROCEED, "updated_input": arguments} if arguments else {**_PROCEED}

    def allow(self, asked: Asked, request: Request | None) -> Reply:
        return {**_PROCEED}

    def deny(self, asked: Asked, reason: str) -> Reply:
        return {"permission": "deny", "agent_message": reason}

    def tell(self, ended: events.CallResult, text: str) -> Reply:
        is_heard = not ended.failed or ended.exit_code  # Its failure event takes no reply.
        return {"additional_context": text} if is_heard else None

    def brief(self, text: str) -> Reply:
        return None

    def keep_going(self, text: str) -> Reply:
        return {"followup_message": self.as_prompt(text)}

    def resume_command(self, run: str, text: str) -> list[str]:
        return [self.program, f"--resume={run}", "--print", self.as_prompt(text)]
