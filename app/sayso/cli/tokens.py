"""`sayso token`. It works on the database itself, so it needs neither a hub nor a token."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from sayso.cli.databases import DatabaseUrl, ledger_of
from sayso.cli.output import AsJson, say, say_json
from sayso.core.callers import Role
from sayso.core.durations import parse_duration
from sayso.core.errors import InvalidInput

if TYPE_CHECKING:
    from sayso.hub.access.tokens import Tokens
    from sayso.store.tokens import Grant

commands = typer.Typer(help="Make, list and end the tokens of a hub.", no_args_is_help=True)

TokenId = Annotated[str, typer.Argument(metavar="ID", help="As `sayso token list` shows it.")]

_MAX_LIFETIME = timedelta(days=3_650)


@commands.command()
def create(
    name: Annotated[str, typer.Argument(help="The person it acts for, and the default bot name.")],
    role: Annotated[Role, typer.Option(help="Agents ask, approvers answer, relays use the model.")],
    expires: Annotated[str | None, typer.Option(metavar="DURATION", help="Such as 90d.")] = None,
    database: DatabaseUrl = None,
) -> None:
    """Print a new token. Only its hash is kept, so it cannot be shown again."""
    lifetime = None if expires is None else _duration(expires)
    with _tokens(database) as tokens:
        say(tokens.create(name, role, lifetime))


@commands.command("list")
def list_tokens(as_json: AsJson = False, database: DatabaseUrl = None) -> None:
    """Show each token's id, role, status and holder."""
    with _tokens(database) as tokens:
        grants = tokens.listed()
    if as_json:
        say_json([_facts(grant) for grant in grants])
    else:
        say("\n".join(map(_line, grants)) or "No tokens. Make one with `sayso token create`.")


@commands.command()
def expire(
    token_id: TokenId,
    after: Annotated[str, typer.Option("--in", metavar="DURATION", help="Such as 1h.")] = "0",
    database: DatabaseUrl = None,
) -> None:
    """Set when a token expires, to leave time for its replacement. With no --in: now."""
    lifetime = _duration(after)
    with _tokens(database) as tokens:
        grant = tokens.expire(token_id, lifetime)
    _tell_local_hub()
    say(_line(grant))


@commands.command()
def revoke(token_id: TokenId, database: DatabaseUrl = None) -> None:
    """End a token for good, with its open streams and long polls."""
    with _tokens(database) as tokens:
        grant = tokens.revoke(token_id)
    _tell_local_hub()
    say(_line(grant))


@contextmanager
def _tokens(url: str | None) -> Iterator["Tokens"]:
    from sayso.hub.access.tokens import Tokens

    with ledger_of(url) as ledger:
        yield Tokens(ledger)


def _tell_local_hub() -> None:
    """SQLite cannot signal, but a hub reviews its open calls whenever its health is asked."""
    from sayso.cli.probe import probe_at
    from sayso.system.address import Address
    from sayso.system.paths import Paths

    if address := Address.published(Paths.from_environment()):
        probe_at(address)


def _duration(written: str) -> timedelta:
    try:
        seconds = parse_duration(written)
    except ValueError as error:
        raise InvalidInput(str(error)) from None
    if seconds > _MAX_LIFETIME.total_seconds():
        raise InvalidInput(f"a token's expiry can be at most {_MAX_LIFETIME.days:,} days away")
    return timedelta(seconds=seconds)


def _facts(grant: "Grant") -> dict[str, str | None]:
    times = {name: getattr(grant, name) for name in ("created_at", "expires_at", "revoked_at")}
    return {
        "id": grant.id,
        "name": grant.caller.person,
        "role": grant.caller.role,
        "status": grant.status(datetime.now(UTC)),
        **{name: time and time.isoformat() for name, time in times.items()},
    }


def _line(grant: "Grant") -> str:
    status = grant.status(datetime.now(UTC))
    if status == "valid" and grant.expires_at:
        status = f"until {grant.expires_at.astimezone():%Y-%m-%d %H:%M}"
    holder = grant.caller.person + (f" ({grant.slot})" if grant.slot else "")
    return f"{grant.id}  {grant.caller.role:<8}  {status:<22}  {holder}"
