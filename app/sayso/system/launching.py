"""Starting another program so that each argument reaches it as written, on Windows too."""

import errno
import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

# For `creationflags`. Without it, each child of a program that has no console opens one.
NO_WINDOW: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)

_BATCH_SUFFIXES = (".bat", ".cmd")
# The last line of the batch file that npm writes for a package's program.
_NPM_SHIM = re.compile(r'(?:^|(?P<interpreted>"%_prog%") +)"%dp0%\\(?P<target>[^"%]+)" +%\*$', re.M)
_PLAIN_ARGUMENT = re.compile(r"[\w#$*+./:?@\\-]+")


def runnable(words: Sequence[str]) -> list[str] | str:
    """Return what `Popen` needs to run these words.

    Windows finds only `.exe` files by itself, and has cmd.exe interpret a batch file's arguments.

    Raises:
        OSError: The program is a batch file, and an argument has a line break.
    """
    program = shutil.which(words[0]) if os.name == "nt" else None
    if program is None:
        return list(words)
    if not program.lower().endswith(_BATCH_SUFFIXES):
        return [program, *words[1:]]
    if direct := npm_program(Path(program)):
        return [*direct, *words[1:]]
    return batch_command_line(program, words[1:])


def npm_program(batch_file: Path) -> list[str] | None:
    """Return the command that a batch file stands for, if npm wrote it."""
    text = batch_file.read_text(encoding="utf-8", errors="replace")
    if not (shim := _NPM_SHIM.search(text)) or "@SET " in text:  # That sets variables first.
        return None
    target = str(batch_file.parent.joinpath(*shim["target"].split("\\")))
    if not shim["interpreted"]:
        return [target] if target.lower().endswith(".exe") else None
    node = shutil.which(str(batch_file.with_name("node.exe"))) or shutil.which("node.exe")
    return [node, target] if node and 'SET "_prog=node"' in text else None


def batch_command_line(program: str, arguments: Sequence[str]) -> str:
    """Quote for cmd.exe: https://flatt.tech/research/posts/batbadbut-you-cant-securely-execute-commands-on-windows/"""
    if any("\n" in argument or "\r" in argument for argument in arguments):
        raise OSError(errno.EINVAL, "a batch file takes no argument with a line break")
    quoted = " ".join([f'"{os.path.normpath(program)}"', *map(_for_batch_file, arguments)])
    return f'"{os.environ.get("COMSPEC", "cmd.exe")}" /e:on /v:off /d /s /c "{quoted}"'


def _for_batch_file(argument: str) -> str:
    if _PLAIN_ARGUMENT.fullmatch(argument):
        return argument
    doubled = re.sub(r'(\\+)("|$)', r"\1\1\2", argument).replace('"', '""')
    # No escape works within quotes. An empty part of %cd% keeps two signs from forming a pair.
    return '"' + doubled.replace("%", "%%cd:~,%") + '"'
