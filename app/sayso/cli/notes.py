"""`sayso notes`: what is recalled for bots, and the folders that it comes from."""

import os
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from sayso.cli.exits import warn
from sayso.cli.output import AsJson, say, say_json
from sayso.core.errors import InvalidInput, NotFound
from sayso.core.text import one_line, plural

if TYPE_CHECKING:
    from sayso.client.approver import Approver
    from sayso.core.recall.notes import Note

commands = typer.Typer()
notes = typer.Typer()
commands.add_typer(notes, name="notes", help="List, add, search and delete the bots' notes.")

Project = Annotated[
    str | None, typer.Option(metavar="FOLDER", help="The project, if not the one that you are in.")
]


@notes.callback(invoke_without_command=True)
def list_by_default(context: typer.Context, as_json: AsJson = False) -> None:
    if context.invoked_subcommand is None:
        list_notes(as_json=as_json)


@notes.command("list")
def list_notes(
    project: Annotated[str | None, typer.Option(metavar="FOLDER", help="Only this one's.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the saved notes and the answers that are recalled, newest first."""
    from sayso.client.notes import NotesClient, project_named
    from sayso.client.person import as_person

    async def fetch(approver: "Approver") -> "list[Note]":
        client, only = NotesClient(approver.hub), project_named(project) if project else ""
        found: list[Note] = []
        while page := await client.page("", only, found[-1].seq if found else None):
            found += page
        return found

    _show(as_person(fetch), as_json, "No notes yet. Add one with `sayso notes add TEXT`.")


@notes.command()
def add(
    text: Annotated[str, typer.Argument(help="What bots should know.")],
    project: Project = None,
    bot: Annotated[str, typer.Option(help="Whose note it is shown as.")] = "you",
) -> None:
    """Save a note, and print its id."""
    from sayso.client.sync_client import Client

    with Client(bot=bot) as client:
        say(client.notes.save(text, project=project).id)


@notes.command()
def search(
    query: Annotated[str, typer.Argument(help="The words to look for.")],
    project: Project = None,
    as_json: AsJson = False,
) -> None:
    """Search a project's notes, answers and folders, as a bot would."""
    from sayso.client.sync_client import Client

    with Client() as client:
        found = client.notes.search(query, project=project)
    _show(found, as_json, "No note of this project shares a word with that.")


@notes.command()
def delete(
    note_ids: Annotated[
        list[str], typer.Argument(metavar="ID...", help="As `sayso notes` lists them.")
    ],
) -> None:
    """Delete notes. An answer stays in Activity, but is recalled no more."""
    from sayso.client.notes import NotesClient
    from sayso.client.person import as_person

    as_person(lambda approver: NotesClient(approver.hub).delete(*note_ids))
    say(f"Deleted {plural(len(note_ids), 'note')}.")


@notes.command()
def folders(
    change: Annotated[
        Literal["add", "remove"] | None, typer.Argument(help="Leave it out to list.")
    ] = None,
    folder: Annotated[str | None, typer.Argument(help="The folder to add or remove.")] = None,
    skills: Annotated[bool, typer.Option("--skills", help="It holds skills, not notes.")] = False,
    project: Project = None,
) -> None:
    """List the folders of Markdown notes and of skills, or add or remove one."""
    from sayso.client.notes import project_named
    from sayso.hub.recall.folders import report_on
    from sayso.system.paths import Paths
    from sayso.system.settings_file import SettingsFile

    paths = Paths.from_environment()
    file = SettingsFile(paths.settings)
    if change:
        if folder is None:
            raise InvalidInput(f"name the folder to {change}")
        owner, now = project_named(project), file.current.folders
        listed = _changed(now.skills if skills else now.notes.get(owner, ()), change, folder)
        paths.create()
        file.set(("folders", "skills") if skills else ("folders", "notes", owner), listed or None)
    if not (reports := report_on(file.current.folders)):
        say("No folders yet. Add one with `sayso notes folders add FOLDER`.")
    for report in reports:
        say(f"{report.path}  {report.summary}")
        for problem in report.problems:
            warn(problem)


def _changed(listed: tuple[str, ...], change: str, folder: str) -> list[str]:
    path = os.path.abspath(os.path.expanduser(folder))
    others = [each for each in listed if each not in (folder, path)]
    if change == "remove":
        if len(others) == len(listed):
            raise NotFound(f"{folder} is not listed there; `sayso notes folders` shows what is")
        return others
    if not os.path.isdir(path):
        raise InvalidInput(f"{folder} is not a folder")
    return [*others, path]


def _show(found: "list[Note]", as_json: bool, if_none: str) -> None:
    if as_json:
        say_json([note.to_json() for note in found])
        return
    lines = (
        f"{one_line(note.id, 500):<10}  {one_line(note.heading, 500)}\n"
        f"    {one_line(note.text, 500)}"
        for note in found
    )
    say("\n".join(lines) or if_none)
