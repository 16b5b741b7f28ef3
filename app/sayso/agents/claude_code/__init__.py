"""Claude Code."""

from sayso.agents.claude_code import calls, installer, payloads, replies


class ClaudeCode:
    name = installer.NAME
    title = "Claude Code"
    program = "claude"

    read = staticmethod(payloads.read)
    show = staticmethod(calls.show)
    allow = staticmethod(replies.allow)
    deny = staticmethod(replies.deny)
    prompt = staticmethod(replies.prompt)
    tell = staticmethod(replies.tell)
    settings_files = staticmethod(installer.settings_files)
    connect = staticmethod(installer.connect)
    disconnect = staticmethod(installer.disconnect)
    is_installed = staticmethod(installer.is_installed)
    obstacle = staticmethod(installer.obstacle)
