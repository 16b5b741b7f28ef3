"""Queued actions: a bot proposes, the person or a rule decides, and one executor claims."""

from asyncio import to_thread
from datetime import datetime, timedelta

import sqlalchemy as sa

from sayso.agents.display import any_call
from sayso.core.actions import ToolCall
from sayso.core.callers import Caller
from sayso.core.errors import Conflict, Forbidden, NotFound
from sayso.core.events import EventKind
from sayso.core.ids import long_id
from sayso.core.kinds import Kind
from sayso.core.notices import Report
from sayso.core.permits.permissions import key_of
from sayso.core.permits.queue import (
    CLAIM_SECONDS,
    ActionStatus,
    Claim,
    Execution,
    Proposal,
    QueuedAction,
    Renewal,
)
from sayso.core.permits.rules import SHELL, Place
from sayso.core.requests import Ask
from sayso.hub.access.teams import with_team
from sayso.hub.activity import ActivityLog
from sayso.hub.asking import notices, requests
from sayso.hub.asking.action_states import move
from sayso.hub.asking.notices import Findings
from sayso.hub.asking.rules import deciders, record_use
from sayso.hub.ledger import SAYSO, Change, Ledger
from sayso.hub.permits.denials import denial_of
from sayso.hub.permits.gate import Attempt, Gate, GateVerdict
from sayso.store import actions, rules
from sayso.store.actions import Stored
from sayso.store.scope import slot_of

_LEASE = timedelta(seconds=CLAIM_SECONDS)
_RECENT = timedelta(days=1)
_FIRST_STATUS = {
    "allow": ActionStatus.APPROVED,
    "deny": ActionStatus.DENIED,
    "ask": ActionStatus.PENDING,
}


class Actions:
    def __init__(
        self, ledger: Ledger, request_service: requests.Requests, gate: Gate, activity: ActivityLog
    ) -> None:
        self._ledger = ledger
        self._requests = request_service
        self._gate = gate
        self._activity = activity
        self._started_at = ledger.now()

    async def propose(self, caller: Caller, proposal: Proposal) -> tuple[QueuedAction, bool]:
        """The action and whether it is new."""
        _check_bot(caller, proposal.bot)
        if first := await to_thread(self._proposed_before, caller, proposal):
            return first, False
        place = Place(proposal.bot, caller.own_run(proposal.run), proposal.project)
        call = ToolCall(proposal.type, proposal.payload)
        attempt = Attempt(
            caller.person, place, call, place.project or "", proposal.description, _key(proposal)
        )
        clearance = await self._gate.clear_for_later(attempt, proposal.tier)
        action, is_new = await to_thread(self._add, caller, proposal, clearance)
        if is_new and clearance.verdict != "ask":
            described = ToolCall(proposal.type, proposal.description)
            self._activity.log_without_hook(
                caller.person, place, described, clearance.judgement.logged
            )
        return action, is_new

    def recent(self, caller: Caller, bot: str | None) -> list[QueuedAction]:
        self._requests.expire_due()
        self.tend()
        with self._ledger.read() as db:
            found = actions.recent(db, caller, bot, self._ledger.now() - _RECENT)
        return [stored.action for stored in found]

    def get(self, caller: Caller, action_id: str) -> QueuedAction:
        self._requests.expire_due()
        self.tend()
        with self._ledger.read() as db:
            return _found(actions.find(db, caller, action_id)).action

    def claim(self, caller: Caller, claim: Claim) -> QueuedAction | None:
        """The oldest approved action. A retry gets the same one, and nobody else ever does."""
        _check_bot(caller, claim.bot)
        with self._ledger.change() as change:
            db, person = change.db, caller.person
            if first := actions.claimed_as(db, person, claim.bot, claim.claim):
                return first.action if first.action.status is ActionStatus.RUNNING else None
            while stored := actions.next_approved(db, person, claim.bot, claim.types):
                if not _deny_by_newer_rule(change, stored):
                    lease = {"claim": claim.claim, "leased_until": change.now + _LEASE}
                    return move(change, stored, ActionStatus.RUNNING, claim.bot, **lease)
        return None

    def renew(self, caller: Caller, action_id: str, renewal: Renewal) -> QueuedAction:
        with self._ledger.change() as change:
            action = _claimed(change, caller, action_id, renewal.claim).action
            if action.status is ActionStatus.RUNNING:
                actions.update(change.db, action.id, leased_until=change.now + _LEASE)
        return action

    def finish(self, caller: Caller, action_id: str, execution: Execution) -> QueuedAction:
        """A result that comes after the outcome was given up as unknown is still the truth."""
        status = ActionStatus.DONE if execution.ok else ActionStatus.FAILED
        with self._ledger.change() as change:
            stored = _claimed(change, caller, action_id, execution.claim)
            action = stored.action
            if action.status in (ActionStatus.RUNNING, ActionStatus.UNKNOWN):
                return move(change, stored, status, action.bot, result=execution.result)
        if (action.status, action.result) != (status, execution.result):
            raise Conflict(f"action {action.id} already has another result")
        return action

    def tend(self) -> datetime | None:
        """Give up on silent executors, and return when the next claim lapses."""
        with self._ledger.read() as db:
            due = actions.next_lapse(db)
        # No executor could renew while there was no hub.
        if due is None or (due := max(due, self._started_at + _LEASE)) > self._ledger.now():
            return due
        with self._ledger.change() as change:
            for stored in actions.lapsed(change.db, change.now):
                action = move(change, stored, ActionStatus.UNKNOWN, SAYSO)
                body = (
                    f"Outcome unknown: {action.description}\n\nIts executor stopped in the middle. "
                    "Check whether it took effect; it will not be run again."
                )
                report = Report(bot=action.bot, kind=Kind.NEEDS_ATTENTION, body=body)
                notices.post(change, stored.person, report, Findings())
            return actions.next_lapse(change.db)

    def _proposed_before(self, caller: Caller, proposal: Proposal) -> QueuedAction | None:
        self._requests.expire_due()
        with self._ledger.read() as db:
            return _first_try(db, caller, proposal)

    def _add(
        self, caller: Caller, proposal: Proposal, clearance: GateVerdict
    ) -> tuple[QueuedAction, bool]:
        with self._ledger.change() as change:
            if first := _first_try(change.db, caller, proposal):
                return first, False
            request = None
            if clearance.verdict == "ask":
                run = caller.own_run(proposal.run)
                ask = with_team(change.db, caller.person, run, _ask(proposal, clearance))
                request = requests.add(change, caller.person, ask)
            action = QueuedAction(
                **proposal.model_dump(include={"bot", "type", "description", "payload"}),
                id=long_id(),
                permission=clearance.permission.key,
                tier=clearance.permission.tier,
                status=_FIRST_STATUS[clearance.verdict],
                request=request and request.id,
                decided_by=clearance.decided_by,
                created_at=change.now,
                updated_at=change.now,
            )
            actions.add(change.db, action, caller.person, proposal.project, _slot(caller, proposal))
            actor = clearance.decided_by or proposal.bot
            change.record(
                EventKind.ACTION_CHANGED, action.id, caller.person, actor, status=action.status
            )
        return action, True


