"""Terminal and iTerm2 select a tab by its tty. Other applications only come to the front."""

import os
import re
import subprocess
import time
from collections.abc import Mapping
from dataclasses import dataclass

_MAX_WAIT_SECONDS = 60  # The first time, macOS asks the person whether Sayso may do this.

# A loop's variable stands for a place in the order of windows, which raising one changes. So the
# window moves last, and the loop ends there. `try` passes over a window with no tabs.
_SCRIPTS = {
    "com.apple.Terminal": """on run {device}
        tell application id "com.apple.Terminal"
            repeat with aWindow in windows
                try
                    repeat with aTab in tabs of aWindow
                        if tty of aTab is device then
                            set found to id of aWindow
                            set selected of aTab to true
                            set miniaturized of window id found to false
                            set index of window id found to 1
                            activate
                            return
                        end if
                    end repeat
                end try
            end repeat
            activate
        end tell
    end run""",
    "com.googlecode.iterm2": """on run {device}
        tell application id "com.googlecode.iterm2"
            repeat with aWindow in windows
                repeat with aTab in tabs of aWindow
                    repeat with aSession in sessions of aTab
                        if tty of aSession is device then
                            tell aSession to select
                            tell aTab to select
                            tell aWindow to select
                            activate
                            return
                        end if
                    end repeat
                end repeat
            end repeat
            activate
        end tell
    end run""",
}


@dataclass(frozen=True)
class Tab:
    application: str  # Its bundle id.
    tty: str

    def show(self) -> None:
        script = _SCRIPTS.get(self.application)
        _run(["osascript", "-e", script, self.tty] if script else ["open", "-b", self.application])

    def is_in_use(self, max_idle_seconds: float) -> bool:
        """Asking which tab is selected would need a permission, so this goes by its last input."""
        if time.time() - os.stat(self.tty).st_atime > max_idle_seconds:
            return False
        front = _run(["lsappinfo", "front"]).strip()
        return f'"{self.application}"' in _run(["lsappinfo", "info", "-only", "bundleid", front])


def tab_of(tty: str, variables: Mapping[str, str]) -> Tab | None:
    application = variables.get("__CFBundleIdentifier", "")
    return Tab(application, tty) if re.fullmatch(r"\w[\w.-]*", application) else None


def _run(command: list[str]) -> str:
    done = subprocess.run(command, capture_output=True, text=True, timeout=_MAX_WAIT_SECONDS)
    if done.returncode:
        raise OSError(done.stderr.strip() or f"{command[0]} failed")
    return done.stdout
