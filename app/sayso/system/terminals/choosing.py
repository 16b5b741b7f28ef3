"""Which of the desktop's windows a process runs in."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from sayso.system.processes import terminal_of

# They start programs and own windows, but no program runs in those.
_LAUNCHERS = ("explorer.exe", "plasmashell")


class Window(NamedTuple):
    id: int
    pid: int | None
    title: str


def foreground_of(process: psutil.Process, project: str | None) -> psutil.Process | None:
    """The process in whose terminal the person talks to this one, if there is just one."""
    if terminal_of(process.pid):
        return process
    # Codex runs all conversations in one daemon. Its terminals are told apart only by folder.
    if not project or "app-server" not in process.cmdline():
        return None
    name, clients = process.name(), {}
    for other in psutil.process_iter():
        with suppress(OSError, psutil.Error):
            is_client = other.name() == name and Path(other.cwd()).is_relative_to(project)
            if is_client and (tty := terminal_of(other.pid)):
                clients[tty] = other
    return clients.popitem()[1] if len(clients) == 1 else None


def is_latest_tab(process: psutil.Process, window_pid: int | None) -> bool:
    """Whether, of a Linux terminal program's tabs, this process's was typed in last."""
    own = _last_input(process)
    tabs = psutil.Process(window_pid).children() if window_pid else []
    return all(_last_input(tab) <= own for tab in tabs if terminal_of(tab.pid))


def _last_input(process: psutil.Process) -> float:
    return os.stat(f"/proc/{process.pid}/fd/0").st_atime


def window_of(process: psutil.Process, windows: Sequence[Window], named: str) -> Window | None:
    """`named` is its WINDOWID, which it may have inherited from another terminal."""
    for ancestor in (process, *process.parents()):
        owned = [window for window in windows if window.pid == ancestor.pid]
        if owned and ancestor.name().lower() not in _LAUNCHERS:
            # One process can serve many windows. Their titles mostly name the folder.
            return (
                _only(owned)
                or _only([window for window in owned if str(window.id) == named])
                or _only([window for window in owned if _is_about(window, process)])
            )
    return _only([window for window in windows if str(window.id) == named])


def _is_about(window: Window, process: psutil.Process) -> bool:
    return Path(process.cwd()).name in window.title


def _only(windows: Sequence[Window]) -> Window | None:
    return windows[0] if len(windows) == 1 else None
