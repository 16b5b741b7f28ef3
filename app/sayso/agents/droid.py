"""Factory's Droid."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from sayso.agents import events
from sayso.agents.agent import Payload
from sayso.agents.claude_format.hooks import ClaudeFormat
from sayso.agents.claude_format.installer import JsonInstaller
from sayso.agents.claude_format.tools import Tools
from sayso.agents.fields import name_in, object_in, text_in
from sayso.agents.installing import WAITING_SECONDS, FileChange, Installation, folder_named_by
from sayso.agents.json_settings import Hooks, JsonFiles
from sayso.agents.transcripts import last_reply, text_of
from sayso.core.actions import ToolCall

_SELF_RATING = ("summary", "riskLevel", "riskLevelReason")  # The model rewords these at each try.


class Droid(JsonInstaller, ClaudeFormat):
    name = "droid"
    title = "Droid"
    program = "droid"
    mcp_client = "factory-cli"
    first_step = "start `droid`"
    uses_powershell = True
    reports_failures = False

    folder, hooks_file = ".factory", "settings.json"
    hook_events = (
        *("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse"),
        *("Notification", "Stop", "SessionEnd"),
    )
    server_options = {"type": "stdio", "timeout": WAITING_SECONDS * 1_000}

    exit_code = re.compile(r"\[Process exited with code (\d{1,9})\]")
    tools = Tools(
        read_only={
            *("Read", "LS", "Grep", "Glob", "WebSearch", "ToolSearch", "Skill", "Task"),
            *("TaskOutput", "TodoWrite", "AskUser", "ExitSpecMode"),
        },
        names={"Execute": "Bash", "Create": "Write", "ApplyPatch": "Edit", "FetchUrl": "WebFetch"},
        file_arguments={
            "old_str": "old_string",
            "new_str": "new_string",
            "change_all": "replace_all",
        },
        mcp_separator="___",
    )

    def happening(
        self, payload: Payload, environment: Mapping[str, str]
    ) -> events.Happening | None:
        if text_in(payload, "message").startswith("Agent stopped by user"):
            return events.Interrupted()
        return super().happening(payload, environment)

    def call_in(self, payload: Payload, subagent: str | None) -> ToolCall | None:
        call = super().call_in(payload, subagent)
        if call is None or call.tool != "Bash" or not isinstance(call.input, dict):
            return call
        arguments = {key: value for key, value in call.input.items() if key not in _SELF_RATING}
        return replace(call, input=arguments)

    def turn_end_in(self, payload: Payload) -> events.TurnEnded:
        return replace(super().turn_end_in(payload), id=name_in(payload, "message_id"))

    def final_reply(self, ended: events.TurnEnded, run: str, ended_at: float) -> str:
        def reply_in(entry: Payload) -> str | None:
            message = object_in(entry, "message")
            return text_of(message) if message.get("role") == "assistant" else None

        return last_reply(Path(ended.transcript), ended_at, reply_in)

    def settings_files(self, home: Path | None = None) -> list[Path]:
        files = super().settings_files(folder_named_by("FACTORY_HOME_OVERRIDE", home) or home)
        return [*files, files[0].with_name("hooks.json"), files[0].parent / "hooks" / "hooks.json"]

    def set_hooks(
        self, files: JsonFiles, installation: Installation, hooks: Hooks
    ) -> list[FileChange]:
        """An event in its `hooks.json` hides that in the settings, so such hooks go there."""
        settings, _, newer, older = self.settings_files(installation.remote_home)
        own = files[newer if newer.exists() else older]
        listed = {event: entries for event, entries in hooks.items() if event in own.data}
        own.set_hooks(listed, under=())
        files[settings].set_hooks({event: hooks[event] for event in hooks if event not in listed})
        return []

    def is_installed(self) -> bool:
        files, (settings, _, *own) = JsonFiles(), self.settings_files()
        return files[settings].has_our_hooks() or any(files[each].has_our_hooks(()) for each in own)

    def obstacle(self) -> str | None:
        files = JsonFiles()
        for path in self.settings_files():
            if files[path].get("hooksDisabled") or files[path].get("hooks", "hooksDisabled"):
                return f"its hooks are switched off; remove hooksDisabled from {path}"
        return None

    def resume_command(self, run: str, text: str) -> list[str]:
        return [self.program, "exec", f"--session-id={run}"]
