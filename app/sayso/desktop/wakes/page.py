"""The Scheduled page: when each bot comes back, and what for."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from sayso.client.approver.wakes import WakesClient
from sayso.core.events import Event, EventKind
from sayso.core.text import one_line
from sayso.core.wakes import Wake, WakeStatus
from sayso.desktop.inbox.pane import side_by_side
from sayso.desktop.inbox.rows import Row, RowList
from sayso.desktop.link import HubLink
from sayso.desktop.marks import Mark
from sayso.desktop.queue import names_of
from sayso.desktop.wakes.view import WakeView
from sayso.desktop.wakes.wording import standing_of
from sayso.desktop.widgets import Empty, Tone, column

_ADVICE = (
    "A bot that waits for something slow can set a wake, and come back by itself.\n"
    "Ask your agent to “check again in 20 minutes”, or try “sayso wake set --help”."
)
_SECTIONS = ("Overdue", "Coming", "Ended")
_LOOKS: dict[WakeStatus, tuple[Mark, Tone]] = {
    WakeStatus.SCHEDULED: (Mark.CLOCK, "muted"),
    WakeStatus.CLAIMED: (Mark.DOT, "good"),
    WakeStatus.CONSUMED: (Mark.CHECK, "muted"),
    WakeStatus.UNDELIVERED: (Mark.EXCLAMATION, "warning"),
    WakeStatus.EXPIRED: (Mark.CROSS, "warning"),
}


class WakesPage(QWidget):
    def __init__(self, link: HubLink) -> None:
        super().__init__()
        self._link = link
        self._wakes: dict[str, Wake] = {}
        self.view: WakeView | None = None
        self.list = RowList("Wakes")
        self._detail = QStackedWidget()
        self._detail.addWidget(Empty("Nothing is scheduled", _ADVICE))
        self.setLayout(column(side_by_side(self.list, self._detail)))
        self.setFocusProxy(self.list)

        self._reload = QTimer(self, singleShot=True, interval=100)
        self._reload.timeout.connect(self._load)
        self._tick = QTimer(self, interval=5_000)  # Wakes fall due.
        self._tick.timeout.connect(self._refresh)
        self.list.picked.connect(self._refresh)
        link.event_seen.connect(self._on_event)
        link.caught_up.connect(self._load_soon)

    def showEvent(self, event: QShowEvent) -> None:
        self._tick.start()
        self._load()

    def hideEvent(self, event: QHideEvent) -> None:
        self._tick.stop()

    def _on_event(self, event: Event) -> None:
        if event.kind is EventKind.WAKE_CHANGED:
            self._load_soon()

    def _load_soon(self) -> None:
        if self.isVisible() and not self._reload.isActive():
            self._reload.start()

    def _load(self) -> None:
        loading = WakesClient(self._link.approver.hub).wakes(ended_too=True)
        self._link.background.run(loading, self._on_wakes, owner=self)

    def _on_wakes(self, found: list[Wake]) -> None:
        self._wakes = {wake.id: wake for wake in sorted(found, key=_place)}
        self._refresh()

    def _refresh(self) -> None:
        self.list.show_rows(list(map(_row, self._wakes.values())))
        self.list.setVisible(bool(self._wakes))
        if self.list.current_id is None:
            self.list.select(next(iter(self._wakes), None))
        self._show(self._wakes.get(self.list.current_id or ""))

    def _show(self, wake: Wake | None) -> None:
        if self.view:
            if wake and (self.view.wake, self.view.standing) == (wake, standing_of(wake)):
                return
            self._detail.removeWidget(self.view)
            self.view.deleteLater()
        self.view = WakeView(wake, self._link) if wake else None
        if self.view:
            self._detail.setCurrentIndex(self._detail.addWidget(self.view))


def _place(wake: Wake) -> int:
    """The index of its section."""
    return 0 if wake.status is WakeStatus.UNDELIVERED else 1 if wake.status.is_open else 2


def _row(wake: Wake) -> Row:
    section, standing = _SECTIONS[_place(wake)], standing_of(wake)
    look = _LOOKS.get(wake.status, (Mark.DASH, "muted"))
    return Row(wake.id, section, names_of(wake.bot)[0], standing, one_line(wake.notes), "", *look)
