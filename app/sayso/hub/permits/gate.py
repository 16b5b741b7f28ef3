"""Judging a call before it runs: by the person's Stop, their rules, and the risk check.

An agent waits for the verdict, so nothing here touches the database or the hub's thread pool.
Rules and Stops come from memory, work that takes time gets a thread of its own, and uses are
counted in the background. A call that cannot be checked in full is held.
"""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PureWindowsPath
from typing import Literal

from sayso import look
from sayso.agents import patches
from sayso.core.actions import Risk, ToolCall
from sayso.core.activity import ActivityKind, Passing
from sayso.core.permits import rulings
from sayso.core.permits.bounds import Bounds
from sayso.core.permits.permissions import edit_key, key_of, permission_for, raised
from sayso.core.permits.rules import SHELL, Permission, Place, Rule, Tier
from sayso.core.previews import Preview
from sayso.core.requests import Request
from sayso.core.shell import means_the_same_in_bash
from sayso.core.text import one_line
from sayso.decider.risk import opened_prompt
from sayso.hub.asking.rules import deciders, record_use
from sayso.hub.model.checks import Checks
from sayso.hub.permits.cache import RuleCache
from sayso.hub.permits.denials import denial_of
from sayso.hub.permits.grants import grants_for
from sayso.hub.permits.policy import Case, Policy, Ruling, preview_by_text, workplace_of
from sayso.hub.permits.unchecked import UncheckedCalls
from sayso.hub.runs.context import HookContext
from sayso.hub.runs.records import RunRecords
from sayso.system.threads import in_daemon_thread

logger = logging.getLogger(__name__)

# On the clock. The check limits its own CPU time, so only a starved machine gets this far.
MAX_CHECK_SECONDS = 20.0

