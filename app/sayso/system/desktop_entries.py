"""Sayso's desktop entries on Linux: https://specifications.freedesktop.org/desktop-entry-spec/

A wheel cannot install one. Without it, a desktop has no name or icon for Sayso's windows, GNOME
lets no notification raise them, and the portal gives Sayso no shortcut.
"""

import logging
import os
import re
from collections.abc import Sequence
from pathlib import Path

from platformdirs import site_data_dir, user_data_path

from sayso.core.errors import Unavailable
from sayso.system.files import write_atomically
from sayso.system.programs import BUNDLE_ID, own_program
from sayso.system.resources import resource

logger = logging.getLogger(__name__)

_ENTRY = f"applications/{BUNDLE_ID}.desktop"  # GNOME takes no shortcut for a name with no dot.
_ICON = "icons/hicolor/scalable/apps/sayso.svg"
_READABLE = 0o644
_MENU_LINES = (
    "Comment=Decide what your AI agents may do",
    "Categories=Development;",
    "Keywords=agent;approve;notification;",
    "SingleMainWindow=true",
    "StartupWMClass=Sayso",
    "X-GNOME-UsesNotifications=true",
)


def desktop_entry(command: Sequence[str], *more_lines: str) -> bytes:
    # The specification escapes twice: once for the argument, and once for the string.
    quoted = ('"' + re.sub(r'(["`$\\])', r"\\\1", word) + '"' for word in command)
    run = " ".join(quoted).replace("\\", "\\\\").replace("%", "%%")
    lines = ["Type=Application", "Name=Sayso", "Icon=sayso", f"Exec={run}", "Terminal=false"]
    text = "\n".join(["[Desktop Entry]", *lines, *more_lines, ""])
    return text.encode(errors="surrogateescape")


def add_to_menu() -> None:
    """Write the entry and its icon, unless the person or a package has a working entry."""
    own = user_data_path()
    try:
        folders = [str(own), *site_data_dir(multipath=True).split(os.pathsep)]
        entry = next((each for folder in folders if (each := Path(folder, _ENTRY)).exists()), None)
        if entry and _has_its_program(entry):
            return
        program = str(own_program("sayso"))
        hidden_once_uninstalled = "TryExec=" + program.replace("\\", "\\\\")
        content = desktop_entry([program], hidden_once_uninstalled, *_MENU_LINES)
        icon = (resource("icons") / "sayso.svg").read_bytes()
        write_atomically(own / _ICON, icon, mode=_READABLE)
        write_atomically(own / _ENTRY, content, mode=_READABLE)
    except (OSError, Unavailable) as error:
        logger.warning("Sayso has no menu entry: %s", error)


def _has_its_program(entry: Path) -> bool:
    named = re.search(r"^TryExec=(/.*)$", os.fsdecode(entry.read_bytes()), re.MULTILINE)
    return not named or os.path.exists(named[1].replace("\\\\", "\\"))
