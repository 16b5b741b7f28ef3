"""Routes for notes, and for the folders that hold notes and skills."""

from asyncio import to_thread

from starlette.responses import Response

from sayso.core.errors import Forbidden
from sayso.core.recall.notes import FolderReport, NewNote, Note, NoteSearch
from sayso.core.values import parse
from sayso.hub.api.routing import BOTS_AND_PEOPLE, PEOPLE, Call, Routes, respond
from sayso.hub.recall.folders import report_on

routes = Routes()


@routes.add("POST", "/v1/notes", BOTS_AND_PEOPLE, takes=NewNote)
async def save_note(call: Call) -> Response:
    """Save a note for a project. The same text gives the first note back, with 200."""
    new = parse(NewNote, await call.from_bot())
    note, is_new = await to_thread(call.hub.briefing.notes.save, call.caller, new)
    return respond(note, 201 if is_new else 200)


@routes.add("POST", "/v1/notes/search", BOTS_AND_PEOPLE, takes=NoteSearch)
async def search_notes(call: Call) -> list[Note]:
    """Search a project's notes, earlier answers and folders. The likeliest comes first."""
    return await call.hub.briefing.notes.search(call.caller, await call.value(NoteSearch))


@routes.add("GET", "/v1/notes", PEOPLE, query=("project", "q", "before"))
async def list_notes(call: Call) -> list[Note]:
    """A page of saved notes and recalled answers, newest first. `before` is a note's `seq`."""
    before = call.number("before")
    return await to_thread(
        call.hub.briefing.notes.page,
        call.caller,
        call.text("project"),
        call.text("q")[:500],
        None if before is None else int(before),
    )


@routes.add("DELETE", "/v1/notes/{note}", PEOPLE)
async def delete_note(call: Call) -> None:
    """Delete a note, or stop an answer from being recalled."""
    await to_thread(call.hub.briefing.notes.delete, call.caller, call.path("note"))


@routes.add("GET", "/v1/folders", PEOPLE)
async def list_folders(call: Call) -> list[FolderReport]:
    """The folders of notes and skills, with what is in each and what could not be read."""
    if not call.caller.is_local:
        raise Forbidden("folders serve only the person at the hub's own machine")
    return await to_thread(report_on, call.hub.settings.current.folders)
