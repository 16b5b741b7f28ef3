"""`sayso` with no command."""

from typing import Annotated

import typer

from sayso.cli.output import say
from sayso.core.errors import Unavailable


def start(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        from importlib import metadata

        say(f"sayso {metadata.version('sayso')}")
        raise typer.Exit
    if context.invoked_subcommand not in (None, "serve"):
        return

    from sayso.system.display import missing_library, why_no_display
    from sayso.system.paths import Paths
    from sayso.system.programs import follow_upgrade

    paths = Paths.from_environment()
    follow_upgrade(paths)
    if context.invoked_subcommand:
        return
    paths.create()
    if why := why_no_display():
        from sayso.cli.headless import run_headless

        run_headless(paths, why)
    elif missing := missing_library():
        raise Unavailable(missing)
    else:
        from sayso.desktop.app import run_tray

        raise typer.Exit(run_tray(paths))
