"""The tools that set wakes."""

from collections.abc import Callable

TOOLS: tuple[Callable[..., object], ...] = ()
