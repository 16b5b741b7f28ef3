"""The `sayso` command. Each command imports what it needs when it runs, to start quickly."""

import sys

import typer

from sayso.cli import (
    agents,
    answering,
    asking,
    bots,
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
from sayso.cli.output import Exit, warn
from sayso.core.errors import HubUnreachable, InvalidInput, NotFound, SaysoError

app = typer.Typer(
    help="Sayso gets a person's decision for AI agents. With no command, it starts the tray.",
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.callback(invoke_without_command=True)(start.start)
for module in (
    asking,
    answering,
    replies,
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


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")  # A terminal may not know UTF-8.
    try:
        app(prog_name="sayso")
    except SaysoError as error:
        warn(str(error))
        sys.exit(_exit_status(error))


def _exit_status(error: SaysoError) -> Exit:
    if isinstance(error, HubUnreachable):
        return Exit.NO_HUB
    return Exit.BAD_INPUT if isinstance(error, InvalidInput | NotFound) else Exit.REFUSED