_STOPPED = (
    "The person has stopped this run, in Sayso, so this call was not made and no other will be. "
    "Try nothing else: say briefly where the work stands, and end your turn."
)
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
    context: HookContext | None = None  # For a coding agent, whose disk and orders count too.

    @property
    def own_key(self) -> str:
        return key_of(self.call, self.folder)

    @property
    def key(self) -> str:
        """A bot may name its permission, but never pass one command off as another."""
        own, named = self.own_key, self.named_key
        return named if named and not (own.startswith(SHELL) and named.startswith(SHELL)) else own

    @property
    def leaves_sandbox(self) -> bool:
        """Of a command only: to a bot's other tools, `escalate` may mean anything."""
        return self.own_key.startswith(SHELL) and self.call.leaves_sandbox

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
    is_stopped: bool = False
    passing: Passing | None = None  # Why it needs no question, if there is more than its risk.
    preview: Preview | None = None  # Of a call that is held.

    @property
    def logged(self) -> Passing:
        """What Activity says of the call, if the person is not asked."""
        if self.is_stopped:
            return Passing(kind=ActivityKind.DENIED, reason="you had stopped the run")
        if self.denial:
            return Passing(kind=ActivityKind.DENIED, reason=self.denial.sentence)
        if self.passing:
            return self.passing
        if self.risk is None:
            return Passing(kind=ActivityKind.UNCHECKED, reason="the risk check gave no verdict")
        return Passing(reason=self.risk.reason or f"{self.risk.level} risk")

    @property
    def refusal(self) -> str | None:
        """What the bot is told, if a Stop or a rule denies the call."""
        if self.is_stopped:
            return _STOPPED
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
    cache: RuleCache
    checks: Checks
    policy: Policy
    records: RunRecords
    unchecked: UncheckedCalls

    def stop_refusal(self, person: str, run: str) -> str | None:
        """What to tell a run that the person has stopped, or None if they have not."""
        return _STOPPED if self.cache.is_stopped(person, run) else None

    async def judge(self, context: HookContext, call: ToolCall, *, only_reads: bool) -> Judgement:
        """Judge a coding agent's call. The agent decides by itself whether to ask about it."""
        attempt = _attempt(context, call)
        if self._is_stopped(attempt):
            return Judgement(is_stopped=True)
        judgement = await self._judge(attempt, only_reads=only_reads)
        risk = judgement.risk
        if judgement.denial or not self.checks.is_risk_check_on:
            return judgement
        may_hold = risk is not _EXCUSED and not (risk and risk.held)
        if may_hold and (unseen := await _unseen_part(context, call)):
            return Judgement(Risk(level="high", reason=unseen, held=True))
        if not only_reads:
            self._note_check(attempt, context.agent.title, risk)
        return judgement

    async def prepare(self, context: HookContext, call: ToolCall, risk: Risk) -> Preview | None:
        """Look at a call that the agent's own prompt asks about, and copy what it would lose.

        The copy cannot wait for the yes, which may be given in the terminal.
        """
        case = self._case(context, call, risk)
        try:
            return await in_daemon_thread(self.policy.prepare, case)
        except Exception:
            logger.exception("the look at a call failed")
            return None

    async def confirm(self, context: HookContext, call: ToolCall, yes: Request) -> Ruling | None:
        """Copy what an allowed call would lose. Returns what to ask anew, if that is needed."""
        if yes.risk is None:
            return None
        case = self._case(context, call, yes.risk)
        try:
            return await in_daemon_thread(self.policy.confirm, case, yes.preview)
        except Exception:
            if yes.preview and yes.preview.copy_status == "will-keep":
                raise  # The hook then denies the call.
            logger.exception("the look at an allowed call failed")
            return None

    async def allows(
        self, context: HookContext, call: ToolCall, risk: Risk | None
    ) -> Passing | None:
        """Which rules answer the agent's permission prompt with a yes, if any do."""
        attempt = _attempt(context, call)
        if self._is_stopped(attempt):
            return None
        permission = await in_daemon_thread(permission_for, call, context.folder, risk)
        grants = await self._grants(attempt, permission) if permission else []
        return _by_rules(grants) if grants else None

    async def clear(self, attempt: Attempt, claimed: Tier) -> GateVerdict:
        """Allow, deny or ask, for a bot that leaves that to Sayso and to the tier it claims."""
        if self._is_stopped(attempt):
            permission = Permission(key=attempt.key, tier=claimed)
            return GateVerdict("deny", permission, Judgement(is_stopped=True), "the person's Stop")
        return await self.clear_for_later(attempt, claimed)

    async def clear_for_later(self, attempt: Attempt, claimed: Tier) -> GateVerdict:
        """The same for a queued action, which meets a Stop only when it is claimed."""
        judgement = await self._judge(attempt)
        permission = Permission(key=attempt.key, tier=raised(claimed, judgement.risk))
        if judgement.denial:
            return GateVerdict("deny", permission, judgement, deciders([judgement.denial]))
        if permission.tier is Tier.TRIVIAL:
            decided_by = "its trivial tier"
        elif grants := await self._grants(attempt, permission):
            decided_by = deciders(grants)
            judgement = replace(judgement, passing=judgement.passing or _by_rules(grants))
        else:
            return GateVerdict("ask", permission, judgement)
        self._note_check(attempt, attempt.place.bot, judgement.risk)
        return GateVerdict("allow", permission, judgement, decided_by)

    def _note_check(self, attempt: Attempt, who: str, risk: Risk | None) -> None:
        if risk:
            self.unchecked.note_checked()
        elif self.checks.is_risk_check_on:
            self.unchecked.note_unchecked(attempt.person, who)

    def _case(self, context: HookContext, call: ToolCall, risk: Risk) -> Case:
        attempt = _attempt(context, call)
        rules = self.cache.rules_for(attempt.person, attempt.place)
        return Case(context, attempt.call, risk, rules, rulings.excusing(rules, attempt.own_key))

    def _is_stopped(self, attempt: Attempt) -> bool:
        return self.cache.is_stopped(attempt.person, attempt.place.run or attempt.place.bot)

    async def _judge(self, attempt: Attempt, *, only_reads: bool = False) -> Judgement:
        try:
            async with asyncio.timeout(MAX_CHECK_SECONDS):
                return await self._check(attempt, only_reads=only_reads)
        except TimeoutError:
            reason = "it could not be checked in time"
        except Exception:
            logger.exception("the check of a call failed")
            reason = "its check failed; the hub's log says where"
        return Judgement(Risk(level="high", reason=reason, held=True))

    async def _check(self, attempt: Attempt, *, only_reads: bool) -> Judgement:
        rules = self.cache.rules_for(attempt.person, attempt.place)
        denial, excuse = await in_daemon_thread(_consult, rules, attempt) if rules else (None, None)
        if denial:
            self._count(attempt, [denial])
            return Judgement(denial=denial)
        if only_reads:
            risk = self.checks.reading_copies(attempt.call, attempt.folder)
            return Judgement(risk, passing=Passing(reason="only reads"))
        text = await self.checks.risk_of(attempt.call, attempt.task, attempt.folder)
        if text and attempt.context:
            case = Case(attempt.context, attempt.call, text, rules, excuse)
            ruling = await in_daemon_thread(self.policy.decide, case)
            if ruling.rules:
                self._count(attempt, ruling.rules)
            return Judgement(ruling.risk, passing=ruling.passing, preview=ruling.preview)
        if (
            text
            and text.held
            and (preview := await in_daemon_thread(preview_by_text, attempt.call))
        ):
            return Judgement(text.model_copy(update={"depends_on_state": True}), preview=preview)
        if excuse is None or (text and text.tampers):
            return Judgement(text)
        self._count(attempt, [excuse])
        return Judgement(_EXCUSED, passing=_by_rules([excuse]))

    async def _grants(self, attempt: Attempt, permission: Permission) -> list[Rule]:
        rules = self.cache.rules_for(attempt.person, attempt.place)
        if _is_read_differently(attempt.call):
            rules = [rule for rule in rules if rule.key == permission.key and not rule.is_prefix]
        if not rules or attempt.leaves_sandbox:
            return []
        bounds = Bounds(attempt.place.project or "", attempt.folder)
        branch = attempt.context.branch if attempt.context else None
        grants = await in_daemon_thread(grants_for, rules, attempt.call, permission, bounds, branch)
        if uncounted := [rule for rule in grants if not rule.lifts_holds]:  # Those are counted.
            self._count(attempt, uncounted)
        return grants

    def _count(self, attempt: Attempt, used: Sequence[Rule]) -> None:
        person, place = attempt.person, attempt.place
        count = partial(record_use, person=person, place=place, key=attempt.key, used=used)
        self.records.log(count, row=min(rule.id for rule in used))


