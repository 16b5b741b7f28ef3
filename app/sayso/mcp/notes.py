"""The tools that save and search notes."""

from collections.abc import Callable

TOOLS: tuple[Callable[..., object], ...] = ()
