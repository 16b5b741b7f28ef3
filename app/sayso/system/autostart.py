"""Starting Sayso at login, in each platform's own way."""

import os
import plistlib
import re
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from sayso.core.errors import Unavailable
from sayso.system.files import write_atomically
from sayso.system.programs import sayso_command


class Autostart(Protocol):
    def is_on(self) -> bool: ...

    def set(self, on: bool) -> None: ...


def autostart() -> Autostart:
    command = sayso_command()
    if sys.platform == "win32":
        return _RunKey(command)
    if home := os.environ.get("SAYSO_HOME"):
        command = ["/usr/bin/env", f"SAYSO_HOME={home}", *command]
    if sys.platform == "darwin":
        return _LoginFile(
            Path.home() / "Library/LaunchAgents/app.sayso.plist", launch_agent(command)
        )
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    return _LoginFile(config / "autostart/sayso.desktop", desktop_entry(command))


def launch_agent(command: Sequence[str]) -> bytes:
    job = {"Label": "app.sayso", "ProgramArguments": list(command), "RunAtLoad": True}
    return plistlib.dumps(job | {"ProcessType": "Interactive"})


def desktop_entry(command: Sequence[str]) -> bytes:
    # The specification escapes twice: once for the argument, and once for the string.
    quoted = ('"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"' for word in command)
    run = " ".join(quoted).replace("\\", "\\\\").replace("%", "%%")
    return f"[Desktop Entry]\nType=Application\nName=Sayso\nExec={run}\nTerminal=false\n".encode()


@dataclass(frozen=True)
class _LoginFile:
    path: Path
    content: bytes

    def is_on(self) -> bool:
        return self.path.exists()

    def set(self, on: bool) -> None:
        try:
            if on:
                write_atomically(self.path, self.content)
            else:
                self.path.unlink(missing_ok=True)
        except OSError as error:
            raise Unavailable(f"cannot change {self.path}: {error.strerror}") from None


if sys.platform == "win32":
    import winreg

    _RUN = r"Software\Microsoft\Windows\CurrentVersion\Run"

    @dataclass(frozen=True)
    class _RunKey:
        command: Sequence[str]

        def is_on(self) -> bool:
            with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, _RUN) as key:
                return bool(winreg.QueryValueEx(key, "Sayso")[0])
            return False

        def set(self, on: bool) -> None:
            program, *arguments = self.command
            # pythonw opens no console window.
            line = subprocess.list2cmdline(
                [program.replace("python.exe", "pythonw.exe"), *arguments]
            )
            try:
                with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN) as key:
                    if on:
                        winreg.SetValueEx(key, "Sayso", 0, winreg.REG_SZ, line)
                    elif self.is_on():
                        winreg.DeleteValue(key, "Sayso")
            except OSError as error:
                raise Unavailable(f"cannot change the registry: {error.strerror}") from None
