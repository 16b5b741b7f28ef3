"""Writing a command for the shell that an agent runs it in, and reading one back."""

import ctypes
import ntpath
import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import PurePosixPath

_BARE_ON_WINDOWS = re.compile(r"[\w:/.~-]+")
_SPECIAL_IN_DOUBLE_QUOTES = re.compile('[$`%"“”„]')
_DRIVE = re.compile(r"[A-Za-z]:/")
_MAX_PATH_CHARS = 260


def command_line(words: Sequence[str], *, powershell: bool, platform: str = sys.platform) -> str:
    """Quote a program's path and its arguments.

    On Windows an agent may pick Git Bash, PowerShell or cmd, so the line suits all three where it
    can. Where it cannot, `powershell` says that the agent more likely uses that than Git Bash.
    """
    if platform != "win32":
        return shlex.join(words)
    folder, name = ntpath.split(words[0])  # The name stays, since the hook is known by it.
    words = [ntpath.join(_short_path(folder), name), *map(_short_path, words[1:])]
    words = [word.replace("\\", "/") for word in words]
    if _DRIVE.match(words[0]) and not any(map(_SPECIAL_IN_DOUBLE_QUOTES.search, words)):
        return " ".join(map(_for_any_shell, words))
    if not powershell:
        return shlex.join(words)
    return "& " + " ".join(
        w if _BARE_ON_WINDOWS.fullmatch(w) else _for_powershell(w) for w in words
    )


def is_sayso_hook(command: object) -> bool:
    """Whether a command runs Sayso's hook itself, wherever that is installed."""
    try:
        words = shlex.split(command.removeprefix("& ")) if isinstance(command, str) else []
    except ValueError:
        return False
    return bool(words) and PurePosixPath(words[0]).name.lower() in ("sayso-hook", "sayso-hook.exe")


def _short_path(word: str) -> str:
    """A path's 8.3 form, if it would need quotes. Some agents pass quotes to cmd wrongly."""
    if sys.platform == "win32" and not _BARE_ON_WINDOWS.fullmatch(word.replace("\\", "/")):
        short = ctypes.create_unicode_buffer(_MAX_PATH_CHARS)
        if 0 < ctypes.windll.kernel32.GetShortPathNameW(word, short, len(short)) < len(short):
            return str(short.value)
    return word


def _for_any_shell(word: str) -> str:
    if _BARE_ON_WINDOWS.fullmatch(word):
        return word
    # After the drive, since PowerShell prints a first word that starts with a quote.
    start = len("C:/") if _DRIVE.match(word) else 0
    return f'{word[:start]}"{word[start:]}"'


def _for_powershell(word: str) -> str:
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
