"""`sayso team`. Like `sayso token`, it works on the database itself."""

from typing import TYPE_CHECKING, Annotated

import typer

from sayso.cli.databases import DatabaseUrl, ledger_of
from sayso.cli.exits import warn
from sayso.cli.output import AsJson, say, say_json

if TYPE_CHECKING:
    from sayso.core.teams import Membership

commands = typer.Typer(help="Say who is in which team.", no_args_is_help=True)

Team = Annotated[str, typer.Argument(help="The team's name.")]
Person = Annotated[str, typer.Argument(help="The name that their tokens were made for.")]


@commands.command()
def add(
    team: Team,
    person: Person,
    maintainer: Annotated[
        bool, typer.Option("--maintainer", help="Let them see and answer the team's requests.")
    ] = False,
    database: DatabaseUrl = None,
) -> None:
    """Add a person to a team, which is made if need be, or change their place in it."""
    from sayso.hub.access.teams import Teams
    from sayso.hub.access.tokens import Tokens

    member = _membership(team, person, is_maintainer=maintainer)
    with ledger_of(database) as ledger:
        Teams(ledger).put(member)
        has_token = any(grant.caller.person == person for grant in Tokens(ledger).listed())
    say(_line(member))
    if not has_token:
        warn(f"no token has been made for {person} yet; `sayso token create` makes one")


@commands.command()
def remove(team: Team, person: Person, database: DatabaseUrl = None) -> None:
    """Take a person out of a team. Their own requests stay theirs."""
    from sayso.hub.access.teams import Teams

    with ledger_of(database) as ledger:
        Teams(ledger).remove(_membership(team, person))
    say(f"{person} is no longer in {team}.")


@commands.command("list")
def list_teams(as_json: AsJson = False, database: DatabaseUrl = None) -> None:
    """Show each team's members and maintainers."""
    from sayso.hub.access.teams import Teams

    with ledger_of(database) as ledger:
        members = Teams(ledger).listed()
    if as_json:
        say_json([member.to_json() for member in members])
    else:
        say("\n".join(map(_line, members)) or "No teams. Make one with `sayso team add`.")


def _membership(team: str, person: str, *, is_maintainer: bool = False) -> "Membership":
    from sayso.core.teams import Membership
    from sayso.core.values import parse

    # A bot's environment names a team without the spaces around it.
    fields = {"team": team.strip(), "person": person, "is_maintainer": is_maintainer}
    return parse(Membership, fields)


def _line(member: "Membership") -> str:
    status = "maintainer" if member.is_maintainer else "member"
    return f"{member.team:<16}  {status:<10}  {member.person}"
