"""All the commands. Each imports what it needs when it runs, to start quickly."""

from typing import Any

import typer
from typer.core import TyperGroup

from sayso.cli import (
    activity,
    agents,
    answering,
    asking,
    bots,
    copies,
    doctor,
    hub,
    jobs,
    notes,
    operating,
    replies,
    rules,
    start,
    wakes,
)
from sayso.cli.exits import as_command

_HELP = """Sayso gets a person's decision for AI agents.

\b
To begin:
  sayso                      start it in the tray
  sayso demo                 answer a sample bot
  sayso connect claude-code  plug it into a coding agent
  sayso doctor               check that everything works
"""


class _Commands(TyperGroup):
    """Lists each command with its whole first paragraph, where Typer would cut it short."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        commands = list(self.commands.values())
        for command in commands:
            command.short_help = " ".join((command.help or "").split("\n\n")[0].split())
            commands.extend(getattr(command, "commands", {}).values())


app = typer.Typer(
    cls=_Commands,
    help=_HELP,
    epilog="`sayso COMMAND --help` tells more of each.",
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.callback(invoke_without_command=True)(start.start)
for module in (
    start,
    asking,
    answering,
    replies,
    activity,
    copies,
    rules,
    wakes,
    bots,
    notes,
    agents,
    doctor,
    jobs,
    hub,
    operating,
):
    app.add_typer(module.commands)


@as_command()
def run() -> None:
    # On Windows, Typer would put variables' values and files' names into the arguments.
    app(prog_name="sayso", windows_expand_args=False)
