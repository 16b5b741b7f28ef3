"""Where Codex's hooks depart from Claude Code's format."""

from collections.abc import Mapping
from dataclasses import replace

from sayso.agents import events, patches
from sayso.agents.agent import Payload, Reply, marked
from sayso.agents.claude_format.hooks import Asked, ClaudeFormat
from sayso.agents.claude_format.tools import Tools
from sayso.agents.fields import name_in, object_in, objects_in, text_in
from sayso.core.actions import ToolCall
from sayso.core.requests import Request


class _Command(ToolCall):
    @property
    def fingerprint(self) -> str:
        """Only its permission request has a description, yet it is the same call."""
        return ToolCall(self.tool, self.input["command"], subagent=self.subagent).fingerprint

    @property
    def leaves_sandbox(self) -> bool:
        """The payload names no permission. A description is the reason for leaving the sandbox."""
        return bool(self.input.get("description")) or super().leaves_sandbox


class CodexHooks(ClaudeFormat):
    hides_prompt = True
    tools = Tools(
        read_only={
            *("view_image", "list_mcp_resources", "list_mcp_resource_templates"),
            *("read_mcp_resource", "update_plan", "create_goal", "get_goal", "update_goal"),
            *("list_agent_models", "spawn_agent", "wait_agent", "resume_agent", "close_agent"),
        }
    )

    def happening(
        self, payload: Payload, environment: Mapping[str, str]
    ) -> events.Happening | None:
        match what := super().happening(payload, environment):
            case events.CallProposed(call=ToolCall(tool="request_user_input")):
                asked = objects_in(object_in(payload, "tool_input"), "questions")
                return events.PromptShown("\n".join(text_in(each, "question") for each in asked))
            case events.CallProposed() | events.PermissionAsked():
                return replace(what, transcript=text_in(payload, "transcript_path"))
        return what

    def call_in(self, payload: Payload, subagent: str | None) -> ToolCall | None:
        match call := super().call_in(payload, subagent):
            case ToolCall(tool="Bash", input={"command": str()}):
                return _Command(call.tool, call.input, call.id, subagent)
            case ToolCall(tool="apply_patch", input={"command": str(patch)}):
                return replace(call, input=patches.as_input(patch))
        return call

    def result_in(self, payload: Payload, call: ToolCall) -> events.CallResult:
        return events.CallResult(call, self.output_in(payload), ran=True)  # It names no failure.

    def turn_end_in(self, payload: Payload) -> events.TurnEnded:
        return replace(super().turn_end_in(payload), id=name_in(payload, "turn_id"))

    def let_pass(self, asked: events.CallProposed, run: str) -> Reply:
        return None  # It tells its MCP servers the run itself.

    def allow(self, asked: Asked, request: Request | None) -> Reply:
        # Before a call, it takes an "allow" or an "ask" for a hook that has failed.
        return None if isinstance(asked, events.CallProposed) else super().allow(asked, request)

    def as_prompt(self, text: str) -> str:
        return marked(text)
