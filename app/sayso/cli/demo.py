"""The sample bot of `sayso demo`."""

import subprocess
import time

from sayso.cli.exits import warn
from sayso.client import sample
from sayso.client.results import Result
from sayso.client.sync_client import Client, Pending
from sayso.core.errors import HubUnreachable
from sayso.system.display import why_no_display
from sayso.system.distribution import is_client_only
from sayso.system.launching import NO_WINDOW
from sayso.system.programs import sayso_command

_START_SECONDS = 60


def ask_as_sample_bot() -> Result:
    with Client() as client:
        pending = _open_with_a_hub(client)
        warn(f"waiting for you in the inbox, or for `sayso answer {pending.id} yes`")
        try:
            return pending.wait()
        except KeyboardInterrupt:
            return pending.withdraw()


def _open_with_a_hub(client: Client) -> Pending:
    """Starts the tray if need be, so that the demo can be the first thing that a person runs."""
    deadline = None
    while True:
        try:
            return client.open(sample.TITLE, **sample.OPTIONS)
        except HubUnreachable:
            if is_client_only() or why_no_display() or (deadline and time.monotonic() > deadline):
                raise
        if deadline is None:
            deadline = time.monotonic() + _START_SECONDS
            warn("starting Sayso")
            quiet = subprocess.DEVNULL
            subprocess.Popen(
                sayso_command(),
                stdin=quiet,
                stdout=quiet,
                stderr=quiet,
                # Sayso outlives this terminal: by the first on POSIX, by the second on Windows.
                start_new_session=True,
                creationflags=NO_WINDOW,
            )
        time.sleep(0.2)
