"""Routes for notes, and for the folders that hold notes and skills."""

from asyncio import to_thread

from starlette.responses import Response

from sayso.core.errors import Forbidden
from sayso.core.recall.notes import FolderReport, NewNote, Note, NoteSearch
from sayso.core.values import parse
from sayso.hub.api.routing import BOTS_AND_PEOPLE, PEOPLE, RequestContext, Routes, respond
from sayso.hub.recall.folders import report_on

routes = Routes()


@routes.add("POST", "/v1/notes", BOTS_AND_PEOPLE, takes=NewNote)
async def save_note(context: RequestContext) -> Response:
    """Save a note for a project. The same text gives the first note back, with 200."""
    new = parse(NewNote, await context.from_bot())
    note, is_new = await to_thread(context.hub.planner.notes.save, context.caller, new)
    return respond(note, 201 if is_new else 200)


@routes.add("POST", "/v1/notes/search", BOTS_AND_PEOPLE, takes=NoteSearch)
async def search_notes(context: RequestContext) -> list[Note]:
    """Search a project's notes, earlier answers and folders. The likeliest comes first."""
    return await context.hub.planner.notes.search(context.caller, await context.value(NoteSearch))


@routes.add("GET", "/v1/notes", PEOPLE, query=("project", "q", "before"))
async def list_notes(context: RequestContext) -> list[Note]:
    """A page of saved notes and recalled answers, newest first. `before` is a note's `seq`."""
    before = context.number("before")
    return await to_thread(
        context.hub.planner.notes.page,
        context.caller,
        context.text("project"),
        context.text("q")[:500],
        None if before is None else int(before),
    )


@routes.add("DELETE", "/v1/notes/{note}", PEOPLE)
async def delete_note(context: RequestContext) -> None:
    """Delete a note, or stop an answer from being recalled."""
    await to_thread(context.hub.planner.notes.delete, context.caller, context.path("note"))


@routes.add("GET", "/v1/folders", PEOPLE)
async def list_folders(context: RequestContext) -> list[FolderReport]:
    """The folders of notes and skills, with what is in each and what could not be read."""
    if not context.caller.is_local:
        raise Forbidden("folders serve only the person at the hub's own machine")
    return await to_thread(report_on, context.hub.settings.current.folders)
