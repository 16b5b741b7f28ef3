"""Commands that plug Sayso into a coding agent, and take it out again."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from sayso.cli.output import Exit, say, warn
from sayso.core.errors import InvalidInput

if TYPE_CHECKING:
    from sayso.agents.installing import FileChange

commands = typer.Typer()

AgentName = Annotated[str, typer.Argument(metavar="AGENT", help="claude-code")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Make the change without asking.")]

_COLORS = {"+": "green", "-": "red"}


@commands.command()
def connect(name: AgentName, yes: Yes = False) -> None:
    """Add Sayso's hooks and tools to a coding agent's settings."""
    from sayso.agents import agent_named
    from sayso.agents.installing import Installation
    from sayso.system.paths import Paths

    agent, paths = agent_named(name), Paths.from_environment()
    if changes := agent.connect(Installation.here(paths)):
        _show(changes)
        if not yes:
            _confirm()
        paths.create()
        _apply(changes)
        say(f"Sayso is set up in {agent.title}, from its next start on.")
    else:
        say(f"Sayso is already set up in {agent.title}.")
    if obstacle := agent.obstacle():
        warn(f"{agent.title}: {obstacle}")


@commands.command()
def disconnect(
    name: AgentName,
    yes: Annotated[bool, typer.Option("--yes", "-y", hidden=True)] = False,  # It never asks.
) -> None:
    """Remove Sayso's own entries from a coding agent's settings."""
    from sayso.agents import agent_named
    from sayso.agents.installing import Installation
    from sayso.system.paths import Paths

    agent = agent_named(name)
    changes = agent.disconnect(Installation.here(Paths.from_environment()))
    _show(changes)
    _apply(changes)
    say(f"Sayso is {'no longer' if changes else 'not'} set up in {agent.title}.")


def _show(changes: "list[FileChange]") -> None:
    for change in changes:
        if not change.is_ours:
            for line in change.diff.splitlines():
                say(line, color=_COLORS.get(line[:1]))


def _confirm() -> None:
    try:
        agreed = typer.confirm("Make this change?")
    except typer.Abort:
        if sys.stdin.isatty():
            raise
        raise InvalidInput("nothing was changed; add --yes to make this change") from None
    if not agreed:
        say("Nothing was changed.")
        raise typer.Exit(Exit.NO)


def _apply(changes: "list[FileChange]") -> None:
    for change in changes:
        if backup := change.apply():
            say(f"Backed up to {backup}")
