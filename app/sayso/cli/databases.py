"""The `--db` option, of the commands that open the database themselves."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from sayso.hub.ledger import Ledger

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


@contextmanager
def ledger_of(url: str | None) -> Iterator["Ledger"]:
    from sayso.hub.ledger import Ledger
    from sayso.store.database import Database

    with closing(Database(chosen(url))) as database:
        yield Ledger(database)
