"""The tools that queue actions."""

from collections.abc import Callable

TOOLS: tuple[Callable[..., object], ...] = ()
