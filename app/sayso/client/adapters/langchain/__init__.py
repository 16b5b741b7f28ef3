"""Middleware for LangChain agents."""

from sayso.client.adapters.langchain.guarding import ToolGuard
from sayso.client.adapters.langchain.planning import TurnPlanner, current_place

__all__ = ["ToolGuard", "TurnPlanner", "current_place"]
