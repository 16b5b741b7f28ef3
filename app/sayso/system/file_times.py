"""When a file was made, which Python does not tell on Linux."""

import ctypes
import os
import struct
import sys
from pathlib import Path

# From statx(2).
_AT_FDCWD = -100
_AT_SYMLINK_NOFOLLOW = 0x100
_STATX_BTIME = 0x800
_STATX_BYTES = 256
_BTIME_OFFSET = 80


def birth_time(path: Path) -> float | None:
    """Seconds since the epoch, or None if the file system does not record it."""
    if sys.platform == "win32":
        return path.lstat().st_ctime
    if sys.platform != "linux":
        return path.lstat().st_birthtime
    # WORKAROUND: os.stat has no st_birthtime on Linux.
    # https://github.com/python/cpython/issues/83714
    statx = getattr(ctypes.CDLL(None), "statx", None)
    answer = ctypes.create_string_buffer(_STATX_BYTES)
    if not statx or statx(_AT_FDCWD, os.fsencode(path), _AT_SYMLINK_NOFOLLOW, _STATX_BTIME, answer):
        return None
    (filled,) = struct.unpack_from("I", answer)
    seconds, nanoseconds = struct.unpack_from("qI", answer, _BTIME_OFFSET)
    return seconds + nanoseconds / 1e9 if filled & _STATX_BTIME else None
