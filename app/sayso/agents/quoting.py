"""Writing a command for the shell that an agent runs it in, and reading one back."""

import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import PurePosixPath

# Needs no quotes in sh, cmd or PowerShell, so it runs whichever of them an agent picks.
_BARE_ON_WINDOWS = re.compile(r"[\w:/.~-]+")


def command_line(words: Sequence[str], *, powershell: bool, platform: str = sys.platform) -> str:
    """`powershell` says that on Windows the agent uses that, and not Git Bash."""
    if platform != "win32":
        return shlex.join(words)
    words = [word.replace("\\", "/") for word in words]
    if not powershell:
        return shlex.join(words)
    quoted = [word if _BARE_ON_WINDOWS.fullmatch(word) else _for_powershell(word) for word in words]
    # With no `&`, PowerShell would print a quoted program's name, and run nothing.
    return "& " * (quoted[0] != words[0]) + " ".join(quoted)


def is_sayso_hook(command: object) -> bool:
    """Whether a command runs Sayso's hook itself, wherever that is installed."""
    try:
        words = shlex.split(command.removeprefix("& ")) if isinstance(command, str) else []
    except ValueError:
        return False
    return bool(words) and PurePosixPath(words[0]).name.lower() in ("sayso-hook", "sayso-hook.exe")


def _for_powershell(word: str) -> str:
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
