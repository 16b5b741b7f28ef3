"""A turn's start: five jobs side by side, each of which may change one part of the usual plan."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from sayso.core.callers import Caller
from sayso.core.errors import SaysoError
from sayso.core.recall.framing import frame_notes, frame_skill_names, frame_skills
from sayso.core.recall.turns import Plan, Skill, Tool, TurnJob, TurnStart
from sayso.core.text import clip_middle, storable
from sayso.core.verdicts import Verdict
from sayso.decider.contract import Job
from sayso.decider.decider import Decider, is_on
from sayso.decider.jobs import MODEL_ROUTING, SKILL_PICK, TOOL_PICK, WORK_PLACE
from sayso.hub.ledger import Ledger
from sayso.hub.recall.folders import skills_for
from sayso.hub.recall.notes import Notes
from sayso.hub.runs.context import HookContext
from sayso.system.settings_file import SettingsFile

logger = logging.getLogger(__name__)

# A turn does not wait for a large folder's first reading, which goes on for the next one.
_READING_SECONDS = 2.0
_MAX_PROMPT_CHARS = 20_000


@dataclass(frozen=True)
class _Part:
    """What one job changes in the plan. With no verdict, there was nothing to ask."""

    verdict: Verdict | None = None
    changes: dict[str, Any] = field(default_factory=dict)
    preface: str = ""


class TurnPlanner:
    def __init__(self, ledger: Ledger, decider: Decider, settings: SettingsFile) -> None:
        self.notes = Notes(ledger, decider, settings)
        self._decider = decider
        self._settings = settings
        self._jobs: dict[TurnJob, Callable[[Caller, TurnStart], Awaitable[_Part]]] = {
            "memoryRecall": self._recall,
            "skillPick": self._pick_skills,
            "toolPick": self._pick_tools,
            "workPlace": self._pick_place,
            "modelRouting": self._pick_model,
        }

    async def plan(self, caller: Caller, start: TurnStart) -> Plan:
        names = [name for name in self._jobs if start.only is None or name in start.only]
        parts = await asyncio.gather(*(self._part(name, caller, start) for name in names))
        changes = {key: value for part in parts for key, value in part.changes.items()}
        changes["preface"] = "\n\n".join(part.preface for part in parts if part.preface)
        changes["verdicts"] = {
            name: part.verdict for name, part in zip(names, parts, strict=True) if part.verdict
        }
        return start.usual_plan().model_copy(update=changes)

    async def for_prompt(self, context: HookContext, prompt: str) -> str | None:
        """Recalled notes and picked skills, for a coding agent's prompt hook."""
        start = TurnStart.model_construct(
            bot=context.bot,
            message=storable(clip_middle(prompt, _MAX_PROMPT_CHARS)),
            project=storable(context.project),
            only=("memoryRecall", "skillPick"),
        )
        return (await self.plan(context.caller, start)).preface or None

    async def _part(self, name: TurnJob, caller: Caller, start: TurnStart) -> _Part:
        try:
            return await self._jobs[name](caller, start)
        except (SaysoError, TimeoutError) as error:
            reason = str(error) or "its notes or skills are still being read"
            logger.info("%s was skipped: %s", name, reason)
            return _Part(Verdict(result=None, reason=reason))

    async def _recall(self, caller: Caller, start: TurnStart) -> _Part:
        if not start.project:
            return _Part()
        searching = asyncio.to_thread(self.notes.candidates, caller, start.project, start.message)
        if not (found := await asyncio.wait_for(searching, _READING_SECONDS)):
            return _Part()
        recalled, verdict = await self.notes.recall(start.message, found)
        return _Part(verdict, {"notes": tuple(recalled)}, frame_notes(recalled))

    async def _pick_skills(self, caller: Caller, start: TurnStart) -> _Part:
        settings, skills = self._settings.current, start.skills
        if skills is None and settings.folders.skills:
            reading = asyncio.to_thread(skills_for, settings.folders, caller)
            skills = tuple(await asyncio.wait_for(reading, _READING_SECONDS))
        if not skills:
            return _Part()
        verdict = await self._ask(SKILL_PICK, message=start.message, skills=[*map(_entry, skills)])
        if not is_on(SKILL_PICK, settings.decision_model):
            return _Part(verdict, {"skills": skills})  # And not a byte more in the prompt.
        by_name = {skill.name: skill for skill in reversed(skills)}
        picked = tuple(by_name[name] for name in verdict.result)
        changes = {"skills": picked, "system": frame_skill_names(skills)}
        return _Part(verdict, changes, frame_skills(picked))

    async def _pick_tools(self, caller: Caller, start: TurnStart) -> _Part:
        if not (optional := [_entry(tool) for tool in start.tools if tool.is_optional]):
            return _Part()
        verdict = await self._ask(TOOL_PICK, message=start.message, tools=optional)
        picked = set(verdict.result)
        kept = (tool.name for tool in start.tools if tool.name in picked or not tool.is_optional)
        return _Part(verdict, {"tools": tuple(kept)})

    async def _pick_place(self, caller: Caller, start: TurnStart) -> _Part:
        reachable = {place.name: place.description for place in start.places if place.reachable}
        if start.place or len(reachable) < 2:
            return _Part()
        verdict = await self._ask(WORK_PLACE, reachable, message=start.message, bot=start.bot)
        order = sorted(reachable, key=lambda name: name != verdict.result)
        return _Part(verdict, {"places": tuple(order)})

    async def _pick_model(self, caller: Caller, start: TurnStart) -> _Part:
        if not start.light_model:
            return _Part()
        recent = [said.to_json() for said in start.recent_messages] or None
        verdict = await self._ask(MODEL_ROUTING, message=start.message, recent_messages=recent)
        if verdict.result != "light":
            return _Part(verdict)
        label = f"Ran on the lighter model {start.light_model}"
        return _Part(verdict, {"model": start.light_model, "label": label})

    async def _ask(self, job: Job, options: object = None, /, **state: object) -> Verdict:
        return await self._decider.decide(job, job.case(state, options))


def _entry(offered: Skill | Tool) -> dict[str, str]:
    return {"name": offered.name, "description": offered.description}
