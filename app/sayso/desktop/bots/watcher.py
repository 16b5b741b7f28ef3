"""Following one run's detail, for as long as a widget is in sight."""

from concurrent.futures import Future

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QWidget

from sayso.core.bots.roster import RunDetail
from sayso.desktop.link import HubLink


class RunWatcher(QObject):
    changed = Signal()

    def __init__(self, link: HubLink, run: str, widget: QWidget) -> None:
        super().__init__(widget)
        self.detail: RunDetail | None = None
        self._link = link
        self._run = run
        self._widget = widget
        self._is_in_sight = False
        self._watching: Future[RunDetail] = Future()
        widget.installEventFilter(self)
        link.caught_up.connect(self._watch)
        link.runs.changed.connect(self._on_runs_changed)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.Hide):
            self._is_in_sight = event.type() == QEvent.Type.Show
            self._watch()
        return False

    def _on_runs_changed(self) -> None:
        run = self._link.runs.by_id.get(self._run)
        if run and (self.detail is None or run != self.detail.run):
            self._watch()

    def _watch(self) -> None:
        self._watching.cancel()
        if self._is_in_sight:
            change = self._link.runs.client.detail(
                self._run, self.detail.digest if self.detail else ""
            )
            self._watching = self._link.background.run(change, self._on_detail, owner=self)

    def _on_detail(self, detail: RunDetail) -> None:
        if detail != self.detail:
            self.detail = detail
            self.changed.emit()
        self._watch()
