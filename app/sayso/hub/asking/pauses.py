"""A person's pause. The hub keeps it, so that it holds on their phone and on all their trays."""

from sayso.core.callers import Caller
from sayso.core.events import EventKind
from sayso.core.reminders import PAUSE_SUBJECT, UNTIL_RESUMED, PauseState
from sayso.hub.ledger import Ledger
from sayso.store import shown_requests


class Pauses:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def get(self, caller: Caller) -> PauseState:
        with self._ledger.read() as db:
            return PauseState(
                until=shown_requests.paused_until(db, caller.person, self._ledger.now())
            )

    def set(self, caller: Caller, pause: PauseState) -> None:
        with self._ledger.change() as change:
            is_ahead = pause.until is not None and pause.until > change.now
            until = min(pause.until, UNTIL_RESUMED) if pause.until and is_ahead else None
            shown_requests.pause(change.db, caller.person, until)
            change.audit("pause.changed", PAUSE_SUBJECT, caller.shown_name, until=str(until or ""))
            change.announce(EventKind.CHANNELS_CHANGED, PAUSE_SUBJECT, caller.person)
