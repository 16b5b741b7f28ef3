"""`sayso` with no command, and `sayso open`."""

from typing import Annotated

import typer

from sayso.cli.output import say
from sayso.core.errors import HubUnreachable
from sayso.system.distribution import distribution_name

commands = typer.Typer()


def start(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        from importlib import metadata

        say(f"{distribution_name()} {metadata.version(distribution_name())}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        from sayso.cli.serving import run_front_end

        run_front_end()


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