async def _unseen_part(context: HookContext, call: ToolCall) -> str | None:
    """Why the check cannot see all that a call leads to, if it cannot."""
    if call.unread or not context.agent.types_unseen:
        return call.unread
    program = await in_daemon_thread(opened_prompt, call.tool, call.input)
    return program and f"opens {program}, and Sayso cannot see what the agent then types into it"


def _consult(rules: Sequence[Rule], attempt: Attempt) -> tuple[Rule | None, Rule | None]:
    """The rule that denies the call, and the one that spares it the risk check."""
    workplace = attempt.context and workplace_of(attempt.context)
    disk = look.disk_of(workplace) if workplace else None
    denial = denial_of(rules, attempt.call, attempt.deniable_keys, attempt.folder, disk)
    return denial, rulings.excusing(rules, attempt.own_key)


def _is_read_differently(call: ToolCall) -> bool:
    """Whether its shell may run other commands than Bash would, whose reading the rules see."""
    match call.input:
        case {"shell": "powershell", "command": str(command)}:
            return not means_the_same_in_bash(command)
    return False


def _by_rules(rules: Sequence[Rule]) -> Passing:
    return Passing(kind=ActivityKind.RULE, reason="; ".join(rule.sentence for rule in rules))


def _attempt(context: HookContext, call: ToolCall) -> Attempt:
    place = Place(context.bot, context.run, context.project)
    call = _with_platform(call, context)
    task = context.record.task
    return Attempt(context.caller.person, place, call, context.folder, task, context=context)


def _with_platform(call: ToolCall, context: HookContext) -> ToolCall:
    """The call with what its text is to be read by: the shell, and the project's drive.

    The hook's platform decides these, whatever arguments the model has added.
    """
    match call.input:
        case {"command": _} | {"file_path": _} if not call.tool.startswith("mcp_"):
            arguments = {name: each for name, each in call.input.items() if name.lower() != "shell"}
            is_windows = context.origin.platform == "win32"
            if is_windows or PureWindowsPath(context.project).drive:
                arguments["project"] = context.project
            if is_windows and context.agent.uses_powershell:
                arguments["shell"] = "powershell"
            return replace(call, input=arguments)
    return call
