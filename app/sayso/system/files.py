"""Writing files so that a crash leaves the old content or the new, never a mix."""

import os
import stat
import sys
import tempfile
import time
from pathlib import Path

OWNER_ONLY = 0o600
MAX_REPLACE_SECONDS = 2

_RETRY_SECONDS = 0.02


def write_atomically(path: Path, data: bytes, *, mode: int | None = None) -> None:
    """Replace the file, through any symlink. It keeps its mode unless `mode` is given."""
    target = Path(os.path.realpath(path))
    if mode is None:
        mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else OWNER_ONLY
    target.parent.mkdir(parents=True, exist_ok=True)
    descriptor, temporary = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.chmod(temporary, mode)
        replace_file(temporary, target)
    except BaseException:
        os.unlink(temporary)
        raise


def replace_file(source: str | Path, target: str | Path) -> None:
    """`os.replace`, with a short wait on Windows, which refuses while the target is being read."""
    deadline = time.monotonic() + MAX_REPLACE_SECONDS
    while True:
        try:
            return os.replace(source, target)
        except PermissionError:
            if sys.platform != "win32" or time.monotonic() > deadline:
                raise
        time.sleep(_RETRY_SECONDS)
