"""Commands that plug Sayso into a coding agent, and take it out again."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sayso.cli.completion import agent_names
from sayso.cli.exits import Exit, warn
from sayso.cli.output import say
from sayso.core.errors import InvalidInput

if TYPE_CHECKING:
    from sayso.agents.installing import FileChange, Installation

commands = typer.Typer()

AgentName = Annotated[
    str,
    typer.Argument(
        metavar="AGENT",
        help="claude-code, codex, copilot, cursor, droid, gemini-cli, kimi, opencode, pi or qwen",
        autocompletion=agent_names,
    ),
]
Remote = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="Another machine's home, or a folder to copy to it."),
]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Make the change without asking.")]

_COLORS = {"+": "green", "-": "red"}


@commands.command()
def connect(name: AgentName, yes: Yes = False, remote: Remote = None) -> None:
    """Add Sayso's hooks and tools to a coding agent's settings."""
    from sayso.agents import agent_named

    agent, installation = agent_named(name), _installation(remote)
    changes = (installation.hook_copy() if remote else []) + agent.connect(installation)
    _show(changes)
    if changes and not yes:
        _confirm()
    installation.paths.create()
    _apply(changes)
    if remote:
        say(f"{remote} holds the hook and {agent.title}'s settings, as they go in a home folder.")
        say("On that machine, set SAYSO_URL to your hub and SAYSO_TOKEN to an agent token")
        say("(from `sayso token create YOUR-NAME --role agent`).")
    else:
        say(f"Sayso is {'now' if changes else 'already'} set up in {agent.title}.")
    if not remote and (obstacle := agent.obstacle()):
        warn(f"{agent.title}: {obstacle}")
    elif changes:
        say(f"Next, {agent.first_step}.")


@commands.command()
def disconnect(
    name: AgentName,
    yes: Annotated[bool, typer.Option("--yes", "-y", hidden=True)] = False,  # It never asks.
    remote: Remote = None,
) -> None:
    """Remove Sayso's own entries from a coding agent's settings."""
    from sayso.agents import agent_named

    agent = agent_named(name)
    changes = agent.disconnect(_installation(remote))
    _show(changes)
    _apply(changes)
    say(f"Sayso is {'no longer' if changes else 'not'} set up in {agent.title}.")


def _installation(remote: Path | None) -> "Installation":
    from sayso.agents.installing import Installation
    from sayso.system.paths import Paths

    paths = Paths.from_environment()
    return Installation.remote(paths, remote.absolute()) if remote else Installation.here(paths)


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
