"""Middleware for LangChain agents."""

from sayso.client.adapters.langchain.guarding import ToolGuard
from sayso.client.adapters.langchain.planning import TurnPlanner, current_place
from sayso.client.adapters.langchain.steering import Hints, as_input

__all__ = ["Hints", "ToolGuard", "TurnPlanner", "as_input", "current_place"]
