"""Whether windows can be shown. Qt aborts the process when it finds out for itself."""

import os
import re
import socket
import sys
from pathlib import Path

_X11_PLUGIN = "Qt/plugins/platforms/libqxcb.so"
_LIBRARY_CURE = (
    "install it, on Debian or Ubuntu with `sudo apt install libegl1 libgl1 libglib2.0-0 "
    "libdbus-1-3 libfontconfig1 libx11-xcb1 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 "
    "libxcb-keysyms1 libxcb-randr0 libxcb-shape0 libxcb-sync1 libxcb-xfixes0`"
)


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


def missing_library() -> str | None:
    """What Qt needs for X11 and cannot load, with the cure. The wheels bring only Qt itself."""
    usual = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    if sys.platform != "linux" or (os.environ.get("QT_QPA_PLATFORM") or usual) != "xcb":
        return None

    import ctypes
    from importlib.util import find_spec

    qt = find_spec("PySide6")
    plugin = Path(qt.origin).parent / _X11_PLUGIN if qt and qt.origin else None
    try:
        if plugin and plugin.exists():
            ctypes.CDLL(str(plugin))
    except OSError as error:
        return f"Qt cannot load {error}; {_LIBRARY_CURE}"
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