def _key(proposal: Proposal) -> str:
    if proposal.key:
        return f"{proposal.type}:{proposal.key.removeprefix(f'{proposal.type}:')}"
    own = key_of(ToolCall(proposal.type, proposal.payload))
    # With no key, "always" covers no more than the words that the person read.
    return own if own.startswith(SHELL) else f"{proposal.type}:{proposal.description}"


def _ask(proposal: Proposal, clearance: GateVerdict) -> Ask:
    """It belongs to no run, so that it stays open when its bot has exited."""
    call = ToolCall(proposal.type, proposal.payload)
    return Ask(
        **proposal.model_dump(include={"bot", "project", "machine", "team", "to_team", "timeout"}),
        title=proposal.description,
        action=None if call.input is None else any_call(call, "").action,
        risk=clearance.judgement.risk,
        permission=clearance.permission,
    )


def _slot(caller: Caller, proposal: Proposal) -> str | None:
    return slot_of(caller.person, proposal.bot, None, proposal.once)


def _first_try(db: sa.Connection, caller: Caller, proposal: Proposal) -> QueuedAction | None:
    if not (slot := _slot(caller, proposal)) or not (stored := actions.in_slot(db, slot)):
        return None
    first = stored.action
    if any(getattr(first, n) != getattr(proposal, n) for n in ("type", "description", "payload")):
        raise Conflict(f"action {first.id} was proposed under this name, with other content")
    return first


def _deny_by_newer_rule(change: Change, stored: Stored) -> bool:
    """Deny outranks allow, up to the moment at which the action is claimed."""
    action, place = stored.action, Place(stored.action.bot, project=stored.project)
    reaching = rules.reaching(change.db, stored.person, place, change.now)
    call, folder = ToolCall(action.type, action.payload), stored.project or ""
    keys = {action.permission, *Attempt(stored.person, place, call, folder).deniable_keys}
    if denial := denial_of(reaching, call, keys, folder, None):
        record_use(change, stored.person, place, action.permission, [denial])
        by = deciders([denial])
        move(change, stored, ActionStatus.DENIED, by, decided_by=by)
    return denial is not None


def _check_bot(caller: Caller, bot: str) -> None:
    if caller.bot and caller.bot != bot:
        raise Forbidden(f"this token is good only for the actions of {caller.bot}")


def _claimed(change: Change, caller: Caller, action_id: str, claim: str) -> Stored:
    stored = _found(actions.find(change.db, caller, action_id))
    if stored.claim != claim:
        raise Conflict(f"action {action_id} was not claimed under that name")
    return stored


def _found(stored: Stored | None) -> Stored:
    if stored is None:
        raise NotFound("there is no such action")
    return stored
