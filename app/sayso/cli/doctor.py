"""`sayso doctor`."""

import typer

from sayso.cli.exits import Exit
from sayso.cli.output import say

commands = typer.Typer()


@commands.command()
def doctor() -> None:
    """Check each part, and give the cure for each fault.

    Exits with 1 if there is a fault. A note marks a part without which Sayso still works.
    """
    from sayso.cli.checks import Health, findings
    from sayso.system.paths import Paths

    colors = {Health.OK: "green", Health.NOTE: "yellow", Health.FAULT: "red"}
    faults = 0
    for finding in findings(Paths.from_environment()):
        say(f"{finding.health:<5}  {finding.part}: {finding.text}", color=colors[finding.health])
        faults += finding.health is Health.FAULT
    raise typer.Exit(Exit.NO if faults else Exit.YES)
