"""Let it retry, for a held call that nobody answered."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent

from sayso.core.errors import SaysoError
from sayso.core.requests import Request
from sayso.desktop.buttons import Button
from sayso.desktop.inbox.request.ending import is_expired_hold
from sayso.desktop.link import HubLink
from sayso.desktop.widgets import InputGuard


class RetryButton(Button):
    """It allows a call, and may appear where Allow was, so it has the same pause."""

    done = Signal(str)
    failed = Signal(str)

    def __init__(self, link: HubLink) -> None:
        super().__init__("Let it retry", "danger", keys="Alt+R")
        self._link = link
        self._request_id = ""
        self.setToolTip("Allow this exact call once, and tell the agent to try it again")
        self._guard = InputGuard(self)
        self._guard.changed.connect(lambda: self.setEnabled(not self._guard.is_up))
        self.clicked.connect(self._on_clicked)

    def offer(self, request: Request | None) -> None:
        """It is shown only for a held call that expired."""
        offered = request.id if request and is_expired_hold(request) else ""
        if offered != self._request_id:
            self._request_id = offered
            self._guard.raise_()
        self.setVisible(bool(offered))

    def showEvent(self, event: QShowEvent) -> None:
        self._guard.raise_()

    def _on_clicked(self) -> None:
        self.setEnabled(False)
        retrying = self._link.approver.let_retry(self._request_id)
        self._link.background.run(retrying, self._on_done, self._on_failed, owner=self)

    def _on_done(self, _: object) -> None:
        self.done.emit("Allowed once, and told to retry")

    def _on_failed(self, error: SaysoError) -> None:
        self.setEnabled(True)
        self.failed.emit(str(error))
