"""Claude Code."""

import re

from sayso.agents.agent import Agent, marked
from sayso.agents.claude_code import calls, installer, payloads, replies, sessions


class ClaudeCode(Agent):
    name = installer.NAME
    title = "Claude Code"
    program = "claude"
    mcp_client = "claude-code"
    first_step = "start `claude`"

    read = staticmethod(payloads.read)
    read_idle = staticmethod(payloads.read_idle)
    idle_since = staticmethod(sessions.idle_since)
    show = staticmethod(calls.show)
    let_pass = staticmethod(replies.let_pass)
    allow = staticmethod(replies.allow)
    deny = staticmethod(replies.deny)
    prompt = staticmethod(replies.prompt)
    tell = staticmethod(replies.tell)
    brief = staticmethod(replies.brief)
    keep_going = staticmethod(replies.keep_going)
    settings_files = staticmethod(installer.settings_files)
    connect = staticmethod(installer.connect)
    disconnect = staticmethod(installer.disconnect)
    is_installed = staticmethod(installer.is_installed)
    obstacle = staticmethod(installer.obstacle)

    def as_prompt(self, text: str) -> str:
        # It would read an @FILE into the turn, past every hook and permission.
        return marked(re.sub(r"(?<![A-Za-z0-9\\])@", r"\\@", text))

    def resume_command(self, run: str, text: str) -> list[str]:
        return [self.program, f"--resume={run}", "-p"]
