"""Shaping a turn before it starts. Whatever fails, the bot gets its usual plan."""

import asyncio
import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypedDict, Unpack

from pydantic import PrivateAttr

from sayso.client.bot_session import BotSession
from sayso.client.notes import Project, project_named
from sayso.client.places import Place, Workplace, aconnect, connect
from sayso.client.threaded import Wrapper, blocking
from sayso.core.errors import InvalidInput, SaysoError
from sayso.core.recall.notes import Note
from sayso.core.recall.turns import Plan, Skill, Tool, TurnJob, TurnStart
from sayso.core.text import clip, clip_middle, storable
from sayso.core.values import Value, parse
from sayso.system.skills import read_skills

logger = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 5.0  # The hub needs less, even when every job takes its whole budget.
_MAX_MESSAGE_CHARS = 20_000
_MAX_DESCRIPTION_CHARS = 1_024
_MAX_RECENT_MESSAGES = 8

Folder = str | os.PathLike[str]
Tools = Iterable[Tool | Mapping[str, Any]]
Conversation = Sequence[Mapping[str, str]]


class TurnOptions(TypedDict, total=False):
    """The options of `turns.start`.

    Attributes:
        project: A folder or a name. Default: the project that the program works in.
        recent_messages: The last few messages, each with a `role` and a `text`.
        skills: Folders of SKILL.md, in place of the person's.
        tools: The tools to pick from.
        places: The places to pick from, in their usual order.
        place: The name of a place to use without asking.
        light_model: The name of the model for easy turns.
        only: The jobs to run, if not all five.
    """

    project: Project
    recent_messages: Conversation
    skills: Folder | Sequence[Folder] | None
    tools: Tools
    places: Sequence[Place]
    place: str | None
    light_model: str | None
    only: Sequence[TurnJob] | None


class Turn(Plan):
    """A plan, with the ways to connect to its places."""

    _places: list[Place] = PrivateAttr(default_factory=list)

    def connect(self) -> Workplace:
        """Try the pick, and then the usual order. Raises Unavailable if none connects."""
        return connect(self._places)

    async def aconnect(self) -> Workplace:
        """As `connect`, without blocking; a place's `connect` may be a coroutine function."""
        return await aconnect(self._places)


class AsyncTurns:
    """`client.turns`: choose a turn's notes, skills, tools, place and model."""

    def __init__(self, session: BotSession) -> None:
        self._session = session

    async def start(self, message: str, **options: Unpack[TurnOptions]) -> Turn:
        """Return the plan for a turn that begins with `message`. See `TurnOptions`.

        If a job or the hub fails, the plan has the usual choices. Only `InvalidInput` is raised.
        """
        body = self._session.checked(TurnStart, await asyncio.to_thread(_draft, message, options))
        try:
            response = await self._session.hub.send(
                "POST", "/v1/turns", json=body, timeout=_TIMEOUT_SECONDS
            )
            turn = Turn.model_validate_json(response.content)
        except InvalidInput:
            raise
        except (SaysoError, ValueError) as error:
            logger.info("the turn runs as usual: %s", error)
            turn = Turn(**dict(parse(TurnStart, body | {"bot": "unnamed"}).usual_plan()))
        by_name = {place.name: place for place in options.get("places") or ()}
        turn._places = [by_name[name] for name in turn.places]
        return turn

    async def recall(self, message: str, *, project: Project = None) -> list[Note]:
        """Return the few notes of `project` that bear on `message`."""
        return list((await self.start(message, project=project, only=["memoryRecall"])).notes)

    async def pick_skills(
        self, message: str, skills: Folder | Sequence[Folder] | None = None
    ) -> list[Skill]:
        """Return the skills in the folders `skills` that `message` calls for; if unsure, all."""
        return list((await self.start(message, skills=skills, only=["skillPick"])).skills)

    async def pick_tools(self, message: str, tools: Tools) -> list[str]:
        """Return the names of those `tools` that `message` calls for; if unsure, of all."""
        return list((await self.start(message, tools=tools, only=["toolPick"])).tools)

    async def pick_place(self, message: str, places: Sequence[Place]) -> list[Place]:
        """Return the reachable `places`, in the order in which to try them for `message`."""
        return (await self.start(message, places=places, only=["workPlace"]))._places

    async def pick_model(
        self, message: str, light_model: str, *, recent_messages: Conversation = ()
    ) -> str | None:
        """Return `light_model` if it is enough for `message`, else None."""
        turn = await self.start(
            message, light_model=light_model, recent_messages=recent_messages, only=["modelRouting"]
        )
        return turn.model


class Turns(Wrapper[AsyncTurns]):
    """`client.turns`: choose a turn's notes, skills, tools, place and model."""

    start = blocking(AsyncTurns.start)
    recall = blocking(AsyncTurns.recall)
    pick_skills = blocking(AsyncTurns.pick_skills)
    pick_tools = blocking(AsyncTurns.pick_tools)
    pick_place = blocking(AsyncTurns.pick_place)
    pick_model = blocking(AsyncTurns.pick_model)


def _draft(message: str, options: TurnOptions) -> dict[str, Any]:
    """A turn must not fail for the size of what was said, or for a stray NUL in it."""
    places = options.get("places") or ()
    if not all(isinstance(place, Place) for place in places):
        raise InvalidInput("places: each is a sayso.Place")
    return {
        **options,
        "message": _shortened(message),
        "project": project_named(options.get("project")),
        "recent_messages": [
            {**said, "text": _shortened(said.get("text"))} if isinstance(said, Mapping) else said
            for said in (options.get("recent_messages") or ())[-_MAX_RECENT_MESSAGES:]
        ],
        "skills": None if (folders := options.get("skills")) is None else _skills_in(folders),
        "tools": [_described(tool) for tool in options.get("tools") or ()],
        "places": [
            {"name": each.name, "description": each.description, "reachable": each.is_reachable()}
            for each in places
        ],
    }


def _shortened(text: object) -> object:
    return storable(clip_middle(text, _MAX_MESSAGE_CHARS)) if isinstance(text, str) else text


def _described(tool: object) -> object:
    tool = tool.to_json() if isinstance(tool, Value) else tool
    if isinstance(tool, Mapping) and isinstance(text := tool.get("description") or "", str):
        return {**tool, "description": storable(clip(text, _MAX_DESCRIPTION_CHARS))}
    return tool


def _skills_in(folders: Folder | Sequence[Folder]) -> list[dict[str, Any]]:
    skills, problems = read_skills([folders] if isinstance(folders, str | os.PathLike) else folders)
    for problem in problems:
        logger.warning("a skill is left out: %s", problem)
    return [skill.to_json() for skill in skills]
