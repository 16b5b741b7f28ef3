"""Running the tray or a hub. Nothing here needs Typer, so neither has to keep it in memory."""

import os
import sys
from typing import Any

from sayso.cli.exits import as_command, warn
from sayso.core.errors import Unavailable
from sayso.system.display import missing_library, why_no_display
from sayso.system.distribution import require_full_install
from sayso.system.paths import Paths
from sayso.system.programs import ANOTHER_HUB_RUNS, follow_upgrade


@as_command()
def run_front_end() -> None:
    """The tray, or the terminal where there is no display."""
    paths = _prepared_home()
    if why := why_no_display():
        from sayso.cli.headless import run_headless

        run_headless(paths, why)
    elif missing := missing_library():
        raise Unavailable(missing)
    else:
        from sayso.desktop import load_qt

        load_qt()
        from sayso.desktop.app import run_tray

        sys.exit(run_tray(paths))


@as_command()
def run_hub_for_tray() -> None:
    run_hub(os.environ.get("SAYSO_DB") or None, for_tray=True)


def run_hub(database: str | None, *, for_tray: bool, log_json: bool = False, **more: Any) -> None:
    """`more` are further fields of the server's `Options`."""
    paths = _prepared_home()

    from sayso.hub.serving import server
    from sayso.system.logs import start_logging

    start_logging(paths, "hub", as_service=log_json)
    options = server.Options(
        database=keep_from_children(database),
        # The tray writes its token to standard input, and closes that, or dies, to end the hub.
        session_token=sys.stdin.readline().strip() if for_tray else None,
        front_end="tray",
        **more,
    )
    try:
        server.serve(
            paths,
            options,
            on_ready=lambda address: print(f"Sayso's hub is at {address.url}", flush=True),
            until=(lambda: os.read(sys.stdin.fileno(), 1)) if for_tray else None,
        )
    except server.AlreadyRunning as error:
        warn(str(error))
        sys.exit(ANOTHER_HUB_RUNS)


def _prepared_home() -> Paths:
    require_full_install()
    paths = Paths.from_environment()
    follow_upgrade(paths)
    paths.create()
    return paths


def keep_from_children(url: str | None) -> str | None:
    """Take the password out of the environment, which the agents that a hub starts inherit."""
    from sayso.store.location import Location

    os.environ.pop("SAYSO_DB", None)
    password = os.environ.pop("PGPASSWORD", None)
    return Location.of(url).with_password(password) if url and password else url
