"""Starts the shared tool server unless it runs, and exits.

It stands between the relay and the server, so that the server is no agent's descendant: some
agents end their whole process tree.
"""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from sayso.core.errors import Unavailable
from sayso.mcp import sharing
from sayso.system.paths import Paths

# On Windows it must leave the agent's job, whose end would otherwise be its own.
_DETACHED: int = sharing.NO_WINDOW | getattr(subprocess, "CREATE_BREAKAWAY_FROM_JOB", 0)


def start() -> None:
    paths, address = Paths.from_environment(), Path(sharing.address_file())
    paths.create()
    address.parent.mkdir(mode=0o700, exist_ok=True)
    with FileLock(address.with_name("start.lock")):  # Agents often start together.
        with suppress(OSError), sharing.connect():
            return
        log_path = paths.logs / "mcp.log"
        with log_path.open("wb") as log:
            server = subprocess.Popen(
                sharing.python_command("sayso.mcp.shared_server"),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=address.anchor,
                env=sharing.server_environment(),
                start_new_session=True,
                creationflags=_DETACHED,
            )
        if not (server.stdout and server.stdout.readline()):
            raise Unavailable(f"it ended at once; see {log_path}")


if __name__ == "__main__":
    try:
        start()
    except (OSError, Unavailable) as error:
        sys.exit(f"sayso: no shared tool server can start, so this agent gets its own: {error}")
