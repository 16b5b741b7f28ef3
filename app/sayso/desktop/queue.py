"""Who needs the person, who works and who has finished: the one order that every surface uses."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, IntEnum, auto
from functools import cached_property

from sayso.core.bots.roster import LiveRun, RunState
from sayso.core.events import Item
from sayso.core.kinds import Kind
from sayso.core.requests import Request
from sayso.core.settings import Settings
from sayso.core.text import one_line
from sayso.desktop.headlines import first_sentence, headline_of, project_name
from sayso.desktop.link import HubLink


class Section(Enum):
    NEEDS_YOU = "Needs you"
    WORKING = "Working"
    FINISHED = "Finished"


class State(IntEnum):
    """Gravest first."""

    HIGH_RISK = auto()
    APPROVAL = auto()
    QUESTION = auto()
    AT_PROMPT = auto()
    EXPIRED_HOLD = auto()
    FAILED = auto()
    NEEDS_ATTENTION = auto()
    STUCK = auto()
    STOPPED = auto()
    WORKING = auto()
    SCHEDULED = auto()
    FINISHED = auto()

    @property
    def section(self) -> Section:
        if self <= State.STUCK:
            return Section.NEEDS_YOU
        return Section.FINISHED if self is State.FINISHED else Section.WORKING


_NOTICE_STATES = {Kind.FAILED: State.FAILED, Kind.STUCK: State.STUCK}
_RUN_STATES = {
    RunState.NEEDS_ATTENTION: State.FINISHED,  # Its notice, which was listed, has been dismissed.
    RunState.WAITING_UNTIL: State.SCHEDULED,
    RunState.FINISHED: State.FINISHED,
}


@dataclass(frozen=True)
class Listed:
    """One line of the queue: a request, a notice, or else a run that has neither."""

    link: HubLink
    item: Item | None
    run: LiveRun | None

    @property
    def key(self) -> str:
        """What `show_inbox` takes to open it."""
        return self.link.key(self.item.id) if self.item else self.run_key

    @property
    def run_key(self) -> str:
        """The same for all that belongs to one run."""
        return run_key(self.link, self.run_id)

    @property
    def run_id(self) -> str:
        """A bot that names no run has one, which goes by the bot's name."""
        run = self.item.run if self.item else self.run and self.run.id
        return run or self.bot

    @cached_property
    def state(self) -> State:
        if self.item is None:
            assert self.run
            return _state_of_run(self.run)
        state = _state_of_item(self.item)
        if state is State.NEEDS_ATTENTION and self.run:  # The run may know what it needs.
            return min(state, _state_of_run(self.run))
        return state

    @property
    def is_grave(self) -> bool:
        return self.state is State.HIGH_RISK

    @property
    def since(self) -> datetime:
        if self.item:
            return self.item.created_at
        assert self.run
        return self.run.since

    @property
    def bot(self) -> str:
        return self.item.bot if self.item else self.run.bot if self.run else ""

    @property
    def project(self) -> str:
        return names_of(self.bot, self.folder)[0]

    @property
    def branch(self) -> str:
        return one_line(self.run.branch or "", 60) if self.run else ""

    @property
    def agent(self) -> str:
        machine = self.item.machine if isinstance(self.item, Request) else None
        machine = machine or (self.run.origin.machine if self.run else None)
        parts = names_of(self.bot, self.folder)[1], machine and f"on {one_line(machine, 60)}"
        return " ".join(filter(None, parts))

    @cached_property
    def headline(self) -> str:
        if self.item and self.state not in (State.AT_PROMPT, State.EXPIRED_HOLD):
            return one_line(headline_of(self.item))
        assert self.run
        doing = one_line(self.run.doing)
        match self.state:
            case State.AT_PROMPT:
                return f"Waits in its terminal: {doing}" if doing else "Waits in its terminal"
            case State.EXPIRED_HOLD:
                return "A call was held, and nobody answered"
            case State.STOPPED:
                return "Stopped by you"
            case State.SCHEDULED:
                return self.run.shown_state
            case State.FINISHED:
                return first_sentence(self.run.doing) or self.run.gist or "Finished"
        return doing or self.run.gist or "Working"

    @property
    def order(self) -> tuple[object, ...]:
        """What waited longest comes first, and what finished last. Working rows keep still."""
        match self.state.section:
            case Section.NEEDS_YOU:
                return self.state, self.since, self.item.seq if self.item else 0
            case Section.WORKING:
                return self.state, self.project.casefold(), self.key
        return self.state, -self.since.timestamp()

    @property
    def folder(self) -> str | None:
        asked_in = self.item.project if isinstance(self.item, Request) else None
        return asked_in or (self.run.project if self.run else None)


def names_of(bot: str, folder: str | None = None) -> tuple[str, str]:
    """The project and the agent. A bot that works in no project goes by its own name."""
    agent, _, named = one_line(bot, 200).partition(" · ")
    project = named or one_line(project_name(folder), 200)
    return (project, agent) if project and project != agent else (agent, "")


def run_key(link: HubLink, run: str) -> str:
    return f"run\0{link.name}\0{run}"


def listed(link: HubLink, item: Item) -> Listed:
    return Listed(link, item, link.runs.by_id.get(item.run or item.bot))


def queue_of(links: Iterable[HubLink], settings: Settings) -> list[Listed]:
    everything = (each for link in links for each in _of_hub(link, settings))
    return sorted(everything, key=lambda each: each.order)


def _of_hub(link: HubLink, settings: Settings) -> Iterator[Listed]:
    waiting = [listed(link, item) for item in link.waiting.values()]
    yield from waiting
    covered = {each.run.id for each in waiting if each.run}
    runs = [Listed(link, None, run) for run in link.runs.by_id.values() if run.id not in covered]
    news = (listed(link, notice) for notice in link.finished.values())
    for each in (*runs, *(each for each in news if each.run is None)):
        if each.state.section is Section.NEEDS_YOU or not settings.bot(each.bot).hidden:
            yield each


def _state_of_item(item: Item) -> State:
    if not item.is_open:
        return State.FINISHED
    if not isinstance(item, Request):
        return _NOTICE_STATES.get(item.kind, State.NEEDS_ATTENTION)
    if item.is_high:
        return State.HIGH_RISK
    return State.APPROVAL if item.kind is Kind.APPROVAL else State.QUESTION


def _state_of_run(run: LiveRun) -> State:
    if run.is_at_prompt:
        return State.AT_PROMPT
    if run.expired_hold:
        return State.EXPIRED_HOLD
    return State.STOPPED if run.is_stopped else _RUN_STATES.get(run.state, State.WORKING)
