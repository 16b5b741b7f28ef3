"""Notes: what a bot saved, what the person answered before, and passages of their Markdown."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from sayso.core.requests import Request
from sayso.core.text import clip, one_line, plural
from sayso.core.values import Line, Name, Text, Value

MAX_NOTE_CHARS = 4_000
MAX_CANDIDATES = 24

_MAX_PART_CHARS = 600


def _check_note(text: str) -> str:
    if len(text) > MAX_NOTE_CHARS:
        raise ValueError(f"a note holds at most {MAX_NOTE_CHARS:,} characters; save it as several")
    if not one_line(text):
        raise ValueError("must not be blank")
    return text.strip()


class NewNote(Value):
    """What a bot sends to save a note."""

    bot: Name
    project: Line
    text: Annotated[Text, AfterValidator(_check_note)]


class NoteSearch(Value):
    project: Line
    query: Text
    limit: Annotated[int, Field(strict=True, ge=1, le=MAX_CANDIDATES)] = MAX_CANDIDATES


class Note(Value):
    """`origin` is the bot that saved it or asked, or else the file that holds it."""

    id: str
    source: Literal["saved", "answer", "file"]
    origin: str
    project: str
    text: str
    created_at: datetime
    seq: int = 0  # Its place in the person's list, on which a file's passages are not.

    @property
    def heading(self) -> str:
        """Where it belongs and where it is from, for a list."""
        origin = {"saved": self.origin, "answer": f"your answer to {self.origin}", "file": "file"}
        return f"{self.project} · {origin[self.source]} · {self.created_at.astimezone():%Y-%m-%d}"


class FolderReport(Value):
    """What Sayso finds in one of the person's folders. A folder of skills has no project."""

    path: str
    project: str | None = None
    count: int
    problems: tuple[str, ...] = ()

    @property
    def summary(self) -> str:
        if self.project is None:
            return plural(self.count, "skill")
        return f"{plural(self.count, 'Markdown file')} for {self.project}"


def retell(request: Request) -> str:
    """An answered request, in words that make sense without it."""
    lines = [f"Asked: {clip(request.title, _MAX_PART_CHARS)}"]
    if request.action:
        lines.append(clip(request.action.text, _MAX_PART_CHARS))
    for question in request.questions:
        if values := request.answers.get(question.id):
            is_plain = len(request.questions) == 1 and not question.prompt
            asked = "Answer" if is_plain else clip(question.prompt or question.id, _MAX_PART_CHARS)
            answer = clip(", ".join(map(question.label_of, values)), _MAX_PART_CHARS)
            lines.append(f"{asked}{'' if asked.endswith('?') else ':'} {answer}")
    if not request.answers:
        lines.append("The person declined to answer.")
    note = f"\nThe person's note: {clip(request.note, 2 * _MAX_PART_CHARS)}" if request.note else ""
    return clip("\n".join(lines), MAX_NOTE_CHARS - len(note)) + note
