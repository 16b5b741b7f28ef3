"""Claude Code, and the flags of its modes."""

from tests.support.agents import Claude, Terminal, output_of

__all__ = ["BYPASS", "MANUAL", "PLAN", "Claude", "Terminal", "output_of"]

BYPASS = Claude.UNASKED
MANUAL = Claude.ASKING
PLAN = ("--permission-mode", "plan")
