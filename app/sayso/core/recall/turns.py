"""A turn's start: what a bot has to choose from, and the plan that it gets back."""

import re
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from sayso.core.recall.notes import Note
from sayso.core.values import Flag, Line, Name, Text, Value
from sayso.core.verdicts import Verdict

MAX_SKILLS = 500
MAX_TOOLS = 5_000
MAX_PLACES = 50

TurnJob = Literal["memoryRecall", "skillPick", "toolPick", "workPlace", "modelRouting"]

# Clients of the MCP server call its tools by these names, or put the server's name in front.
_OWN_TOOL = re.compile(
    r"(?:mcp_+)?sayso[_./:-].+"
    r"|ask_person|request_help|request_secret|notify_person|save_note|search_notes"
    r"|check_permission|queue_action|list_actions|claim_action|finish_action"
    r"|set_wake|clear_wake|task_context|finish_task|browser_click",
    re.IGNORECASE,
)


class Skill(Value):
    name: Name
    description: Text = ""
    path: Text = ""  # Of its SKILL.md.


class Tool(Value):
    """A tool that a bot could be given. One marked `always` is never withheld."""

    name: Name
    description: Text = ""
    always: Flag = False

    @property
    def is_optional(self) -> bool:
        return not (self.always or _OWN_TOOL.fullmatch(self.name))


class OfferedPlace(Value):
    name: Name
    description: Text = ""
    reachable: Flag = True


class Said(Value):
    """An earlier message of the conversation."""

    role: Name
    text: Text


class TurnStart(Value):
    """With no `skills`, those in the person's folders. `place` fixes where the work is done."""

    bot: Name
    message: Text
    project: Line | None = None
    recent_messages: tuple[Said, ...] = ()
    skills: Annotated[tuple[Skill, ...], Field(max_length=MAX_SKILLS)] | None = None
    tools: Annotated[tuple[Tool, ...], Field(max_length=MAX_TOOLS)] = ()
    places: Annotated[tuple[OfferedPlace, ...], Field(max_length=MAX_PLACES)] = ()
    place: Name | None = None
    light_model: Name | None = None
    only: tuple[TurnJob, ...] | None = None  # The jobs to run, if not all five.

    @model_validator(mode="after")
    def _check_places(self) -> Self:
        names = [place.name for place in self.places]
        if len(set(names)) < len(names):
            raise ValueError("places: each needs a name of its own")
        if self.place and self.place not in names:
            raise ValueError(f"place: {self.place!r} is not one of the places")
        return self

    def usual_plan(self) -> "Plan":
        """What the bot would do without Sayso."""
        reachable = tuple(place.name for place in self.places if place.reachable)
        return Plan(
            skills=self.skills or (),
            tools=tuple(tool.name for tool in self.tools),
            places=(self.place,) if self.place else reachable,
        )


class Plan(Value):
    """How to run one turn."""

    system: str = ""  # For the end of the system prompt: the same bytes every turn.
    preface: str = ""  # For the front of the message.
    notes: tuple[Note, ...] = ()
    skills: tuple[Skill, ...] = ()
    tools: tuple[str, ...] = ()  # Those to offer, in the bot's own order.
    places: tuple[str, ...] = ()  # In the order in which to try them.
    model: str | None = None  # The lighter model, if this turn is to run on it.
    label: str | None = None  # Says so, for showing beside the reply.
    verdicts: dict[str, Verdict] = Field(default_factory=dict)  # By job.

    def prompt(self, message: str) -> str:
        """The message, with the preface in front of it if there is one."""
        return f"{self.preface}\n\n{message}" if self.preface else message
