"""The hub's live runs, kept up to date from its events."""

from PySide6.QtCore import QObject, QTimer, Signal

from sayso.client.approver.roster import RosterClient
from sayso.core.bots.roster import LiveRun, RunState
from sayso.core.events import Event, EventKind
from sayso.core.settings import Settings
from sayso.desktop.background import Background

_TELLING = (
    EventKind.ROSTER_CHANGED,
    EventKind.RUN_STARTED,
    EventKind.RUN_ENDED,
    EventKind.WAKE_CHANGED,
    EventKind.TASK_CHANGED,
)


class LiveRuns(QObject):
    changed = Signal()

    def __init__(self, client: RosterClient, background: Background, parent: QObject) -> None:
        super().__init__(parent)
        self.client = client
        self.by_id: dict[str, LiveRun] = {}
        self._background = background
        self._is_loading = self._is_stale = False
        # A burst of changes loads once, and after the notification has gone out.
        self._soon = QTimer(self, singleShot=True, interval=150)
        self._soon.timeout.connect(self._load)

    @property
    def is_any_working(self) -> bool:
        return any(run.state is RunState.WORKING for run in self.by_id.values())

    def shown(self, settings: Settings) -> list[LiveRun]:
        return [run for run in self.by_id.values() if not settings.bot(run.bot).hidden]

    def reload(self) -> None:
        self._is_stale = True
        if not (self._is_loading or self._soon.isActive()):
            self._soon.start()

    def follow(self, event: Event) -> None:
        if event.item is not None or event.kind in _TELLING:
            self.reload()

    def _load(self) -> None:
        self._is_loading, self._is_stale = True, False
        self._background.run(
            self.client.live(), self._on_loaded, lambda _: self._on_ended(), owner=self
        )

    def _on_loaded(self, runs: list[LiveRun]) -> None:
        self._on_ended()
        if runs != list(self.by_id.values()):
            self.by_id = {run.id: run for run in runs}
            self.changed.emit()

    def _on_ended(self) -> None:
        self._is_loading = False
        if self._is_stale:
            self.reload()
