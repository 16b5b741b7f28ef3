"""Claude Code."""

from sayso.agents.claude_code import calls, installer, sessions
from sayso.agents.claude_code.hooks import ClaudeCodeHooks


class ClaudeCode(ClaudeCodeHooks):
    name = installer.NAME
    title = "Claude Code"
    program = "claude"
    mcp_client = "claude-code"
    run_variable = "CLAUDE_CODE_SESSION_ID"
    first_step = "start `claude`"

    idle_since = staticmethod(sessions.idle_since)
    show = staticmethod(calls.show)
    settings_files = staticmethod(installer.settings_files)
    connect = staticmethod(installer.connect)
    disconnect = staticmethod(installer.disconnect)
    is_installed = staticmethod(installer.is_installed)
    obstacle = staticmethod(installer.obstacle)

    def resume_command(self, run: str, text: str) -> list[str]:
        return [self.program, f"--resume={run}", "-p"]
