"""Read a file that a bot named, which may be a pipe, a device or enormous."""

import codecs
import os
import stat
from pathlib import Path

MAX_SCRIPT_BYTES = 140_000


def first_bytes(path: Path, count: int) -> bytes | None:
    """The start of a regular file; None for anything else."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            return None
        # It may have been swapped for a pipe since, and opening that would wait for a writer.
        flags = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
        with open(os.open(path, flags), "rb") as file:
            return file.read(count)
    except (OSError, ValueError):
        return None


def text_of(path: Path) -> str | None:
    """A script's text, with plain line ends. None if it is missing, binary or too long."""
    data = first_bytes(path, MAX_SCRIPT_BYTES + 1)
    if data is None or len(data) > MAX_SCRIPT_BYTES:
        return None
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")
    return None if "\0" in text else text.replace("\r\n", "\n")
