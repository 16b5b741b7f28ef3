"""Judging a call before it runs: by the person's rules, and by the risk check."""

from dataclasses import dataclass

from sayso.core.actions import Risk, ToolCall
from sayso.hub.ledger import Ledger
from sayso.hub.scene import Scene
from sayso.hub.watching import Watcher


@dataclass(frozen=True)
class Judgement:
    risk: Risk | None = None
    refusal: str | None = None  # A rule denies it, and this is what the bot is told.


@dataclass(frozen=True)
class Gate:
    ledger: Ledger
    watcher: Watcher

    async def judge(self, scene: Scene, call: ToolCall, *, only_reads: bool) -> Judgement:
        if only_reads:
            return Judgement()
        return Judgement(await self.watcher.risk_of(call, scene.turn.task, scene.folder))

    async def allows(self, scene: Scene, call: ToolCall, risk: Risk | None) -> bool:
        """Whether a rule answers the agent's permission prompt with a yes."""
        return False
