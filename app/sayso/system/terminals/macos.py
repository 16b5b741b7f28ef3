"""Terminal and iTerm2 select a tab by its tty. Other applications only come to the front."""

import re
import subprocess
from collections.abc import Callable, Mapping

_SECONDS = 60  # The first time, macOS asks the person whether Sayso may do this.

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


def raising(tty: str, variables: Mapping[str, str]) -> Callable[[], object] | None:
    application = variables.get("__CFBundleIdentifier", "")
    if not re.fullmatch(r"\w[\w.-]*", application):
        return None
    script = _SCRIPTS.get(application)
    command = ["osascript", "-e", script, tty] if script else ["open", "-b", application]
    return lambda: _run(command)


def _run(command: list[str]) -> None:
    done = subprocess.run(command, capture_output=True, text=True, timeout=_SECONDS, check=False)
    if done.returncode:
        raise OSError(done.stderr.strip() or f"{command[0]} failed")
