"""Putting a secret in the file that the person was shown."""

import os
from pathlib import Path

from sayso.core.errors import InvalidInput, Unavailable
from sayso.system.files import OWNER_ONLY, write_atomically


def check_secret_file(file: str | os.PathLike[str]) -> Path:
    """Its real path. Refuses now what would fail, or lose data, once the secret is typed."""
    path = Path(os.path.realpath(Path(file).expanduser()))
    if path.exists() and (not path.is_file() or path.stat().st_size):
        raise InvalidInput(f"{path} exists, and a secret never replaces anything; name a new file")
    if not os.access(next(up for up in path.parents if up.exists()), os.W_OK):
        raise InvalidInput(f"{path} is in a folder that cannot be written to")
    return path


def write_secret_file(path: Path, secret: str) -> None:
    if check_secret_file(path) != path:
        raise Unavailable(f"{path} now leads somewhere else, so the secret was not written")
    try:
        write_atomically(path, secret.encode(), mode=OWNER_ONLY)
    except OSError as error:
        raise Unavailable(f"cannot write the secret to {path}: {error.strerror}") from None
