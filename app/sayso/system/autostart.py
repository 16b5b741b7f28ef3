"""Starting Sayso at login, in each platform's own way."""

import os
import plistlib
import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from sayso.core.errors import Unavailable
from sayso.system.desktop_entries import desktop_entry
from sayso.system.files import write_atomically
from sayso.system.paths import Paths
from sayso.system.programs import BUNDLE_ID, IS_BUNDLE, WINDOWED_PROGRAM, installed_program

# How a desktop's own settings switch an entry off.
_SWITCHED_OFF = re.compile(rb"^(Hidden *= *true|X-GNOME-Autostart-enabled *= *false)", re.MULTILINE)


class Autostart(Protocol):
    def is_on(self) -> bool: ...

    def set(self, on: bool) -> None: ...


def autostart() -> Autostart:
    if sys.platform == "win32":
        return _RunKey()
    if sys.platform == "darwin":
        return _LoginFile(Path.home() / f"Library/LaunchAgents/{BUNDLE_ID}.plist", launch_agent)
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    return _LoginFile(config / "autostart/sayso.desktop", desktop_entry)


def launch_agent(command: Sequence[str]) -> bytes:
    job = {"Label": BUNDLE_ID, "ProgramArguments": list(command), "RunAtLoad": True}
    return plistlib.dumps(job | {"ProcessType": "Interactive", "LimitLoadToSessionType": "Aqua"})


def _login_command() -> list[str]:
    if sys.platform == "win32":
        if IS_BUNDLE:
            return [str(installed_program(WINDOWED_PROGRAM))]
        return [str(Path(sys.executable).with_name("pythonw.exe")), "-P", "-m", "sayso"]
    if sys.platform == "darwin" and IS_BUNDLE:
        command = ["/usr/bin/open", "-b", BUNDLE_ID]  # It finds the app wherever that has gone.
    else:
        command = [str(installed_program("sayso"))]
    home = Paths.from_environment().home
    return ["/usr/bin/env", f"SAYSO_HOME={home}", *command] if home else command


@dataclass(frozen=True)
class _LoginFile:
    path: Path
    content_for: Callable[[Sequence[str]], bytes]

    def is_on(self) -> bool:
        try:
            return not _SWITCHED_OFF.search(self.path.read_bytes())
        except OSError:
            return False

    def set(self, on: bool) -> None:
        try:
            if on:
                write_atomically(self.path, self.content_for(_login_command()))
            else:
                self.path.unlink(missing_ok=True)
        except OSError as error:
            raise Unavailable(f"cannot change {self.path}: {error.strerror}") from None


if sys.platform == "win32":
    import winreg

    _RUN = r"Software\Microsoft\Windows\CurrentVersion\Run"
    _MAX_LINE_CHARS = 260

    class _RunKey:
        def is_on(self) -> bool:
            with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, _RUN) as key:
                return bool(winreg.QueryValueEx(key, "Sayso")[0])
            return False

        def set(self, on: bool) -> None:
            line = subprocess.list2cmdline(_login_command())
            if on and len(line) > _MAX_LINE_CHARS:
                raise Unavailable(
                    f"Windows starts no command of over {_MAX_LINE_CHARS} characters at login; "
                    "install Sayso in a folder with a shorter path"
                )
            try:
                with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN) as key:
                    if on:
                        winreg.SetValueEx(key, "Sayso", 0, winreg.REG_SZ, line)
                    elif self.is_on():
                        winreg.DeleteValue(key, "Sayso")
            except OSError as error:
                raise Unavailable(f"cannot change the registry: {error.strerror}") from None
