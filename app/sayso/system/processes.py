"""Other programs' processes: whether they run, and when they end."""

import os
import select
import sys
from contextlib import closing, suppress

import psutil


def start_of(pid: int) -> float | None:
    """When a process began, or None if it has ended."""
    try:
        process = psutil.Process(pid)
        return None if process.status() == psutil.STATUS_ZOMBIE else process.create_time()
    except (psutil.Error, ValueError, OverflowError):
        return None


def await_end(pid: int) -> None:
    """Block until it has ended, or at once where the system will not tell."""
    # psutil's own wait would take a child's exit status from whoever started it.
    with suppress(OSError, AttributeError, psutil.Error):
        if sys.platform == "win32":
            psutil.Process(pid).wait()
        elif sys.platform == "linux":
            with open(os.pidfd_open(pid), "rb", buffering=0) as process:
                (ending := select.poll()).register(process)
                ending.poll()
        else:
            with closing(select.kqueue()) as queue:
                end = select.kevent(pid, select.KQ_FILTER_PROC, fflags=select.KQ_NOTE_EXIT)
                queue.control([end], 1)
