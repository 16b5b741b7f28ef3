"""The three jobs that pick from a list what a turn needs. Each entry gets its own yes or no."""

from abc import abstractmethod
from typing import Any, ClassVar

from sayso.core.errors import InvalidInput
from sayso.decider.clipping import outgoing, outgoing_entries
from sayso.decider.contract import Case, Job
from sayso.decider.jobs.conversation import trimmed
from sayso.decider.wire import MAX_STATE_BYTES, Probabilities, Questions, yes_or_no

_MESSAGE_BYTES = 5_000
_LIST_BYTES = MAX_STATE_BYTES - _MESSAGE_BYTES - 100


class Picking(Job):
    """A question's id is its entry's index. Entries past `max_judged` are kept, at the end."""

    listed: ClassVar[str]  # The list's key in the state.
    max_judged: ClassVar[int]
    least_kept: ClassVar[int] = 0
    max_kept: ClassVar[int | None] = None

    @abstractmethod
    def identities(self, case: Case) -> list[Any]:
        """What stands for each entry in a result."""

    @abstractmethod
    def question(self, index: int, entry: Any) -> str: ...

    def entries(self, case: Case) -> list[Any]:
        # The fallback is wanted for a state that was refused too.
        entries = case.state.get(self.listed)
        return entries if isinstance(entries, list) else []

    def why_not_ask(self, case: Case) -> str | None:
        return None if self.entries(case) else f"there are no {self.listed}"

    def shortlist(self, case: Case, max_options: int) -> Case:
        return Case(case.state | {self.listed: self.entries(case)[: self.max_judged]})

    def outgoing(self, case: Case) -> Case:
        # Apart, so that a long list does not cost the message its words.
        rest = {key: value for key, value in case.state.items() if key != self.listed}
        entries = outgoing_entries(self.entries(case), _LIST_BYTES)
        return Case(self.trim(outgoing(rest, _MESSAGE_BYTES) | {self.listed: entries}))

    def questions(self, case: Case) -> Questions:
        judged = enumerate(self.entries(case)[: self.max_judged])
        return {str(index): yes_or_no(self.question(index, entry)) for index, entry in judged}

    def named(self, case: Case, probabilities: Probabilities) -> Probabilities:
        identities, named = self.identities(case), Probabilities()
        for index, probability in probabilities.items():
            name = str(identities[int(index)])
            named[name] = max(probability, named.get(name, 0))
        return named

    def result(self, case: Case, probabilities: Probabilities) -> list[Any]:
        judged = [each for each in self.fallback(case) if str(each) in probabilities]
        unjudged = [each for each in self.fallback(case) if str(each) not in probabilities]
        judged.sort(key=lambda each: -probabilities[str(each)])
        likely = sum(probability >= self.threshold for probability in probabilities.values())
        return judged[: max(likely, self.least_kept)][: self.max_kept] + unjudged

    def fallback(self, case: Case) -> list[Any]:
        return list(dict.fromkeys(self.identities(case)))


class MemoryRecall(Picking):
    name = "memoryRecall"
    title = "Recall what matters"
    does = "Puts the notes that bear on a message first, and drops the unlikely."
    reads = "the message and up to 24 notes"
    on_by_default = True
    lies_dormant = True
    budget = 1.2
    threshold = 0.15
    required = {"query": str, "candidates": list}
    listed = "candidates"
    max_judged = 24

    def trim(self, state: dict[str, Any]) -> dict[str, Any]:
        if not all(isinstance(candidate, str) for candidate in state["candidates"]):
            raise InvalidInput("state.candidates: each is a text")
        return trimmed(state)

    def identities(self, case: Case) -> list[int]:
        return list(range(len(self.entries(case))))

    def reordered(self, case: Case, probabilities: Probabilities | None) -> list[int]:
        """Every index, likeliest first, for a search that the bot asked for."""
        known = probabilities or {}
        return sorted(self.fallback(case), key=lambda index: -known.get(str(index), 0))

    def question(self, index: int, entry: str) -> str:
        return f"Does the note candidates[{index}], counted from 0, help with the query?"


class FromCatalogue(Picking):
    """Its entries each have a name and a description."""

    def trim(self, state: dict[str, Any]) -> dict[str, Any]:
        entries = [self._checked(*numbered) for numbered in enumerate(state[self.listed])]
        return trimmed(state) | {self.listed: entries}

    def identities(self, case: Case) -> list[str]:
        names = (
            each.get("name") if isinstance(each, dict) else each for each in self.entries(case)
        )
        return [name for name in names if isinstance(name, str)]

    def _checked(self, index: int, entry: object) -> dict[str, str]:
        if isinstance(entry, dict):
            name, description = entry.get("name"), entry.get("description") or ""
            if name and isinstance(name, str) and isinstance(description, str):
                return {"name": name, "description": description}
        raise InvalidInput(f"state.{self.listed}[{index}]: expected an object: name, description")


class SkillPick(FromCatalogue):
    name = "skillPick"
    title = "Pick skills"
    does = "Shows a bot only the skills that a message calls for."
    reads = "the message, and each skill's name and description"
    on_by_default = False
    budget = 1.2
    threshold = 0.3
    required = {"message": str, "skills": list}
    listed = "skills"
    max_judged = 60
    max_kept = 8

    def why_not_ask(self, case: Case) -> str | None:
        if len(self.entries(case)) > self.max_judged:
            return f"there are more than {self.max_judged} skills"
        return super().why_not_ask(case)

    def question(self, index: int, entry: dict[str, str]) -> str:
        return f"Does the message, or a part of it, call for the skill “{entry['name']}”?"


class ToolPick(FromCatalogue):
    name = "toolPick"
    title = "Pick tools"
    does = "Gives a bot with many tools only those that a message may need."
    reads = "the message, and each tool's name and description"
    on_by_default = False
    budget = 1.5
    threshold = 0.2
    required = {"message": str, "tools": list}
    listed = "tools"
    max_judged = 120
    least_kept = 5
    few_enough = 20

    def why_not_ask(self, case: Case) -> str | None:
        is_few = len(self.entries(case)) <= self.few_enough
        return f"there are no more than {self.few_enough} tools" if is_few else None

    def question(self, index: int, entry: dict[str, str]) -> str:
        return f"Might an agent need the tool “{entry['name']}” at any step of this message?"
