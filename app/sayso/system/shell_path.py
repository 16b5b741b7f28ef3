"""The PATH that the person's terminals have, for a Sayso that no terminal started.

At login or from a menu, a program gets the system's PATH, without Homebrew, nvm or ~/.local/bin.
The agents' programs and tmux would be missing from it.
"""

import os
import re
import subprocess
import sys
import tempfile
from contextlib import suppress

MAX_WAIT_SECONDS = 5

_NO_TERMINAL = ("", "dumb", "linux")  # The last is what a display manager passes on.
_PRINT_ENVIRONMENT = "echo; /usr/bin/env"  # The same in sh, zsh, fish and Nushell.


def adopt_shell_path() -> None:
    """Put the login shell's folders in front of this process's PATH. A failure changes nothing."""
    shell = os.environ.get("SHELL")
    if sys.platform == "win32" or not shell or os.environ.get("TERM", "") not in _NO_TERMINAL:
        return
    with suppress(OSError, subprocess.TimeoutExpired):
        folders = [*filter(os.path.isabs, _path_of(shell)), *os.get_exec_path()]
        os.environ["PATH"] = os.pathsep.join(dict.fromkeys(folders))


def _path_of(shell: str) -> list[str]:
    # Not a pipe, which a daemon that the shell's files start would keep open.
    with tempfile.TemporaryFile() as printed:
        subprocess.run(
            [shell, "-i", "-l", "-c", _PRINT_ENVIRONMENT],
            stdin=subprocess.DEVNULL,
            stdout=printed,
            stderr=subprocess.DEVNULL,
            timeout=MAX_WAIT_SECONDS,
            start_new_session=True,  # An interactive shell would take over a console.
        )
        printed.seek(0)
        paths = re.findall(r"^PATH=(.*)$", os.fsdecode(printed.read()), re.MULTILINE)
    return paths[-1].split(os.pathsep) if paths else []
