"""The coding agents that Sayso plugs into: one module each."""

from sayso.agents.agent import Agent
from sayso.agents.claude_code import ClaudeCode
from sayso.agents.codex import Codex
from sayso.agents.copilot import Copilot
from sayso.agents.cursor import Cursor
from sayso.agents.droid import Droid
from sayso.agents.gemini_cli import GeminiCli
from sayso.agents.kimi import Kimi
from sayso.agents.opencode import OpenCode
from sayso.agents.pi import Pi
from sayso.agents.qwen import Qwen
from sayso.core.errors import NotFound

_KINDS: tuple[type[Agent], ...] = (
    *(ClaudeCode, Codex, GeminiCli, OpenCode),
    *(Copilot, Cursor, Droid, Kimi, Pi, Qwen),
)
AGENTS: dict[str, Agent] = {kind.name: kind() for kind in _KINDS}


def agent_named(name: str) -> Agent:
    if name not in AGENTS:
        raise NotFound(f"there is no agent {name[:40]!r}; Sayso knows {', '.join(AGENTS)}")
    return AGENTS[name]
