"""Kimi Code. It heeds a hook only before a call, at a prompt and at a turn's end."""

import glob
import re
from collections.abc import Mapping
from dataclasses import replace

from sayso.agents import events
from sayso.agents.agent import Payload, Reply
from sayso.agents.claude_format.hooks import ClaudeFormat
from sayso.agents.claude_format.installer import JsonInstaller
from sayso.agents.claude_format.tools import Tools
from sayso.agents.fields import object_in, text_in
from sayso.agents.installing import WAITING_SECONDS, FileChange, Installation
from sayso.agents.json_settings import Hooks, JsonFiles
from sayso.agents.quoting import is_sayso_hook
from sayso.agents.toml_settings import TomlSettings
from sayso.agents.transcripts import TurnMarks, last_reply, text_of
from sayso.core.actions import ToolCall
from sayso.core.bots.steps import gist_of


class Kimi(JsonInstaller, ClaudeFormat):
    name = "kimi"
    title = "Kimi Code"
    program = "kimi"
    mcp_client = "kimi-code"
    first_step = "start `kimi`"
    max_hold_seconds = 570

    folder, folder_variable = ".kimi-code", "KIMI_CODE_HOME"
    hooks_file = "config.toml"
    hook_events = (
        *("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure"),
        *("PermissionRequest", "PermissionResult", "Stop", "StopFailure", "Interrupt"),
        "SessionEnd",
    )
    hook_timeout = 600  # With a longer one, it drops every hook.
    server_options = {"toolTimeoutMs": WAITING_SECONDS * 1_000}

    exit_code = re.compile(r"failed with exit code: (\d{1,9})")
    tools = Tools(
        read_only={
            *("Read", "ReadMediaFile", "Grep", "Glob", "WebSearch", "Skill", "Agent", "AgentSwarm"),
            *("TodoList", "TaskList", "TaskOutput", "WaitFor", "CronList", "AskUserQuestion"),
            *("GetGoal", "CreateGoal", "UpdateGoal", "EnterPlanMode", "ExitPlanMode"),
        },
        names={"FetchURL": "WebFetch"},
        file_arguments={"path": "file_path"},
        folder_arguments=("cwd",),
    )

    def happening(
        self, payload: Payload, environment: Mapping[str, str]
    ) -> events.Happening | None:
        match payload.get("hook_event_name"):
            case "UserPromptSubmit":
                payload = {**payload, "prompt": text_of(payload, "prompt")}
            case "PermissionRequest":
                return events.PromptShown(gist_of(payload.get("tool_input")))
            case "PermissionResult":
                return events.PromptClosed()
        return super().happening(payload, environment)

    def output_in(self, payload: Payload) -> object:
        return payload.get("tool_output", text_in(object_in(payload, "error"), "message"))

    def result_in(self, payload: Payload, call: ToolCall) -> events.CallResult:
        result = super().result_in(payload, call)
        # It reports a denial as a failure too.
        return replace(result, ran=not result.failed or bool(result.exit_code))

    def turn_end_in(self, payload: Payload) -> events.TurnEnded:
        # Once a hook has kept it going, it tells no hook of the turn's real end.
        return replace(super().turn_end_in(payload), can_go_on=False)

    def final_reply(self, ended: events.TurnEnded, run: str, ended_at: float) -> str:
        def reply_in(entry: Payload) -> str | None:
            part = object_in(object_in(entry, "event"), "part")
            return text_in(part, "text") if part.get("type") == "text" else None

        sessions = self.settings_files()[0].with_name("sessions")
        found = next(sessions.glob(f"*/{glob.escape(run)}/agents/main/wire.jsonl"), None)
        marks = TurnMarks("turn.prompt", "turn.ended")
        return last_reply(found, ended_at, reply_in, marks) if found else ""

    def let_pass(self, asked: events.CallProposed, run: str) -> Reply:
        return None

    def tell(self, ended: events.CallResult, text: str) -> Reply:
        return None

    def brief(self, text: str) -> Reply:
        return {"message": text}

    def set_hooks(
        self, files: JsonFiles, installation: Installation, hooks: Hooks
    ) -> list[FileChange]:
        config = TomlSettings(self.settings_files(installation.remote_home)[0])
        entries = [
            {"event": event, "command": entry["command"], "timeout": entry["timeout"]}
            for event, (entry,) in hooks.items()
        ]
        config.set_tables("hooks", entries, _is_ours)
        return config.changes()

    def is_installed(self) -> bool:
        return any(map(_is_ours, TomlSettings(self.settings_files()[0]).tables("hooks")))

    def obstacle(self) -> str | None:
        config = TomlSettings(self.settings_files()[0])
        timeouts = (each.get("timeout") for each in config.tables("hooks"))
        if any(isinstance(each, int) and each > self.hook_timeout for each in timeouts):
            return (
                f"it drops all hooks if one has a timeout over 600; shorten that in {config.path}"
            )
        return None

    def resume_command(self, run: str, text: str) -> list[str]:
        return [self.program, f"--session={run}", f"--prompt={self.as_prompt(text)}"]


def _is_ours(entry: Payload) -> bool:
    return is_sayso_hook(entry.get("command"))
