"""Commands for whoever runs a hub."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from sayso.cli.databases import DatabaseUrl, chosen
from sayso.cli.output import say
from sayso.core.errors import Conflict

commands = typer.Typer()


@commands.command()
def backup(
    file: Annotated[Path, typer.Argument(help="The new file to write.")],
    database: DatabaseUrl = None,
) -> None:
    """Copy the database, evidence included, to one file. The hub may keep running."""
    from sayso.store.backups import back_up

    say(f"Saved {back_up(chosen(database), file):,} rows to {file}.")


@commands.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A file that `sayso backup` wrote.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace what the database holds now.")
    ] = False,
    database: DatabaseUrl = None,
) -> None:
    """Fill a SQLite or PostgreSQL database from a backup of either. Stop its hubs first."""
    from filelock import Timeout

    from sayso.hub.serving.local_instance import home_lock
    from sayso.store import backups
    from sayso.store.location import Location
    from sayso.store.sqlite_file import user_lock
    from sayso.system.paths import Paths

    paths, target = Paths.from_environment(), chosen(database)
    paths.create()
    with ExitStack() as stack:
        if used := Location.of(target).file:
            try:
                if used.parent.is_dir():
                    stack.enter_context(user_lock(used))
                # A hub of an earlier release locks only its home.
                for home in {paths.data.resolve(), used.resolve().parent}:
                    if (home / "hub.lock").exists():
                        stack.enter_context(home_lock(Paths.under(home)))
            except Timeout:
                raise Conflict(f"a hub is running that may use {used}; quit it first") from None
        rows, kept = backups.restore(file, target, replace=replace)
    say(f"Restored {rows:,} rows to {Location.of(target).name}.")
    if kept:
        say(f"The database that was there is now {kept}.")
