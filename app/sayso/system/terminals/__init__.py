"""Finding the terminal that a process on this machine runs in, and bringing it to the front.

Each function blocks briefly. `project` helps where an agent runs in a daemon with no terminal.
"""

import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

import psutil

from sayso.core.bots.origins import Origin
from sayso.core.errors import Unavailable
from sayso.system.processes import terminal_of
from sayso.system.terminals import macos, tmux
from sayso.system.terminals.choosing import Window, foreground_of, is_latest_tab, window_of

if sys.platform == "win32":
    from sayso.system.terminals import win32 as desktop
else:
    from sayso.system.terminals import x11 as desktop

__all__ = ["can_show", "is_in_use", "show"]

MAX_IDLE_SECONDS = 30

_FAILURES = (OSError, ValueError, psutil.Error, subprocess.SubprocessError)


def can_show(origin: Origin, project: str | None = None) -> bool:
    with suppress(*_FAILURES):
        return _find(origin, project) is not None
    return False


def show(origin: Origin, project: str | None = None) -> None:
    """Bring the terminal to the front. Raises Unavailable."""
    try:
        if not (terminal := _find(origin, project)):
            raise Unavailable("its terminal is no longer open")
        terminal.show()
    except _FAILURES as error:
        raise Unavailable(f"its terminal cannot be shown: {error}") from None


def is_in_use(origin: Origin, project: str | None = None) -> bool:
    """Whether the terminal has the focus and the person is active. In doubt, it is not."""
    with suppress(*_FAILURES):
        terminal = _find(origin, project)
        return terminal is not None and terminal.is_in_use(MAX_IDLE_SECONDS)
    return False


class _Terminal(Protocol):
    def show(self) -> None: ...

    def is_in_use(self, max_idle_seconds: float) -> bool: ...


@dataclass(frozen=True)
class _InWindow:
    process: psutil.Process
    window: Window

    def show(self) -> None:
        desktop.activate(self.window.id)

    def is_in_use(self, max_idle_seconds: float) -> bool:
        if not desktop.is_in_use(self.window.id, max_idle_seconds):
            return False
        return sys.platform == "win32" or is_latest_tab(self.process, self.window.pid)


@dataclass(frozen=True)
class _InTmux:
    pane: tmux.Pane
    client: tmux.Client
    outer: _Terminal

    def show(self) -> None:
        self.pane.show_in(self.client)
        self.outer.show()

    def is_in_use(self, max_idle_seconds: float) -> bool:
        return self.outer.is_in_use(max_idle_seconds) and self.pane.is_active_in(self.client)


def _find(origin: Origin, project: str | None) -> _Terminal | None:
    if not origin.pid:
        return None
    agent = psutil.Process(origin.pid)
    if not (process := agent if sys.platform == "win32" else foreground_of(agent, project)):
        return None
    # A daemon's variables are those of whichever terminal happened to start it.
    variables = origin.terminal if process == agent else process.environ()
    if "TMUX_PANE" not in variables:
        return _outermost(process, variables)
    # A pane's variables are those of the terminal that started tmux, which may be long closed.
    pane = tmux.Pane(variables)
    for client in pane.clients():
        viewer = psutil.Process(client.pid)
        if outer := _outermost(viewer, viewer.environ()):
            return _InTmux(pane, client, outer)
    return None


def _outermost(process: psutil.Process, variables: dict[str, str]) -> _Terminal | None:
    if sys.platform == "darwin":
        return macos.tab_of(terminal_of(process.pid) or "", variables)
    window = window_of(process, desktop.windows(), variables.get("WINDOWID", ""))
    return _InWindow(process, window) if window else None
