"""Moving a queued action on, and keeping it in step with its request."""

from sayso.core.actions import as_text
from sayso.core.callers import Caller, Role
from sayso.core.credentials import mask_text
from sayso.core.events import EventKind
from sayso.core.permits.queue import ActionStatus, QueuedAction
from sayso.core.requests import Request
from sayso.core.text import one_line
from sayso.hub.ledger import SAYSO, Change
from sayso.store import actions, requests
from sayso.store.actions import Stored

_EXECUTIONS = {
    ActionStatus.DONE: "Executed",
    ActionStatus.FAILED: "Failed",
    ActionStatus.UNKNOWN: "Outcome unknown",
}


def move(
    change: Change, stored: Stored, status: ActionStatus, actor: str, **columns: object
) -> QueuedAction:
    columns = {"leased_until": None, **columns, "status": status, "updated_at": change.now}
    actions.update(change.db, stored.action.id, **columns)
    change.record(EventKind.ACTION_CHANGED, stored.action.id, stored.person, actor, status=status)
    action = QueuedAction.model_validate(dict(stored.action) | columns)
    if action.request and status in _EXECUTIONS:
        _tell_request(change, stored.person, action.request, action)
    return action


def follow_request(change: Change, ended: Request) -> None:
    if (stored := actions.of_request(change.db, ended.id)) is None:
        return
    if ended.decision is None:
        move(change, stored, ActionStatus(ended.status), SAYSO)
    else:
        status = ActionStatus.APPROVED if ended.approved else ActionStatus.DENIED
        by = ended.decision.by
        move(change, stored, status, by, decided_by=by, note=ended.note)


def _tell_request(change: Change, person: str, request_id: str, action: QueuedAction) -> None:
    owned = requests.find(change.db, Caller(person, Role.AGENT), request_id)
    assert owned
    result = mask_text(one_line(as_text(action.result), 600))
    execution = ": ".join(filter(None, (_EXECUTIONS[action.status], result)))
    requests.update(change.db, owned.request.model_copy(update={"execution": execution}))
    change.record(EventKind.REQUEST_AMENDED, request_id, person, action.bot, why=action.status)
