"""Commands that run and look after a hub."""

import os
import sys
from typing import Annotated

import typer

from sayso.cli.output import AsJson, Exit, say, say_json, warn
from sayso.core.callers import Role

commands = typer.Typer()
tokens = typer.Typer(help="Make tokens for bots, people and relay clients.", no_args_is_help=True)
commands.add_typer(tokens, name="token")

DatabaseUrl = Annotated[
    str | None, typer.Option("--db", metavar="URL", envvar="SAYSO_DB", help="The database.")
]


@commands.command()
def serve(
    port: Annotated[int | None, typer.Option(min=0, max=65_535, help="[default: 7297]")] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A name that clients know the hub by.")
    ] = None,
    database: DatabaseUrl = None,
    for_tray: Annotated[bool, typer.Option("--for-tray", hidden=True)] = False,
) -> None:
    """Run the hub alone, in the foreground."""
    from sayso.hub import server
    from sayso.system.logs import start_logging
    from sayso.system.paths import Paths
    from sayso.system.programs import ANOTHER_HUB_RUNS

    paths = Paths.from_environment()
    paths.create()
    start_logging(paths, "hub")
    # The tray writes its token to standard input, and closes that, or dies, to end the hub.
    session_token = sys.stdin.readline().strip() if for_tray else None
    try:
        server.serve(
            paths,
            server.Options(database, host, port, allow_host or (), session_token),
            on_ready=lambda address: say(f"Sayso's hub is at {address.url}"),
            until=(lambda: os.read(sys.stdin.fileno(), 1)) if for_tray else None,
        )
    except server.AlreadyRunning as error:
        warn(str(error))
        raise typer.Exit(ANOTHER_HUB_RUNS) from None


@commands.command()
def status(as_json: AsJson = False) -> None:
    """Say whether a hub answers. Exits with 0 if one does."""
    from sayso.cli.probe import probe_hub

    url, answers = probe_hub()
    if as_json:
        say_json({"running": answers, "url": url})
    else:
        say(f"The hub answers at {url}" if answers else "No hub answers. Start one with `sayso`.")
    raise typer.Exit(Exit.YES if answers else Exit.NO_HUB)


@tokens.command()
def create(
    name: Annotated[str, typer.Argument(help="The person it acts for, and the default bot name.")],
    role: Annotated[Role, typer.Option(help="Agents ask, approvers answer, relays use the model.")],
    database: DatabaseUrl = None,
) -> None:
    """Print a new token. Only its hash is kept, so it cannot be shown again."""
    from contextlib import closing

    from sayso.hub.ledger import Ledger
    from sayso.hub.tokens import Tokens
    from sayso.store.database import Database
    from sayso.system.paths import Paths

    paths = Paths.from_environment()
    paths.create()
    with closing(Database(database or paths.database)) as opened:
        say(Tokens(Ledger(opened)).create(name, role))
