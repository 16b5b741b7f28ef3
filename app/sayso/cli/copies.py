"""Commands for the copies that Sayso keeps of what calls destroy."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sayso.cli.exits import Exit, warn
from sayso.cli.output import AsJson, say, say_json
from sayso.core.errors import NotFound
from sayso.core.text import file_size, one_line, plural

if TYPE_CHECKING:
    from sayso.client.approver import Approver
    from sayso.core.copies import Copy, UndoPlan, UndoResult, UndoStep

commands = typer.Typer()

_MAX_SHOWN_STEPS = 40


@commands.command()
def copies(as_json: AsJson = False) -> None:
    """List the copies kept of what agents deleted or overwrote, newest first."""
    from sayso.client.approver.copies import CopiesClient
    from sayso.client.person import as_person

    found = as_person(lambda approver: CopiesClient(approver.hub).copies())
    if as_json:
        say_json([copy.to_json() for copy in found])
        return
    for copy in found:
        _show_copy(copy)
    if not found:
        say("No copies yet. Sayso keeps one before an agent destroys work that has no other.")


@commands.command()
def undo(
    copy_id: Annotated[
        str | None,
        typer.Argument(metavar="[ID]", help="The copy. Default: the latest in this project."),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
) -> None:
    """Put a copy's files and commits back. What that overwrites is kept first."""
    from sayso.client.approver.copies import CopiesClient
    from sayso.client.person import as_person

    async def make_plan(approver: "Approver") -> "UndoPlan":
        client = CopiesClient(approver.hub)
        return await client.plan(copy_id or _latest_here(await client.copies()).id)

    plan = as_person(make_plan)
    _show_copy(plan.kept)
    _show_steps(plan.steps, sum(plan.counts.values()))
    if not plan.changes_anything:
        say("Nothing can be put back." if plan.steps else "Everything is already as it was.")
        raise typer.Exit(Exit.REFUSED if plan.steps else Exit.YES)
    if not (yes or _is_confirmed()):
        raise typer.Exit(Exit.NO)
    _show_result(as_person(lambda approver: CopiesClient(approver.hub).restore(plan)))


def _latest_here(found: list["Copy"]) -> "Copy":
    """An undo's own copy is passed over, so that running the command twice does no harm."""
    try:
        here = Path.cwd()
    except FileNotFoundError:  # The call may have deleted this very folder.
        here = Path(os.path.realpath(os.environ.get("PWD") or os.sep))
    # A project need not have a repository, and the call may have deleted the one that it had.
    for project in (here, *here.parents):
        for copy in found:
            if not copy.undo_of and Path(os.path.realpath(copy.project)) == project:
                return copy
        if os.path.exists(project / ".git"):
            break
    raise NotFound(f"there is no copy for {here}; `sayso copies` lists those of other projects")


def _is_confirmed() -> bool:
    typer.echo("Put it back? [y/N] ", nl=False)
    answer = sys.stdin.readline()
    if answer.strip().lower() in ("y", "yes"):
        return True
    say("Nothing was changed." if answer else "\nNothing was changed. To go ahead, add --yes.")
    return False


def _show_copy(copy: "Copy") -> None:
    facts = [file_size(copy.size), *(["restored"] if copy.restored_at else [])]
    when = f"{copy.created_at.astimezone():%d %b %H:%M}"
    say(f"{copy.id}  {when}  {copy.summary} ({', '.join(facts)})", bold=True)
    say(f"  in {one_line(copy.project)}, before: {one_line(copy.command, 120)}")


def _show_steps(steps: tuple["UndoStep", ...], count: int) -> None:
    for step in steps[:_MAX_SHOWN_STEPS]:
        target = step.target.replace("\n", "‹U+000A›")  # A file's name must not pass for a step.
        say(f"  {step.action:<9}  {target}" + (f"  ({one_line(step.note)})" if step.note else ""))
    if count > _MAX_SHOWN_STEPS:
        say(f"  and {count - _MAX_SHOWN_STEPS:,} more")


def _show_result(result: "UndoResult") -> None:
    say(f"Made {plural(result.done, 'change')}.")
    if kept := result.overwritten:
        say(f"What was there is kept: `sayso undo {kept.id}` brings back {kept.summary}.")
    if result.skipped_count:
        _show_steps(result.skipped, result.skipped_count)
        warn(f"{plural(result.skipped_count, 'item')} could not be put back")
        raise typer.Exit(Exit.REFUSED)
