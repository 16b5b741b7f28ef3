"""How to start Sayso's own programs again."""

import os
import shutil
import sys
import sysconfig
from pathlib import Path

from sayso.core.errors import Unavailable

# The exit status of `sayso serve` that tells the tray to join the hub that is there.
ANOTHER_HUB_RUNS = 6


def sayso_command() -> list[str]:
    """The words that run `sayso`, for a child of this process."""
    # -P keeps a stray `sayso` folder in the working directory from being imported.
    return [sys.executable, "-P", "-m", "sayso"]


def installed_program(name: str) -> Path:
    """The path of `sayso` or `sayso-hook`, for another program's settings."""
    folders = [sysconfig.get_path("scripts"), str(Path(sys.argv[0]).parent), *os.get_exec_path()]
    if found := shutil.which(name, path=os.pathsep.join(folders)):
        return Path(found).absolute()
    raise Unavailable(f"cannot find the program {name}; install Sayso again")
