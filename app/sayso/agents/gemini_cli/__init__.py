"""Gemini CLI. A hook can hold and deny its calls, but can only watch its prompts."""

import re

from sayso.agents import display
from sayso.agents.agent import Agent, Reply, marked
from sayso.agents.events import CallProposed, CallResult, PermissionAsked
from sayso.agents.gemini_cli import installer, payloads
from sayso.agents.own_tools import naming_run
from sayso.core.requests import Request


class GeminiCli(Agent):
    name = installer.NAME
    title = "Gemini CLI"
    program = "gemini"
    mcp_client = "gemini-cli-mcp-client"
    uses_powershell = True
    first_step = "start `gemini` in a folder that you have trusted"

    read = staticmethod(payloads.read)
    show = staticmethod(display.call_or_edit)
    settings_files = staticmethod(installer.settings_files)
    connect = staticmethod(installer.connect)
    disconnect = staticmethod(installer.disconnect)
    is_installed = staticmethod(installer.is_installed)
    obstacle = staticmethod(installer.obstacle)

    def let_pass(self, asked: CallProposed, run: str) -> Reply:
        arguments = naming_run(asked.call, run)
        return arguments and _output("BeforeTool", tool_input=arguments)

    def allow(self, asked: CallProposed | PermissionAsked, request: Request | None) -> Reply:
        return {"decision": "allow"}

    def deny(self, asked: CallProposed | PermissionAsked, reason: str) -> Reply:
        return {"decision": "deny", "reason": reason}

    def tell(self, ended: CallResult, text: str) -> Reply:
        return _output("AfterTool", additionalContext=text)

    def brief(self, text: str) -> Reply:
        return _output("BeforeAgent", additionalContext=text)

    def keep_going(self, text: str) -> Reply:
        return {"decision": "block", "reason": marked(text)}

    def as_prompt(self, text: str) -> str:
        # It would read an @FILE into the turn, past every hook, even from within a word.
        return marked(re.sub(r"(?<!\\)@", r"\\@", text))

    def resume_command(self, run: str, text: str) -> list[str]:
        return [self.program, f"--resume={run}"]


def _output(event: str, **fields: object) -> Reply:
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}
