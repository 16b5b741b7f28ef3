"""The bundle's `sayso`. It also stands in for `python -m`, by which Sayso starts its children."""

import os
import runpy
import shutil
import sys


def keep_libraries_to_ourselves() -> None:
    """Else git, a browser or a bot's own command would load the bundle's libraries."""
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # So that our own children find them anew.


def start_from_inside_the_app() -> None:
    """macOS sees no app bundle behind a symlink, and would show none of its notifications."""
    if sys.platform == "darwin" and os.path.islink(shutil.which(sys.argv[0]) or ""):
        os.execv(sys.executable, [os.path.realpath(sys.executable), *sys.argv[1:]])


def main() -> None:
    keep_libraries_to_ourselves()
    start_from_inside_the_app()
    match sys.argv[1:]:
        case ["-m", module, *rest] | ["-P", "-m", module, *rest] if module.startswith("sayso."):
            sys.argv[1:] = rest
            runpy.run_module(module, run_name="__main__", alter_sys=True)
        case _:
            from sayso import cli

            cli.main()


main()
