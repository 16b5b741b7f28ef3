"""`sayso` with no command, and `sayso open`."""

from typing import Annotated

import typer

from sayso.cli.output import say
from sayso.core.errors import HubUnreachable, Unavailable
from sayso.system.distribution import distribution_name, require_full_install

commands = typer.Typer()


def start(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        from importlib import metadata

        say(f"{distribution_name()} {metadata.version(distribution_name())}")
        raise typer.Exit
    if context.invoked_subcommand not in (None, "serve"):
        return
    require_full_install()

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


@commands.command("open")
def open_inbox() -> None:
    """Bring the inbox to the front, on the gravest request.

    Bind it to a key in your desktop's settings where Sayso's own shortcut does not work. Since
    any program can run this, the inbox ignores the keyboard until you click it or press F6.
    """
    from sayso.desktop.single_instance import summon_tray
    from sayso.system.paths import Paths

    if not summon_tray(Paths.from_environment()):
        raise HubUnreachable("the tray is not running; start it with `sayso`")
