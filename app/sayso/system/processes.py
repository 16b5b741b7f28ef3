"""Other programs' processes: whether they run, and when they end."""

import os
import select
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import psutil


def start_of(pid: int) -> float | None:
    """When a process began, or None if it has ended."""
    try:
        process = psutil.Process(pid)
        return None if process.status() == psutil.STATUS_ZOMBIE else process.create_time()
    except (psutil.Error, ValueError, OverflowError):
        return None


def ancestors_of(pid: int) -> list[int]:
    """The processes that started it, nearest first."""
    try:
        return [parent.pid for parent in psutil.Process(pid).parents()]
    except psutil.Error:
        return []


def terminal_of(pid: int) -> str | None:
    """What names its controlling terminal; on macOS, the device's path."""
    # WORKAROUND: psutil's `terminal` knows only those that were open at its first call.
    # https://github.com/giampaolo/psutil/issues/2830
    if sys.platform == "linux":
        device = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[4]
        return None if device == b"0" else device.decode()
    command = ["ps", "-o", "tty=", "-p", str(pid)]
    name = subprocess.run(command, capture_output=True, text=True, timeout=5).stdout.strip()
    return f"/dev/{name}" if name.strip("?") else None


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
