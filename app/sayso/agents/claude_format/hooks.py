"""Reading payloads in Claude Code's hook format, and writing its replies."""

import os
import re
from collections.abc import Mapping

from sayso.agents import display, events
from sayso.agents.agent import Agent, CallDisplay, Payload, Reply, is_marked, marked
from sayso.agents.claude_format.tools import Tools
from sayso.agents.diffs import FileReader
from sayso.agents.fields import name_in, object_in, text_in
from sayso.agents.own_tools import naming_run
from sayso.core.actions import ToolCall
from sayso.core.requests import Request

Asked = events.CallProposed | events.PermissionAsked

_PROMPT_NOTIFICATIONS = ("permission_prompt", "elicitation_dialog")
_MAX_TAIL_CHARS = 300


class ClaudeFormat(Agent):
    tools: Tools
    exit_code: re.Pattern[str] | None = None  # Finds it near the end of a command's result.
    hides_prompt = False  # It shows its own only once the permission hook has no opinion.

    def read(self, payload: Payload, environment: Mapping[str, str]) -> events.HookEvent | None:
        run, what = self.run_in(payload), self.happening(payload, environment)
        return events.HookEvent(run, self.folder_in(payload), what) if run and what else None

    def run_in(self, payload: Payload) -> str | None:
        return name_in(payload, "session_id")

    def folder_in(self, payload: Payload) -> str:
        folder = text_in(payload, "cwd")
        named = self.tools.folder_of(
            text_in(payload, "tool_name"), object_in(payload, "tool_input")
        )
        return os.path.normpath(os.path.join(folder, named)) if named else folder

    def happening(
        self, payload: Payload, environment: Mapping[str, str]
    ) -> events.Happening | None:
        subagent = name_in(payload, "agent_id")
        call = self.call_in(payload, subagent)
        match payload.get("hook_event_name"):
            case "SessionStart" if payload.get("source") != "compact":
                return events.RunStarted()
            case "UserPromptSubmit" if not subagent:
                prompt = text_in(payload, "prompt")
                return events.TurnStarted(prompt, continues=is_marked(prompt))
            case "PreToolUse" if call:
                return events.CallProposed(call, self.tools.only_reads(call.tool), can_prompt=False)
            case "PermissionRequest" if call:
                only_reads = self.tools.only_reads(call.tool)
                return events.PermissionAsked(call, only_reads, self.hides_prompt)
            case "Notification" if payload.get("notification_type") in _PROMPT_NOTIFICATIONS:
                return events.PromptShown(text_in(payload, "message"))
            case "PostToolUse" | "PostToolUseFailure" if call:
                return events.CallsEnded((self.result_in(payload, call),))
            case "SubagentStart" if subagent:
                return events.SubagentStarted(subagent, name_in(payload, "agent_type"))
            case "SubagentStop" | "Stop" | "StopFailure" | "Interrupt" if subagent:
                return events.SubagentEnded(subagent, name_in(payload, "agent_type"))
            case "Stop" | "StopFailure":
                return self.turn_end_in(payload)
            case "Interrupt":
                return events.Interrupted()
            case "SessionEnd":
                return events.RunEnded()
        return None

    def call_in(self, payload: Payload, subagent: str | None) -> ToolCall | None:
        if not (named := name_in(payload, "tool_name")):
            return None
        call_id = name_in(payload, "tool_use_id") or name_in(payload, "tool_call_id")
        return ToolCall(*self.tools.usual(named, payload.get("tool_input")), call_id, subagent)

    def output_in(self, payload: Payload) -> object:
        """What a call gave, or its error."""
        return payload.get("tool_response", payload.get("error"))

    def result_in(self, payload: Payload, call: ToolCall) -> events.CallResult:
        if payload.get("is_interrupt"):
            return events.CallResult(call, None, ran=True, failed=True, interrupted=True)
        output, code = self.output_in(payload), None
        if self.exit_code and isinstance(output, str):
            codes = self.exit_code.findall(output[-_MAX_TAIL_CHARS:])
            code = int(codes[-1]) if codes else None
        failed = bool(code) or payload.get("hook_event_name") == "PostToolUseFailure"
        return events.CallResult(call, output, ran=True, failed=failed, exit_code=code)

    def turn_end_in(self, payload: Payload) -> events.TurnEnded:
        said = (
            text_in(payload, key) for key in ("last_assistant_message", "error_message", "error")
        )
        return events.TurnEnded(
            next(filter(None, said), ""),
            failed=payload.get("hook_event_name") == "StopFailure",
            transcript=text_in(payload, "transcript_path"),
        )

    def show(self, call: ToolCall, folder: str, read_file: FileReader) -> CallDisplay:
        return display.call_or_edit(call, folder, read_file)

    def output(self, event: str, **fields: object) -> Reply:
        return {"hookSpecificOutput": {"hookEventName": event, **fields}}

    def let_pass(self, asked: events.CallProposed, run: str) -> Reply:
        # An MCP server keeps the id that it was started with, also after /clear or /resume.
        arguments = naming_run(asked.call, run)
        return arguments and self.output("PreToolUse", updatedInput=arguments)

    def allow(self, asked: Asked, request: Request | None) -> Reply:
        if isinstance(asked, events.CallProposed):
            return self.output("PreToolUse", permissionDecision="allow")
        return self.output("PermissionRequest", decision={"behavior": "allow"})

    def deny(self, asked: Asked, reason: str) -> Reply:
        if isinstance(asked, events.CallProposed):
            denial = {"permissionDecision": "deny", "permissionDecisionReason": reason}
            return self.output("PreToolUse", **denial)
        return self.output("PermissionRequest", decision={"behavior": "deny", "message": reason})

    def tell(self, ended: events.CallResult, text: str) -> Reply:
        event = "PostToolUseFailure" if ended.failed else "PostToolUse"
        return self.output(event, additionalContext=text)

    def brief(self, text: str) -> Reply:
        return self.output("UserPromptSubmit", additionalContext=text)

    def keep_going(self, text: str) -> Reply:
        # Several agents send it on as a prompt, which must not pass for the person's.
        return {"decision": "block", "reason": self.as_prompt(text)}

    def as_prompt(self, text: str) -> str:
        # Most of them would read an @FILE into the turn, past every hook and permission.
        return marked(re.sub(r"(?<![A-Za-z0-9\\])@", r"\\@", text))
