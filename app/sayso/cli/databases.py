"""The `--db` option, of the commands that open the database themselves."""

import os
from pathlib import Path
from typing import Annotated

import typer

DatabaseUrl = Annotated[
    str | None,
    typer.Option(
        "--db",
        metavar="URL",
        envvar="SAYSO_DB",
        help="The database, like sqlite:///sayso.db or postgresql://sayso@localhost/sayso.",
    ),
]


def chosen(url: str | None) -> str | Path:
    """The database that was named, else this home's own."""
    from sayso.system.paths import Paths

    if url:
        return url
    paths = Paths.from_environment()
    paths.create()
    return paths.database


def keep_from_children(url: str | None) -> str | None:
    """Take the password out of the environment, which the agents that a hub starts inherit."""
    from sayso.store.location import Location

    os.environ.pop("SAYSO_DB", None)
    password = os.environ.pop("PGPASSWORD", None)
    return Location.of(url).with_password(password) if url and password else url
