"""Finding the terminal that a process on this machine runs in, and bringing it to the front."""

import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

import psutil

from sayso.core.bots.origins import Origin
from sayso.core.errors import Unavailable
from sayso.system.processes import terminal_of
from sayso.system.terminals import macos, tmux
from sayso.system.terminals.choosing import window_of

__all__ = ["can_show", "show"]

Move = Callable[[], object]

_FAILURES = (OSError, ValueError, psutil.Error, subprocess.SubprocessError)


def can_show(origin: Origin) -> bool:
    """Blocks briefly, and changes nothing."""
    with suppress(*_FAILURES):
        return bool(_moves(origin))
    return False


def show(origin: Origin) -> None:
    """Blocks briefly. Raises Unavailable."""
    try:
        if not (moves := _moves(origin)):
            raise Unavailable("its terminal is no longer open")
        for move in moves:
            move()
    except _FAILURES as error:
        raise Unavailable(f"its terminal cannot be shown: {error}") from None


def _moves(origin: Origin) -> list[Move]:
    if not origin.pid:
        return []
    process = psutil.Process(origin.pid)
    # One that a terminal's program left to itself still has that terminal's variables.
    if sys.platform != "win32" and not terminal_of(process.pid):
        return []
    if "TMUX_PANE" not in origin.terminal:
        raising = _raising(process, origin.terminal)
        return [raising] if raising else []
    # A pane's variables are those of the terminal that started tmux, which may be long closed.
    pane = tmux.Pane(origin.terminal)
    for client in pane.clients():
        viewer = psutil.Process(client.pid)
        if raising := _raising(viewer, viewer.environ()):
            return [pane.showing_in(client), raising]
    return []


def _raising(process: psutil.Process, variables: dict[str, str]) -> Move | None:
    if sys.platform == "darwin":
        return macos.raising(terminal_of(process.pid) or "", variables)
    if sys.platform == "win32":
        from sayso.system.terminals import win32 as desktop
    else:
        from sayso.system.terminals import x11 as desktop
    window = window_of(process, desktop.windows(), variables.get("WINDOWID", ""))
    return (lambda: desktop.activate(window)) if window else None
