"""Starting a program that brings a bot back, on the hub's own machine."""

import asyncio
import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from sayso.system.launching import NO_WINDOW, runnable
from sayso.system.threads import start_daemon

_NOT_INHERITED = ("SAYSO_TOKEN", "SAYSO_URL")  # The hub's may be a person's, or another hub's.


async def start_child(
    command: Sequence[str], folder: str | Path, text: str, environment: Mapping[str, str] = {}
) -> asyncio.Future[int]:
    """Its exit status to come. It reads `text` on stdin, and outlives the hub. Raises OSError."""

    def start() -> "subprocess.Popen[bytes]":
        inherited = {name: os.environ[name] for name in os.environ if name not in _NOT_INHERITED}
        with tempfile.TemporaryFile() as stdin:  # A pipe would break if the hub died.
            stdin.write(text.encode())
            stdin.seek(0)
            return subprocess.Popen(
                runnable(command),
                cwd=folder,
                env={**inherited, **environment},
                stdin=stdin,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
                creationflags=NO_WINDOW,
            )

    process = await asyncio.to_thread(start)
    return asyncio.wrap_future(start_daemon(process.wait))
