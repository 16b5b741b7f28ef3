"""The tools that save and search notes. Their docstrings are what the model reads."""

from collections.abc import Callable
from typing import Annotated

from pydantic import Field

from sayso.core.recall.framing import frame_notes
from sayso.core.recall.notes import MAX_CANDIDATES
from sayso.mcp.calls import Call, agent_of, client_of, identity, patiently


async def save_note(
    call: Call,
    text: Annotated[str, Field(description="One fact, in words that make sense by themselves.")],
) -> str:
    """Save a note for later conversations in this project, yours and other agents'.

    Use it for a decision, a preference of the person's, or something that took effort to find
    out. Do not save secrets, or what the project's files already say.
    """
    folder = agent_of(call).surroundings.folder
    saving = client_of(call).notes.save(text, project=folder, bot=identity(call)["bot"])
    note = await patiently(call, saving)
    return f"Saved as {note.id}: {note.text}"


async def search_notes(
    call: Call,
    query: Annotated[str, Field(description="A question, with the words that a note would use.")],
    limit: Annotated[int, Field(ge=1, le=MAX_CANDIDATES)] = 8,
) -> str:
    """Search this project's notes and the person's earlier answers, likeliest first.

    Use it before you ask the person something that they may have answered already.
    """
    folder = agent_of(call).surroundings.folder
    found = await patiently(call, client_of(call).notes.search(query, project=folder, limit=limit))
    return frame_notes(found) or "No note of this project shares a word with that."


TOOLS: tuple[Callable[..., object], ...] = (save_note, search_notes)
