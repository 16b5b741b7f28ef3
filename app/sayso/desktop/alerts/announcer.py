"""Deciding when the person is alerted: once for each item or burst, and then by reminders."""

import itertools
import time

from PySide6.QtCore import QObject, QTimer, Signal

from sayso.core.errors import SaysoError
from sayso.core.events import Item
from sayso.core.requests import Request
from sayso.core.text import one_line
from sayso.desktop.alerts.focused_terminal import FocusedTerminal
from sayso.desktop.alerts.pause import Pause
from sayso.desktop.alerts.reminders import Reminders
from sayso.desktop.alerts.surfaces import Surfaces
from sayso.desktop.alerts.wording import Alert, Choice, alert_for, summary_of
from sayso.desktop.link import HubLink
from sayso.desktop.preferences import Preferences, TrayState
from sayso.desktop.queue import Section, listed, queue_of

MAX_SINGLE_ALERTS = 3

_BURST_SECONDS = 5  # Alerts this close together belong to one burst.
_LULL_MS = 1_000  # A burst is summed up once it pauses this long,
_MAX_WAIT_SECONDS = 10  # or has gone on this long.
_SUMMARY_DELAY_MS = 300  # Several answers in a row change the summary once.


class Announcer(QObject):
    review_wanted = Signal(object)  # An item's key, or None for the whole inbox.

    def __init__(
        self,
        link: HubLink,
        surfaces: Surfaces,
        pause: Pause,
        preferences: Preferences,
        memory: TrayState,
    ) -> None:
        super().__init__()
        self._link = link
        self._surfaces = surfaces
        self._pause = pause
        self._preferences = preferences
        self._memory = memory
        self._latest = self.announced_up_to = int(memory.number(link.key("announced")))
        self._due: dict[str, Item] = {}
        self._due_since = 0.0
        self._recent: dict[str, tuple[Item, float]] = {}
        self._summary_key: str | None = None
        self._summed_up: dict[str, Item] = {}
        self._numbers = itertools.count()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._announce)
        self._summary_timer = QTimer(self, singleShot=True, interval=_SUMMARY_DELAY_MS)
        self._summary_timer.timeout.connect(self._update_summary)
        self.terminal = FocusedTerminal(link, self)
        self.terminal.released.connect(self._on_released)
        self.reminders = Reminders()
        self.reminders.due.connect(self._on_reminders_due)
        link.caught_up.connect(self._on_caught_up)
        link.arrived.connect(self._on_arrived)
        link.updated.connect(self._on_updated)
        link.changed.connect(self._summary_timer.start)
        link.runs.changed.connect(self._summary_timer.start)
        pause.changed.connect(self._announce)
        surfaces.chosen.connect(self._on_chosen)

    def retire(self) -> None:
        """Its hub has been left. The next one counts its events afresh."""
        self._surfaces.clear()
        self._memory.keep(self._link.key("announced"), 0)
        self._surfaces.deleteLater()
        self.deleteLater()

    def _on_caught_up(self, seq: int) -> None:
        if seq < self._latest:  # Another database, which counts afresh.
            self._latest = self.announced_up_to = 0

    def _on_arrived(self, item: Item) -> None:
        if item.seq <= self._latest:
            self.reminders.adopt(item)
            return
        self._latest = item.seq
        if item.notifies:
            self.terminal.consider(item)
        elif not self._timer.isActive():
            self._timer.start(0)

    def _on_released(self, item: Item) -> None:
        if not self._due:
            self._due_since = time.monotonic()
        self._due[item.id] = item
        may_wait = time.monotonic() - self._due_since < _MAX_WAIT_SECONDS
        self._timer.start(_LULL_MS if self._is_burst() and may_wait else 0)

    def _on_updated(self, item: Item) -> None:
        is_settled = (
            not item.is_open if isinstance(item, Request) else item.opened_at or item.read_at
        )
        if not is_settled:
            return
        for known in (self._due, self._recent, self._summed_up):
            known.pop(item.id, None)
        self.reminders.forget(item.id)
        self.terminal.forget(item.id)
        self._surfaces.remove(item.id)
        if not self._summed_up:
            self._remove_summary()

    def _on_reminders_due(self, requests: list[Request]) -> None:
        self._due |= {request.id: request for request in requests}
        self._announce()

    def _is_burst(self) -> bool:
        since = time.monotonic() - _BURST_SECONDS
        self._recent = {key: shown for key, shown in self._recent.items() if shown[1] > since}
        return bool(self._due) and len(self._recent) + len(self._due) > MAX_SINGLE_ALERTS

    def _announce(self) -> None:
        if self._pause.holds_alerts:
            return
        settings = self._preferences.current
        for item in self._due.values():
            self.reminders.note_alert(item)
        self._due = {
            key: item for key, item in self._due.items() if not settings.bot(item.bot).muted
        }
        if self._is_burst():
            self._sum_up([item for item, _ in self._recent.values()] + list(self._due.values()))
        else:
            for item in self._due.values():
                self._show(item)
        self._recent |= {key: (item, time.monotonic()) for key, item in self._due.items()}
        self._due.clear()
        if self.announced_up_to != self._latest:
            self.announced_up_to = self._latest
            self._memory.keep(self._link.key("announced"), self._latest)

    def _show(self, item: Item) -> None:
        self._surfaces.remove(item.id)  # A reminder takes the place of the alert before it.
        self._surfaces.show(alert := alert_for(listed(self._link, item)))
        if Choice.ALLOW in alert.choices:  # It shows the whole request.
            self._link.background.run(self._link.approver.mark_shown([item.id], unprompted=True))

    def _sum_up(self, items: list[Item]) -> None:
        for item in items:
            self._surfaces.remove(item.id)
        still_waiting = [item for item in self._summed_up.values() if item.is_open]
        self._remove_summary()
        self._summed_up = {item.id: item for item in (*still_waiting, *items)}
        self._summary_key = f"summary-{next(self._numbers)}"
        self._surfaces.show(self._summary(self._summary_key))

    def _summary(self, key: str) -> Alert:
        """It counts all that needs the person now, as the icon does."""
        queue = queue_of([self._link], self._preferences.current)
        waiting = [entry for entry in queue if entry.state.section is Section.NEEDS_YOU]
        news = [listed(self._link, item) for item in self._summed_up.values() if not item.is_open]
        return summary_of(key, waiting, news)

    def _update_summary(self) -> None:
        if self._summary_key:
            self._surfaces.update(self._summary(self._summary_key))

    def _remove_summary(self) -> None:
        if self._summary_key:
            self._surfaces.remove(self._summary_key)
        self._summary_key, self._summed_up = None, {}

    def _on_chosen(self, key: str, choice: Choice) -> None:
        alert, request = self._surfaces.shown.get(key), self._link.waiting.get(key)
        self._surfaces.remove(key)
        if choice is Choice.REVIEW:
            self.review_wanted.emit(None if "-" in key else self._link.key(key))
        elif alert and choice in alert.choices and isinstance(request, Request):
            answer = request.plain_answer(choice is Choice.ALLOW, "notification")
            answering = self._link.approver.answer(request, answer)
            self._link.background.run(answering, self._link.absorb, self._on_answer_failed)

    def _on_answer_failed(self, error: SaysoError) -> None:
        key = f"failure-{next(self._numbers)}"
        self._surfaces.show(Alert(key, "Your answer was not taken", one_line(str(error))))
