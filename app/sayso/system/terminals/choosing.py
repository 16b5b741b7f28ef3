"""Which of the desktop's windows a process runs in."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import psutil

# They start programs and own windows, but no program runs in those.
_LAUNCHERS = ("explorer.exe", "plasmashell")


class Window(NamedTuple):
    id: int
    pid: int | None
    title: str


def window_of(process: psutil.Process, windows: Sequence[Window], named: str) -> int | None:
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


def _only(windows: Sequence[Window]) -> int | None:
    return windows[0].id if len(windows) == 1 else None
