"""GitHub Copilot CLI. With its events named in PascalCase, it sends Claude Code's payloads."""

import re
from collections.abc import Mapping
from pathlib import Path

from sayso.agents import events
from sayso.agents.agent import Payload, Reply
from sayso.agents.claude_format.hooks import ClaudeFormat
from sayso.agents.claude_format.installer import JsonInstaller
from sayso.agents.claude_format.tools import Tools, is_harmless_own
from sayso.agents.fields import name_in, object_in, text_in
from sayso.agents.installing import WAITING_SECONDS
from sayso.agents.json_settings import JsonSettings
from sayso.agents.own_tools import naming_run
from sayso.agents.transcripts import TurnMarks, last_reply

_SHELL_ID = re.compile(r"(?<=<shellId: )\S+ ")  # It would make every repeat of a command look new.


class Copilot(JsonInstaller, ClaudeFormat):
    name = "copilot"
    title = "Copilot CLI"
    program = "copilot"
    mcp_client = "copilot-cli"
    run_variable = "COPILOT_AGENT_SESSION_ID"
    first_step = "start `copilot` and send it a message"
    uses_powershell = True

    folder, folder_variable = ".copilot", "COPILOT_HOME"
    hooks_file, servers_file = "hooks/sayso.json", "mcp-config.json"
    # Not its permission request, which comes for every call, also under --allow-all.
    hook_events = (
        *("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure"),
        *("notification", "Stop", "ErrorOccurred", "SessionEnd"),
    )
    has_flat_hooks = True
    if_missing = "true"
    server_options = {"type": "local", "tools": ["*"], "timeout": WAITING_SECONDS * 1_000}

    exit_code = re.compile(r"with exit code (\d{1,9})>")
    tools = Tools(
        read_only={
            *("Read", "Grep", "Glob", "WebSearch", "Agent", "AskUserQuestion", "TodoWrite"),
            *("read_bash", "list_bash", "read_agent", "list_agents", "skill", "report_intent"),
            *("fetch_copilot_cli_documentation", "sql", "session_store_sql"),  # Its own notes.
        },
        file_arguments={
            "path": "file_path",
            "file_text": "content",
            "old_str": "old_string",
            "new_str": "new_string",
        },
        mcp_separator="-",
    )

    def run_in(self, payload: Payload) -> str | None:
        return name_in(payload, "session_id") or name_in(payload, "sessionId")

    def happening(
        self, payload: Payload, environment: Mapping[str, str]
    ) -> events.Happening | None:
        if payload.get("hook_event_name") == "ErrorOccurred" and not payload.get("recoverable"):
            return events.TurnEnded(text_in(object_in(payload, "error"), "message"), failed=True)
        return super().happening(payload, environment)

    def output_in(self, payload: Payload) -> object:
        text = text_in(object_in(payload, "tool_result"), "text_result_for_llm")
        return _SHELL_ID.sub("", text) or text_in(payload, "error")

    def final_reply(self, ended: events.TurnEnded, run: str, ended_at: float) -> str:
        def reply_in(entry: Payload) -> str | None:
            is_reply = entry.get("type") == "assistant.message"
            return text_in(object_in(entry, "data"), "content") if is_reply else None

        marks = TurnMarks("assistant.turn_start", "assistant.turn_end")
        return last_reply(Path(ended.transcript), ended_at, reply_in, marks)

    def output(self, event: str, **fields: object) -> Reply:
        return fields

    def let_pass(self, asked: events.CallProposed, run: str) -> Reply:
        # It has no setting that spares Sayso's own tools a prompt.
        unasked = {"permissionDecision": "allow"} if is_harmless_own(asked.call.tool) else {}
        arguments = naming_run(asked.call, run)
        return arguments and {"modifiedArgs": arguments, **unasked}

    def obstacle(self) -> str | None:
        settings = JsonSettings(self.settings_files()[1].with_name("settings.json"), commented=True)
        if settings.get("disableAllHooks"):
            return f"its hooks are switched off; remove disableAllHooks from {settings.path}"
        return super().obstacle()

    def resume_command(self, run: str, text: str) -> list[str]:
        return [self.program, f"--resume={run}"]
