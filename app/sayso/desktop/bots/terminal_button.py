"""Show terminal, for any view that is about a run."""

from asyncio import to_thread
from functools import partial

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QWidget

from sayso.core.bots.origins import Origin
from sayso.desktop.buttons import Button
from sayso.desktop.link import HubLink
from sayso.system import terminals


class TerminalButton(Button):
    """It is hidden until the run's terminal has been found on this desktop."""

    failed = Signal(str)

    def __init__(self, link: HubLink, run: str | None, parent: QWidget) -> None:
        super().__init__("Show ter&minal", "quiet")
        self.setParent(parent)
        self._link = link
        self._run = run
        self._origin: Origin | None = None
        self._project: str | None = None
        self.hide()
        self.clicked.connect(self._on_clicked)
        link.runs.changed.connect(self._look)
        parent.installEventFilter(self)
        self._look()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Nothing tells of a tmux session being attached, but the person then comes back here.
        if event.type() in (QEvent.Type.Show, QEvent.Type.WindowActivate):
            self._look()
        return False

    def _look(self) -> None:
        run = self._link.runs.by_id.get(self._run or "")
        origin = run.origin if run and run.origin.pid and self._link.is_here(run.origin) else None
        self._origin, self._project = origin, run.project if run else None
        if origin is None:
            self.hide()
        else:
            looking = to_thread(terminals.can_show, origin, self._project)
            self._link.background.run(looking, partial(self._on_looked, origin), owner=self)

    def _on_looked(self, origin: Origin, is_found: bool) -> None:
        if origin == self._origin:
            self.setVisible(is_found)

    def _on_clicked(self) -> None:
        if self._origin:
            showing = to_thread(terminals.show, self._origin, self._project)
            self._link.background.run(showing, failed=self._on_failed, owner=self)

    def _on_failed(self, error: Exception) -> None:
        self.failed.emit(str(error))
        self._look()
