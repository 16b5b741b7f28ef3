"""Checking the calls of bots that have no hooks, and asking the person where that is needed."""

from asyncio import to_thread
from dataclasses import dataclass

from sayso.agents.display import any_call
from sayso.core.actions import ToolCall
from sayso.core.callers import Caller
from sayso.core.calls import CallCheck, CheckedCall, CheckedPermission, PermissionCheck
from sayso.core.errors import Forbidden, InvalidInput, RateLimited
from sayso.core.permits.rules import Place, command_of
from sayso.core.requests import Ask
from sayso.hub.activity import ActivityLog
from sayso.hub.asking.requests import Requests, could_not_ask
from sayso.hub.permits.gate import Attempt, Gate


@dataclass(frozen=True)
class Calls:
    gate: Gate
    requests: Requests
    activity: ActivityLog

    async def check(self, caller: Caller, check: CallCheck) -> CheckedCall:
        """The call may run, is refused, or waits for the request that comes back."""
        run = caller.own_run(check.run)
        if refusal := self.gate.stop_refusal(caller.person, run or check.bot):
            return CheckedCall(refusal=refusal)
        place, folder = Place(check.bot, run, check.project or check.folder), check.folder or ""
        call = ToolCall(check.tool, check.input)
        attempt = Attempt(caller.person, place, call, folder, check.task, check.permission)
        # A retry of a held call stays held, whatever a check would say now.
        first = None
        if check.key:
            first = await to_thread(self.requests.by_key, caller, check.bot, run, check.key)
        if first:
            risk, permission, preview = first.risk, first.permission, first.preview
        else:
            found = await self.gate.clear(attempt, check.tier)
            risk, permission = found.judgement.risk, found.permission
            preview = found.judgement.preview
            if found.verdict != "ask":
                self.activity.log_without_hook(caller.person, place, call, found.judgement.logged)
                return CheckedCall(risk=risk, refusal=found.judgement.refusal)
        copied = {"bot", "run", "key", "machine", "team", "to_team", "timeout"}
        ask = Ask(
            **vars(any_call(call, folder)),
            **check.model_dump(include=copied),
            project=place.project,
            risk=risk,
            preview=preview,
            permission=permission,
            leaves_sandbox=attempt.leaves_sandbox,
        )
        try:
            request, _ = await to_thread(self.requests.open, caller, ask)
        except (RateLimited, Forbidden, InvalidInput) as error:
            # Not an error status, which a caller may take for leave to go ahead.
            return CheckedCall(risk=risk, refusal=could_not_ask(error))
        return CheckedCall(risk=risk, request=request)

    async def check_permission(self, caller: Caller, check: PermissionCheck) -> CheckedPermission:
        action_type, _, target = check.key.partition(":")
        about = {"command" if command_of(check.key) else "target": target}
        place = Place(check.bot, caller.own_run(check.run), check.project)
        attempt = Attempt(caller.person, place, ToolCall(action_type, about), named_key=check.key)
        found = await self.gate.clear(attempt, check.tier)
        return CheckedPermission(
            verdict=found.verdict, tier=found.permission.tier, decided_by=found.decided_by
        )
