"""Reading Gemini CLI's hook payloads."""

import re
from collections.abc import Mapping

from sayso.agents import events
from sayso.agents.agent import Payload, is_marked
from sayso.agents.fields import name_in, object_in, text_in
from sayso.agents.own_tools import OUR_TOOLS, as_written
from sayso.core.actions import ToolCall
from sayso.core.agents import harmless_tools

# They read, or only arrange the conversation. web_fetch is not one: a URL can carry data away.
_READ_ONLY = {
    *harmless_tools(OUR_TOOLS),
    *("read_file", "read_many_files", "list_directory", "glob", "grep_search"),
    *("google_web_search", "list_background_processes", "read_background_output"),
    *("write_todos", "update_topic", "activate_skill", "invoke_agent"),
    *("ask_user", "enter_plan_mode", "exit_plan_mode"),
}
# The process number would make every repeat of a command look new.
_WRAPPING = re.compile(r"^(?:</?untrusted_context>|Process Group PGID: \d+)$\n?", re.MULTILINE)
_EXIT_CODE = re.compile(r"^Exit Code: (\d{1,9})$", re.MULTILINE)  # Left out when it is 0.


def read(payload: Payload, environment: Mapping[str, str]) -> events.HookEvent | None:
    run, what = name_in(payload, "session_id"), _happening(payload)
    return events.HookEvent(run, text_in(payload, "cwd"), what) if run and what else None


def _happening(payload: Payload) -> events.Happening | None:
    call = _call(payload)
    match payload.get("hook_event_name"):
        case "SessionStart":
            return events.RunStarted()
        case "BeforeAgent":
            prompt = _as_typed(text_in(payload, "prompt"))
            return events.TurnStarted(prompt, continues=is_marked(prompt))
        case "BeforeTool" if call:
            only_reads = call.tool in _READ_ONLY
            # Never a prompt: Sayso could not answer it, and under `-p` it ends the run.
            return events.CallProposed(call, only_reads, can_prompt=False)
        case "Notification" if payload.get("notification_type") == "ToolPermission":
            return events.PromptShown(_prompt(payload))
        case "AfterTool" if call:
            return events.CallsEnded((_result(call, object_in(payload, "tool_response")),))
        case "AfterAgent":
            return events.TurnEnded(text_in(payload, "prompt_response"))
        case "SessionEnd":
            return events.RunEnded()
    return None


def _as_typed(prompt: str) -> str:
    if prompt.startswith("<hook_context>"):  # From another program's hook.
        return prompt.partition("</hook_context>")[2].lstrip()
    return prompt


def _call(payload: Payload) -> ToolCall | None:
    tool, arguments = name_in(payload, "tool_name"), payload.get("tool_input")
    context = object_in(payload, "mcp_context")
    if (server := name_in(context, "server_name")) and (name := name_in(context, "tool_name")):
        tool = f"mcp__{server}__{name}"  # As the other agents name it, so one rule serves all.
        arguments = as_written(tool, arguments)
    return ToolCall(tool, arguments) if tool else None


def _prompt(payload: Payload) -> str:
    details = object_in(payload, "details")
    subjects = (text_in(details, key) for key in ("command", "filePath", "toolName", "prompt"))
    return next(filter(None, subjects), text_in(details, "title") or text_in(payload, "message"))


def _result(call: ToolCall, response: Payload) -> events.CallResult:
    content = response.get("llmContent")
    result = _WRAPPING.sub("", content).strip() if isinstance(content, str) else content
    is_shell = call.tool == "run_shell_command" and isinstance(result, str)
    codes = _EXIT_CODE.findall(str(result)) if is_shell else []
    exit_code = int(codes[-1]) if codes else None
    failed = bool(response.get("error") or exit_code)
    return events.CallResult(call, result, ran=True, failed=failed, exit_code=exit_code)
