"""The three jobs that choose one of the caller's options: a bot, a place or an element."""

from collections.abc import Mapping
from typing import Any, ClassVar

from sayso.core.errors import InvalidInput
from sayso.decider import elements
from sayso.decider.clipping import outgoing_options
from sayso.decider.contract import Case, Job
from sayso.decider.jobs.conversation import trimmed
from sayso.decider.wire import (
    EVERYONE,
    MAX_OPTIONS,
    NONE,
    ONLY,
    Probabilities,
    Questions,
    choice,
)


class Choosing(Job):
    """Its result is the key of the option that is likely enough, or else None."""

    instructions: ClassVar[str]
    chooses: ClassVar[str]  # In plain words, what the options are.
    own_options: ClassVar[Mapping[str, str]] = {}  # On offer beside the caller's.
    least_options: ClassVar[int] = 1
    max_options: ClassVar[int | None] = MAX_OPTIONS

    def case(self, state: object, options: object = None) -> Case:
        kept = super().case(state).state
        if not isinstance(options, dict):
            raise InvalidInput(f"options: {self.name} needs an object of keys and descriptions")
        if self.max_options and len(options) > self.max_options:
            raise InvalidInput(f"options: {self.name} takes at most {self.max_options}")
        if not all(key and isinstance(text, str | None) for key, text in options.items()):
            raise InvalidInput("options: each has a key that is not empty, and a text")
        if NONE in options and NONE not in self.own_options:
            raise InvalidInput(f"options: the key {NONE} is reserved")
        given = {key: text or "" for key, text in options.items() if key not in self.own_options}
        return Case(kept, given)

    def trim(self, state: dict[str, Any]) -> dict[str, Any]:
        return trimmed(state)

    def why_not_ask(self, case: Case) -> str | None:
        is_enough = len(case.options) >= self.least_options
        return None if is_enough else f"there are too few {self.chooses} to choose among"

    def outgoing(self, case: Case) -> Case:
        return Case(super().outgoing(case).state, outgoing_options(case.options))

    def questions(self, case: Case) -> Questions:
        return {ONLY: choice(self.instructions, {**case.options, **self.own_options})}

    def result(self, case: Case, probabilities: Probabilities) -> str | None:
        best = max(probabilities, key=probabilities.__getitem__)
        return best if best != NONE and probabilities[best] >= self.threshold else None

    def fallback(self, case: Case) -> None:
        return None


class RoomRouting(Choosing):
    name = "roomRouting"
    title = "Route messages in a room"
    does = "Sends a message that names no bot to the one whose role fits, or to all."
    reads = "the message, the last few before it, and each bot's name and role"
    on_by_default = True
    lies_dormant = True
    budget = 1.5
    threshold = 0.6
    required = {"message": str}
    optional = {"recent_messages": list}
    chooses = "bots"
    instructions = (
        "A person sent this message to a room of AI agents. Who should answer? One who is spoken "
        "to by name, else the one whose role fits the work. A name that is only mentioned decides "
        "nothing, and a follow-up goes to whoever it follows."
    )
    own_options = {EVERYONE: "Everyone: it greets, informs or asks each agent in the room."}


class WorkPlace(Choosing):
    name = "workPlace"
    title = "Choose where to work"
    does = "Tries first the place that suits a message, such as a VM for untrusted code."
    reads = "the message, the bot, and each place's description"
    on_by_default = False
    budget = 1.2
    threshold = 0.7
    required = {"message": str}
    optional = {"bot": (str, dict)}
    chooses = "places"
    instructions = (
        "An AI agent can do this work in any of these places. Which suits it best? Weigh what the "
        "work has to reach, how far it can be trusted, and how long it runs."
    )
    least_options = 2


class BrowserClick(Choosing):
    name = "browserClick"
    title = "Click by description"
    does = "Lets a bot click an element of a web page by describing it."
    reads = "the description, the page's address and title, and its elements"
    on_by_default = False
    budget = 3.0
    threshold = 0.6
    required = {"target": str, "page": dict}
    chooses = "elements"
    instructions = (
        "These are a web page's elements, in order, each with its role, label, state and section. "
        "Which one does the target describe?"
    )
    own_options = {NONE: "None of these: it is not on the page, or several fit equally well."}
    max_options = None

    def trim(self, state: dict[str, Any]) -> dict[str, Any]:
        page = {key: state["page"][key] for key in ("url", "title") if state["page"].get(key)}
        if not all(isinstance(text, str) for text in page.values()):
            raise InvalidInput("state.page: its url and title are texts")
        return trimmed(state) | {"page": trimmed(page)}

    def shortlist(self, case: Case, max_options: int) -> Case:
        return Case(case.state, elements.shortlist(case.state["target"], case.options, max_options))
