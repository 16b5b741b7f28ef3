"""How to start Sayso's own programs again, now and after an upgrade has moved them."""

import os
import shutil
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path

from sayso.core.errors import Unavailable
from sayso.system.paths import Paths

# The exit status of `sayso serve` that tells the tray to join the hub that is there.
ANOTHER_HUB_RUNS = 6

IS_BUNDLE: bool = getattr(sys, "frozen", False)
BUNDLE_ID = "app.sayso"
WINDOWED_PROGRAM = "saysow"  # The Windows bundle's twin of `sayso` that opens no console.


def sayso_command() -> list[str]:
    """The words that run `sayso`, for a child of this process."""
    # -P keeps a stray `sayso` folder in the working directory from being imported.
    return [sys.executable] if IS_BUNDLE else [sys.executable, "-P", "-m", "sayso"]


def installed_program(name: str) -> Path:
    """A lasting path of `sayso` or `sayso-hook`, for another program's settings.

    It is a link in Sayso's data folder. A link adds nothing to the hook's start, and can follow
    an upgrade with no change to those settings, which some agents would ask to trust again.
    """
    program, paths = own_program(name), Paths.from_environment()
    try:
        paths.data.mkdir(mode=0o700, parents=True, exist_ok=True)
        _link(paths.programs, program)
    except OSError:
        return program  # Not every file system has links.
    return paths.programs / program.name


def follow_upgrade(paths: Paths) -> None:
    """Have the lasting paths, if any were given out, lead to the copy that is running."""
    if os.path.lexists(paths.programs):
        for name in ("sayso", "sayso-hook"):
            with suppress(OSError, Unavailable):
                _link(paths.programs, own_program(name))


def own_program(name: str) -> Path:
    """Where this copy's `sayso` or `sayso-hook` is. Raises Unavailable."""
    beside = [str(Path(sys.executable).parent)] if IS_BUNDLE else [sysconfig.get_path("scripts")]
    links = os.path.realpath(Paths.from_environment().programs)
    found = [
        Path(program).absolute()
        for folder in (*beside, os.path.dirname(os.path.realpath(sys.argv[0])), *os.get_exec_path())
        # Our own links are left out, or one could be made to lead to itself.
        if sys.platform == "win32" or os.path.realpath(folder) != links
        if (program := shutil.which(os.path.join(folder, name + _SUFFIX)))
    ]
    if not found:
        raise Unavailable(f"cannot find the program {name}; install Sayso again")
    # An installer mends its own link on PATH as it upgrades, before Sayso has run again.
    own = found[0].resolve()
    return next((each for each in found if each.is_symlink() and each.resolve() == own), found[0])


if sys.platform == "win32":
    import _winapi

    _SUFFIX = ".exe"

    def _link(folder: Path, program: Path) -> None:
        """A symlink needs a privilege there, but a junction to the whole folder needs none."""
        target = program.resolve().parent
        if folder.resolve() != target:
            with suppress(FileNotFoundError):
                folder.rmdir()  # Of a junction, this removes only the link.
            _winapi.CreateJunction(str(target), str(folder))

else:
    _SUFFIX = ""

    def _link(folder: Path, program: Path) -> None:
        link = folder / program.name
        if link.is_symlink() and link.readlink() == program:
            return
        folder.mkdir(exist_ok=True)
        # Swapped in whole, since a hook may be starting at this moment.
        fresh = folder / f".{program.name}.{os.urandom(4).hex()}"
        fresh.symlink_to(program)
        fresh.replace(link)
