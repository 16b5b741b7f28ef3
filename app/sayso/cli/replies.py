"""`sayso reply`, and `sayso phone` for the channels through which replies also come."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from sayso.cli.exits import Exit
from sayso.cli.output import AsJson, say, say_json

if TYPE_CHECKING:
    from sayso.core.phone import ChannelStatus

commands = typer.Typer()
phone = typer.Typer()
commands.add_typer(phone, name="phone")

ChannelName = Annotated[
    Literal["ntfy", "telegram"], typer.Argument(metavar="ntfy|telegram", help="The channel.")
]


@commands.command()
def reply(
    words: Annotated[list[str], typer.Argument(metavar="TEXT", help="Such as: always yes k3f9")],
    as_json: AsJson = False,
) -> None:
    """Answer in words: `yes ID`, `ID no`, `always yes ID`, `yes all`."""
    from sayso.client.person import as_person

    acknowledgement = as_person(lambda approver: approver.reply(" ".join(words)))
    if as_json:
        say_json(acknowledgement.to_json())
    else:
        say(str(acknowledgement))
    if not acknowledgement.decided:
        raise typer.Exit(Exit.REFUSED if acknowledgement.understood else Exit.BAD_INPUT)


@phone.callback(invoke_without_command=True)
def show_channels(context: typer.Context, as_json: AsJson = False) -> None:
    """Show how the phone channels stand, or pair a phone."""
    from sayso.client.person import as_person

    if context.invoked_subcommand:
        return
    statuses = as_person(lambda approver: approver.channels())
    if as_json:
        say_json([status.to_json() for status in statuses])
    else:
        say("\n".join(map(_status_line, statuses)))


@phone.command()
def pair(channel: ChannelName) -> None:
    """Pair your phone, in place of any that is paired."""
    from sayso.client.person import as_person
    from sayso.core.phone import Channel

    invitation = as_person(lambda approver: approver.pair(Channel(channel)))
    say(f"{invitation.address}\n{invitation.advice}")


@phone.command()
def unpair(channel: ChannelName) -> None:
    """Send nothing more to your phone, and take nothing more from it."""
    from sayso.client.person import as_person
    from sayso.core.phone import Channel

    as_person(lambda approver: approver.unpair(Channel(channel)))
    say("Unpaired.")


def _status_line(status: "ChannelStatus") -> str:
    return f"{status.channel:<10}{status.summary}"
