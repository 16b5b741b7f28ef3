"""What the person does with wakes: list them, run one now, cancel one, give its task away."""

from sayso.core.callers import Caller, Role
from sayso.core.errors import Conflict, NotFound
from sayso.core.events import EventKind
from sayso.core.wakes import BotRef, Handover, TaskContext, Wake, WakeStatus
from sayso.hub.ledger import Change, Ledger
from sayso.hub.wakes import lifecycle
from sayso.hub.wakes.tasks import context_of, visible_task
from sayso.store import runs, tasks, wakes
from sayso.store.wakes import WakeRow

_MAX_ENDED_WAKES = 200


class WakeAdmin:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def listed(self, caller: Caller, ref: BotRef, *, ended_too: bool) -> list[Wake]:
        """A bot sees only its own."""
        bot = ref.bot if caller.role is Role.APPROVER else lifecycle.bot_of(caller, ref)
        with self._ledger.read() as db:
            return wakes.listed(
                db, caller, _MAX_ENDED_WAKES * ended_too, **({"bot": bot} if bot else {})
            )

    def run_now(self, caller: Caller, wake_id: str) -> Wake:
        """Make it due. One that could not be delivered is tried afresh."""
        with self._ledger.change() as change:
            row = _open(change, caller, wake_id)
            if lifecycle.is_leased(row, change.now):
                raise Conflict("that wake is being delivered")
            afresh = {"remark": "", "offered_at": None, "claim": None, "claims": 0}
            wake = wakes.update(
                change.db, row.wake, status=WakeStatus.SCHEDULED, at=change.now, **afresh
            )
            runs.await_wake(change.db, wake.person, wake.task, wake.at)
            return lifecycle.record(change, wake, caller.shown_name)

    def cancel(self, caller: Caller, wake_id: str) -> Wake:
        with self._ledger.change() as change:
            wake = _open(change, caller, wake_id).wake
            return lifecycle.end(change, wake, WakeStatus.CANCELLED, caller.shown_name)

    def give(self, caller: Caller, name: str, handover: Handover) -> TaskContext:
        """The wake that its last bot set never fires."""
        actor, bot = caller.shown_name, handover.bot
        with self._ledger.change() as change:
            task = visible_task(change.db, caller, name, handover.person)
            if task.finished_at:
                raise Conflict(f"task {name!r} is finished")
            if task.bot != bot:
                if row := wakes.open_on(change.db, task.person, name):
                    why = f"Its task was given to {bot}."
                    lifecycle.end(change, row.wake, WakeStatus.CANCELLED, actor, why)
                tasks.update(change.db, task.person, name, bot=bot)
                change.record(EventKind.TASK_CHANGED, name, task.person, actor, given_to=bot)
            return context_of(change.db, task.model_copy(update={"bot": bot}))


def _open(change: Change, caller: Caller, wake_id: str) -> WakeRow:
    row = wakes.find(change.db, caller, wake_id)
    if row is None:
        raise NotFound("there is no such wake")
    if not row.wake.status.is_open:
        raise Conflict(f"too late: that wake was {row.wake.status}")
    return row
