"""A hook's event as the hub meets it: where it takes place, and the line back to the hook."""

from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from sayso.agents.agent import Agent, Reply
from sayso.core.bots.origins import Origin
from sayso.core.bots.record import Process, RunRecord
from sayso.core.callers import Caller
from sayso.hub.runs.records import RunRef
from sayso.hub.runs.turn_state import TurnState


class HookConnection(Protocol):
    """The open connection to one invocation of a hook."""

    key: str
    is_resumed: bool
    origin: Origin
    environment: dict[str, str]
    git_root: str  # As a hook on another machine found it.
    git_branch: str  # Likewise; empty on a detached HEAD.

    async def hold(self, seconds: float, reconnect_for: float, fallback: Reply) -> None: ...

    async def wait(self, seconds: float) -> None:
        """Have the hook wait this long for the next line, even if its hold ends sooner."""

    async def reply(self, reply: Reply) -> bool:
        """Send the last word, once. Returns whether the hook was still there to take it."""

    async def wake(self, text: str) -> None:
        """Have an idle hook begin a turn with `text`."""

    async def dropped(self) -> None:
        """Returns when the hook has gone."""


@dataclass(frozen=True)
class HookContext:
    """Where a hook's event takes place."""

    caller: Caller
    agent: Agent
    bot: str
    run: str
    folder: str
    project: str
    branch: str | None
    origin: Origin
    process: Process | None
    record: RunRecord
    turn: TurnState
    received_at: datetime

    @property
    def ref(self) -> RunRef:
        return RunRef(self.caller.person, self.run, self.bot)
