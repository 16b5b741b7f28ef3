"""Judging a call before it runs: by the person's rules, and by the risk check."""

from asyncio import to_thread
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from sayso.agents import patches
from sayso.core.actions import Risk, ToolCall
from sayso.core.errors import Unavailable
from sayso.core.permits import rulings
from sayso.core.permits.permissions import edit_key, key_of, permission_for, raised
from sayso.core.permits.rules import SHELL, Permission, Place, Rule, Tier
from sayso.core.text import one_line
from sayso.hub.asking.rules import Rules, deciders
from sayso.hub.model.checks import Checks
from sayso.hub.runs.context import HookContext

_EXCUSED = Risk(level="low", reason="the person marked this command as safe here")


@dataclass(frozen=True)
class Attempt:
    """A call that a bot is about to make."""

    person: str
    place: Place
    call: ToolCall
    folder: str = ""
    task: str | None = None
    named_key: str | None = None

    @property
    def own_key(self) -> str:
        return key_of(self.call, self.folder)

    @property
    def key(self) -> str:
        """A bot may name its permission, but never pass one command off as another."""
        own, named = self.own_key, self.named_key
        return named if named and not (own.startswith(SHELL) and named.startswith(SHELL)) else own

    @property
    def deniable_keys(self) -> set[str]:
        """A patch has one key, but a rule against any of its files stops it."""
        keys = {self.key, self.own_key}
        match self.call.input:
            case {"patch": str(patch)}:
                keys.update(edit_key(path, self.folder) for path in patches.files_in(patch))
        return keys


@dataclass(frozen=True)
class Judgement:
    risk: Risk | None = None
    denial: Rule | None = None

    @property
    def refusal(self) -> str | None:
        """What the bot is told, if a rule denies the call."""
        if self.denial is None:
            return None
        return (
            f"The person has a rule against this, in Sayso: {one_line(self.denial.what)}. "
            "Do not reach the same effect another way."
        )


@dataclass(frozen=True)
class GateVerdict:
    verdict: Literal["allow", "deny", "ask"]
    permission: Permission
    judgement: Judgement
    decided_by: str | None = None


@dataclass(frozen=True)
class Gate:
    rules: Rules
    checks: Checks

    async def judge(self, context: HookContext, call: ToolCall, *, only_reads: bool) -> Judgement:
        """For a coding agent, which decides by itself whether to ask about the rest."""
        return await self._judge(_attempt(context, call), only_reads=only_reads)

    async def allows(self, context: HookContext, call: ToolCall, risk: Risk | None) -> bool:
        """Whether a rule answers the agent's permission prompt with a yes."""
        permission = permission_for(call, context.folder, risk)
        return bool(
            permission and await to_thread(self._grants, _attempt(context, call), permission)
        )

    async def clear(self, attempt: Attempt, claimed: Tier) -> GateVerdict:
        """For a bot that leaves it to Sayso, and to the tier that it claims, whether to ask."""
        judgement = await self._judge(attempt)
        permission = Permission(key=attempt.key, tier=raised(claimed, judgement.risk))
        if judgement.denial:
            return GateVerdict("deny", permission, judgement, deciders([judgement.denial]))
        if permission.tier is Tier.TRIVIAL:
            return GateVerdict("allow", permission, judgement, "its trivial tier")
        if grants := await to_thread(self._grants, attempt, permission):
            return GateVerdict("allow", permission, judgement, deciders(grants))
        return GateVerdict("ask", permission, judgement)

    async def _judge(self, attempt: Attempt, *, only_reads: bool = False) -> Judgement:
        denial, excuse = await to_thread(self._consult, attempt)
        if denial or only_reads:
            return Judgement(denial=denial)
        if excuse is None:
            return Judgement(await self.checks.risk_of(attempt.call, attempt.task, attempt.folder))
        if tampering := await to_thread(self.checks.tampering, attempt.call, attempt.folder):
            return Judgement(tampering)
        await to_thread(self._record, attempt, [excuse])
        return Judgement(_EXCUSED)

    def _consult(self, attempt: Attempt) -> tuple[Rule | None, Rule | None]:
        """The rule that denies it, and the one that spares it the risk check."""
        rules: list[Rule] = []
        with suppress(Unavailable):  # With no database, the risk check must still have its say.
            rules = self.rules.reaching(attempt.person, attempt.place)
        if not rules:
            return None, None
        for key in attempt.deniable_keys:
            if denial := rulings.denying(rules, key):
                with suppress(Unavailable):  # A denial stands even if it cannot be counted.
                    self._record(attempt, [denial])
                return denial, None
        return None, rulings.excusing(rules, attempt.own_key)

    def _grants(self, attempt: Attempt, permission: Permission) -> list[Rule]:
        grants = rulings.allowing(self.rules.reaching(attempt.person, attempt.place), permission)
        if uncounted := [rule for rule in grants if not rule.false_alarm]:
            self._record(attempt, uncounted)
        return grants

    def _record(self, attempt: Attempt, used: Sequence[Rule]) -> None:
        self.rules.record_use(attempt.person, attempt.place, attempt.key, used)


def _attempt(context: HookContext, call: ToolCall) -> Attempt:
    place = Place(context.bot, context.run, context.project)
    return Attempt(context.caller.person, place, call, context.folder, context.turn.task)
