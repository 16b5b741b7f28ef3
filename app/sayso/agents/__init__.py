"""The coding agents that Sayso plugs into: one module each."""

from sayso.agents.agent import Agent
from sayso.agents.claude_code import ClaudeCode
from sayso.agents.codex import Codex
from sayso.agents.gemini_cli import GeminiCli
from sayso.agents.opencode import OpenCode
from sayso.core.errors import NotFound

AGENTS: dict[str, Agent] = {
    agent.name: agent for agent in (ClaudeCode(), Codex(), GeminiCli(), OpenCode())
}


def agent_named(name: str) -> Agent:
    if name not in AGENTS:
        raise NotFound(f"there is no agent {name[:40]!r}; Sayso knows {', '.join(AGENTS)}")
    return AGENTS[name]
