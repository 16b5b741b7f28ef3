"""Commands for the decision model."""

import os
from pathlib import Path
from typing import Annotated, Literal

import typer

from sayso.cli.completion import job_names
from sayso.cli.exits import Exit, warn
from sayso.cli.output import say
from sayso.core.errors import InvalidInput

commands = typer.Typer()

_JOB_HELP = "One of those that `sayso jobs` lists."
JobName = Annotated[str, typer.Argument(metavar="JOB", help=_JOB_HELP, autocompletion=job_names)]


@commands.command()
def jobs(
    change: Annotated[
        Literal["enable", "disable"] | None, typer.Argument(help="Without it, the jobs are listed.")
    ] = None,
    name: Annotated[
        str | None, typer.Argument(metavar="[JOB]", help=_JOB_HELP, autocompletion=job_names)
    ] = None,
) -> None:
    """List the decision model's jobs, or switch one on or off."""
    from sayso.decider.jobs import JOBS, job_named
    from sayso.system.paths import Paths
    from sayso.system.settings_file import SettingsFile

    paths = Paths.from_environment()
    file = SettingsFile(paths.settings)
    shown = list(JOBS.values())
    if change:
        if name is None:
            raise InvalidInput(f"name the job to {change}: {', '.join(JOBS)}")
        shown = [job_named(name)]
        paths.create()
        file.set(("decision_model", "jobs", name), change == "enable")
    settings = file.current.decision_model
    for job in shown:
        is_on = settings.jobs.get(job.name, job.on_by_default)
        say(f"{job.name:<14} {'on' if is_on else 'off':<4} {job.does}")
    if not settings.enabled:
        warn("the decision model's master switch is off, so none of these runs")
    if os.environ.get("SAYSO_URL"):
        warn(f"these are the switches in {paths.settings}; a hub elsewhere goes by its own")


@commands.command()
def decide(
    name: JobName,
    force: Annotated[bool, typer.Option("--force", help="Ignore the job's switch.")] = False,
) -> None:
    """Ask a job about each line of JSON on standard input. Needs no hub.

    In: {"id", "state", "options"?}. Out, in order: {"id", "result", "probabilities", "reason"}.
    """
    from sayso.cli.deciding import decide_lines

    raise typer.Exit(Exit.YES if decide_lines(name, force=force) else Exit.BAD_INPUT)


@commands.command("eval")
def evaluate(
    name: JobName,
    file: Annotated[Path, typer.Argument(help="JSON lines with `id`, `state` and `label`.")],
    backend: Annotated[str | None, typer.Option(help="Instead of the one in the settings.")] = None,
) -> None:
    """Measure a job on labelled cases, and list its misses."""
    from sayso.cli.deciding import evaluate_file

    evaluate_file(name, file, backend)
