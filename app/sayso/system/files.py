"""Writing files so that a crash leaves the old content or the new, never a mix."""

import os
import stat
import tempfile
from pathlib import Path

OWNER_ONLY = 0o600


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
        os.replace(temporary, target)
    except BaseException:
        os.unlink(temporary)
        raise
