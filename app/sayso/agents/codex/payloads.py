"""Reading Codex's hook payloads."""

from collections.abc import Mapping

from sayso.agents import events, patches
from sayso.agents.agent import Payload, is_marked
from sayso.agents.fields import name_in, object_in, objects_in, text_in
from sayso.core.actions import ToolCall
from sayso.core.agents import harmless_tools

# They read, or only arrange the conversation.
_READ_ONLY = {
    *harmless_tools("mcp__sayso__"),
    *("view_image", "list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"),
    *("update_plan", "create_goal", "get_goal", "update_goal", "list_agent_models"),
    *("spawn_agent", "wait_agent", "resume_agent", "close_agent"),
}


class _Command(ToolCall):
    @property
    def fingerprint(self) -> str:
        """Only its permission request has a description, yet it is the same call."""
        return ToolCall(self.tool, self.input["command"], subagent=self.subagent).fingerprint

    @property
    def leaves_sandbox(self) -> bool:
        """The payload names no permission. A description is the reason for leaving the sandbox."""
        return bool(self.input.get("description")) or super().leaves_sandbox


def read(payload: Payload, environment: Mapping[str, str]) -> events.HookEvent | None:
    run, what = name_in(payload, "session_id"), _happening(payload)
    return events.HookEvent(run, text_in(payload, "cwd"), what) if run and what else None


def _happening(payload: Payload) -> events.Happening | None:
    subagent = name_in(payload, "agent_id")
    call = _call(payload, subagent)
    match payload.get("hook_event_name"):
        case "SessionStart" if payload.get("source") != "compact":
            return events.RunStarted()
        case "UserPromptSubmit" if not subagent:
            prompt = text_in(payload, "prompt")
            return events.TurnStarted(prompt, continues=is_marked(prompt))
        case "PreToolUse" if call and call.tool == "request_user_input":
            questions = objects_in(object_in(payload, "tool_input"), "questions")
            return events.PromptShown("\n".join(text_in(each, "question") for each in questions))
        case "PreToolUse" if call:
            # Never a prompt: Codex takes an "ask" for a hook that has failed, and runs the call.
            return events.CallProposed(call, _only_reads(call), can_prompt=False)
        case "PermissionRequest" if call:
            rollout = text_in(payload, "transcript_path")
            return events.PermissionAsked(
                call, _only_reads(call), hides_prompt=True, transcript=rollout
            )
        case "PostToolUse" if call:
            return events.CallsEnded((events.CallResult(call, payload.get("tool_response"), True),))
        case "SubagentStart" if subagent:
            return events.SubagentStarted(subagent, name_in(payload, "agent_type"))
        case "SubagentStop" | "Stop" | "Interrupt" if subagent:
            return events.SubagentEnded(subagent, name_in(payload, "agent_type"))
        case "Stop":
            reply = text_in(payload, "last_assistant_message")
            return events.TurnEnded(reply, id=name_in(payload, "turn_id"))
        case "Interrupt":
            return events.Interrupted()
        case "SessionEnd":
            return events.RunEnded()
    return None


def _call(payload: Payload, subagent: str | None) -> ToolCall | None:
    tool, arguments = name_in(payload, "tool_name"), payload.get("tool_input")
    call_id = name_in(payload, "tool_use_id")
    match tool, arguments:
        case "Bash", {"command": str()}:
            return _Command("Bash", arguments, call_id, subagent)
        case "apply_patch", {"command": str(patch)}:
            arguments = patches.as_input(patch)
    return ToolCall(tool, arguments, call_id, subagent) if tool else None


def _only_reads(call: ToolCall) -> bool:
    return call.tool in _READ_ONLY
