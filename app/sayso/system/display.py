"""Whether windows can be shown. Qt aborts the process when it finds out for itself."""

import os
import re
import socket
import sys


def why_no_display() -> str | None:
    if sys.platform in ("darwin", "win32") or os.environ.get("WAYLAND_DISPLAY"):
        return None
    if os.environ.get("QT_QPA_PLATFORM", "xcb") not in ("", "xcb", "wayland"):
        return None
    if not (display := os.environ.get("DISPLAY")):
        return "There is no display"
    if (local := re.fullmatch(r":(\d+)(\.\d+)?", display)) and not _x_server_listens(local[1]):
        return f"Display {display} does not answer"
    return None


def _x_server_listens(number: str) -> bool:
    if sys.platform == "win32":
        return False
    path = f"/tmp/.X11-unix/X{number}"
    for address in (path, "\0" + path):
        with socket.socket(socket.AF_UNIX) as probe:
            if probe.connect_ex(address) == 0:
                return True
    return False
