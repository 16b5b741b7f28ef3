"""Qwen Code. It has Gemini CLI's tools, and Claude Code's hooks."""

import re
from collections.abc import Mapping
from dataclasses import replace

from sayso.agents import events
from sayso.agents.agent import Payload, Reply
from sayso.agents.claude_format.hooks import ClaudeFormat
from sayso.agents.claude_format.installer import JsonInstaller
from sayso.agents.claude_format.tools import Tools
from sayso.agents.fields import object_in, objects_in, text_in
from sayso.agents.installing import STATUS_MESSAGE, WAITING_SECONDS

# The process number would make every repeat of a command look new.
_PROCESS_GROUP = re.compile(r"\nProcess Group PGID: .*$")


class Qwen(JsonInstaller, ClaudeFormat):
    name = "qwen"
    title = "Qwen Code"
    program = "qwen"
    mcp_client = "qwen-cli-mcp-client-sayso"
    run_variable = "QWEN_CODE_SESSION_ID"
    first_step = "start `qwen`"
    max_hold_seconds = 45  # It runs the call after about 60 s, whatever the timeout.
    prompts_first = True

    folder, folder_variable = ".qwen", "QWEN_HOME"
    hooks_file = servers_file = "settings.json"
    hook_events = (
        *("SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse"),
        *("PostToolUseFailure", "SubagentStart", "SubagentStop", "Stop", "StopFailure"),
        "SessionEnd",
    )
    hook_timeout = 120  # From 1,000 on, it would read milliseconds.
    waiting_options = STATUS_MESSAGE
    server_options = {"timeout": WAITING_SECONDS * 1_000, "alwaysLoadTools": True}

    hides_prompt = True
    exit_code = re.compile(r"^Exit Code: (\d{1,9})$", re.MULTILINE)
    tools = Tools(
        read_only={
            *("read_file", "list_directory", "glob", "grep_search", "web_search", "lsp", "skill"),
            *("agent", "list_agents", "tool_search", "todo_write", "get_goal", "update_goal"),
            *("ask_user_question", "enter_plan_mode", "exit_plan_mode"),
        },
        names={"notebook_edit": "NotebookEdit"},
        folder_arguments=("directory",),
    )

    def happening(
        self, payload: Payload, environment: Mapping[str, str]
    ) -> events.Happening | None:
        if payload.get("hook_event_name") != "UserPromptSubmit":
            return super().happening(payload, environment)
        if not text_in(payload, "prompt").strip():  # It follows every tool result.
            return None
        # Only this is what was typed: `prompt` also holds files and reminders.
        if typed := text_in(payload, "submitted_prompt"):
            return super().happening({**payload, "prompt": typed}, environment)
        started = super().happening(payload, environment)
        return (
            replace(started, by_person=False) if isinstance(started, events.TurnStarted) else None
        )

    def output_in(self, payload: Payload) -> object:
        output = object_in(payload, "tool_response").get("llmContent", payload.get("error"))
        return _PROCESS_GROUP.sub("", output) if isinstance(output, str) else output

    def turn_end_in(self, payload: Payload) -> events.TurnEnded:
        agents = objects_in(payload, "background_tasks")
        is_working = any(each.get("status") == "running" for each in agents)
        return replace(super().turn_end_in(payload), still_working=is_working)

    def let_pass(self, asked: events.CallProposed, run: str) -> Reply:
        return None  # It tells its MCP servers the run itself.

    def resume_command(self, run: str, text: str) -> list[str]:
        return [self.program, f"--resume={run}"]
