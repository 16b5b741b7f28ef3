"""Where a hook, or a bot with none, says that it runs."""

import sys
from collections.abc import Mapping
from contextlib import suppress

from sayso.core.bots.origins import TERMINAL_VARIABLES, Origin
from sayso.core.callers import Caller
from sayso.core.text import one_line

_MAX_PID = 2**31 - 1
_WINDOWS_GO_BETWEENS = ("sayso-hook", "python", "cmd", "sh", "bash", "powershell", "pwsh")
# With no /proc the hook names its parent, which for `sayso-hook ... || true` is a shell.
_HOOK_REPORTS_SHELL = sys.platform not in ("linux", "win32")


def origin_of(caller: Caller, headers: Mapping[str, str], environment: Mapping[str, str]) -> Origin:
    machine = _machine(caller, headers)
    terminal = {name: environment[name] for name in TERMINAL_VARIABLES if name in environment}
    pid = _pid(headers.get("sayso-pid", ""))
    if sys.platform == "win32" and machine is None:
        pid = _past_go_betweens(_pid(headers.get("sayso-parent", "")))
    elif _HOOK_REPORTS_SHELL and machine is None:
        pid = _past_shells(pid)
    platform = sys.platform if machine is None else _platform(headers)
    return Origin(machine=machine, pid=pid, platform=platform, terminal=terminal)


def own_pid(caller: Caller, headers: Mapping[str, str]) -> int | None:
    """The process of a bot with no hooks, if it runs on the hub's machine."""
    return None if _machine(caller, headers) else _pid(headers.get("sayso-pid", ""))


def from_header(value: str) -> str:
    """The hook writes UTF-8, which HTTP reads as Latin-1."""
    return value.encode("latin-1").decode(errors="replace").replace("\0", "")


def _machine(caller: Caller, headers: Mapping[str, str]) -> str | None:
    if caller.is_local and headers.get("sayso-remote") != "1":
        return None
    return one_line(from_header(headers.get("sayso-machine", "")), 200) or "another machine"


def _platform(headers: Mapping[str, str]) -> str | None:
    if "sayso-parent" in headers:  # The one sign of Windows in an older hook.
        return "win32"
    return one_line(from_header(headers.get("sayso-platform", "")), 40) or None


def _pid(written: str) -> int | None:
    with suppress(ValueError):
        if 0 < (pid := int(written)) <= _MAX_PID:
            return pid
    return None


def _past_shells(pid: int | None) -> int | None:
    import psutil

    with suppress(psutil.Error, ValueError):
        while pid:
            program, *words = (process := psutil.Process(pid)).cmdline()
            if not (program.endswith("sh") and {"-c", "-lc"}.intersection(words[:2])):
                break
            pid = process.ppid()
    return pid


def _past_go_betweens(parent: int | None) -> int | None:
    """Windows has no cheap way for the hook to look past its launcher and shell."""
    import psutil

    with suppress(psutil.Error):
        process = psutil.Process(parent) if parent else None
        while process and process.name().lower().removesuffix(".exe") in _WINDOWS_GO_BETWEENS:
            process = process.parent()
        return process.pid if process else None
    return None
