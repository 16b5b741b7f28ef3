"""pi. It has no hooks, so `extension.js` runs `sayso-hook`, with Claude Code's payloads."""

import re
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import unquote

from sayso.agents import events, plugins
from sayso.agents.agent import Payload
from sayso.agents.claude_format.hooks import ClaudeFormat
from sayso.agents.claude_format.installer import JsonInstaller
from sayso.agents.claude_format.tools import Tools, renamed
from sayso.agents.fields import objects_in
from sayso.agents.installing import WAITING_SECONDS, FileChange, Installation
from sayso.agents.json_settings import Hooks, JsonFiles
from sayso.core.actions import ToolCall

_EDIT_ARGUMENTS = {"oldText": "old_string", "newText": "new_string"}
_ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
_FILE_URL = re.compile(r"file://[^/]*(?:/(?=[A-Za-z]:))?(.*)", re.DOTALL)


class Pi(JsonInstaller, ClaudeFormat):
    name = "pi"
    title = "pi"
    program = "pi"
    mcp_client = "pi"
    first_step = "start `pi`"

    folder, folder_variable = ".pi/agent", "PI_CODING_AGENT_DIR"
    hooks_file = "extensions/sayso.js"
    hook_events = ("PreToolUse",)  # The extension picks the rest.
    server_options = {"exposure": "direct", "timeout": WAITING_SECONDS}

    exit_code = re.compile(r"exited with code (\d{1,9})")
    tools = Tools(
        read_only={"Read", "grep", "find", "ls", "tool_search"},
        names={"bash": "Bash", "read": "Read", "write": "Write", "edit": "Edit"},
        file_arguments={"path": "file_path"},
    )

    def read_idle(
        self, payload: Payload, environment: Mapping[str, str]
    ) -> events.HookEvent | None:
        run = self.run_in(payload)
        return events.HookEvent(run, self.folder_in(payload), events.Idling()) if run else None

    def happening(
        self, payload: Payload, environment: Mapping[str, str]
    ) -> events.Happening | None:
        if payload.get("hook_event_name") == "PromptClosed":
            return events.PromptClosed()
        what = super().happening(payload, environment)
        if isinstance(what, events.TurnStarted) and payload.get("source") == "extension":
            return replace(what, by_person=False)
        return what

    def call_in(self, payload: Payload, subagent: str | None) -> ToolCall | None:
        call = super().call_in(payload, subagent)
        match call:
            case ToolCall("Read" | "Write" | "Edit", {"file_path": str(path)}):
                arguments = call.input | {"file_path": _as_pi_reads(path)}
                if call.tool == "Edit":
                    edits = objects_in(call.input, "edits")
                    arguments["edits"] = [renamed(each, _EDIT_ARGUMENTS) for each in edits]
                return replace(call, input=arguments)
        return call

    def set_hooks(
        self, files: JsonFiles, installation: Installation, hooks: Hooks
    ) -> list[FileChange]:
        path = self.settings_files(installation.remote_home)[0]
        if not hooks:
            return plugins.removal(path)
        return plugins.installation(path, "pi/extension.js", installation.hook_words(self.name))

    def is_installed(self) -> bool:
        return plugins.is_ours(self.settings_files()[0])

    def obstacle(self) -> str | None:
        return None

    def resume_command(self, run: str, text: str) -> list[str]:
        return [self.program, "--session", run, "--print"]


def _as_pi_reads(path: str) -> str:
    """The file that pi opens for a path with odd spaces, a leading @, or the form of a URL."""
    path = _ODD_SPACE.sub(" ", path).removeprefix("@")
    return unquote(url[1]) if (url := _FILE_URL.match(path)) else path
